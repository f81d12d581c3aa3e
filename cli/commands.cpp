// The commands: each only gathers a request and hands it to the API.
#include "commands.h"

#include <string>
#include <vector>

#include "audit_command.h"
#include "command_line.h"
#include "completion.h"
#include "difficulty_commands.h"
#include "live_commands.h"
#include "training_commands.h"
#include "watch_commands.h"

namespace earmark::cli {
namespace {

using enum Shared;
using api::Settings;

// Where the parser puts the arguments. Only one command runs, so they share it.
struct Arguments {
  std::string name;
  std::string other_name;
  std::vector<std::string> names;
  std::vector<int64_t> recordings;
  std::vector<std::string> dates;
  std::string date;
  Path file;
  Path other_file;
  bool force = false;
  bool microphone = false;
  bool enrolled = false;
  api::EnrollRequest enroll;
  api::EditRequest edit;
  api::IdentifyRequest identify;
  api::EmbedRequest embed;
  api::ScoreRequest score;
};

void add_recognition(CommandLine& line, Arguments& given) {
  CLI::App& compare =
      line.add(line.root(), "compare", "Are these two recordings, or texts, of one person?", "compare a.wav b.mp3",
               {model, threads, channel, false_accept, whole, denoise, transcript, explain}, [&](Settings settings) {
                 settings.dates = given.dates;
                 return api::compare(given.file, given.other_file, settings);
               });
  compare.add_option("A", given.file, "Audio, video or text; - is standard input")->required();
  compare.add_option("B", given.other_file, "The other")->required();
  compare.add_option("--dates", given.dates, "When each was recorded: 1990,2020-04-03")
      ->type_name("D1,D2")
      ->delimiter(',')
      ->allow_extra_args(false);

  CLI::App& enroll = line.add(
      line.root(), "enroll", "Add recordings or texts of a person to the store", "enroll Ann monday.wav friday.m4a",
      {model, store, threads, channel, where, whole, denoise, embeddings, transcript}, [&](const Settings& settings) {
        return given.microphone ? enroll_from_microphone(given.enroll, settings) : api::enroll(given.enroll, settings);
      });
  enroll.add_option("NAME", given.enroll.name, "Who speaks");
  add_sources(enroll, given.enroll.sources);
  enroll.add_flag("--mic", given.microphone, "Record from the microphone until there is enough speech");
  enroll.add_option("--date", given.enroll.date, "When it was recorded: 2020, 2020-04, 2020-04-03 or today")
      ->type_name("D");
  enroll.add_option("--born", given.enroll.born, "The person's year of birth")->type_name("YEAR");
  enroll.add_option("--age", given.enroll.age, "Their age then, in place of one of those two")->type_name("YEARS");
  enroll.add_flag_callback(
      "--no-audio", [&] { given.enroll.keep_audio = false; }, "Keep no audio; it then cannot move to another model");
  enroll.add_flag("--force", given.enroll.force, "Add it even if it seems to be someone else");

  CLI::App& verify =
      line.add(line.root(), "verify", "Is this the enrolled person?", "verify Ann call.wav",
               {model, store, threads, channel, false_accept, whole, denoise, transcript, explain, against_store},
               [&](const Settings& settings) { return api::verify(given.name, given.file, settings); });
  verify.add_option("NAME", given.name, "An enrolled person")->required();
  verify.add_option("FILE", given.file, "Audio, video or text; - is standard input")->required();

  CLI::App& identify =
      line.add(line.root(), "identify", "Which enrolled person is this, if any?", "identify calls/*.wav",
               {model, store, threads, channel, where, false_accept, whole, denoise, embeddings, transcript, explain,
                against_store},
               [&](const Settings& settings) { return api::identify(given.identify, settings); });
  add_sources(identify, given.identify.sources);
  identify.add_flag("--timeline", given.identify.timeline, "Say who speaks when, in a recording of several people");
  identify.add_option("--top", given.identify.top, "How many candidates to list")
      ->type_name("N")
      ->capture_default_str()
      ->check(CLI::Range(1, 1'000'000));
}

void add_speakers(CommandLine& line, Arguments& given) {
  CLI::App& speakers = line.add(line.root(), "speakers", "List and manage the enrolled people", "speakers show Ann",
                                {store}, api::list_speakers);
  speakers.require_subcommand(0, 1);
  line.add(speakers, "list", "Who is enrolled (the default)", "speakers list", {store}, api::list_speakers);

  line.add(speakers, "show", "One person's recordings and timeline", "speakers show Ann", {store},
           [&](const Settings& settings) { return api::show_speaker(given.name, settings); })
      .add_option("NAME", given.name)
      ->required();

  line.add(speakers, "due", "Who should enroll again, and why", "speakers due --date 2030", {store, false_accept},
           [&](const Settings& settings) { return api::list_due(given.date, settings); })
      .add_option("--date", given.date, "By when; else today")
      ->type_name("D");

  CLI::App& edit = line.add(speakers, "edit", "Set a birth year, or recordings' date", "speakers edit Ann --born 1961",
                            {store}, [&](const Settings& settings) { return api::edit_speaker(given.edit, settings); });
  edit.add_option("NAME", given.edit.name)->required();
  edit.add_option_function<std::string>(
          "--born", [&](const std::string& text) { given.edit.born = text; }, "The year; '' removes it")
      ->type_name("YEAR");
  edit.add_option_function<std::string>(
          "--date", [&](const std::string& text) { given.edit.date = text; }, "Of the recordings that have none")
      ->type_name("D");
  edit.add_option("--recording", given.edit.recordings, "Or of this one, by its number in `speakers show`")
      ->type_name("N")
      ->allow_extra_args(false);

  CLI::App& undo =
      line.add(speakers, "undo", "Take back what --renew added", "speakers undo Ann --since 2026-03", {store},
               [&](const Settings& settings) { return api::undo_renewals(given.names, given.date, settings); });
  undo.add_option("NAME", given.names, "Else everyone");
  undo.add_option("--since", given.date, "Only renewals of this date or later")->type_name("D");

  CLI::App& rename =
      line.add(speakers, "rename", "Change a name", "speakers rename Ann 'Ann Lee'", {store},
               [&](const Settings& settings) { return api::rename_speaker(given.name, given.other_name, settings); });
  rename.add_option("OLD", given.name)->required();
  rename.add_option("NEW", given.other_name)->required();

  CLI::App& merge = line.add(speakers, "merge", "Move one name's recordings to another", "speakers merge Annie Ann",
                             {model, store}, [&](const Settings& settings) {
                               return api::merge_speakers(given.name, given.other_name, given.force, settings);
                             });
  merge.add_option("FROM", given.name)->required();
  merge.add_option("INTO", given.other_name)->required();
  merge.add_flag("--force", given.force, "Even if the voices clearly differ");

  CLI::App& forget =
      line.add(speakers, "forget", "Remove people or recordings, leaving no trace", "speakers forget Ann --recording 3",
               {store}, [&](const Settings& settings) { return api::forget(given.names, given.recordings, settings); });
  forget.add_option("NAME", given.names)->required();
  forget.add_option("--recording", given.recordings, "Only this one, by its number in `speakers show`")
      ->type_name("N")
      ->allow_extra_args(false);

  CLI::App& export_all =
      line.add(speakers, "export", "Copy everyone to a file", "speakers export voices.db", {store},
               [&](const Settings& settings) { return api::export_speakers(given.file, given.force, settings); });
  export_all.add_option("FILE,--out", given.file)->required();
  export_all.add_flag("--force", given.force, "Overwrite the file");

  CLI::App& import_all =
      line.add(speakers, "import", "Add everyone from an export", "speakers import voices.db", {model, store, threads},
               [&](const Settings& settings) { return api::import_speakers(given.file, given.force, settings); });
  import_all.add_option("FILE", given.file)->required();
  import_all.add_flag("--force", given.force, "Even where a name has a clearly different voice here");

  line.add(speakers, "reembed", "Move everyone to another model, or nobody", "speakers reembed --model campplus",
           {model, store, threads}, api::reembed);
}

void add_models(CommandLine& line, Arguments& given) {
  const auto list = [](const Settings&) { return api::list_models(); };
  CLI::App& models = line.add(line.root(), "models", "List and download the models", "models get campplus", {}, list);
  models.require_subcommand(0, 1);
  line.add(models, "list", "What can be used (the default)", "models list", {}, list);
  line.add(models, "get", "Download a model's weights", "models get campplus", {},
           [&](const Settings& settings) { return std::vector{api::get_model(given.name, settings)}; })
      .add_option("NAME", given.name, "Else the default model");
}

void add_evaluation(CommandLine& line, Arguments& given) {
  CLI::App& embed =
      line.add(line.root(), "embed", "Write each recording's embedding", "embed --manifest calls.tsv --out calls.npy",
               {model, threads, channel, where, whole, denoise, embeddings},
               [&](const Settings& settings) { return api::embed(given.embed, settings); });
  add_sources(embed, given.embed.sources);
  line.add_out(embed, given.embed.out, "NumPy's .npy, or Kaldi's .ark");

  CLI::App& score = line.add(line.root(), "score", "Score every pair of recordings, or a list of trials",
                             "score --manifest calls.tsv --out scores.tsv",
                             {model, store, threads, channel, where, false_accept, whole, denoise, embeddings},
                             [&](const Settings& settings) {
                               if (given.enrolled) return api::score_enrolled(given.score.out, settings);
                               if (given.score.manifest.empty()) throw InputError("give --manifest, or --enrolled");
                               return api::score(given.score, settings);
                             });
  add_manifest(score, given.score.manifest);
  score.add_option("--enroll", given.score.enroll, "A table of model and path")->type_name("E");
  score.add_option("--trials", given.score.trials, "A table of enroll and test, or a Kaldi or VoxCeleb list")
      ->type_name("T");
  score.add_flag("--same-session", given.score.same_session, "Keep pairs from one session");
  score.add_flag("--raw", given.score.raw, "Write only enroll, test and score, which is much quicker");
  score.add_flag("--enrolled", given.enrolled, "The recordings in the store, in place of a manifest")
      ->excludes("--manifest", "--enroll", "--trials", "--raw", "--where", "--embeddings");
  line.add_out(score, given.score.out, "A tab-separated table");
}

}  // namespace

int run(int count, const char* const* arguments) try {
  Arguments given;
  CommandLine line;
  add_recognition(line, given);
  add_speakers(line, given);
  add_models(line, given);
  add_evaluation(line, given);
  add_training(line);
  add_audit(line);
  add_difficulty(line);
  add_live(line);
  add_watch_list(line);
  add_completion(line);
  return line.run(count, arguments);
} catch (const std::exception& error) {
  std::fprintf(stderr, "earmark: %s\n", error.what());
  return kError;
}

}  // namespace earmark::cli
