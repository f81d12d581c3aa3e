#include "recognizers/word_model_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace earmark {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Amounts, enrolled, test, rivals, texts)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WordCalibration, least, most, center, log_unit, log_odds, common, rare, margins,
                                   weakest_rejection)
// Its tokens go as a plain number, since recipes give that type another form in JSON, and a program may have only one.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Familiarity, common, shares, distance, shortest, longest, deviation)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Joint, words_weight, correlation)

static bool is_whole(const WordCalibration& calibration) {
  constexpr size_t kTerms = WordCalibration::kTerms;
  constexpr size_t kTailTerms = WordCalibration::kTailTerms;
  return calibration.center.size() == kTerms && calibration.log_unit.size() == kTerms &&
         calibration.log_odds.size() == 2 * kTerms && calibration.common.size() == kTailTerms &&
         calibration.rare.size() == kTailTerms;
}

void put_archive(const Archive& archive, const std::string& prefix, nlohmann::json& headers, Container& file) {
  for (const auto& [name, blob] : archive.blobs)
    file.blobs[fmt::format("{}{}/{}", prefix, headers.size(), name)] = blob;
  headers.push_back(archive.header);
}

std::vector<Archive> take_archives(const nlohmann::json& headers, const std::string& prefix, Container& file) {
  std::vector<Archive> archives;
  for (const nlohmann::json& header : headers) {
    const std::string own = fmt::format("{}{}/", prefix, archives.size());
    Archive& archive = archives.emplace_back();
    archive.header = header;
    for (auto& [name, blob] : file.blobs) {
      if (name.starts_with(own)) archive.blobs[name.substr(own.size())] = std::move(blob);
    }
  }
  return archives;
}

void put_words(const WordModel& words, const Joint& joint, Container& file) {
  nlohmann::json header = {{"fusion", words.fusion}, {"vouched", words.vouched}, {"joint", joint}};
  if (words.calibration) {
    header["calibration"] = *words.calibration;
    header["scales"] = words.scales;
    header["familiarity"] = words.familiarity;
    header["familiarity"]["tokens"] = std::to_underlying(words.familiarity.tokens);
  }
  for (const WordSystem& system : words.systems) put_archive(*system.archive, "words/", header["systems"], file);
  file.header["words"] = std::move(header);
}

WordModel take_words(Container& file, const std::string& name, Joint& joint) {
  const nlohmann::json& header = file.header.at("words");
  WordModel words{.name = name, .fusion = header.at("fusion"), .vouched = header.at("vouched")};
  for (Archive& archive : take_archives(header.at("systems"), "words/", file))
    words.systems.emplace_back(std::move(archive));
  require_whole(!words.systems.empty() && (words.fusion.empty() || words.fusion.size() == words.systems.size()));
  joint = header.at("joint");
  if (!header.contains("calibration")) return words;
  words.calibration = header["calibration"].get<WordCalibration>();
  words.scales = header.at("scales");
  require_whole(is_whole(*words.calibration) && std::ranges::all_of(words.scales, is_whole) &&
                (words.scales.empty() || words.scales.size() == words.fusion.size()));
  Familiarity& usual = words.familiarity = header.at("familiarity");
  usual.tokens = static_cast<Tokens>(header["familiarity"].at("tokens").get<uint8_t>());
  require_whole((usual.tokens == Tokens::words || usual.tokens == Tokens::prose) &&
                usual.shares.size() == usual.common.size() + 1 && usual.distance.size() == 3 &&
                usual.deviation.size() == 3 && usual.shortest <= usual.longest);
  return words;
}

}  // namespace earmark
