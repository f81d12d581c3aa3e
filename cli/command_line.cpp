#include "command_line.h"

#include <algorithm>
#include <exception>
#include <span>

#include "base/error.h"
#include "base/text.h"
#include "math/cpu.h"

namespace earmark::cli {
namespace {

// 0.001, 0,001, 1e-3 or 0.1%.
double parse_rate(std::string_view text) {
  const bool percent = text.ends_with('%');
  const auto number = parse_number(trimmed(text.substr(0, text.size() - (percent ? 1 : 0))));
  if (!number) throw InputError("--false-accept is '{}', and has to be a number such as 0.001 or 0.1%", text);
  return *number / (percent ? 100 : 1);
}

constexpr std::string_view kGuardedBracket = "]\x01";

void drop_guards(CLI::App& command) {
  for (CLI::Option* option : command.get_options()) {
    option->transform([](std::string word) {
      if (word.ends_with(kGuardedBracket)) word.pop_back();
      return word;
    });
  }
  for (CLI::App* subcommand : command.get_subcommands({})) drop_guards(*subcommand);
}

// CLI11 takes "[Ann]" for a list that holds "Ann", who is someone else.
void guard_brackets(std::vector<std::string>& words, CLI::App& root) {
  const auto is_bracketed = [](const std::string& word) { return word.starts_with('[') && word.ends_with(']'); };
  if (std::ranges::any_of(words, is_bracketed)) drop_guards(root);
  for (std::string& word : words) {
    if (is_bracketed(word)) word += kGuardedBracket.back();
  }
}

}  // namespace

CommandLine::CommandLine() : root_("Speaker recognition that tells you how sure it is.", "earmark") {
#if CLI11_VERSION_MAJOR * 100 + CLI11_VERSION_MINOR >= 206
  // It would fill the footers' tables and examples like running text.
  root_.get_formatter()->enable_footer_formatting(false);
#endif
  root_.set_version_flag(
      "--version", [] { return fmt::format("earmark {} ({})", EARMARK_VERSION, kernels::current_instruction_set()); });
  root_.require_subcommand(0, 1);
  root_.footer("Exit status: 0 success or a match, 1 no match, 2 error, 3 cannot tell.");
  // Scripts often put these before the command.
  add_shared(root_, {Shared::model, Shared::store, Shared::threads});
  settings_.on_progress = show_progress;
  settings_.on_notice = complain;
}

void CommandLine::add_shared(CLI::App& command, std::initializer_list<Shared> shared) {
  const auto wanted = [&](Shared option) { return std::ranges::contains(shared, option); };
  // An empty value is an unset variable in a script, not a wish for the default.
  const CLI::Validator filled([](const std::string& value) { return value.empty() ? "it is empty" : ""; }, "");
  const CLI::Validator from_one(
      [](const std::string& value) { return parse_number(value).value_or(0) < 1 ? "it has to be 1 or more" : ""; }, "");
  command.add_flag("--json", json_, "Print one JSON document");
  if (wanted(Shared::model)) {
    command.add_option("--model", settings_.model, "A name from `models`, or a file from `train` or `calibrate`")
        ->type_name("NAME|FILE")
        ->check(filled);
  }
  if (wanted(Shared::store)) {
    command.add_option("--store", settings_.store, "Else EARMARK_STORE, else in the user's data folder")
        ->type_name("FILE")
        ->check(filled);
  }
  if (wanted(Shared::threads))
    command.add_option("--threads", settings_.threads, "Else every core")->type_name("N")->check(from_one);
  if (wanted(Shared::channel))
    command.add_option("--channel", settings_.channel, "Use only this channel, from 1")
        ->type_name("N")
        ->check(from_one);
  if (wanted(Shared::where)) {
    command.add_option("--where", settings_.where, "Keep only these rows of the manifest")
        ->type_name("COLUMN=VALUE")
        ->allow_extra_args(false);
  }
  if (wanted(Shared::false_accept)) {
    const auto set = [this](const std::string& text) { settings_.false_accept = parse_rate(text); };
    command
        .add_option_function<std::string>(
            "--false-accept", set,
            fmt::format("The share of strangers that may be matched; else {}", settings_.false_accept))
        ->type_name("RATE");
  }
  if (wanted(Shared::whole))
    command.add_flag("--whole", settings_.whole, "Use all the audio, with no speech detection");
  if (wanted(Shared::denoise)) {
    command.add_flag_function(
        "--denoise,!--no-denoise", [this](int64_t count) { settings_.denoise = count > 0; },
        "Lower steady noise first; else as the model has it");
  }
  if (wanted(Shared::transcript)) {
    command
        .add_option("--transcript", settings_.transcripts, "A recording's words, to be judged too; once for each file")
        ->type_name("FILE")
        ->allow_extra_args(false)
        ->check(filled);
  }
  if (wanted(Shared::explain))
    command.add_flag("--explain", settings_.explain, "List the words and habits that weighed most");
  if (wanted(Shared::date) || wanted(Shared::against_store)) {
    command.add_option("--date", settings_.dates, "When it was recorded: 2020, 2020-04, 2020-04-03 or today")
        ->type_name("D")
        ->allow_extra_args(false)
        ->check(filled);
  }
  if (wanted(Shared::no_history) || wanted(Shared::against_store)) {
    command.add_flag_callback(
        "--no-history", [this] { settings_.keep_history = false; }, "Leave no note of a match in the store or its log");
  }
  if (wanted(Shared::against_store)) {
    command.add_flag("--renew", settings_.renew, "Let a sure match keep the voiceprint up to date");
    command.add_flag_callback(
        "--one-threshold", [this] { settings_.raise_for_lambs = false; },
        "Ask no more of a voice that strangers come near");
  }
  if (wanted(Shared::embeddings)) {
    command
        .add_option("--embeddings", settings_.embeddings,
                    "In place of the audio: a .npy with a row for each recording, or a Kaldi .ark")
        ->type_name("FILE")
        ->check(filled);
  }
}

CLI::Option* CommandLine::add_output(CLI::App& command, const std::string& flag, Path& out, const std::string& help) {
  const auto set = [this, flag, &out](const std::string& path) {
    if (path.empty()) throw InputError("{} is empty", flag);
    out = path;
    out_is_stdout_ = out_is_stdout_ || path == "-" || path == "/dev/stdout";
  };
  return command.add_option_function<std::string>(flag, set, help)->type_name("FILE");
}

int CommandLine::report(const std::vector<api::Failure>& failures) {
  for (const api::Failure& failure : failures) complain(failure.error);
  if (failures.size() > 1) complain(fmt::format("{} failed", count_of(failures.size(), "file")));
  return failures.empty() ? kSuccess : kError;
}

int CommandLine::status_of(Decision decision) {
  return decision == Decision::match ? kSuccess : decision == Decision::no_match ? kNoMatch : kCannotTell;
}

int CommandLine::fail(const std::string& message) const {
  complain(message);
  if (json_ && !out_is_stdout_) std::puts(api::error_to_json(message).c_str());
  return kError;
}

int CommandLine::run(int count, const char* const* arguments) {
  // Known before parsing, so that a parse error is JSON too.
  json_ = std::ranges::any_of(std::span(arguments, static_cast<size_t>(count)),
                              [](std::string_view word) { return word == "--json"; });
  try {
    api::prepare_process();
    std::vector<std::string> words(std::reverse_iterator(arguments + count), std::reverse_iterator(arguments + 1));
    guard_brackets(words, root_);
    root_.parse(words);
    if (!action_) {
      std::fputs(root_.help().c_str(), stderr);
      return kError;
    }
    const int status = action_();
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) throw FileError("standard output cannot be written");
    return status;
  } catch (const CLI::Success& request) {
    return root_.exit(request);
  } catch (const CLI::ParseError& error) {
    return fail(fmt::format("{}; see --help", error.what()));
  } catch (const std::bad_alloc&) {
    return fail("there is not enough memory; try fewer --threads");
  } catch (const std::exception& error) {
    return fail(error.what());
  }
}

CLI::Option* add_manifest(CLI::App& command, Path& manifest) {
  return command
      .add_option("--manifest", manifest, "A table, a folder of speakers' folders, or a Kaldi data directory")
      ->type_name("M");
}

void add_sources(CLI::App& command, api::Sources& sources) {
  command.add_option("FILE", sources.files, "Audio, video or text; - is standard input");
  add_manifest(command, sources.manifest);
}

}  // namespace earmark::cli
