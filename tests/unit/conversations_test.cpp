#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <set>

#include "audio/pcm.h"
#include "base/bytes.h"
#include "base/random.h"
#include "decisions/voice_clusters.h"
#include "decisions/watch_list.h"

namespace earmark {
namespace {

using Partition = std::set<std::set<size_t>>;

Partition plain_average_linkage(const Matrix& likeness, double least) {
  Partition groups;
  for (size_t i = 0; i < likeness.rows(); ++i) groups.insert({i});
  while (true) {
    std::tuple<double, std::set<size_t>, std::set<size_t>> best{least, {}, {}};
    for (const auto& a : groups) {
      for (const auto& b : groups) {
        double sum = 0;
        for (const size_t i : a) {
          for (const size_t j : b) sum += likeness.row(i)[j];
        }
        if (a < b) best = std::max(best, {sum / static_cast<double>(a.size() * b.size()), a, b});
      }
    }
    auto& [mean, a, b] = best;
    if (a.empty()) return groups;
    groups.erase(a);
    groups.erase(b);
    a.merge(b);
    groups.insert(a);
  }
}

TEST(Conversations, GroupsAreThoseOfPlainAverageLinkage) {
  EXPECT_TRUE(rc::check([](uint32_t seed) {
    Random random(seed);
    const size_t size = random.below(14);
    Matrix likeness(size, size);
    for (size_t a = 0; a < size; ++a) {
      for (size_t b = 0; b <= a; ++b) likeness.row(a)[b] = likeness.row(b)[a] = static_cast<float>(random.normal());
    }
    Partition found;
    for (const auto& group : group_by_likeness(likeness, 0.1)) found.emplace(group.begin(), group.end());
    RC_ASSERT(found == plain_average_linkage(likeness, 0.1));
  }));
}

TEST(Conversations, NoOtherPathOfVoicesIsLikelier) {
  EXPECT_TRUE(rc::check([](uint32_t seed) {
    constexpr size_t kSteps = 6;
    Random random(seed);
    Matrix ratios(kSteps, 3);
    std::vector<float> costs(kSteps);
    for (float& ratio : ratios.values()) ratio = static_cast<float>(random.normal());
    for (float& cost : costs) cost = static_cast<float>(random.uniform(0, 2));
    const auto worth = [&](const std::vector<uint32_t>& path) {
      double sum = 0;
      for (size_t s = 0; s < kSteps; ++s)
        sum += ratios.row(s)[path[s]] - (s > 0 && path[s] != path[s - 1] ? costs[s] : 0);
      return sum;
    };
    const double best = worth(likeliest_voices(ratios, costs));
    for (uint32_t number = 0; number < 729; ++number) {
      std::vector<uint32_t> path(kSteps);
      for (uint32_t rest = number; uint32_t& voice : path) voice = std::exchange(rest, rest / 3) % 3;
      RC_ASSERT(worth(path) <= best + 1e-4);
    }
  }));
}

TEST(Conversations, AStreamIsTheSameHoweverItIsCut) {
  EXPECT_TRUE(rc::check([](uint32_t seed) {
    Random random(seed);
    std::vector<int16_t> samples(3000);
    for (int16_t& sample : samples) sample = static_cast<int16_t>(random.uniform(-9000, 9000));
    PcmStream stream(48000);
    Sound pieces;
    for (std::string_view rest = bytes_of(samples); !rest.empty();) {
      const std::string_view piece = rest.substr(0, random.below(999));
      std::ranges::copy(stream.convert(piece), std::back_inserter(pieces));
      rest.remove_prefix(piece.size());
    }
    RC_ASSERT(pieces == PcmStream(48000).convert(bytes_of(samples)));
  }));
}

TEST(WatchList, TheForecastHoldsNineDaysInTenThoughCallersCallAgain) {
  constexpr size_t kEntries = 20;
  constexpr int kDays = 60;
  Random random(1);
  const auto calls = [&] {
    std::vector<SampleVoice> voices;
    for (size_t caller = 0; caller < 100; ++caller) {
      std::vector<Hit> usual(kEntries);
      for (size_t e = 0; e < kEntries; ++e) usual[e] = {std::to_string(e), random.normal()};
      for (int call = 0; call < 6; ++call) {
        for (Hit& hit : voices.emplace_back(SampleVoice{usual, caller}).hits) hit.rarity += 0.3 * random.normal();
      }
    }
    return voices;
  };
  int inside = 0;
  for (int day = 0; day < kDays; ++day) {
    const WatchFit fit = fit_watch(calls(), kEntries, 0.15, 90);
    const auto alerts = static_cast<double>(std::ranges::count_if(calls(), [&](const SampleVoice& voice) {
      return strongest(voice.hits, fit.raises).second >= fit.tail.threshold(0.15, kEntries);
    }));
    inside += alerts >= 90 / fit.doubt && alerts <= 90 * fit.doubt ? 1 : 0;
    EXPECT_LT(fit.doubt, 2.5);
  }
  EXPECT_GE(inside, 0.8 * kDays);
}

}  // namespace
}  // namespace earmark
