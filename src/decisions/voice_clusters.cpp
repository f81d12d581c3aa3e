#include "decisions/voice_clusters.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "base/parallel.h"
#include "studies/crowd.h"

namespace earmark {
namespace {

using Group = std::vector<size_t>;

// One odd snippet should not outweigh its neighbors.
float bounded_ratio(const Level& level) {
  constexpr double kMost = 10;
  return std::isnan(level.llr) ? 0 : static_cast<float>(std::clamp(level.llr, -kMost, kMost));
}

Matrix ratios_among(const Model& model, std::span<const Voiceprint> voiceprints, int threads) {
  Matrix ratios(voiceprints.size(), voiceprints.size());
  parallel_for(voiceprints.size(), threads, [&](size_t a) {
    const std::vector<Level> row = levels_between(model, voiceprints.subspan(a, 1), voiceprints.first(a)).front();
    for (size_t b = 0; b < a; ++b) ratios.row(a)[b] = ratios.row(b)[a] = bounded_ratio(row[b]);
  });
  return ratios;
}

std::vector<uint32_t> numbers_of(std::vector<Group> groups, size_t members) {
  std::ranges::sort(groups, {}, [](const Group& group) { return std::ranges::min(group); });
  std::vector<uint32_t> numbers(members);
  for (uint32_t g = 0; g < groups.size(); ++g) {
    for (const size_t member : groups[g]) numbers[member] = g;
  }
  return numbers;
}

class VoiceFinder {
 public:
  VoiceFinder(const Model& model, std::span<const Snippet> snippets, int threads)
      : model_(model), snippets_(snippets), threads_(threads) {
    std::vector<Recordings> each(snippets.size());
    std::ranges::transform(snippets, each.begin(), [](const Snippet& one) { return Recordings{&one.evidence}; });
    voiceprints_ = model.enroll(each, Use::both, threads);
  }

  // Each part of the recording is grouped alone, which keeps the time linear.
  std::vector<Group> first_groups() const {
    constexpr size_t kPart = 160;
    const size_t parts = (snippets_.size() + kPart - 1) / kPart;
    std::vector<std::vector<Group>> found(parts);
    parallel_for(parts, threads_, [&](size_t p) {
      const size_t first = p * snippets_.size() / parts;
      const auto part = std::span(voiceprints_).subspan(first, (p + 1) * snippets_.size() / parts - first);
      found[p] = group_by_likeness(ratios_among(model_, part, 1), 0);
      for (Group& group : found[p]) {
        for (size_t& member : group) member += first;
      }
    });
    std::vector<Group> groups;
    for (std::vector<Group>& part : found) std::ranges::move(part, std::back_inserter(groups));
    return groups;
  }

  // From the fullest down, each joins a voice that it is, or starts one if it has enough speech.
  std::vector<Voiceprint> voices_among(std::vector<Group> groups) const {
    constexpr size_t kMostVoices = 64;
    constexpr double kLeastLlrToJoin = 2;
    constexpr double kLeastSecondsOfAVoice = 1.4;
    std::ranges::stable_sort(groups, std::greater(), [&](const Group& group) { return seconds_in(group); });
    std::vector<Group> members;
    std::vector<Voiceprint> voices;
    for (Group& group : groups) {
      if (!voices.empty() && seconds_in(group) < kLeastSecondsOfAVoice) break;
      Voiceprint own = pooled(group);
      std::vector<float> ratios;
      for (const auto& row : levels_between(model_, voices, {&own, 1})) ratios.push_back(bounded_ratio(row.front()));
      const auto best = std::ranges::max_element(ratios);
      if (best != ratios.end() && *best > kLeastLlrToJoin) {
        const auto v = static_cast<size_t>(best - ratios.begin());
        members[v].insert(members[v].end(), group.begin(), group.end());
        voices[v] = pooled(members[v]);
      } else if (voices.size() < kMostVoices) {
        members.push_back(std::move(group));
        voices.push_back(std::move(own));
      }
    }
    return voices;
  }

