#include "data/dating.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "data/date.h"

namespace earmark {
namespace {

// Each distinct cell is read once.
std::vector<double> years_in(const Attribute& column, bool are_ages) try {
  Names distinct;
  std::vector<uint32_t> codes;
  codes.reserve(column.values.size());
  for (const std::string& cell : column.values) codes.push_back(distinct.add(cell));
  DateColumn dates;
  for (size_t i = 0; !are_ages && i < distinct.size(); ++i) dates.note(distinct.all()[i]);
  std::vector<double> of_codes;
  for (const std::string& cell : distinct.all())
    of_codes.push_back(are_ages ? parse_age(cell) : year_of(dates.iso(cell)));
  std::vector<double> years(codes.size());
  std::ranges::transform(codes, years.begin(), [&](uint32_t code) { return of_codes[code]; });
  return years;
} catch (const InputError& error) {
  throw InputError("column {}: {}", column.name, error.what());
}

// Of several columns of one kind, that with the plain name comes first, and the others fill what it lacks.
std::vector<double> years_of_kind(std::span<const Attribute> attributes, std::string_view kind, size_t recordings,
                                  std::string& columns) {
  std::vector<double> years(recordings, NAN);
  for (const bool plain : {true, false}) {
    for (const Attribute& column : attributes) {
      if (kind_of_time(column.name) != kind || (column.name == kind) != plain) continue;
      const std::vector<double> read = years_in(column, kind == "age");
      for (size_t i = 0; i < recordings; ++i) years[i] = std::isnan(years[i]) ? read[i] : years[i];
      columns += (columns.empty() ? "" : ", ") + column.name;
    }
  }
  return years;
}

struct Extent {
  size_t count = 0;
  double sum = 0;
  double low = HUGE_VAL;
  double high = -HUGE_VAL;

  void add(double value) {
    if (std::isnan(value)) return;
    *this = {count + 1, sum + value, std::min(low, value), std::max(high, value)};
  }
  double mean() const { return count == 0 ? NAN : sum / static_cast<double>(count); }
  bool varies() const { return high > low; }
};

struct Life {
  Extent dates;
  Extent ages;
  Extent stated_births;
  Extent implied_births;

  // By more than whole years and whole ages can explain.
  bool ages_contradict_dates() const { return implied_births.high - implied_births.low >= 2; }

  // A table of speakers gives all their recordings one age, which cannot hold for them all.
  bool has_stale_age() const { return !ages.varies() && ages_contradict_dates(); }

  double birth() const {
    return stated_births.count > 0 ? stated_births.mean() : has_stale_age() ? NAN : implied_births.mean();
  }
};

// One mistyped century would outweigh every other trial in a slope.
void refuse_impossible(const Life& life) {
  constexpr double kLongestCareer = 100;
  if (life.dates.high - life.dates.low <= kLongestCareer) return;
  throw InputError("one speaker is dated both {:.0f} and {:.0f}; correct the date that is wrong",
                   std::floor(life.dates.low), std::floor(life.dates.high));
}

std::vector<std::string> notes_on(std::span<const Life> lives) {
  size_t stale = 0;
  size_t contradicted = 0;
  for (const Life& life : lives) {
    stale += life.has_stale_age() && std::isnan(life.birth()) ? 1 : 0;
    contradicted += life.ages.varies() && life.dates.varies() && life.ages_contradict_dates() ? 1 : 0;
  }
  std::vector<std::string> notes;
  if (stale > 0) {
    notes.push_back(fmt::format(
        "The ages of {} are passed over, since they stay the same over years; give a column birth_year instead.",
        count_of(stale, "speaker")));
  }
  if (contradicted > 0) {
    notes.push_back(
        fmt::format("The dates and ages of {} disagree by two years or more; gaps are taken from the dates.",
                    count_of(contradicted, "speaker")));
  }
  return notes;
}

}  // namespace

bool has_dates_or_ages(std::span<const Attribute> attributes) {
  return std::ranges::any_of(attributes, [](const Attribute& column) {
    return kind_of_time(column.name) == "date" || kind_of_time(column.name) == "age";
  });
}

Dating date_recordings(std::span<const Attribute> attributes, std::span<const uint32_t> speakers) {
  Dating dating;
  dating.dates = years_of_kind(attributes, "date", speakers.size(), dating.columns);
  dating.ages = years_of_kind(attributes, "age", speakers.size(), dating.columns);
  const std::vector<double> births = years_of_kind(attributes, "birth", speakers.size(), dating.columns);
  std::vector<Life> lives;
  for (size_t i = 0; i < speakers.size(); ++i) {
    if (speakers[i] == kNoIndex) continue;
    lives.resize(std::max<size_t>(lives.size(), speakers[i] + 1));
    Life& life = lives[speakers[i]];
    life.dates.add(dating.dates[i]);
    life.ages.add(dating.ages[i]);
    life.stated_births.add(births[i]);
    life.implied_births.add(dating.dates[i] - dating.ages[i]);
  }
  std::ranges::for_each(lives, refuse_impossible);
  dating.notes = notes_on(lives);
  dating.times = dating.dates;
  for (size_t i = 0; i < speakers.size(); ++i) {
    if (speakers[i] == kNoIndex) continue;
    const Life& life = lives[speakers[i]];
    double& age = dating.ages[i];
    if (std::isnan(age) || life.has_stale_age()) age = age_at(dating.dates[i], life.birth());
    const bool by_age = !life.dates.varies() && (life.ages.varies() || life.dates.count == 0);
    dating.times[i] = by_age                                              ? age
                      : std::isnan(dating.dates[i]) && life.ages.varies() ? life.birth() + age
                                                                          : dating.dates[i];
  }
  return dating;
}

Dating date_recordings(const Cast& cast) {
  std::vector<uint32_t> speakers(cast.recordings.size());
  std::ranges::transform(cast.recordings, speakers.begin(), &ListedRecording::speaker);
  return date_recordings(cast.attributes, speakers);
}

}  // namespace earmark
