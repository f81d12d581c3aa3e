#include "recognizers/model_file.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include "base/bytes.h"
#include "base/container.h"
#include "base/error.h"
#include "features/survey.h"
#include "hearing/outside.h"
#include "recognizers/shipped.h"
#include "recognizers/word_model_file.h"

namespace earmark {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Calibration, slope, offset, common, rare, weakest_rejection)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GapCalibration, weights, longest_years)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(VoiceCue, weights, bias)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(UsualCloseness, weights, deviation)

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

Cohort cohort_of(Container& file, size_t dimensions) {
  Cohort cohort{.members = directions_from_bytes(file.blobs["cohort"], dimensions),
                .centered_members = directions_from_bytes(file.blobs["centered_cohort"], dimensions),
                .traits = values_of<Traits>(file.blobs["cohort_traits"]),
                .owners = values_of<uint32_t>(file.blobs["cohort_owners"]),
                .least_closeness = file.header.at("least_closeness"),
                .usual_closeness = file.header.at("usual_closeness")};
  const size_t members = cohort.traits.size();
  require_whole(members > 0 && cohort.members.rows() == members && cohort.centered_members.rows() == members);
  require_whole(cohort.owners.empty() ||
                (cohort.owners.size() == members && std::ranges::max(cohort.owners) < members));
  return cohort;
}

std::vector<System> systems_of(Container& file, int threads) {
  std::vector<System> systems;
  for (Archive& archive : take_archives(file.header.at("systems"), "", file))
    systems.emplace_back(std::move(archive), threads);
  return systems;
}

Model model_of(Container file, const std::string& name, int threads) {
  const nlohmann::json& header = file.header;
  Model model{.name = name,
              .systems = systems_of(file, threads),
              .fusion = header.at("fusion"),
              .denoise = header.at("denoise"),
              .child_cue = header.at("child_cue"),
              .learner_cue = header.at("learner_cue"),
              .plain = header.contains("plain") ? std::optional(header["plain"].get<Calibration>()) : std::nullopt,
              .normalized = header.value("normalized", Calibration()),
              .vouched = header.at("vouched"),
              .training_speakers = header.at("training_speakers"),
              .gaps = header.value("gaps", GapCalibration())};
  require_whole(model.gaps.well_formed());
  if (header.contains("words")) model.words = std::make_shared<WordModel>(take_words(file, name, model.joint));
  const size_t systems = model.systems.size();
  if (systems == 0 && model.words) return model;
  require_whole(systems > 0 && systems <= Recipe::kMostSystems &&
                (model.fusion.empty() || model.fusion.size() == fusion_size(systems) + 1));
  require_whole(model.child_cue.weights.size() == kVoiceShapeSize &&
                model.learner_cue.weights.size() == kVoiceShapeSize);
  if (file.blobs.contains("cohort")) {
    require_whole(model.is_bare_network() && model.plain);
    model.cohort = cohort_of(file, model.systems.front().recognizer().dimensions());
  }
  return model;
}

}  // namespace

std::string model_to_bytes(const Model& model) {
  Container file{{{"fusion", model.fusion},
                  {"denoise", model.denoise},
                  {"child_cue", model.child_cue},
                  {"learner_cue", model.learner_cue},
                  {"vouched", model.vouched},
                  {"training_speakers", model.training_speakers}},
                 {}};
  if (model.plain) file.header["plain"] = *model.plain;
  if (model.gaps.learned()) file.header["gaps"] = model.gaps;
  if (model.is_bare_network()) file.header["normalized"] = model.normalized;
  nlohmann::json& headers = file.header["systems"] = nlohmann::json::array();
  for (const System& system : model.systems) put_archive(system.archive(), "", headers, file);
  if (model.words) put_words(*model.words, model.joint, file);
  if (model.cohort) {
    file.header["least_closeness"] = model.cohort->least_closeness;
    file.header["usual_closeness"] = model.cohort->usual_closeness;
    file.blobs["cohort"] = directions_to_bytes(model.cohort->members);
    file.blobs["centered_cohort"] = directions_to_bytes(model.cohort->centered_members);
    file.blobs["cohort_traits"] = bytes_of(model.cohort->traits);
    if (!model.cohort->owners.empty()) file.blobs["cohort_owners"] = bytes_of(model.cohort->owners);
  }
  return file.to_bytes(kKind, kVersion);
}

Model model_from_bytes(std::string_view bytes, const std::string& name, int threads) {
  Container file = Container::from_bytes(bytes, kKind, kVersion, name);
  try {
    return model_of(std::move(file), name, threads);
  } catch (const nlohmann::json::exception& error) {
    throw ModelError("{}: the model's header is damaged: {}", name, error.what());
  } catch (const Error& error) {
    throw ModelError("{}: {}", name, error.what());
  }
}

bool is_model_name(const std::string& name) { return find_shipped(name) != nullptr || is_outside_network(name); }

Model load_model(const std::string& name, int threads) {
  if (const ShippedModel* shipped = find_shipped(name)) return model_from_bytes(shipped->bytes(), name, threads);
  if (is_outside_network(name)) {
    const Model cues = load_model("campplus");
    return {.name = name,
            .systems = {System(System::archive_for({.method = "embedding", .network = name}), threads)},
            .child_cue = cues.child_cue,
            .learner_cue = cues.learner_cue};
  }
  if (!std::filesystem::exists(name)) {
    throw ModelError(
        "'{}' is neither a model's name nor a file; `earmark models` lists the names, and `earmark train` makes files",
        name);
  }
  return model_from_bytes(MappedFile(name).bytes(), name, threads);
}

}  // namespace earmark
