#include "api/life_cycle.h"

#include <algorithm>
#include <map>
#include <set>

#include "api/people.h"
#include "api/profiles.h"
#include "base/error.h"
#include "base/text.h"
#include "data/date.h"
#include "math/statistics.h"

namespace earmark::api {
namespace {

LifeSoFar life_of(std::span<const Recording> recordings, std::span<const Match> matches, double now) {
  LifeSoFar life{recordings.front().born > 0 ? recordings.front().born + 0.5 : NAN, NAN, NAN, {}};
  for (const Recording& recording : recordings) {
    double& latest = recording.renewal ? life.renewed : life.enrolled;
    // A date that is yet to come is a slip, and must not put off the next enrollment.
    const double year = year_made_or_added(recording);
    if (recording.seconds > 0)
      latest = std::fmax(latest, year < now + 1 ? year : year_made_or_added({.added = recording.added}));
  }
  for (const Match& match : matches) {
    // A recording from before the enrollment tells nothing of where the voice is going.
    if (const double year = year_of(match.date); match.current && year >= std::floor(life.enrolled))
      life.matches.push_back({year, match.rarity});
  }
  return life;
}

std::vector<DueReason> due_reasons(const LifeSoFar& life, double now, const Settings& settings) {
  return reasons_to_enroll_again(life, now, normal_upper_quantile(settings.false_accept));
}

}  // namespace

Timeline show_speaker(const std::string& name, const Settings& settings) {
  const OpenStore store = open_store(settings);
  const Transaction reading = store.transaction(Transaction::Kind::read);
  Timeline timeline{{clean_name(name), require_person(store, name)}};
  std::vector<Recording>& recordings = timeline.person.recordings;
  std::ranges::stable_sort(recordings, {}, year_made_or_added);
  const std::vector<Match> matches = store.matches_of(timeline.person.name);
  std::map<int, YearOfLife> years;
  for (const Recording& recording : recordings) {
    YearOfLife& year = years[static_cast<int>(year_made_or_added(recording))];
    ++(recording.renewal ? year.renewals : year.recordings);
  }
  for (const Match& match : matches) {
    YearOfLife& year = years[static_cast<int>(year_of(match.date))];
    year.mean_llr =
        ++year.matches == 1 ? match.llr : std::lerp(year.mean_llr, match.llr, 1 / static_cast<double>(year.matches));
  }
  for (const auto& [number, year] : years) timeline.years.emplace_back(year).year = number;
  timeline.due = due_reasons(life_of(recordings, matches, year_of(today())), year_of(today()), settings);
  return timeline;
}

DueList list_due(const std::string& date, const Settings& settings) {
  settings.check();
  DueList list{date.empty() ? today() : given_date(date)};
  const std::optional<Store> store = Store::open(settings.store_path());
  if (!store) return list;
  const Transaction reading = store->transaction(Transaction::Kind::read);
  const std::vector<Recording> recordings = store->recordings();
  const double now = year_of(list.date);
  for (const auto own : by_speaker(recordings)) {
    const LifeSoFar life = life_of(own, store->matches_of(own.front().speaker), now);
    ++list.enrolled;
    if (auto reasons = due_reasons(life, now, settings); !reasons.empty())
      list.people.push_back({own.front().speaker, now - life.enrolled, std::move(reasons)});
  }
  std::ranges::stable_sort(list.people, std::greater(), [](const DuePerson& person) {
    return std::pair(person.reasons.back().cause == std::string_view("scores"), person.years);
  });
  return list;
}

Change edit_speaker(const EditRequest& request, const Settings& settings) {
  if (!request.born && !request.date) throw InputError("there is nothing to change; give --born or --date");
  if (!request.date && !request.recordings.empty())
    throw InputError("--recording says which recordings --date is for, and there is no --date");
  OpenStore store = open_store(settings);
  const Transaction writing = store.transaction(Transaction::Kind::write);
  std::vector<Recording> recordings = require_person(store, request.name);
  require_theirs(request.recordings, recordings);
  const std::string name = recordings.front().speaker;
  const int64_t born = request.born ? birth_year(*request.born) : recordings.front().born;
  store.set_born(name, born);
  size_t dated = 0;
  for (Recording& recording : recordings) {
    const bool meant =
        request.recordings.empty() ? recording.date.empty() : std::ranges::count(request.recordings, recording.id) > 0;
    if (request.date && meant) {
      recording.date = given_date(*request.date);
      if (recording.renewal && recording.date.empty())
        throw InputError("recording {} is a renewal, and has to have a date", recording.id);
      store.set_date(recording.id, recording.date);
      ++dated;
    }
    require_born_before(born, recording);
  }
  if (request.date && dated == 0)
    throw InputError("all of {}'s recordings have a date; say which to change with --recording", name);
  writing.commit();
  const std::string birth = !request.born ? ""
                            : born > 0    ? fmt::format("{} was born in {}.", name, born)
                                          : fmt::format("{}'s birth year is forgotten.", name);
  const std::string dates =
      dated == 0 ? "" : fmt::format("Changed the date of {} of {}.", count_of(dated, "recording"), name);
  return {birth + (birth.empty() || dates.empty() ? "" : " ") + dates, 1, dated};
}

Change undo_renewals(const std::vector<std::string>& names, const std::string& since, const Settings& settings) {
  const std::string first_day = given_date(since);
  OpenStore store = open_store(settings);
  std::set<std::string> people;
  std::set<int64_t> removed;
  {
    const Transaction writing = store.transaction(Transaction::Kind::write);
    std::vector<Recording> recordings = names.empty() ? store.recordings() : std::vector<Recording>();
    for (const std::string& name : names)
      std::ranges::move(require_person(store, name), std::back_inserter(recordings));
    for (const Recording& recording : recordings) {
      if (!recording.renewal || recording.date < first_day || !removed.insert(recording.id).second) continue;
      people.insert(recording.speaker);
      store.remove(recording.id);
    }
    writing.commit();
  }
  if (removed.empty()) return {"There were no such renewals."};
  scrub(store, settings);
  return {fmt::format("Undid {} of {}.", count_of(removed.size(), "renewal"),
                      people.size() == 1 ? *people.begin() : count_of(people.size(), "speaker")),
          people.size(), removed.size()};
}

}  // namespace earmark::api
