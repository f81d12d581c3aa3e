// docs/formats.md describes the file.
#include "base/error.h"
#include "data/archive.h"
#include "studies/predictor_features.h"

namespace earmark {

NLOHMANN_JSON_SERIALIZE_ENUM(Statistics, {{Statistics::measures, "measures"},
                                          {Statistics::spectrum, "spectrum"},
                                          {Statistics::cepstra, "cepstra"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PredictorPlan, stoll, per_sex, share, degrees, ranked, statistics)

namespace {

constexpr std::string_view kPredictorKind = "predictor";
constexpr int kPredictorVersion = 1;

template <typename Learners, typename Visit>
void for_each_learner(Learners& learners, size_t group, Visit visit) {
  for (const Amount amount : {kOne, kSeveral}) {
    for (const Side side : kSides)
      visit(fmt::format("{}/{}/{}", group, amount == kOne ? "one" : "several", kSideKeys[side]),
            learners[amount][side]);
  }
}

Learner learner_in(const Archive& file, const std::string& key, size_t width) {
  const nlohmann::json& entry = file.header.at("learners").at(key);
  const size_t scale_size = file.values(key + "/scales").size() / width;
  require_whole(scale_size >= 2);
  Learner learner{file.matrix(key + "/scales", width, scale_size),
                  entry.at("ranked"),
                  {.degree = entry.at("degree"), .weights = file.values(key + "/weights"), .bias = entry.at("bias")}};
  learner.machine.vectors = file.matrix(key + "/vectors", learner.machine.weights.size(), width);
  return learner;
}

template <typename Read>
void read_predictor_file(std::string_view bytes, const std::string& name, Read read) {
  Archive file;
  static_cast<Container&>(file) = Container::from_bytes(bytes, kPredictorKind, kPredictorVersion, name);
  try {
    read(file);
  } catch (const std::exception& error) {
    throw ModelError("{}: the predictor is damaged: {}", name, error.what());
  }
}

}  // namespace

std::string Predictor::to_bytes() const {
  Archive file;
  file.header = {{"plan", plan}, {"model", model}, {"fingerprint", fingerprint}, {"crowd", nlohmann::json::array()}};
  for (const auto& [group, own] : learners) {
    for_each_learner(own, file.header["groups"].size(), [&](const std::string& key, const Learner& learner) {
      if (!learner.trained()) return;
      file.header["learners"][key] = {
          {"ranked", learner.ranked}, {"degree", learner.machine.degree}, {"bias", learner.machine.bias}};
      file.put(key + "/scales", learner.scales);
      file.put(key + "/vectors", learner.machine.vectors);
      file.put(key + "/weights", learner.machine.weights);
    });
    file.header["groups"].push_back(group);
  }
  for (size_t p = 0; p < crowd.size(); ++p) {
    file.header["crowd"].push_back({{"speaker", crowd[p].name}, {"recordings", crowd[p].utterances.size()}});
    for (size_t u = 0; u < crowd[p].utterances.size(); ++u)
      file.blobs[fmt::format("crowd/{}/{}", p, u)] = crowd[p].utterances[u].evidence.to_bytes();
  }
  return file.to_bytes(kPredictorKind, kPredictorVersion);
}

Predictor Predictor::from_bytes(std::string_view bytes, const std::string& name) {
  Predictor predictor;
  read_predictor_file(bytes, name, [&](const Archive& file) {
    predictor = {file.header.at("plan"), file.header.at("model"), file.header.at("fingerprint")};
    for (const std::string group : file.header.at("groups")) {
      const size_t index = predictor.learners.size();
      auto& own = predictor.learners[group];
      for_each_learner(own, index, [&](const std::string& key, Learner& learner) {
        if (file.header.at("learners").contains(key))
          learner = learner_in(file, key, PredictorFeatures::width(predictor.plan));
      });
      for (const Side side : kSides) require_whole(own[kOne][side].trained() || own[kSeveral][side].trained());
    }
  });
  return predictor;
}

void Predictor::read_crowd(std::string_view bytes, const std::string& name, const Model& named_model) {
  read_predictor_file(bytes, name, [&](const Archive& file) {
    for (const nlohmann::json& entry : file.header.at("crowd")) {
      HeardSpeaker person{entry.at("speaker")};
      for (size_t u = 0; u < entry.at("recordings"); ++u) {
        const std::string& evidence = file.blobs.at(fmt::format("crowd/{}/{}", crowd.size(), u));
        person.utterances.push_back({.evidence = Evidence::from_bytes(evidence, named_model.embedders())});
      }
      crowd.push_back(std::move(person));
    }
  });
}

}  // namespace earmark
