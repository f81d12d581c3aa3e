#include "decisions/over_time.h"

#include <rapidcheck.h>

#include <cmath>

#include "decisions/decide.h"
#include "decisions/due.h"
#include "recognizers/model_file.h"
#include "support.h"

namespace earmark {
namespace {

using testing::ElementsAre;

Voiceprint voice_at(double cosine, double year) {
  Voiceprint print{.prints = {{{static_cast<float>(cosine), static_cast<float>(std::sqrt(1 - cosine * cosine))}}},
                   .conditions = {6, 8000, -4, 33, 120},
                   .year = year};
  print.traits = Traits::of(print.conditions, 0, 0);
  return print;
}

TEST(Gap, NeverMakesAMatch) {
  const Model shipped = load_model("campplus");
  EXPECT_TRUE(rc::check([&](uint64_t seed) {
    Random random(seed);
    Model model = shipped;
    if (seed % 2 == 0) model.gaps = {random_values(4, random, -0.5, 3), 30};
    const Rule rule(std::exp(random.uniform(-12, -1)));
    const double cosine = random.uniform(-0.2, 0.9);
    const Verdict dated = judge(model, rule, voice_at(1, 1960), voice_at(cosine, random.uniform(1900, 2030)));
    const Verdict undated = judge(model, rule, voice_at(1, 1960), voice_at(cosine, NAN));
    RC_ASSERT(dated.decision != Decision::match || undated.decision == Decision::match);
    RC_ASSERT(dated.comparison->llr_without_gap == undated.comparison->llr);
    RC_ASSERT(std::isfinite(dated.comparison->llr));
  }));
}

TEST(Gap, SoftensAWeakScoreAndNotAStrangers) {
  const Model model = load_model("campplus");
  const auto decision = [&](double cosine, double years) {
    return judge(model, Rule(0.001), voice_at(1, 1980), voice_at(cosine, 1980 + years)).decision;
  };
  EXPECT_EQ(decision(0.3, 0), Decision::no_match);
  EXPECT_EQ(decision(0.3, 35), Decision::cannot_tell);
  EXPECT_EQ(decision(0, 10), Decision::no_match);
  EXPECT_EQ(decision(0.8, 35), Decision::match);
  for (double cosine = -0.2; cosine < 0.9; cosine += 0.05) {
    EXPECT_LE(compare_over_time(model, voice_at(1, 1980), voice_at(cosine, 2015)).llr,
              compare_over_time(model, voice_at(1, 1980), voice_at(cosine + 0.05, 2015)).llr + 1e-9);
  }
}

TEST(Voiceprints, UseTheNearestRecordingsAndAlwaysASupervisedOne) {
  const std::vector<DatedSpeech> life = {{1980, 9, false}, {1982, 9, false}, {2000, 9, false},
                                         {1990, 9, true},  {2012, 9, true},  {2020, 9, true}};
  EXPECT_THAT(recordings_for(life, 1979), ElementsAre(0, 1));
  EXPECT_THAT(recordings_for(life, 2001), ElementsAre(2));
  EXPECT_THAT(recordings_for(life, 2024), ElementsAre(2, 5));
  EXPECT_THAT(recordings_for(life, NAN), ElementsAre(0, 1, 2, 5));
  const std::vector<DatedSpeech> scant = {{1980, 9, false}, {2000, 1, false}, {NAN, 9, false}, {1940, 9, false}};
  EXPECT_THAT(recordings_for(scant, 2001), ElementsAre(0, 1, 2));
}

TEST(Due, GoesByTimeAgeAndScores) {
  const auto causes = [](const LifeSoFar& life) {
    std::string all;
    for (const DueReason& reason : reasons_to_enroll_again(life, 2020, 3.1)) all += reason.cause;
    return all;
  };
  EXPECT_EQ(causes({1980, 2016, NAN, {}}), "");
  EXPECT_EQ(causes({NAN, 2014, NAN, {}}), "elapsed");
  EXPECT_EQ(causes({NAN, 2014, 2019, {}}), "");
  EXPECT_EQ(causes({NAN, 2000, 2019, {}}), "elapsed");
  EXPECT_EQ(causes({1950, 2016, NAN, {}}), "age");
  EXPECT_EQ(causes({2008, 2018.5, NAN, {}}), "age");
  const auto matches = [](double last, double scatter) {
    Random random(1);
    std::vector<PastMatch> past(12);
    for (size_t n = 0; n < past.size(); ++n)
      past[n] = {2018 + n / 6.0, std::lerp(7, last, n / 11.0) + scatter * random.normal()};
    return past;
  };
  EXPECT_EQ(causes({1980, 2018, NAN, matches(4, 0.3)}), "scores");
  EXPECT_EQ(causes({1980, 2018, NAN, matches(6.5, 0.05)}), "");
  EXPECT_EQ(causes({1980, 2018, NAN, matches(7, 1)}), "");
}

}  // namespace
}  // namespace earmark
