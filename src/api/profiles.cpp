#include "api/profiles.h"

#include <algorithm>
#include <deque>
#include <numeric>

#include "base/parallel.h"
#include "data/date.h"
#include "hearing/transcript.h"

namespace earmark::api {
namespace {

using Chosen = std::vector<const Recording*>;

// A recording with neither voice nor text is damaged, which reading its evidence says.
bool has_voice(const Recording& recording) { return !recording.evidence.empty() || recording.text.empty(); }

Chosen chosen_for(std::span<const Recording> recordings, double year) {
  Chosen voiced;
  for (const Recording& recording : recordings) {
    if (has_voice(recording)) voiced.push_back(&recording);
  }
  Chosen chosen;
  for (const size_t i : recordings_for(dated_speech(recordings), year)) chosen.push_back(voiced[i]);
  return chosen;
}

template <typename YearOf>
double mean_year(const Chosen& chosen, YearOf year_of_one) {
  double sum = 0;
  for (const Recording* recording : chosen) sum += year_of_one(*recording);
  return chosen.empty() ? NAN : sum / static_cast<double>(chosen.size());
}

std::vector<Voiceprint> voiceprints_of(const Model& model, std::span<const Chosen> people, Use use) {
  const Embedders embedders = model.embedders();
  std::deque<Evidence> evidence;
  std::vector<Recordings> heard(people.size());
  for (size_t p = 0; !embedders.empty() && p < people.size(); ++p) {
    for (const Recording* recording : people[p])
      heard[p].push_back(&evidence.emplace_back(Evidence::from_bytes(recording->evidence, embedders)));
  }
  std::vector<Voiceprint> voiceprints = model.enroll(heard, use, 1);
  for (size_t p = 0; !embedders.empty() && p < people.size(); ++p) {
    voiceprints[p].year = mean_year(people[p], [](const Recording& recording) { return year_of(recording.date); });
    Chosen supervised;
    Chosen renewals;
    for (const Recording* recording : people[p]) (recording->renewal ? renewals : supervised).push_back(recording);
    if (renewals.empty() || supervised.empty()) continue;
    voiceprints[p].anchor =
        std::make_shared<const Voiceprint>(std::move(voiceprints_of(model, {&supervised, 1}, use).front()));
    voiceprints[p].leeway =
        leeway_of_renewals(mean_year(renewals, year_made_or_added) - mean_year(supervised, year_made_or_added));
  }
  return voiceprints;
}

}  // namespace

std::vector<DatedSpeech> dated_speech(std::span<const Recording> recordings) {
  std::vector<DatedSpeech> dated;
  for (const Recording& recording : recordings) {
    if (has_voice(recording)) dated.push_back({year_of(recording.date), recording.seconds, recording.renewal});
  }
  return dated;
}

double year_made_or_added(const Recording& recording) {
  return year_of(recording.date.empty() ? std::string_view(recording.added).substr(0, recording.added.find('T'))
                                        : recording.date);
}

Voiceprint voiceprint_of(const Model& model, std::span<const Recording> recordings, Use use, double year) {
  return std::move(voiceprints_of(model, std::array{chosen_for(recordings, year)}, use).front());
}

bool clearly_different(const Model& model, const Voiceprint& a, const Voiceprint& b) {
  return share_voice(a, b) && compare_over_time(model, a, b).llr < -std::log(Calibration::kSurestRejection);
}

Lineup::Lineup(const Model& model, People people, std::span<const double> years, const Making& making)
    : voiceprints_(people.size()), names_(people.size()), undated_(people.size()) {
  constexpr size_t kBatch = 64;
  std::ranges::transform(people, names_.begin(), [](auto recordings) { return recordings.front().speaker; });
  std::iota(undated_.begin(), undated_.end(), 0);
  const size_t start = making.only.value_or(0);
  const size_t count = making.only ? 1 : people.size();
  std::vector<size_t> unknown;
  for (size_t p = start; p < start + count; ++p) {
    if (p < making.known.size() && making.known[p] != nullptr) {
      voiceprints_[p] = *making.known[p];
    } else {
      unknown.push_back(p);
    }
  }
  parallel_runs(unknown.size(), kBatch, making.threads, [&](size_t first, size_t end) {
    std::vector<Chosen> batch(end - first);
    for (size_t u = first; u < end; ++u) batch[u - first] = chosen_for(people[unknown[u]], NAN);
    for (Voiceprint& made : voiceprints_of(model, batch, Use::as_model))
      voiceprints_[unknown[first++]] = std::move(made);
  });
  if (model.words) add_words(model, people, making.threads, making.only);
  for (const double year : years) {
    if (!std::isnan(year)) by_year_.try_emplace(static_cast<int>(year), undated_);
  }
  for (size_t p = start; !by_year_.empty() && p < start + count; ++p)
    add_entries(model, people[p], static_cast<uint32_t>(p));
}

void Lineup::add_words(const Model& model, People people, int threads, std::optional<size_t> only) {
  std::vector<std::vector<Text>> texts(people.size());
  std::vector<Writings> writings(people.size());
  parallel_for(people.size(), threads, [&](size_t p) {
    for (const Recording& recording : people[p]) {
      if (recording.text.empty()) continue;
      require_cues(texts[p].emplace_back(Text::from_bytes(recording.text)), model.words->cues(),
                   fmt::format("{}, enrolled as '{}'", recording.source, recording.speaker));
    }
    for (const Text& text : texts[p]) writings[p].push_back(&text);
  });
  model.add_words(writings, {Use::as_model, threads, only}, voiceprints_);
}

void Lineup::add_entries(const Model& model, std::span<const Recording> recordings, uint32_t person) {
  if (recordings.size() == 1) return;
  std::map<Chosen, uint32_t> known = {{chosen_for(recordings, NAN), person}};
  for (auto& [year, entries] : by_year_) {
    const auto [entry, fresh] = known.try_emplace(chosen_for(recordings, year + 0.5), voiceprints_.size());
    entries[person] = entry->second;
    if (!fresh) continue;
    Voiceprint voiceprint = std::move(voiceprints_of(model, {&entry->first, 1}, Use::as_model).front());
    voiceprint.words = voiceprints_[person].words;
    voiceprints_.push_back(std::move(voiceprint));
    names_.push_back(recordings.front().speaker);
  }
}

std::span<const uint32_t> Lineup::entries_for(double year) const {
  return std::isnan(year) ? undated_ : by_year_.at(static_cast<int>(year));
}

}  // namespace earmark::api
