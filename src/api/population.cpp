#include "api/population.h"

#include <algorithm>

#include "api/enroll.h"
#include "api/people.h"
#include "decisions/reasons.h"
#include "hearing/frame_embedder.h"
#include "studies/predictor.h"

namespace earmark::api {
namespace {

// Of the supervised ones.
std::vector<Recording> latest(std::span<const Recording> recordings) {
  std::vector<Recording> kept;
  for (auto one = recordings.rbegin(); one != recordings.rend() && kept.size() < HeardSpeaker::kMostUtterances; ++one) {
    if (!one->renewal) kept.push_back(*one);
  }
  std::ranges::reverse(kept);
  return kept;
}

// Evenly spaced, so that every session has its part.
std::vector<Sample> few_of_each(std::vector<Sample> all) {
  std::ranges::stable_sort(all, {}, &Sample::speaker);
  std::vector<Sample> kept;
  for (auto first = all.begin(); first != all.end();) {
    const auto end = std::ranges::upper_bound(first, all.end(), first->speaker, {}, &Sample::speaker);
    const auto count = std::min<ptrdiff_t>(end - first, HeardSpeaker::kMostUtterances);
    for (ptrdiff_t n = 0; n < count; ++n) kept.push_back(std::move(first[n * (end - first) / count]));
    first = end;
  }
  return kept;
}

}  // namespace

HeardSpeaker heard_speaker(const Model& model, std::span<const Recording> recordings) {
  HeardSpeaker speaker{recordings.front().speaker};
  for (const Recording& recording : latest(recordings)) {
    Utterance utterance{recording.source, recording.date};
    if (!model.systems.empty() && !recording.evidence.empty()) {
      utterance.evidence = Evidence::from_bytes(recording.evidence, model.embedders());
    } else if (model.systems.empty() && !recording.text.empty()) {
      utterance.evidence.text = std::make_shared<Text>(Text::from_bytes(recording.text));
    } else {
      continue;
    }
    speaker.utterances.push_back(std::move(utterance));
  }
  return speaker;
}

Population::Population(const Path& manifest, const Settings& settings) : settings_(settings) {
  if (!manifest.empty()) {
    if (!settings.store.empty()) throw InputError("give either --manifest or --store");
    std::vector<Sample> all = read_samples({.manifest = manifest}, settings);
    if (const auto unnamed = std::ranges::find(all, "", &Sample::speaker); unnamed != all.end())
      throw InputError("{}: it does not say who speaks in {}; it needs a speaker column", manifest.string(),
                       unnamed->id);
    samples_ = few_of_each(std::move(all));
    return;
  }
  settings.check();
  if (!settings.where.empty() || !settings.embeddings.empty())
    throw InputError("--where and --embeddings go with a --manifest");
  store_ = open_store(settings);
  const Transaction reading = store_->transaction(Transaction::Kind::read);
  stored_model_ = store_->model();
  std::vector<Recording> all = store_->recordings();
  if (all.empty())
    throw InputError("nobody is enrolled in {}; enroll some people, or give a --manifest", store_->path().string());
  if (!stored_model_->name.empty())
    std::erase_if(all, [](const Recording& recording) { return recording.evidence.empty(); });
  for (const auto own : by_speaker(all)) std::ranges::copy(latest(own), std::back_inserter(recordings_));
  for (const Recording& one : recordings_)
    samples_.push_back(
        {.id = one.source, .speaker = one.speaker, .session = one.date, .is_text = one.evidence.empty()});
}

Model Population::model() const {
  const bool by_voice = Needs::of(samples_).voice;
  Model model = choose_model(settings_, stored_model_, {by_voice, !by_voice});
  if (by_voice && !model.systems.empty()) model.words.reset();
  if (store_) require_fit(model, stored_model_, store_->path());
  return model;
}

Ears Population::ears_for(const Model& model) const {
  static const FrameEmbedder cheapest{FrontEndPlan()};
  Ears ears = open_ears(model, settings_, store_ ? std::span<const Sample>() : samples_);
  if (model.systems.empty() && !model.words) {
    ears.embedders = {&cheapest};
    ears.listening.measure = false;
  }
  ears.listening.keep_seconds = kKeptSeconds;
  return ears;
}

Voice Population::hear(size_t sample, const Ears& ears) const {
  if (!store_) return ears.hear(samples_[sample]);
  const Recording& recording = recordings_[sample];
  std::unique_lock lock(store_mutex_);
  const std::optional<PackedSpeech> speech = store_->speech_of(recording.id);
  lock.unlock();
  if (speech) return hear_kept(*speech, recording, ears);
  if (!ears.listening.measure || recording.evidence.empty())
    throw InputError("{}: the store kept no audio of it", recording.source);
  return {.evidence = Evidence::from_bytes(recording.evidence, ears.embedders)};
}

void Population::pass_over(std::span<const size_t> speechless, const std::set<std::string_view>& heard,
                           std::vector<Failure>& failures) const {
  for (const size_t i : speechless) {
    const std::string lack = lack_of_speech(samples_[i].id, {});
    if (heard.contains(samples_[i].speaker)) {
      settings_.notice(lack + ", so it is left out");
    } else {
      failures.push_back({samples_[i].id, lack});
    }
  }
}

std::vector<HeardSpeaker> Population::speakers(const Model& model, Depth depth, std::vector<Failure>& failures) const {
  std::vector<HeardSpeaker> people;
  if (store_ && depth == Depth::evidence) {
    for (const auto own : by_speaker(recordings_)) people.push_back(heard_speaker(model, own));
    std::erase_if(people, [](const HeardSpeaker& person) { return person.utterances.empty(); });
  } else {
    Ears ears = ears_for(model);
    if (depth != Depth::statistics) ears.listening.keep_seconds = 0;
    hear_all(
        ears,
        [&](const Sample& sample, Voice voice) {
          if (depth != Depth::statistics) return Utterance{sample.id, sample.session, std::move(voice.evidence)};
          if (voice.speech.empty()) throw InputError("{}: Stoll's predictor needs the audio itself", sample.id);
          return Utterance{sample.id, sample.session, {}, speech_statistics(voice.speech)};
        },
        [&](const Sample& sample, Utterance utterance) {
          if (people.empty() || people.back().name != sample.speaker) people.push_back({sample.speaker});
          if (people.back().sex.empty()) people.back().sex = sample.sex;
          people.back().utterances.push_back(std::move(utterance));
        },
        failures);
  }
  if (people.empty())
    throw InputError("there is no speaker to judge: {}",
                     failures.empty() ? "the model can use no recording" : failures.front().error);
  return people;
}

}  // namespace earmark::api