  // In the order that they first speak.
  std::vector<Group> assign(std::span<const Voiceprint> voices) const {
    // Of a change of voice, in log ratios times seconds.
    constexpr float kCostAtPause = 1;
    constexpr float kCostWithin = 4;
    Matrix ratios(snippets_.size(), voices.size());
    std::vector<float> costs(snippets_.size());
    parallel_for(snippets_.size(), threads_, [&](size_t s) {
      const auto levels = levels_between(model_, voices, {&voiceprints_[s], 1});
      for (size_t v = 0; v < voices.size(); ++v)
        ratios.row(s)[v] = static_cast<float>(bounded_ratio(levels[v].front()) * snippets_[s].seconds);
      costs[s] = snippets_[s].after_pause ? kCostAtPause : kCostWithin;
    });
    std::map<uint32_t, size_t> numbers;
    std::vector<Group> groups;
    for (size_t s = 0; const uint32_t voice : likeliest_voices(ratios, costs)) {
      const auto [number, fresh] = numbers.try_emplace(voice, groups.size());
      (fresh ? groups.emplace_back() : groups[number->second]).push_back(s++);
    }
    return groups;
  }

 private:
  double seconds_in(const Group& group) const {
    return std::accumulate(group.begin(), group.end(), 0.0,
                           [&](double sum, size_t s) { return sum + snippets_[s].seconds; });
  }

  Voiceprint pooled(const Group& group) const {
    constexpr size_t kMostPooled = 60;
    Recordings some(std::min(kMostPooled, group.size()));
    for (size_t n = 0; n < some.size(); ++n) some[n] = &snippets_[group[n * group.size() / some.size()]].evidence;
    return model_.enroll(some);
  }

  const Model& model_;
  std::span<const Snippet> snippets_;
  int threads_;
  std::vector<Voiceprint> voiceprints_;
};

}  // namespace

std::vector<std::vector<size_t>> group_by_likeness(Matrix likeness, double least) {
  std::vector<Group> groups(likeness.rows());
  std::vector<size_t> open(groups.size());
  std::iota(open.begin(), open.end(), 0);
  for (const size_t g : open) groups[g] = {g};
  // A chain of nearest neighbors ends in two that are each other's, and those may be joined in any order.
  std::vector<size_t> chain;
  while (!open.empty()) {
    if (chain.empty()) chain.push_back(open.front());
    const size_t a = chain.back();
    const size_t before = chain.size() > 1 ? chain[chain.size() - 2] : a;
    size_t b = before;
    for (const size_t other : open) {
      if (other != a && likeness.row(a)[other] > (b == a ? least : likeness.row(a)[b])) b = other;
    }
    if (b != before) {
      chain.push_back(b);
      continue;
    }
    chain.resize(chain.size() - (a == b ? 1 : 2));
    std::erase(open, a);
    if (a == b) continue;
    const auto share = static_cast<float>(groups[a].size()) / static_cast<float>(groups[a].size() + groups[b].size());
    for (const size_t other : open)
      likeness.row(other)[b] = likeness.row(b)[other] =
          std::lerp(likeness.row(b)[other], likeness.row(a)[other], share);
    groups[b].insert(groups[b].end(), groups[a].begin(), groups[a].end());
    groups[a].clear();
  }
  std::erase_if(groups, [](const Group& group) { return group.empty(); });
  return groups;
}

std::vector<uint32_t> group_voiceprints(const Model& model, std::span<const Voiceprint> voiceprints, double least_llr,
                                        int threads) {
  return numbers_of(group_by_likeness(ratios_among(model, voiceprints, threads), least_llr), voiceprints.size());
}

std::vector<uint32_t> likeliest_voices(const Matrix& ratios, std::span<const float> costs) {
  Matrix totals = ratios;
  const auto leader_at = [&](size_t step) {
    return static_cast<uint32_t>(std::ranges::max_element(totals.row(step)) - totals.row(step).begin());
  };
  // Each row is kept relative to its best, so that a long recording loses no precision.
  for (size_t step = 0; step < totals.rows(); ++step) {
    const std::span<float> row = totals.row(step);
    for (size_t v = 0; step > 0 && v < row.size(); ++v) row[v] += std::max(totals.row(step - 1)[v], -costs[step]);
    const float best = row[leader_at(step)];
    for (float& total : row) total -= best;
  }
  std::vector<uint32_t> path(totals.rows());
  for (size_t step = path.size(); step-- > 0;) {
    const bool stays = step + 1 < path.size() && totals.row(step)[path[step + 1]] >= -costs[step + 1];
    path[step] = stays ? path[step + 1] : leader_at(step);
  }
  return path;
}

std::vector<uint32_t> cluster_voices(const Model& model, std::span<const Snippet> snippets, int threads) {
  constexpr int kRounds = 3;
  const VoiceFinder finder(model, snippets, threads);
  std::vector<Group> groups = finder.first_groups();
  for (int round = 0; round < kRounds && groups.size() > 1; ++round)
    groups = finder.assign(finder.voices_among(std::move(groups)));
  return numbers_of(std::move(groups), snippets.size());
}

}  // namespace earmark
