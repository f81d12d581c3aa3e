#include "api/shared_job.h"

#include <unistd.h>

#include "base/bytes.h"
#include "base/error.h"
#include "hearing/imported.h"
#include "hearing/transcript.h"
#include "recognizers/model_file.h"
#include "text/text_file.h"

namespace earmark::api {

Path scratch_folder(const Path& out, const Settings& settings) {
  namespace fs = std::filesystem;
  if (settings.cluster.is_worker()) return {};
  const bool streamed = out == "-" || (fs::exists(out) && !fs::is_regular_file(out));
  if (fs::is_directory(out)) throw InputError("{}: this is a folder, and --out has to name a file", out.string());
  if (!streamed) OutputFile{out};
  const Path folder = !settings.scratch.empty() ? settings.scratch
                      : streamed                ? fs::temp_directory_path()
                                                : out.parent_path();
  return folder / (streamed ? fmt::format("earmark-{}.work", getpid()) : out.filename().string() + ".work");
}

void note_resuming(const Path& folder, const Settings& settings) {
  settings.notice(fmt::format("carrying on from the work in {}", folder.string()));
}

SharedJob::SharedJob(const Plan& plan, const std::vector<Sample>& samples, const Model& model, const Ears& ears,
                     const Settings& settings)
    : samples_(samples),
      ears_(ears),
      workspace_(scratch_folder(plan.out, settings),
                 {fmt::format("{} {} {} {} {}", sha256(model_to_bytes(model)), ears.listening.whole,
                              ears.listening.denoise, ears.listening.measure, plan.options),
                  samples, plan.files},
                 settings.cluster, settings.on_progress) {
  if (workspace_.resumed()) note_resuming(workspace_.file("").parent_path(), settings);
  Ears for_voices = ears;
  for_voices.listening.words.reset();
  const auto hear = [&](size_t i) {
    const bool wanted = is_sound(i) && (plan.needed.empty() || plan.needed[i]);
    return std::vector{wanted ? for_voices.hear(samples[i]).evidence : Evidence()};
  };
  voices_.emplace(workspace_, ears.embedders,
                  SharedHearing::Plan{"hear", samples.size(), 1, hear, settings.thread_count()});
}

bool SharedJob::is_sound(size_t sample) const {
  return !ears_.embedders.empty() && !samples_[sample].is_text && !is_imported(samples_[sample]);
}

// Texts and arrays are read sooner than they could be handed over.
Evidence SharedJob::hear(size_t sample) const {
  const Sample& own = samples_[sample];
  if (!is_sound(sample)) return ears_.hear(own).evidence;
  std::vector<Voice> voices = {{own.channel, std::move(voices_.value()(sample).front())}};
  voices.front().evidence.line = own.line;
  if (ears_.listening.words && has_words(own)) add_words(own, ears_.listening, voices);
  return std::move(voices.front().evidence);
}

}  // namespace earmark::api
