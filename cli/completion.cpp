#include "completion.h"

namespace earmark::cli {
namespace {

// Files are left to the shell, where nothing else fits.
constexpr const char* kBashScript = R"sh(_earmark() {{
  local path=earmark word words=
  for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
    _earmark_words "$path $word" && path+=" $word"
  done
  _earmark_words "$path"
  word=${{COMP_WORDS[COMP_CWORD]}}
  [[ $word == -* ]] || words=${{words%%--*}}
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}}
_earmark_words() {{
  case $1 in
{}    *) return 1 ;;
  esac
}}
complete -o default -F _earmark earmark
)sh";

std::string completion_cases(const CLI::App& command, const std::string& path) {
  std::string words;
  std::string deeper;
  for (const CLI::App* subcommand : command.get_subcommands({})) {
    words += subcommand->get_name() + ' ';
    deeper += completion_cases(*subcommand, fmt::format("{} {}", path, subcommand->get_name()));
  }
  for (const CLI::Option* option : command.get_options()) {
    for (const std::string& name : option->get_lnames()) words += fmt::format("--{} ", name);
  }
  return fmt::format("    '{}') words='{}' ;;\n{}", path, words, deeper);
}

}  // namespace

void add_completion(CommandLine& line) {
  line.add(line.root(), "completion", "Print a script that completes commands and options in Bash",
           "completion > ~/.local/share/bash-completion/completions/earmark", {}, [&line](const api::Settings&) {
             fmt::print(kBashScript, completion_cases(line.root(), "earmark"));
             return Shown();
           });
}

}  // namespace earmark::cli
