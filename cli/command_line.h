#pragma once

#include <CLI/CLI.hpp>
#include <cstdint>
#include <cstdio>
#include <functional>
#include <initializer_list>
#include <string>
#include <variant>

#include "render.h"
#include "terminal.h"

namespace earmark::cli {

constexpr int kSuccess = 0;
constexpr int kNoMatch = 1;
constexpr int kError = 2;
constexpr int kCannotTell = 3;

// Options that several commands take.
enum class Shared : uint8_t {
  model,
  store,
  threads,
  channel,
  where,
  false_accept,
  whole,
  denoise,
  embeddings,
  transcript,
  explain,
  date,
  no_history,
  against_store  // those two, --renew and --one-threshold
};

// The result of a command that has printed all that it has to say.
struct Shown {};

// The parser, and what the chosen command will do.
class CommandLine {
 public:
  CommandLine();

  CLI::App& root() { return root_; }
  api::Settings& settings() { return settings_; }
  bool wants_json() const { return json_; }

  // `operation` is given the settings, and returns a result that can be rendered.
  template <typename Operation>
  CLI::App& add(CLI::App& parent, const std::string& name, const std::string& summary, const std::string& example,
                std::initializer_list<Shared> shared, Operation&& operation) {
    CLI::App& command = *parent.add_subcommand(name, summary);
    if (!example.empty()) command.footer("Example: earmark " + example);
    add_shared(command, shared);
    // A command's subcommand is called back first, and takes its place.
    command.callback([this, operation = std::forward<Operation>(operation)] {
      if (!action_) action_ = [this, operation] { return present(operation(settings_)); };
    });
    return command;
  }

  // `--out -` writes the output itself to standard output, and nothing else.
  void add_out(CLI::App& command, Path& out, const std::string& help) {
    add_output(command, "--out", out, help)->required();
  }
  CLI::Option* add_output(CLI::App& command, const std::string& flag, Path& out, const std::string& help);

  int run(int count, const char* const* arguments);

 private:
  void add_shared(CLI::App& command, std::initializer_list<Shared> shared);

  template <typename... Results>
  int present(const std::variant<Results...>& result) const {
    return std::visit([this](const auto& one) { return this->present(one); }, result);
  }

  static int present(Shown /*result*/) { return kSuccess; }

  template <typename Result>
  int present(const Result& result) const {
    clear_progress();
    if (json_ && !out_is_stdout_) std::puts(api::to_json(result).c_str());
    if (!json_ && !out_is_stdout_) render(result);
    if constexpr (requires { result.failures; }) return report(result.failures);
    if constexpr (requires { result.answer; }) return status_of(result.answer.decision);
    return kSuccess;
  }

  static int report(const std::vector<api::Failure>& failures);
  static int status_of(Decision decision);
  int fail(const std::string& message) const;

  CLI::App root_;
  api::Settings settings_;
  bool json_ = false;
  bool out_is_stdout_ = false;
  std::function<int()> action_;
};

CLI::Option* add_manifest(CLI::App& command, Path& manifest);
void add_sources(CLI::App& command, api::Sources& sources);

}  // namespace earmark::cli
