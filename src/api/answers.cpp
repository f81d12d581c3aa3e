#include "api/answers.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "api/enroll.h"
#include "api/people.h"
#include "api/store_difficulty.h"
#include "base/error.h"
#include "data/date.h"

namespace earmark::api {
namespace {

std::optional<double> if_known(double value) { return std::isnan(value) ? std::nullopt : std::optional(value); }

}  // namespace

std::vector<Sample> dated_samples(const Sources& sources, const Settings& settings) {
  std::vector<Sample> samples = read_samples(sources, settings);
  if (settings.dates.size() > 1 && settings.dates.size() != sources.files.size())
    throw InputError("give one date for each file, in their order, or one for all");
  DateColumn column;
  for (const std::string& date : settings.dates) column.note(date);
  for (size_t i = 0; i < samples.size() && !settings.dates.empty(); ++i) {
    const std::string& date = settings.dates[settings.dates.size() == 1 ? 0 : i];
    if (samples[i].date.empty()) samples[i].date = is_today(date) ? today() : column.iso(date);
  }
  return samples;
}

std::vector<double> years_of(std::span<const Sample> samples) {
  std::vector<double> years(samples.size());
  std::ranges::transform(samples, years.begin(), [](const Sample& sample) { return year_of(sample.date); });
  return years;
}

Ears ears_to_recognize(const Model& model, const Settings& settings, std::span<const Sample> samples) {
  Ears ears = open_ears(model, settings, samples);
  if (settings.renew) ears.listening.keep_seconds = kKeptSeconds;
  return ears;
}

void require_telling_apart(const Model& model, const Settings& settings) {
  if (!model.plain)
    throw InputError("telling voices apart takes a calibrated model of voices, and {} is not one", model.name);
  if (settings.whole) throw InputError("telling voices apart takes the pauses between them, which --whole hides");
  if (settings.renew) throw InputError("a voice that was picked out of a conversation is not sure enough for --renew");
}

std::vector<Talker> hear_talkers(const Model& model, Ears ears, const Sample& sample, int threads) {
  // All of the speech is in memory, at 230 MB an hour.
  constexpr double kLongestSeconds = 4 * 3600;
  ears.listening.keep_seconds = ears.listening.most_seconds = std::min(ears.listening.most_seconds, kLongestSeconds);
  std::vector<Talker> talkers;
  for (Voice& voice : hear_voices(ears.embedders, sample, ears.listening))
    std::ranges::move(tell_apart(model, std::move(voice), ears.listening, threads), std::back_inserter(talkers));
  return talkers;
}

Listened::Listened(const Model& model, const Sample& sample, const Voice& voice, Use use)
    : heard{sample.id, voice.channel}, voiceprint(model.enroll({&voice.evidence}, use)), text(voice.evidence.text) {
  voiceprint.year = year_of(sample.date);
  heard.conditions = voiceprint.conditions;
  heard.words = text ? text->length() : 0;
}

Answer answer_of(const Verdict& verdict, const Model& model, const Rule& rule, std::string reason,
                 const Settings& settings) {
  Answer answer{verdict.decision, {}, {}, model.name, std::move(reason), settings.false_accept, rule.extrapolated()};
  if (settings.explain) answer.explanation.emplace();
  if (!verdict.comparison) return answer;
  answer.llr = if_known(verdict.comparison->llr);
  answer.score = verdict.comparison->score;
  answer.gap_years = if_known(verdict.comparison->gap_years);
  answer.llr_without_gap = if_known(verdict.comparison->llr_without_gap);
  answer.gap_extrapolated = gap_is_extrapolated(model, verdict.comparison->gap_years);
  answer.reason += explain_gap(model, verdict.comparison->gap_years);
  answer.voice_llr = if_known(verdict.comparison->voice_llr);
  answer.words_llr = if_known(verdict.comparison->words_llr);
  if (answer.words_llr && model.words->name != model.name)
    answer.model = (answer.voice_llr ? model.name + " + " : "") + model.words->name;
  return answer;
}

void add_explanation(const Model& model, const Voiceprint& enrolled, const Listened& test, Answer& answer) {
  constexpr size_t kHabitsEachWay = 10;
  if (!answer.explanation || !share_words(enrolled, test.voiceprint) || (answer.voice_llr && !answer.words_llr)) return;
  answer.explanation = model.words->explain(enrolled.words, test.voiceprint.words, *test.text, kHabitsEachWay);
}

std::optional<Sighting> confirm(const std::shared_ptr<const Model>& model, const Rule& rule, const Claim& claim,
                                const Settings& settings, Answer& answer) {
  if (answer.decision != Decision::match) return {};
  if (answer.voice_llr && settings.raise_for_lambs)
    answer.threshold_raise = threshold_raise_of(model, claim.speaker, settings);
  if (rule.accepts(claim.comparison, answer.threshold_raise))
    return Sighting(claim.speaker, claim.sample, claim.voice, claim.comparison, answer,
                    rule.threshold() + answer.threshold_raise, settings.renew);
  answer.decision = Decision::cannot_tell;
  answer.reason = explain_lamb(claim.comparison, claim.speaker);
  return {};
}

Recognition recognize(const Directory& directory, const Rule& rule, const Sample& sample, const Voice& voice,
                      size_t top, const Settings& settings) {
  const Model& model = *directory.model();
  const Listened test(model, sample, voice);
  const Directory::Found found = directory.search(rule, test.voiceprint, top);
  const std::vector<Ranked>& best = found.search.best;
  const std::span<const Voiceprint> list = found.lineup->voiceprints();
  const Verdict verdict{found.search.decision, best.empty() ? std::nullopt : std::optional(best[0].comparison)};
  Identity identity{test.heard,
                    answer_of(verdict, model, rule,
                              explain_search(found.search, found.lineup->names(), list, test.named()), settings)};
  if (best.empty()) return {identity};
  for (const Ranked& entry : best)
    identity.candidates.push_back(
        {found.name(entry), entry.comparison.llr, entry.comparison.score, entry.comparison.rarity});
  std::optional<Sighting> sighting = confirm(
      directory.model(), rule, {found.name(best[0]), sample, voice, best[0].comparison}, settings, identity.answer);
  add_explanation(model, list[best[0].index], test, identity.answer);
  if (sighting) identity.speaker = found.name(best[0]);
  return {std::move(identity), std::move(sighting)};
}

}  // namespace earmark::api
