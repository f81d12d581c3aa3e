#pragma once

#include <span>
#include <vector>

#include "recognizers/model.h"

// What the years between an enrollment and a recording change. Years are decimal, and NaN where unknown.
namespace earmark {

// Up to this, aging hides in how voices differ from day to day (Kelly and Harte, 2011).
constexpr double kYearsUnnoticed = 5;

// `Model::compare`, allowing for the gap between the two, and held to the anchor of a renewed voiceprint.
// Neither ever raises `rarity`, so neither makes a match that there would not have been.
Comparison compare_over_time(const Model& model, const Voiceprint& enrolled, const Voiceprint& test,
                             std::span<const float> scores);
Comparison compare_over_time(const Model& model, const Voiceprint& enrolled, const Voiceprint& test);

// Whether the model's calibration saw no such gap, so that a typical rate of aging stands in.
bool gap_is_extrapolated(const Model& model, double years);

struct DatedSpeech {
  double year;
  double seconds;
  bool renewal;  // it was taken from a match, with nobody watching
};

// Which of a person's recordings make the voiceprint for a recording of that year: the supervised ones nearest to it or
// undated, and the renewals that are nearer still. For an unknown year, every supervised one and the latest renewals.
std::vector<size_t> recordings_for(std::span<const DatedSpeech> recordings, double year);

// How far, in `rarity`, renewals so many years from the supervised recordings may lift a voice above what those say.
double leeway_of_renewals(double years);

// Of a match. It has to be sure whatever rate the user asked for.
bool is_fit_to_renew(const Comparison& comparison, const Conditions& speech);

// Few enough that nobody fills a voiceprint in one sitting.
bool has_room_for_renewal(std::span<const DatedSpeech> recordings, double year);

}  // namespace earmark
