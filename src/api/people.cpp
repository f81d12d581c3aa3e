#include "api/people.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <utility>

#include "api/models.h"
#include "base/error.h"
#include "base/parallel.h"
#include "base/text.h"
#include "hearing/transcript.h"

namespace earmark::api {
namespace {

[[noreturn]] void nobody_in(const Path& store) {
  throw InputError("nobody is enrolled in {}; start with: earmark enroll NAME FILE", store.string());
}

}  // namespace

std::string clean_name(const std::string& name) {
  constexpr size_t kLongest = 512;
  std::string clean = composed(trimmed(name));
  if (clean.empty()) throw InputError("the speaker's name is empty");
  if (clean.size() > kLongest) throw InputError("a name may be {} bytes long at most", kLongest);
  if (!is_utf8(clean) || printable(clean) != clean)
    throw InputError("a name has to be UTF-8 text with no control characters");
  return clean;
}

Store open_store(const Settings& settings) {
  std::optional<Store> store = Store::open(settings.store_path());
  if (!store) nobody_in(settings.store_path());
  return std::move(*store);
}

std::vector<Recording> require_person(const Store& store, const std::string& name) {
  const std::string clean = clean_name(name);
  std::vector<Recording> recordings = store.recordings_of(clean);
  if (!recordings.empty()) return recordings;
  const std::string like = store.name_like(clean);
  throw InputError("'{}' is not enrolled in {}; {}", clean, store.path().string(),
                   like.empty() ? "`earmark speakers` lists who is" : fmt::format("did you mean '{}'?", like));
}

std::vector<std::span<const Recording>> by_speaker(const std::vector<Recording>& recordings) {
  std::vector<std::span<const Recording>> people;
  for (auto first = recordings.begin(); first != recordings.end();) {
    const auto last =
        std::find_if(first, recordings.end(), [&](const Recording& next) { return next.speaker != first->speaker; });
    people.emplace_back(std::exchange(first, last), last);
  }
  return people;
}

Voice hear_kept(const PackedSpeech& speech, const Recording& recording, const Ears& ears) {
  Voice voice{.speech = speech.unpack()};
  // The pauses are already gone.
  voice.evidence = extract(ears.embedders, voice.speech, {.whole = true, .denoise = ears.listening.denoise});
  if (!voice.evidence.usable())
    throw StoreError("the audio of recording {} of '{}' is damaged; forget it", recording.id, recording.speaker);
  voice.evidence.conditions.seconds = static_cast<float>(recording.seconds);
  return voice;
}

static std::vector<Voiceprint> voiceprints_of(const Model& model, std::span<const std::span<const Recording>> people,
                                              Use use) {
  const Embedders embedders = model.embedders();
  std::deque<Evidence> evidence;
  std::vector<Recordings> heard(people.size());
  for (size_t i = 0; i < people.size(); ++i) {
    for (const Recording& recording : people[i]) {
      // A recording with neither is damaged, which reading its evidence says.
      if (embedders.empty() || (recording.evidence.empty() && !recording.text.empty())) continue;
      heard[i].push_back(&evidence.emplace_back(Evidence::from_bytes(recording.evidence, embedders)));
    }
  }
  return model.enroll(heard, use, 1);
}

Voiceprint voiceprint_of(const Model& model, std::span<const Recording> recordings, Use use) {
  return std::move(voiceprints_of(model, {&recordings, 1}, use).front());
}

std::vector<Voiceprint> line_up(const Model& model, std::span<const std::span<const Recording>> people, int threads,
                                std::optional<size_t> only) {
  constexpr size_t kBatch = 64;
  std::vector<Voiceprint> list(people.size());
  const size_t start = only.value_or(0);
  parallel_runs(only ? 1 : people.size(), kBatch, threads, [&](size_t first, size_t end) {
    std::ranges::move(voiceprints_of(model, people.subspan(start + first, end - first), Use::as_model),
                      &list[start + first]);
  });
  if (!model.words) return list;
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
  model.add_words(writings, {Use::as_model, threads, only}, list);
  return list;
}

bool clearly_different(const Model& model, const Voiceprint& a, const Voiceprint& b) {
  return share_voice(a, b) && model.compare(a, b).llr < -std::log(Calibration::kSurestRejection);
}

Enrolled read_enrolled(const Settings& settings, Needs needs, const std::optional<std::string>& name) {
  const Store store = open_store(settings);
  const Transaction reading = store.transaction(Transaction::Kind::read);
  std::vector<Recording> recordings = name ? require_person(store, *name) : store.recordings();
  if (recordings.empty()) nobody_in(store.path());
  const auto any = [&](auto has) { return std::ranges::any_of(recordings, has); };
  const Needs met{needs.voice && any([](const Recording& one) { return one.seconds > 0; }),
                  needs.words && any([](const Recording& one) { return one.words > 0; })};
  if (!met.voice && !met.words) {
    throw InputError("{} enrolled in {} by {}",
                     name ? fmt::format("'{}' is", recordings.front().speaker) : "everyone is", store.path().string(),
                     needs.voice ? "words alone; give a text, named .txt, or a recording's --transcript"
                                 : "voice alone; give a recording");
  }
  Model model = choose_model(settings, store.model(), met);
  require_fit(model, store.model(), store.path());
  if (name && met.words && model.words) recordings = store.recordings();
  return {std::move(model), std::move(recordings)};
}

}  // namespace earmark::api
