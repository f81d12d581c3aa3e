#include "difficulty_commands.h"

#include <memory>

#include "api/difficulty.h"
#include "audit_command.h"

namespace earmark::cli {
namespace {

using enum Shared;

void add_pairs(CommandLine& line, CLI::App& difficulty) {
  const auto request = std::make_shared<api::PairsRequest>();
  CLI::App& pairs = line.add(difficulty, "pairs", "Which people will be taken for each other?",
                             "difficulty pairs --manifest voices.tsv scores.tsv --html pairs.html",
                             {model, store, threads, channel, where, whole, denoise, embeddings},
                             [request, &difficulty](const api::Settings& settings) {
                               request->command = command_of(*difficulty.get_subcommand("pairs"));
                               return api::rank_speaker_pairs(*request, settings);
                             });
  add_manifest(pairs, request->manifest);
  pairs.add_option("--measures", request->measures, "In place of audio: a table from `features --kind measures`")
      ->type_name("FILE");
  pairs
      .add_option("--by", request->by,
                  "The measure to list and write, such as embedding, kl or formants; else combined")
      ->type_name("MEASURE");
  pairs.add_option("--top", request->top, "How many pairs and speakers to list")->type_name("N")->capture_default_str();
  pairs.add_option("--share", request->share, "Of the pairs, that count as the most similar")
      ->type_name("S")
      ->capture_default_str();
  pairs.add_flag("--same-sex", request->same_sex, "Rank only pairs of one sex");
  line.add_output(pairs, "--html", request->html, "Write a report");
  pairs.add_option("--figures", request->figures, "Save each of the report's figures as SVG")->type_name("DIR");
  line.add_output(pairs, "--out", request->out, "Write the most similar share of pairs");
  line.add_output(pairs, "--trials", request->trials,
                  "Write a hard trial list of their recordings, for `score --trials`");
  add_score_files(pairs, request->scores.files, request->scores.direction);
  pairs.add_option("MORE", request->more_scores, "Other systems' scores, read the same way")->type_name("FILE");
}

void add_predictor_training(CommandLine& line, CLI::App& difficulty) {
  const auto request = std::make_shared<api::PredictorRequest>();
  CLI::App& train =
      line.add(difficulty, "train", "Learn from a system's scores whom it finds difficult",
               "difficulty train --manifest voices.tsv scores.tsv --out difficulty.earmark",
               {model, store, threads, channel, where, whole, denoise, embeddings},
               [request](const api::Settings& settings) { return api::train_difficulty(*request, settings); });
  add_manifest(train, request->manifest);
  line.add_out(train, request->out, "The predictor");
  train.add_option("--preset", request->preset, "Stoll's SVM on statistics of the audio, which uses no model")
      ->type_name("stoll");
  train.add_option("--kernel", request->kernel, "Of the SVM; else linear for impostors and cubic for targets")
      ->type_name("linear|quadratic|cubic");
  train.add_option("--statistics", request->statistics, "What the SVM sees, each set with those before; else cepstra")
      ->type_name("measures|spectrum|cepstra");
  train.add_flag_callback(
      "--no-rank", [request] { request->ranked = false; }, "Standardize the SVM's input, and do not rank it");
  train.add_flag("--per-sex", request->per_sex, "Learn for each sex by itself");
  train.add_option("--share", request->share, "Of the speakers, that count as difficult and as easy")
      ->type_name("S")
      ->capture_default_str();
  add_score_files(train, request->scores.files, request->scores.direction)->required();
}

void add_prediction(CommandLine& line, CLI::App& difficulty) {
  const auto request = std::make_shared<api::PredictRequest>();
  CLI::App& predict =
      line.add(difficulty, "predict", "Who will be rejected as themselves, or accepted as others?",
               "difficulty predict --manifest voices.tsv",
               {model, store, threads, channel, where, false_accept, whole, denoise, embeddings},
               [request](const api::Settings& settings) { return api::predict_difficulty(*request, settings); });
  add_manifest(predict, request->manifest);
  predict.add_option("--predictor", request->predictor, "From `difficulty train`; else it goes by the speakers alone")
      ->type_name("FILE");
  predict.add_option("--threshold", request->threshold, "From which a speaker counts as difficult")
      ->type_name("T")
      ->capture_default_str();
  add_score_files(predict, request->scores.files, request->scores.direction)
      ->description("Scores of other recordings, to check the prediction by");
}

}  // namespace

void add_difficulty(CommandLine& line) {
  CLI::App& difficulty = *line.root().add_subcommand(
      "difficulty", "Foresee difficult speakers and pairs, in a manifest or else the store");
  difficulty.footer("Example: earmark difficulty predict --manifest voices.tsv")->require_subcommand(1);
  add_pairs(line, difficulty);
  add_predictor_training(line, difficulty);
  add_prediction(line, difficulty);
}

}  // namespace earmark::cli
