#include "decisions/turns.h"

#include <algorithm>
#include <numeric>

#include "base/parallel.h"
#include "decisions/voice_clusters.h"

namespace earmark {
namespace {

// A piece of the speech that goes to one voice, and the window around it by which it is judged. In samples.
struct Cell {
  size_t start;
  size_t end;
  size_t window_start;
  size_t window_end;
  bool after_pause;
};

// Of the sample at `position` in the speech.
double time_in_source(const Voice& heard, size_t position) {
  const auto next = std::ranges::upper_bound(heard.splices, position, {}, &Splice::in_speech);
  const Splice last = next == heard.splices.begin() ? Splice() : *(next - 1);
  return seconds_of(last.in_source + position - last.in_speech);
}

// Where stretches of speech start, and the end. People take turns at pauses, so the longest are cut first, as long as
// what is left on either side can be judged.
std::vector<size_t> stretch_bounds(const Voice& heard) {
  constexpr size_t kShortest = samples_in(0.9);
  std::vector<std::pair<size_t, size_t>> pauses;
  Splice last;
  for (const Splice& splice : heard.splices) {
    if (splice.in_speech < heard.speech.size())
      pauses.emplace_back(splice.in_source - splice.in_speech - (last.in_source - last.in_speech), splice.in_speech);
    last = splice;
  }
  std::ranges::sort(pauses, std::greater());
  std::vector<size_t> bounds = {0, heard.speech.size()};
  for (const auto& [length, position] : pauses) {
    const auto next = std::ranges::upper_bound(bounds, position);
    if (*next - position >= kShortest && position - *(next - 1) >= kShortest) bounds.insert(next, position);
  }
  return bounds;
}

std::vector<Cell> cells_of(const Voice& heard, size_t length, size_t window) {
  const std::vector<size_t> bounds = stretch_bounds(heard);
  std::vector<Cell> cells;
  for (size_t b = 0; b + 1 < bounds.size(); ++b) {
    const size_t first = bounds[b];
    const size_t size = bounds[b + 1] - first;
    const size_t count = size < window * 4 / 3 ? 1 : (size + length / 2) / length;
    const size_t width = std::min(size, std::max(window, size / count));
    for (size_t c = 0; c < count; ++c) {
      const size_t middle = (2 * c + 1) * size / (2 * count);
      const size_t from = first + std::min(middle - std::min(middle, width / 2), size - width);
      cells.push_back({first + c * size / count, first + (c + 1) * size / count, from, from + width, c == 0});
    }
  }
  return cells;
}

std::vector<uint32_t> voices_of(const Model& model, const Voice& heard, std::span<const Cell> cells,
                                const Listening& listening, int threads) {
  std::vector<Snippet> snippets(cells.size());
  parallel_for(cells.size(), threads, [&](size_t c) {
    const Cell& cell = cells[c];
    const SoundView window = SoundView(heard.speech).subspan(cell.window_start, cell.window_end - cell.window_start);
    snippets[c] = {extract(model.embedders(), window, listening), seconds_of(cell.end - cell.start), cell.after_pause};
  });
  return cluster_voices(model, snippets, threads);
}

// A turn runs on through a short pause.
void add_turn(const Voice& heard, const Cell& cell, bool spoke_last, std::vector<Span>& turns) {
  constexpr double kLongestPause = 2;
  const Span span{time_in_source(heard, cell.start), time_in_source(heard, cell.end - 1) + seconds_of(1)};
  if (spoke_last && span.start - turns.back().end <= kLongestPause) {
    turns.back().end = span.end;
  } else {
    turns.push_back(span);
  }
}

std::vector<Talker> talkers_of(const Voice& heard, std::span<const Cell> cells, std::span<const uint32_t> voices) {
  std::vector<Talker> talkers(std::ranges::max(voices) + 1);
  for (size_t c = 0; c < cells.size(); ++c) {
    Talker& talker = talkers[voices[c]];
    talker.voice.channel = heard.channel;
    talker.voice.speech.insert(talker.voice.speech.end(), heard.speech.begin() + static_cast<ptrdiff_t>(cells[c].start),
                               heard.speech.begin() + static_cast<ptrdiff_t>(cells[c].end));
    add_turn(heard, cells[c], c > 0 && voices[c - 1] == voices[c], talker.turns);
  }
  return talkers;
}

// A lone talker's evidence is left empty.
std::vector<Talker> divide(const Model& model, const Voice& heard, std::span<const Cell> cells, Listening listening,
                           double least_llr_to_join, int threads) {
  // The pauses are gone already.
  listening = {.whole = true, .denoise = listening.denoise};
  const auto hear = [&](std::vector<Talker> talkers) {
    parallel_for(talkers.size() > 1 ? talkers.size() : 0, threads, [&](size_t t) {
      Voice& voice = talkers[t].voice;
      voice.evidence = extract(model.embedders(), voice.speech, listening);
      voice.evidence.line = heard.evidence.line;
    });
    return talkers;
  };
  std::vector<uint32_t> voices = voices_of(model, heard, cells, listening, threads);
  std::vector<Talker> talkers = hear(talkers_of(heard, cells, voices));
  if (talkers.size() == 1) return talkers;

  // Windows err toward too many voices. Each one's speech in a piece says far better which are one person.
  std::vector<Recordings> each(talkers.size());
  std::ranges::transform(talkers, each.begin(), [](const Talker& one) { return Recordings{&one.voice.evidence}; });
  const std::vector<uint32_t> people =
      group_voiceprints(model, model.enroll(each, Use::both, threads), least_llr_to_join, threads);
  if (std::ranges::max(people) + 1 == talkers.size()) return talkers;
  for (uint32_t& voice : voices) voice = people[voice];
  return hear(talkers_of(heard, cells, voices));
}

}  // namespace

std::vector<Talker> tell_apart(const Model& model, Voice heard, Listening listening, int threads) {
  // Better two voices for one person than a stranger's speech under a name.
  constexpr double kLeastLlrToJoin = 2.5;
  if (heard.speech.empty() || !heard.evidence.usable()) return {{std::move(heard), {}}};
  std::vector<Talker> talkers =
      divide(model, heard, cells_of(heard, samples_in(0.75), samples_in(1.5)), listening, kLeastLlrToJoin, threads);
  if (talkers.size() == 1) talkers.front().voice = std::move(heard);
  return talkers;
}

std::optional<double> find_second_voice(const Model& model, const Voice& heard, Listening listening) {
  constexpr size_t kLeastEach = samples_in(2.5);
  constexpr double kClearlyDifferentLlr = -0.5;
  if (heard.speech.size() < 2 * kLeastEach) return {};
  std::vector<Talker> talkers =
      divide(model, heard, cells_of(heard, samples_in(2), samples_in(2)), listening, kClearlyDifferentLlr, 1);
  std::erase_if(talkers, [&](const Talker& talker) { return talker.voice.speech.size() < kLeastEach; });
  return talkers.size() < 2 ? std::nullopt : std::optional(talkers[1].turns.front().start);
}

}  // namespace earmark
