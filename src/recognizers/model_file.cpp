#include "recognizers/model_file.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "base/bytes.h"
#include "base/container.h"
#include "base/error.h"
#include "features/survey.h"

namespace earmark {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Calibration, slope, offset, common, rare, weakest_rejection)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(VoiceCue, weights, bias)

namespace {

constexpr std::string_view kKind = "model";
constexpr int kVersion = 1;

// Only a member's direction counts, and eight bits hold that to a cosine of 0.9999.
std::string directions_to_bytes(const Matrix& rows) {
  std::vector<int8_t> codes;
  for (size_t r = 0; r < rows.rows(); ++r) {
    float peak = 1e-20F;
    for (const float value : rows.row(r)) peak = std::max(peak, std::abs(value));
    for (const float value : rows.row(r)) codes.push_back(static_cast<int8_t>(std::lrint(value / peak * 127)));
  }
  return std::string(bytes_of(codes));
}

Matrix directions_from_bytes(std::string_view bytes, size_t dimensions) {
  Matrix rows(bytes.size() / dimensions, dimensions);
  std::ranges::transform(bytes.substr(0, rows.values().size()), rows.values().begin(),
                         [](char code) { return static_cast<int8_t>(code); });
  for (size_t r = 0; r < rows.rows(); ++r) normalize(rows.row(r));
  return rows;
}

bool is_whole(const Model& model) {
  if (model.child_cue.weights.size() != kVoiceShapeSize || model.learner_cue.weights.size() != kVoiceShapeSize)
    return false;
  if (!model.cohort) return true;
  const size_t members = model.cohort->traits.size();
  const std::vector<uint32_t>& owners = model.cohort->owners;
  if (!owners.empty() && (owners.size() != members || std::ranges::max(owners) >= members)) return false;
  return members > 0 && model.cohort->members.rows() == members && model.cohort->centered_members.rows() == members;
}

}  // namespace

std::string model_to_bytes(const Model& model) {
  Container file{{{"method", model.method->name},
                  {"fingerprint", model.method->fingerprint()},
                  {"child_cue", model.child_cue},
                  {"learner_cue", model.learner_cue},
                  {"plain", model.plain},
                  {"normalized", model.normalized},
                  {"vouched", model.vouched},
                  {"training_speakers", model.training_speakers}},
                 {}};
  if (model.cohort) {
    file.header["least_closeness"] = model.cohort->least_closeness;
    file.blobs = {{"cohort", directions_to_bytes(model.cohort->members)},
                  {"centered_cohort", directions_to_bytes(model.cohort->centered_members)},
                  {"cohort_traits", std::string(bytes_of(model.cohort->traits))}};
    if (!model.cohort->owners.empty()) file.blobs["cohort_owners"] = bytes_of(model.cohort->owners);
  }
  return file.to_bytes(kKind, kVersion);
}

Model model_from_bytes(std::string_view bytes, const std::string& name) try {
  Container file = Container::from_bytes(bytes, kKind, kVersion, name);
  const nlohmann::json& header = file.header;
  Model model{.name = name,
              .method = find_method(header.at("method").get<std::string>()),
              .child_cue = header.at("child_cue"),
              .learner_cue = header.at("learner_cue"),
              .plain = header.at("plain"),
              .normalized = header.at("normalized"),
              .vouched = header.at("vouched"),
              .training_speakers = header.at("training_speakers")};
  if (model.method == nullptr || model.method->fingerprint() != header.at("fingerprint").get<std::string>()) {
    throw ModelError("{}: it was calibrated for {}, which this Earmark does not have; calibrate again", name,
                     header.at("fingerprint").get<std::string>());
  }
  if (file.blobs.contains("cohort")) {
    model.cohort = {.members = directions_from_bytes(file.blobs["cohort"], model.method->dimensions),
                    .centered_members = directions_from_bytes(file.blobs["centered_cohort"], model.method->dimensions),
                    .traits = values_of<Traits>(file.blobs["cohort_traits"]),
                    .owners = values_of<uint32_t>(file.blobs["cohort_owners"]),
                    .least_closeness = header.at("least_closeness")};
  }
  if (!is_whole(model)) throw ModelError("{}: the model's parts do not fit together; calibrate again", name);
  return model;
} catch (const nlohmann::json::exception& error) {
  throw ModelError("{}: the model's header is damaged: {}", name, error.what());
}

Model load_model(const std::string& name) {
  if (const Method* method = find_method(name)) return model_from_bytes(method->shipped_model(), name);
  if (!std::filesystem::exists(name)) {
    throw ModelError("'{}' is neither a model's name nor a file; `earmark models` lists the names", name);
  }
  return model_from_bytes(MappedFile(name).bytes(), name);
}

}  // namespace earmark
