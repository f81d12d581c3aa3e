#include "api/calibrate_gaps.h"

#include <algorithm>

#include "api/score_voices.h"
#include "base/random.h"
#include "data/dating.h"

namespace earmark::api {
namespace {

struct GapTrials {
  std::vector<Trial> trials;  // the targets first
  std::vector<GapTrial> targets;
};

// `samples` are by speaker.
GapTrials draw_gap_trials(const std::vector<Sample>& samples) {
  constexpr size_t kPartnersEach = 20;
  constexpr size_t kNontargets = 200'000;
  std::vector<uint32_t> speakers(samples.size());
  std::array<Attribute, 2> times = {{{"date", {}}, {"age", {}}}};
  for (uint32_t i = 0; i < samples.size(); ++i) {
    speakers[i] = i == 0 ? 0 : speakers[i - 1] + (samples[i].speaker == samples[i - 1].speaker ? 0 : 1);
    times[0].values.push_back(samples[i].date);
    times[1].values.push_back(samples[i].age);
  }
  const Dating dating = date_recordings(times, speakers);
  GapTrials drawn;
  for (uint32_t a = 0; a < samples.size(); ++a) {
    for (uint32_t b = a + 1; b < samples.size() && b <= a + kPartnersEach && speakers[b] == speakers[a]; ++b) {
      const double gap = dating.gap(a, b);
      if (std::isnan(gap) || maybe_one_session(samples[a].session, samples[b].session, gap)) continue;
      drawn.trials.push_back({a, b});
      drawn.targets.push_back({0, static_cast<float>(gap), speakers[a]});
    }
  }
  Random random(1);
  for (size_t n = 0; n < std::min(kNontargets, samples.size() * samples.size()); ++n) {
    const Trial trial{static_cast<uint32_t>(random.below(samples.size())),
                      static_cast<uint32_t>(random.below(samples.size()))};
    if (speakers[trial.enrollment] != speakers[trial.test]) drawn.trials.push_back(trial);
  }
  return drawn;
}

}  // namespace

GapCalibration learn_gaps(const Model& model, std::vector<Sample> samples, const Settings& settings) {
  std::erase_if(samples, [](const Sample& sample) {
    return sample.speaker.empty() || (sample.date.empty() && sample.age.empty());
  });
  if (samples.empty() || !model.plain) return {};
  Random(1).shuffle(samples);
  std::ranges::stable_sort(samples, {}, &Sample::speaker);
  const GapTrials drawn = draw_gap_trials(samples);
  if (std::ranges::none_of(drawn.targets, [](const GapTrial& target) { return target.years >= 1; })) return {};

  // Whatever there is to say of these files was said when the rest of the calibration heard them.
  Settings quiet = settings;
  quiet.on_notice = {};
  const std::vector<Voiceprint> voices = hear_voices_to_score(samples, {}, model, {}, quiet).prints;
  const Matrix scores = model.system_scores(voices, voices, drawn.trials, settings.thread_count());
  std::vector<GapTrial> targets;
  std::vector<float> nontargets;
  for (size_t i = 0; i < drawn.trials.size(); ++i) {
    const Voiceprint& a = voices[drawn.trials[i].enrollment];
    const Voiceprint& b = voices[drawn.trials[i].test];
    if (!share_voice(a, b)) continue;
    const auto llr = static_cast<float>(model.compare(a, b, scores.row(i)).voice_llr);
    if (i < drawn.targets.size()) {
      targets.emplace_back(drawn.targets[i]).llr = llr;
    } else {
      nontargets.push_back(llr);
    }
  }
  return fit_gap_calibration(targets, nontargets);
}

}  // namespace earmark::api
