// The measurements of each recording, or of each speaker, as one table.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <map>

#include "api/batch.h"
#include "api/features.h"
#include "data/table.h"
#include "features/voice_measures.h"

namespace earmark::api {
namespace {

std::string cells_of(const VoiceMeasures& measures) {
  std::string cells = fmt::format("{:.2f}", measures.voiced_seconds);
  for (size_t i = 0; i < VoiceMeasures::names().size(); ++i)
    cells +=
        measures.values.empty() || std::isnan(measures.values[i]) ? "\t" : fmt::format("\t{:.5g}", measures.values[i]);
  return cells + '\n';
}

}  // namespace

Featured voice_table(const FeaturesRequest& request, const Settings& settings) {
  const std::vector<Sample> samples = read_samples(request.sources, settings);
  protect_inputs(request.out, {request.sources.manifest}, samples, settings);
  for (const Sample& sample : samples) {
    if (request.per_speaker && sample.speaker.empty())
      throw InputError("--per-speaker needs a manifest that says who speaks in {}", sample.id);
  }
  OutputFile out(request.out);
  const bool with_sex = !std::ranges::all_of(samples, is_missing, &Sample::sex);
  const auto sex_cell = [&](const std::string& sex) { return with_sex ? table_cell(sex) + '\t' : ""; };
  out.write(fmt::format("{}\t{}voiced_seconds\t{}\n", request.per_speaker ? "speaker\trecordings" : "path\tspeaker",
                        sex_cell("sex"), fmt::join(VoiceMeasures::names(), "\t")));
  Featured result{
      .out = request.out, .recordings = samples.size(), .dimensions = VoiceMeasures::names().size(), .table = true};
  std::map<std::string_view, std::tuple<size_t, std::string, VoiceMeasures>> speakers;
  hear_each(
      samples, settings, [&](size_t i) { return VoiceMeasures::of(sound_of(samples[i], kSampleRate, settings)); },
      [&](size_t i, const VoiceMeasures& measures) {
        if (!request.per_speaker) {
          ++result.frames;
          return out.write(fmt::format("{}\t{}\t{}{}", table_cell(samples[i].id), table_cell(samples[i].speaker),
                                       sex_cell(samples[i].sex), cells_of(measures)));
        }
        auto& [count, sex, all] = speakers[samples[i].speaker];
        if (is_missing(sex)) sex = samples[i].sex;
        ++count;
        all.merge(measures);
      },
      [&](size_t, Failure failure) { result.failures.push_back(std::move(failure)); });
  if (result.failures.size() == samples.size()) throw InputError("{}", result.failures.front().error);
  for (const auto& [name, own] : speakers) {
    const auto& [count, sex, all] = own;
    out.write(fmt::format("{}\t{}\t{}{}", table_cell(name), count, sex_cell(sex), cells_of(all)));
  }
  result.frames += speakers.size();
  out.commit();
  return result;
}

}  // namespace earmark::api
