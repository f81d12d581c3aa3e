#include <rapidcheck.h>

#include <algorithm>
#include <memory>
#include <set>

#include "audit/bootstrap.h"
#include "audit/dependence.h"
#include "base/text.h"
#include "data/names.h"
#include "math/scan_kernels.h"
#include "math/statistics.h"
#include "scoring/metrics.h"
#include "support.h"

namespace earmark {
namespace {

using Rows = TableReader::Rows;

std::vector<double> normal_scores(size_t count, double mean, double step, Random& random) {
  std::vector<double> scores(count);
  for (double& score : scores) score = step * std::round((mean + random.normal()) / step);
  return scores;
}

TEST(ScanKernels, AgreeWithPlainLoops) {
  Random random(1);
  const std::vector<double> values = normal_scores(5003, 0, 0.25, random);
  std::string text;
  for (int i = 0; i < 333; ++i) text += "ab,\t\n\r\"'7"[random.below(9)];
  on_every_instruction_set([&] {
    std::vector<double> found(values.size() + kernels::kGatherSlack);
    const kernels::Gathered gathered = kernels::gather_range(values, -0.5, 1, found.data());
    found.resize(gathered.within);
    std::vector<double> expected = values;
    std::erase_if(expected, [](double value) { return value < -0.5 || value >= 1; });
    EXPECT_EQ(found, expected);
    EXPECT_EQ(gathered.below, std::ranges::count_if(values, [](double value) { return value < -0.5; }));
    kernels::sort(found);
    EXPECT_EQ(kernels::count_changes(found), 5);

    for (const double factor : {1.0, -30.0, 1e4}) {
      double sum = 0;
      for (const double value : values) sum += softplus(factor * value);
      EXPECT_NEAR(kernels::sum_softplus(values, factor) / sum, 1, 1e-12);
    }
    EXPECT_NEAR(kernels::sum_softplus(std::vector<double>(100, -50), 1) / (100 * std::exp(-50)), 1, 1e-12);

    std::vector<uint8_t> separators(text.size());
    std::vector<uint8_t> stops(text.size());
    EXPECT_FALSE(kernels::mark_bytes(text, ',', separators.data(), stops.data()));
    for (size_t i = 0; i < text.size(); ++i) {
      EXPECT_EQ((separators[i / 8] >> (i % 8)) & 1, text[i] == ',');
      EXPECT_EQ((stops[i / 8] >> (i % 8)) & 1, std::string_view("\t\n\r\"'").find(text[i]) != std::string_view::npos);
    }
    EXPECT_TRUE(kernels::mark_bytes("\u00e9" + text, ',', separators.data(), stops.data()));
  });
}

TEST(Scanning, ShortcutsAgreeWithTheLibrary) {
  const auto text_of = [](const std::string& letters) {
    return *rc::gen::container<std::string>(rc::gen::elementOf(letters));
  };
  EXPECT_TRUE(rc::check([&] {
    const std::string a = text_of("ab");
    std::string b = a;
    RC_ASSERT(same_text(a, b));
    if (!b.empty()) b[*rc::gen::inRange<size_t>(0, b.size())] = 'c';
    RC_ASSERT(same_text(a, b) == a.empty());

    std::string number =
        fmt::format("{:.{}f}", *rc::gen::arbitrary<int64_t>() % 100'000'000'000 / 1e7, *rc::gen::inRange(0, 11));
    if (*rc::gen::arbitrary<bool>())
      number[*rc::gen::inRange<size_t>(0, number.size())] = *rc::gen::elementOf(std::string("-.e:/ 9"));
    const auto parsed = parse_number(number);
    const bool agree = parsed ? plain_number(number) == *parsed : std::isnan(plain_number(number));
    RC_ASSERT(agree);
  }));
}

Rows rows_of(TableReader& table) {
  Rows rows;
  while (table.next()) {
    auto& row = rows.emplace_back();
    for (size_t i = 0; i < table.size(); ++i) row.emplace_back(table[i]);
  }
  return rows;
}

Rows rows_in_parts(const Path& path, int threads) {
  TableReader table(path, {"a", "b", "c"});
  Rows all;
  table.read_in_parts(threads, [&] {
    const auto rows = std::make_shared<Rows>();
    return TableReader::PartReader{[rows](TableReader& part) { *rows = rows_of(part); },
                                   [rows, &all](double) { all.insert(all.end(), rows->begin(), rows->end()); }};
  });
  return all;
}

TEST(TableParts, GiveTheRowsOfOneReader) {
  const Folder folder;
  Random random(1);
  for (const char separator : {',', '\t', ' '}) {
    std::vector<std::string> cells = {"x", "12.5", std::string(70, 'y'), "'=1", "\"q\"", "Zo\u00eb\u00a0", "", "a",
                                      "b", "c"};
    if (separator != ' ') cells.insert(cells.end(), {" two words ", fmt::format("\"in{}side\"", separator)});
    if (separator == ',') cells.emplace_back("\"two\nlines\"");
    std::string text = fmt::format("a{0}b{0}c\n", separator);
    while (text.size() < 1'500'000) {
      for (int i = 0; i < 3; ++i) (text += cells[random.below(cells.size())]) += separator;
      text.back() = "\n\n\r"[random.below(3)];
      if (text.back() == '\r' && random.below(2) == 0) text += '\n';
    }
    const Path path = folder.write("table", text + "last");
    TableReader whole(path, {"a", "b", "c"});
    const Rows expected = rows_of(whole);
    ASSERT_GT(expected.size(), 20'000);
    for (const int threads : {1, 3}) EXPECT_TRUE(rows_in_parts(path, threads) == expected) << separator << threads;
  }
}

TEST(TableParts, NameTheFirstFaultyLine) {
  std::string text = "a,b,c\r\n";
  for (int line = 2; line < 300'000; ++line) text += line % 100'000 == 0 ? "1,2,3,4\r\n" : "1,2,3\r\n";
  const Folder folder;
  EXPECT_THAT([&] { rows_in_parts(folder.write("table", text), 3); }, ThrowsWith("line 100000: it has 4 cells"));
}

void expect_as_by_every_threshold(std::vector<double> targets, std::vector<double> nontargets, int threads) {
  const DetectionOptions options{.false_accept = 0.1, .thresholds = {0.3}, .threads = threads};
  const Detection found = measure_detection(targets, nontargets, options);
  std::ranges::sort(targets);
  std::ranges::sort(nontargets);
  const auto at = [&](double threshold) {
    return RocPoint{threshold, 1.0 * (std::ranges::lower_bound(targets, threshold) - targets.begin()),
                    1.0 * (nontargets.end() - std::ranges::lower_bound(nontargets, threshold))};
  };
  std::set<double> scores(targets.begin(), targets.end());
  scores.insert(nontargets.begin(), nontargets.end());
  Roc every;
  std::pair closest{HUGE_VAL, 0.0};
  double within_rate = HUGE_VAL;
  for (const double score : scores) {
    const RocPoint& point = every.points.emplace_back(at(score));
    closest =
        std::min(closest, {std::abs(point.misses * nontargets.size() - point.false_alarms * targets.size()), -score});
    if (10 * point.false_alarms <= nontargets.size()) within_rate = std::min(within_rate, score);
  }
  every.points.push_back(at(HUGE_VAL));
  const RocMeasures expected = measure_roc(every, options);
  EXPECT_EQ(found.distinct_scores, scores.size());
  EXPECT_EQ(found.eer_threshold, -closest.second);
  EXPECT_EQ(found.at_false_accept.threshold, within_rate);
  EXPECT_EQ(found.roc.at(0.3).misses, at(0.3).misses);
  EXPECT_EQ(found.roc.at(0.3).false_alarms, at(0.3).false_alarms);
  EXPECT_NEAR(found.eer_interpolated, expected.eer_interpolated, 1e-12);
  EXPECT_NEAR(found.auc, expected.auc, 1e-9);
  EXPECT_NEAR(found.min_cllr, expected.min_cllr, 1e-12);
  EXPECT_EQ(found.min_dcf, expected.min_dcf);
  EXPECT_EQ(found.actual_dcf, expected.actual_dcf);
}

TEST(SlicedRoc, IsExactWhereItIsRead) {
  Random random(1);
  for (int round = 0; round < 300; ++round) {
    const double step = std::array{1e-9, 0.1, 2.0}[round % 3];
    const std::vector<double> targets = normal_scores(1 + random.below(60), random.uniform(-3, 8), step, random);
    expect_as_by_every_threshold(targets, normal_scores(1 + random.below(60), 0, step, random), 1);
  }
  for (const double step : {1e-9, 0.01, 3.0}) {
    const std::vector<double> targets = normal_scores(3000, 3, step, random);
    expect_as_by_every_threshold(targets, normal_scores(250'000, 0, step, random), 3);
  }
}

// One speaker with three sessions of two recordings.
TEST(DependentScores, VariancesAreThoseOfTheFullCovariance) {
  Cast cast{.speakers = {"a"}, .speaker_starts = {0, 6}};
  for (uint32_t i = 0; i < 6; ++i) cast.recordings.push_back({"", "", 0, i / 2});
  std::vector<Observation> observations;
  for (const auto& [a, b] : {std::pair{0U, 2U}, {0, 3}, {1, 2}, {0, 4}, {3, 5}, {1, 5}, {2, 5}}) {
    observations.push_back({.recordings = {a, b}, .pair = a / 2 + b / 2});
  }
  const Variances variances{0.3, 0.7, 0.2, 0.5};
  const auto covariance = [&](size_t i, size_t j) {
    double sum =
        (i == j ? variances[kTrial] : 0) + (observations[i].pair == observations[j].pair ? variances[kPair] : 0);
    for (const uint32_t a : observations[i].recordings) {
      for (const uint32_t b : observations[j].recordings)
        sum += (a == b ? variances[kRecording] : 0) + (a / 2 == b / 2 ? variances[kSession] : 0);
    }
    return sum;
  };
  const auto variance_of = [&](const std::vector<double>& weights) {
    double sum = 0;
    for (size_t i = 0; i < weights.size(); ++i) {
      for (size_t j = 0; j < weights.size(); ++j) sum += weights[i] * weights[j] * covariance(i, j);
    }
    return sum;
  };
  const DependentScores scores(observations, cast, 0);
  const std::vector<double> best = scores.best_weights(variances);
  EXPECT_NEAR(dot(scores.mean(best).factors, variances), variance_of(best), 1e-12);
  EXPECT_LT(variance_of(best), variance_of(std::vector<double>(7, 1.0 / 7)));
  std::vector<DependentScores::Contrast> contrasts;
  scores.equations(contrasts);
  ASSERT_EQ(contrasts.size(), 6 + 3);
  for (const auto& contrast : std::span(contrasts).first(6)) {
    std::vector<double> weights;
    weights.reserve(observations.size());
    for (const Observation& one : observations) {
      weights.push_back(std::ranges::count(one.recordings, scores.recording_of(kRecording, contrast.level)) -
                        contrast.observations / 7.0);
    }
    EXPECT_NEAR(dot(contrast.factors, variances), variance_of(weights), 1e-12);
  }
}

TEST(SpeakerBootstrap, WeighsANontargetByBothItsSpeakers) {
  Cast cast{.speakers = {"a", "b", "c"}, .speaker_starts = {0, 1, 2, 3}};
  for (uint32_t i = 0; i < 3; ++i) cast.recordings.push_back({"", "", i, i});
  const ClassScores all_pairs{.tests = {0, 1, 2, 0, 1, 2, 0, 1, 2}, .starts = {0, 3, 6, 9}};
  const auto sums =
      SpeakerBootstrap(3, 50, 1, 2)
          .sum({cast, all_pairs, all_pairs}, all_pairs, 9,
               [](size_t trial, uint32_t, uint32_t test, SpeakerBootstrap::Tally& tally) { tally.add(test, trial); });
  for (size_t r = 0; r <= 50; ++r) {
    const std::array drawn{sums[0][r], sums[4][r], sums[8][r]};
    EXPECT_EQ(drawn[0] + drawn[1] + drawn[2], 3);
    for (const size_t trial : {1, 2, 3, 5, 6, 7}) EXPECT_EQ(sums[trial][r], drawn[trial / 3] * drawn[trial % 3]);
  }
  EXPECT_EQ(sums[0][0], 1);
  EXPECT_THAT(sums[0], testing::Contains(0));
}

TEST(Hypothesis, DurbinNeedsEveryPairToMeetEquallyOften) {
  const std::vector<DesignBlock> balanced = {{{0, 1}, {1, 2}}, {{0, 2}, {1, 2}}, {{1, 2}, {1, 2}}};
  EXPECT_NEAR(durbin(balanced, 3)->statistic, 8.0 / 3, 1e-12);
  EXPECT_NEAR(skillings_mack(balanced, 3).test->statistic, 8.0 / 3, 1e-9);
  const std::vector<DesignBlock> ring = {{{0, 1}, {1, 2}}, {{1, 2}, {1, 2}}, {{2, 3}, {1, 2}}, {{3, 0}, {2, 1}}};
  EXPECT_FALSE(durbin(ring, 4));
  EXPECT_EQ(skillings_mack(ring, 5).test->df, 3);
}

}  // namespace
}  // namespace earmark
