#include "api/directory.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <deque>
#include <set>

#include "api/people.h"

namespace earmark::api {

std::string version_of(const Store& store, const Model& model) {
  const auto [edit, last_recording] = store.revision();
  return fmt::format("{} {} {}", edit, last_recording, fmt::ptr(&model));
}

bool Directory::is_long(const Model& model, size_t people) {
  constexpr size_t kMostHeldWhole = 1000;
  return people > kMostHeldWhole && Sketches::serve(model);
}

std::shared_ptr<const Directory> Directory::open(const Settings& settings, Needs needs, std::span<const double> years) {
  const OpenStore store = open_store(settings);
  const Transaction reading = store.transaction(Transaction::Kind::read);
  const std::shared_ptr<const Model> model = model_for_everyone(store, settings, needs);
  std::set<int> whole_years;
  for (const double year : years) {
    if (!std::isnan(year)) whole_years.insert(static_cast<int>(year));
  }
  return settings.cache->get<const Directory>(
      fmt::format("directory {} {} {}", store.path().string(), needs.voice, needs.words),
      fmt::format("{} {}", version_of(store, *model), whole_years), [&](const Directory* earlier) {
        return std::make_shared<const Directory>(store, model, years, settings.thread_count(), earlier);
      });
}

Directory::Directory(const Store& store, std::shared_ptr<const Model> model, std::span<const double> years, int threads,
                     const Directory* earlier)
    : model_(std::move(model)), path_(store.path()), revision_(store.revision()), size_(store.count_names()) {
  if (earlier != nullptr && earlier->model_ != model_) earlier = nullptr;
  if (is_long(*model_, size_)) {
    hold_sketches(store, threads, earlier);
  } else {
    hold_whole(store, years, threads, earlier);
  }
}

void Directory::hold_whole(const Store& store, std::span<const double> years, int threads, const Directory* earlier) {
  recordings_ = store.recordings();
  const auto people = by_speaker(recordings_);
  std::vector<const Voiceprint*> known(people.size());
  if (earlier != nullptr && earlier->lineup_) {
    const auto before = by_speaker(earlier->recordings_);
    for (size_t p = 0; p < people.size(); ++p) {
      const auto same =
          std::ranges::lower_bound(before, people[p].front().speaker, {},
                                   [](const auto& own) -> std::string_view { return own.front().speaker; });
      if (same != before.end() && std::ranges::equal(*same, people[p]))
        known[p] = &earlier->lineup_->voiceprints()[static_cast<size_t>(same - before.begin())];
    }
  }
  lineup_ = std::make_shared<Lineup>(*model_, people, years, Lineup::Making{.threads = threads, .known = known});
}

void Directory::hold_sketches(const Store& store, int threads, const Directory* earlier) {
  constexpr size_t kPeopleAtOnce = 4096;
  const bool only_added = earlier != nullptr && earlier->sketches_ && earlier->revision_.edit == revision_.edit;
  sketches_ = only_added ? *earlier->sketches_ : Sketches(*model_);
  const Embedders embedders = model_->embedders();
  std::deque<Evidence> evidence;
  std::vector<int64_t> keys;
  std::vector<Recordings> people;
  store.each_voice(only_added ? earlier->revision_.last_recording : 0, [&](int64_t person, const std::string& bytes) {
    if (keys.size() == kPeopleAtOnce && person != keys.back()) {
      sketches_->put(std::exchange(keys, {}), std::exchange(people, {}), threads);
      evidence.clear();
    }
    if (keys.empty() || person != keys.back()) {
      keys.push_back(person);
      people.emplace_back();
    }
    people.back().push_back(&evidence.emplace_back(Evidence::from_bytes(bytes, embedders)));
  });
  sketches_->put(keys, people, threads);
}

Directory::Found Directory::search(const Rule& rule, const Voiceprint& voice, size_t top) const {
  std::shared_ptr<const Lineup> lineup = lineup_;
  Remainder remainder;
  if (sketches_) {
    // Placing a voice among a cohort costs as much as all the rest of a search.
    const size_t wanted = std::max<size_t>(2 * top, model_->cohort ? 12 : 48);
    const Sketches::Shortlist nearest = sketches_->nearest(voice, wanted);
    remainder = nearest.remainder;
    std::vector<Recording> recordings;
    {
      const OpenStore store = open_store({.store = path_});
      const Transaction reading = store.transaction(Transaction::Kind::read);
      // Another process may have re-embedded it meanwhile.
      require_fit(*model_, store.model(), path_);
      recordings = store.recordings_of(nearest.keys);
    }
    lineup = std::make_shared<Lineup>(*model_, by_speaker(recordings), std::span(&voice.year, 1), Lineup::Making());
  }
  return {earmark::search(*model_, rule, lineup->voiceprints(), lineup->entries_for(voice.year), voice, top, remainder),
          lineup};
}

}  // namespace earmark::api
