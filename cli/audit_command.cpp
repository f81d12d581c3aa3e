#include "audit_command.h"

#include <memory>

#include "api/aging.h"

namespace earmark::cli {
namespace {

std::string quoted_for_shell(const std::string& word) {
  const auto plain = [](unsigned char c) { return std::isalnum(c) != 0 || std::string_view("-_./=:,%+@").contains(c); };
  if (!word.empty() && std::ranges::all_of(word, plain)) return word;
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + '\'';
}

// `choices` pairs each word with what it stands for.
template <typename T>
void add_choice(CLI::App& command, const std::string& flag, T& chosen,
                const std::vector<std::pair<std::string, T>>& choices, const std::string& help) {
  const auto set = [&chosen, flag, choices](const std::string& word) {
    const auto found = std::ranges::find(choices, word, &std::pair<std::string, T>::first);
    if (found == choices.end())
      throw InputError("{} is '{}', and has to be {} or {}", flag, word, choices[0].first, choices[1].first);
    chosen = found->second;
  };
  command.add_option_function<std::string>(flag, set, help)->type_name(choices[0].first + '|' + choices[1].first);
}

template <typename T>
CLI::Option* add_value(CLI::App& command, const char* flag, T& value, const char* type, const char* help) {
  // An empty value is an unset variable in a script.
  const CLI::Validator filled([](const std::string& text) { return text.empty() ? "it is empty" : ""; }, "");
  return command.add_option(flag, value, help)->type_name(type)->allow_extra_args(false)->check(filled);
}

void add_direction(CLI::App& command, const std::string& flag, Direction& direction, const std::string& help) {
  add_choice(command, flag, direction, {{"higher", Direction::higher}, {"lower", Direction::lower}}, help);
}

void add_report(CommandLine& line, CLI::App& command, Path& html, Path& figures) {
  line.add_output(command, "--html", html, "Write a report");
  add_value(command, "--figures", figures, "DIR", "Save each of the report's figures as SVG");
}

void add_resampling(CLI::App& command, size_t& resamples, uint64_t& seed) {
  add_value(command, "--resamples", resamples, "N", "For the intervals")->capture_default_str();
  add_value(command, "--seed", seed, "N", "For the intervals and chance")->capture_default_str();
}

void add_aging(CommandLine& line) {
  using enum Shared;
  const auto request = std::make_shared<api::AgingRequest>();
  CLI::App& aging = line.add(
      line.root(), "aging", "How fast do scores decay as voices age?", "aging --manifest archive.tsv --html aging.html",
      {threads, channel, where, whole, denoise, embeddings}, [request, &line](const api::Settings& settings) {
        request->command = command_of(*line.root().get_subcommand("aging"));
        return api::aging(*request, settings);
      });
  const std::vector<CLI::Option*> shared = aging.get_options();
  CLI::Option* scores = add_score_files(aging, request->files, request->direction);
  add_value(aging, "OTHER", request->other_scores, "FILE", "Further systems' scores, to compare")->allow_extra_args();
  for (CLI::Option* option : aging.get_options()) {
    if (option->nonpositional() && std::ranges::count(shared, option) == 0) option->group("For scores")->needs(scores);
  }
  add_manifest(aging, request->manifest);
  add_value(aging, "--model", request->models, "NAME|FILE", "Else the default; give several to compare them");
  aging.add_flag_callback(
      "--no-explain", [request] { request->explain = false; },
      "Do not score twice more, without the drift in pitch and energy");
  for (const char* flag :
       {"--manifest", "--model", "--no-explain", "--channel", "--where", "--whole", "--denoise", "--embeddings"})
    aging.get_option(flag)->group("For dated recordings")->excludes(scores);
  add_report(line, aging, request->html, request->figures);
  add_resampling(aging, request->resampling.resamples, request->resampling.seed);
}

}  // namespace

std::string command_of(const CLI::App& command) {
  std::string text = "earmark";
  for (const CLI::App* part = &command; part->get_parent() != nullptr; part = part->get_parent())
    text.insert(std::string_view("earmark").size(), ' ' + part->get_name());
  for (const CLI::Option* option : command.get_options()) {
    for (const std::string& value : option->results()) {
      if (option->nonpositional()) (text += " --") += option->get_lnames().front();
      if (option->get_expected_min() > 0) (text += ' ') += quoted_for_shell(value);
    }
  }
  return text;
}

CLI::Option* add_score_files(CLI::App& command, ScoreFiles& files, Direction& direction) {
  const auto add = [&](const char* flag, auto& value, const char* type, const char* help) {
    return add_value(command, flag, value, type, help);
  };
  CLI::Option* scores =
      add("SCORES", files.scores, "FILE", "Any system's scores, as text, gzip or .npy; - is standard input");
  add("--key", files.key, "K", "The trials' labels, if SCORES has none");
  add("--meta", files.metadata, "M", "An utt2spk, a manifest, or a table per speaker, session or recording");
  add("--column", files.column, "NAME|N", "The scores; else llr, else score");
  add_direction(command, "--direction", direction, "Which way is more alike");
  add("--columns", files.columns, "NAMES", "Name the columns of SCORES: enroll,test,-,score")->delimiter(',');
  add("--key-columns", files.key_columns, "NAMES", "Name the key's columns: label,enroll,test")->delimiter(',');
  add("--labels", files.labels, "T,N", "How target and nontarget are spelled")->delimiter(',');
  add("--id-pattern", files.id_pattern, "REGEX", "Its first group is the speaker in an id, its second the session");
  add_choice(command, "--join", files.join, {{"id", Join::by_id}, {"row", Join::by_row}},
             "Else by id where both files have ids");
  command.add_flag("--keep-self-trials", files.keep_self_trials, "Keep trials of a recording against itself");
  return scores;
}

void add_audit(CommandLine& line) {
  const auto request = std::make_shared<api::AuditRequest>();
  CLI::App& audit = line.add(line.root(), "audit", "Whom does a verifier fail, and is that real?",
                             "audit scores.txt --key trials.txt --meta speakers.csv --html report.html",
                             {Shared::threads, Shared::false_accept}, [request, &line](const api::Settings& settings) {
                               request->command = command_of(*line.root().get_subcommand("audit"));
                               return api::audit(*request, settings);
                             });
  const auto add = [&](const char* flag, auto& value, const char* type, const char* help) {
    return add_value(audit, flag, value, type, help);
  };
  ScoreFiles& files = request->files;
  add_score_files(audit, files, request->direction)->required();
  add("OTHER,--versus", files.versus, "FILE", "A second system's scores, to compare");
  add_report(line, audit, request->html, request->figures);
  line.add_output(audit, "--csv", request->csv, "Write a row for each speaker");

  add("--only", request->only, "SECTION", "checks, detection, zoo (published and speakers), groups or aging")
      ->delimiter(',');
  audit.add_flag_callback("--no-intervals", [request] { request->intervals = false; }, "Do not resample the speakers");
  add("--cost", request->costs, "PRIOR[:MISS:FA]", "A further operating point for DCF");
  add("--threshold", request->threshold, "T", "Where errors are counted: a score, false-accept, or else eer");
  add("--by", request->by, "COLUMN[=EDGES]", "Group by this column too, or in these bands: age=30,45,60");
  add_resampling(audit, request->resamples, request->seed);

  add("--versus-column", files.versus_column, "NAME|N", "The second system's scores, in OTHER or else in SCORES");
  add_direction(audit, "--versus-direction", request->versus_direction, "If it is not the first system's");
  add_aging(line);
}

}  // namespace earmark::cli
