// What is done with a corpus or with scores. Each only gathers a request and hands it to the API.
#include "api/aging.h"
#include "api/difficulty.h"
#include "call.h"

namespace earmark::python {
namespace {

void read_fit(Call& call, api::FitRequest& request) {
  call.read("manifest", request.manifest, "out", request.out, "recipe", request.options, "same_session",
            request.same_session);
}

api::GivenScores given_scores(Call& call) { return {call.score_files(), call.get<Direction>("direction")}; }

void add_extraction(Operations& all) {
  all["embed"] = [](Call& call) {
    return with(call, api::embed, api::EmbedRequest{call.sources(), call.get<Path>("out")});
  };
  all["features"] = [](Call& call) {
    api::FeaturesRequest request{call.sources()};
    call.read("out", request.out, "recipe", request.options, "draw", request.draw, "words", request.words,
              "per_speaker", request.per_speaker);
    return with(call, api::features, request);
  };
  all["score"] = [](Call& call) {
    api::ScoreRequest request;
    call.read("manifest", request.manifest, "enroll", request.enroll, "trial_list", request.trials, "out", request.out,
              "same_session", request.same_session, "raw", request.raw);
    return with(call, api::score, request);
  };
  all["speakers.score"] = [](Call& call) { return with(call, api::score_enrolled, call.get<Path>("out")); };
}

void add_training(Operations& all) {
  all["train"] = [](Call& call) {
    api::TrainRequest request;
    read_fit(call, request);
    call.read("method", request.method, "balance", request.balance, "calibration", request.calibrate);
    return with(call, api::train, request);
  };
  all["calibrate"] = [](Call& call) {
    api::CalibrateRequest request;
    read_fit(call, request);
    call.read("models", request.models, "unlabeled", request.unlabeled);
    return with(call, api::calibrate, request);
  };
  all["calibrate_scores"] = [](Call& call) {
    api::CalibrateScoresRequest request;
    call.read("systems", request.scores, "key", request.key, "meta", request.metadata, "columns", request.columns,
              "apply", request.apply, "out", request.out);
    return with(call, api::calibrate_scores, request);
  };
}

api::AuditRequest audit_request(Call& call) {
  api::AuditRequest request;
  call.read("direction", request.direction, "versus_direction", request.versus_direction, "only", request.only, "cost",
            request.costs, "by", request.by, "cut", request.threshold, "intervals", request.intervals, "resamples",
            request.resamples, "seed", request.seed, "html", request.html, "figures", request.figures, "csv",
            request.csv, "command", request.command);
  return request;
}

template <typename Score>
nb::tuple measure_arrays(Call& call) {
  const auto scores = call.get<nb::ndarray<const Score, nb::ndim<1>, nb::c_contig, nb::device::cpu>>("values");
  const auto labels = call.get<nb::ndarray<const bool, nb::ndim<1>, nb::c_contig, nb::device::cpu>>("targets");
  return with(call, api::measure<Score>, std::span(scores.data(), scores.size()),
              std::span(labels.data(), labels.size()), audit_request(call));
}

void add_audits(Operations& all) {
  all["metrics"] = [](Call& call) {
    return call.get<nb::ndarray<nb::ro>>("values").dtype() == nb::dtype<float>() ? measure_arrays<float>(call)
                                                                                 : measure_arrays<double>(call);
  };
  all["audit"] = [](Call& call) {
    api::AuditRequest request = audit_request(call);
    request.files = call.score_files();
    return with(call, api::audit, request);
  };
  all["aging"] = [](Call& call) {
    api::AgingRequest request{.files = call.score_files()};
    call.read("manifest", request.manifest, "models", request.models, "causes", request.explain, "others",
              request.other_scores, "direction", request.direction, "resamples", request.resampling.resamples, "seed",
              request.resampling.seed, "html", request.html, "figures", request.figures, "command", request.command);
    return with(call, api::aging, request);
  };
}

void add_difficulty(Operations& all) {
  all["difficulty.pairs"] = [](Call& call) {
    api::PairsRequest request{.scores = given_scores(call)};
    call.read("manifest", request.manifest, "measures", request.measures, "measure", request.by, "top", request.top,
              "share", request.share, "same_sex", request.same_sex, "others", request.more_scores, "html", request.html,
              "figures", request.figures, "out", request.out, "trials", request.trials, "command", request.command);
    return with(call, api::rank_speaker_pairs, request);
  };
  all["difficulty.train"] = [](Call& call) {
    api::PredictorRequest request{.scores = given_scores(call)};
    call.read("manifest", request.manifest, "out", request.out, "preset", request.preset, "kernel", request.kernel,
              "statistics", request.statistics, "rank", request.ranked, "per_sex", request.per_sex, "share",
              request.share);
    return with(call, api::train_difficulty, request);
  };
  all["difficulty.predict"] = [](Call& call) {
    api::PredictRequest request{.scores = given_scores(call)};
    call.read("manifest", request.manifest, "predictor", request.predictor, "threshold", request.threshold);
    return with(call, api::predict_difficulty, request);
  };
}

}  // namespace

void add_corpus_operations(Operations& operations) {
  add_extraction(operations);
  add_training(operations);
  add_audits(operations);
  add_difficulty(operations);
}

}  // namespace earmark::python
