#include "training_commands.h"

#include <algorithm>
#include <memory>

#include "base/error.h"

namespace earmark::cli {
namespace {

using enum Shared;
using api::Settings;

void add_option(CLI::App& command, const api::Option& option, api::Options& given, const std::string& group) {
  const std::string name(option.name);
  const std::string help(option.help);
  if (option.kind == api::Option::Kind::flag) {
    const auto set = [&given, name](int64_t count) { given[name] = count > 0 ? "true" : "false"; };
    command.add_flag_function(fmt::format("--{0},!--no-{0}", name), set, help)->group(group);
    return;
  }
  command
      .add_option_function<std::string>(
          "--" + name, [&given, name](const std::string& value) { given[name] = value; }, help)
      ->type_name(option.kind == api::Option::Kind::number ? "N" : "WORD")
      ->group(group);
}

void add_fitting(CommandLine& line, CLI::App& command, api::FitRequest& request, const std::string& out_help) {
  command.add_flag("--same-session", request.same_session, "Calibrate on pairs from one session too");
  command.add_option("--scratch", line.settings().scratch, "A folder for the scratch files; else beside the output")
      ->type_name("DIR");
  line.add_out(command, request.out, out_help);
}

void add_features(CommandLine& line) {
  const auto request = std::make_shared<api::FeaturesRequest>();
  CLI::App& command = line.add(line.root(), "features", "Write or draw a recording's features",
                               "features a.wav --kind plp --deltas 2 --out a.npy",
                               {model, threads, channel, where, denoise, transcript},
                               [request](const Settings& settings) { return api::features(*request, settings); });
  add_sources(command, request->sources);
  line.add_out(command, request->out, "NumPy's .npy for one recording, Kaldi's .ark for any number, .svg, or text");
  command.add_option("--draw", request->draw, "filters, spectrogram, cepstra (the default for .svg) or codebook")
      ->type_name("WORD");
  command.add_flag("--per-speaker", request->per_speaker, "A row of measures for each speaker, not each recording");
  command.add_option("--words", request->words, "Of a drawn codebook")->type_name("N")->capture_default_str();
  for (const api::Option& option : api::front_end_options())
    add_option(command, option, request->options, "Front end (Kaldi's by default)");
  command.get_option("--kind")->description(
      "mfcc, plp, lfcc, lpcc or fbank; pitch, formants, voice or measures; a model's best mixtures; for text, tokens "
      "as in `train`");
  command.get_option("--model")->description("For --kind mixtures");
  for (const api::Option& option : api::word_options()) {
    if (option.name == "key-list" || option.name == "cues") add_option(command, option, request->options, "Words");
  }
}

void add_train(CommandLine& line) {
  const auto request = std::make_shared<api::TrainRequest>();
  CLI::App& command = line.add(line.root(), "train", "Build a recognizer from your own recordings or texts", "",
                               {model, threads, channel, where, whole, denoise, embeddings},
                               [request](const Settings& settings) { return api::train(*request, settings); });
  command.footer([] {
    return fmt::format("{}\nExample: earmark train classical --manifest calls.tsv --out calls.earmark",
                       api::list_methods());
  });
  command.add_option("METHOD", request->method, "One of those below, or a recipe's file")->required();
  command.get_option("--model")->description("The network under plda, lda or wccn");
  add_manifest(command, request->manifest)->required();
  add_fitting(line, command, *request, "The model file");
  command
      .add_option_function<std::vector<std::string>>(
          "--balance", [request](const auto& columns) { request->balance = columns; },
          "Give each value of these columns equal weight in the background, or none")
      ->type_name("COLUMN,...")
      ->delimiter(',')
      ->allow_extra_args(false);
  command.add_flag_callback(
      "--no-calibration", [request] { request->calibrate = false; },
      "Hold nobody out; the model then only scores and ranks");
  for (const api::Option& option : api::system_options()) add_option(command, option, request->options, "Recipe");
  for (const api::Option& option : api::front_end_options()) add_option(command, option, request->options, "Front end");
  for (const api::Option& option : api::word_options()) add_option(command, option, request->options, "Words");
}

struct CalibrateArguments {
  api::CalibrateRequest model;
  api::CalibrateScoresRequest scores;

  std::variant<api::Calibrated, api::CalibratedScores> run(const Settings& settings) {
    if (scores.scores.empty() == model.manifest.empty())
      throw InputError("give either --manifest, to calibrate a model, or files of scores");
    scores.out = model.out;
    if (scores.scores.empty()) return api::calibrate(model, settings);
    return api::calibrate_scores(scores, settings);
  }
};

void add_calibrate(CommandLine& line) {
  const auto given = std::make_shared<CalibrateArguments>();
  CLI::App& command = line.add(
      line.root(), "calibrate", "Adapt or fuse models on your own recordings, or calibrate any system's scores",
      "calibrate --manifest calls.tsv --out calls.earmark", {threads, channel, where, whole, denoise, embeddings},
      [given](const Settings& settings) { return given->run(settings); });
  CLI::Option* scores =
      command.add_option("SCORES", given->scores.scores, "A file of scores for each system; several are fused");
  add_fitting(line, command, given->model, "The model file; for scores, the calibration, or a .tsv of ratios");

  const auto one_each = [](CLI::Option* option, const char* type) {
    return option->type_name(type)->allow_extra_args(false)->check(
        [](const std::string& value) { return value.empty() ? "it is empty" : ""; });
  };
  const std::string of_models = "For models";
  add_manifest(command, given->model.manifest)->group(of_models);
  one_each(command.add_option("--model", given->model.models, "Else the default; give several to fuse them"),
           "NAME|FILE")
      ->group(of_models)
      ->excludes(scores);
  command.add_flag("--unlabeled", given->model.unlabeled, "Ignore the manifest's speakers")
      ->group(of_models)
      ->excludes(scores);
  for (const api::Option& option : api::system_options()) {
    if (!option.name.starts_with("norm") && option.name != "cohort") continue;
    add_option(command, option, given->model.options, of_models);
    command.get_option("--" + std::string(option.name))->excludes(scores);
  }
  const auto of_scores = [&](const char* flag, auto& value, const char* type, const char* help) {
    one_each(command.add_option(flag, value, help), type)->group("For scores")->needs(scores);
  };
  of_scores("--key", given->scores.key, "K", "The trials' labels, if the first file has none");
  of_scores("--meta", given->scores.metadata, "M", "Who speaks in each recording, and its date or their age");
  of_scores("--column", given->scores.columns, "NAME|N",
            "The scores: once, or once for each file; else llr, else score");
  of_scores("--apply", given->scores.apply, "FILE", "Write the ratios that this calibration gives");
}

}  // namespace

void add_training(CommandLine& line) {
  add_features(line);
  add_train(line);
  add_calibrate(line);
}

}  // namespace earmark::cli
