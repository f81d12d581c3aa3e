#include "api/people.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <ctime>
#include <utility>

#include "api/models.h"
#include "base/bytes.h"
#include "base/error.h"
#include "base/text.h"
#include "data/date.h"

namespace earmark::api {
namespace {

std::shared_ptr<const Model> model_to_meet(const Store& store, const Settings& settings, Needs needs, Needs enrolled,
                                           std::string_view who) {
  const Needs met{needs.voice && enrolled.voice, needs.words && enrolled.words};
  if (!met.voice && !met.words) {
    throw InputError("{} is enrolled in {} by {}", who, store.path().string(),
                     needs.voice ? "words alone; give a text, named .txt, or a recording's --transcript"
                                 : "voice alone; give a recording");
  }
  auto model = kept_model(settings, store.model(), met);
  require_fit(*model, store.model(), store.path());
  return model;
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

std::optional<PackedSpeech> add_voice(const Voice& voice, Recording& recording) {
  std::optional<PackedSpeech> speech;
  if (!voice.speech.empty()) speech = PackedSpeech::from(voice.speech);
  recording.evidence = voice.evidence.to_bytes();
  recording.digest = sha256(speech ? speech->samples : recording.evidence);
  recording.seconds = voice.evidence.conditions.seconds;
  return speech;
}

void require_theirs(std::span<const int64_t> ids, std::span<const Recording> recordings) {
  for (const int64_t id : ids) {
    if (!std::ranges::contains(recordings, id, &Recording::id))
      throw InputError("recording {} is not theirs; `earmark speakers show NAME` lists the numbers", id);
  }
}

std::string today() { return fmt::format("{:%F}", fmt::gmtime(std::time(nullptr))); }

bool is_today(std::string_view text) { return ascii_lower(trimmed(text)) == "today"; }

std::string given_date(const std::string& text) { return is_today(text) ? today() : iso_date(text); }

int64_t birth_year(const std::string& text) {
  const std::string date = iso_date(text);
  if (date > today()) throw InputError("a birth in {} is yet to come", date);
  return date.empty() ? 0 : static_cast<int64_t>(year_of(date));
}

void require_born_before(int64_t born, const Recording& recording) {
  if (year_of(recording.date) < static_cast<double>(born))
    throw InputError("{}: it is dated {}, and '{}' was born in {}", recording.source, recording.date, recording.speaker,
                     born);
}

std::shared_ptr<const Model> model_for_everyone(const Store& store, const Settings& settings, Needs needs) {
  const std::optional<StoreModel> stored = store.model();
  if (!stored) nobody_in(store.path());
  return model_to_meet(store, settings, needs, {!stored->name.empty(), !stored->words.empty()}, "everyone");
}

Enrolled read_enrolled(const Settings& settings, Needs needs, const std::string& name) {
  const OpenStore store = open_store(settings);
  const Transaction reading = store.transaction(Transaction::Kind::read);
  std::vector<Recording> recordings = require_person(store, name);
  const Needs enrolled{std::ranges::any_of(recordings, [](const Recording& one) { return one.seconds > 0; }),
                       std::ranges::any_of(recordings, [](const Recording& one) { return one.words > 0; })};
  auto model = model_to_meet(store, settings, needs, enrolled, fmt::format("'{}'", recordings.front().speaker));
  if (needs.words && enrolled.words && model->words) recordings = store.recordings();
  return {std::move(model), std::move(recordings)};
}

}  // namespace earmark::api
