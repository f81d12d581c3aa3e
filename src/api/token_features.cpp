// Streams of tokens: those of a text, and the best mixtures of a recording, which stand in for phones.
#include <algorithm>

#include "api/batch.h"
#include "api/features.h"
#include "api/models.h"
#include "base/text.h"
#include "data/listing.h"
#include "data/table.h"
#include "recognizers/background.h"
#include "recognizers/model_file.h"
#include "words/grams.h"

namespace earmark::api {
namespace {

using StreamOf = std::function<Stream(const Sample&)>;

StreamOf best_mixtures(const Settings& settings) {
  if (settings.model.empty()) throw InputError("--kind mixtures needs the --model whose mixtures they are");
  const Model model = load_model(settings.model, settings.thread_count());
  const auto system = std::ranges::find_if(
      model.systems, [](const System& one) { return find_method(one.recipe().method).reads("mixtures"); });
  if (system == model.systems.end()) throw ModelError("{}: it has no mixtures; train a gmm", model.name);
  const auto framer = std::make_shared<FrameEmbedder>(system->recipe().front_end);
  const Aligner aligner(load_background(system->recipe(), system->archive()), 1, 0.999);
  return [framer, aligner, listening = settings.listening(model.denoise)](const Sample& sample) {
    const Evidence heard = hear_voice({framer.get()}, sample, listening).evidence;
    const Alignment alignment = aligner(heard.usable() ? Matrix(framer->width(), heard.parts.front()) : Matrix());
    Stream stream;
    // A run of frames is one token, as a phone is.
    for (size_t t = 0; t + 1 < alignment.starts.size(); ++t) {
      const uint32_t best = alignment.mixtures[alignment.starts[t]];
      if (t == 0 || best != alignment.mixtures[alignment.starts[t - 1]]) stream.add(fmt::format("m{}", best));
    }
    return stream;
  };
}

StreamOf tokens_of_text(Options options) {
  if (options.contains("kind")) options["tokens"] = options.extract("kind").mapped();
  const WordRecipe recipe =
      with_options({.words = {{.method = "ngram", .parts = {{Tokens::prose}}}}}, options).words.front();
  return [recipe, tokenizer = Tokenizer(recipe)](const Sample& sample) {
    const Evidence read = hear_voice({}, sample, {.words = recipe.cues}).evidence;
    return read.text ? tokenizer(*read.text, recipe.parts.front()) : Stream();
  };
}

}  // namespace

bool asks_for_tokens(const FeaturesRequest& request) {
  constexpr std::string_view kKinds = " mixtures words characters letters prose keys lines pauses durations ";
  const auto kind = request.options.find("kind");
  if (kind != request.options.end()) return kKinds.contains(' ' + ascii_lower(kind->second) + ' ');
  return request.options.contains("key-list") ||
         (!request.sources.files.empty() && std::ranges::all_of(request.sources.files, is_text_file));
}

Featured token_features(const FeaturesRequest& request, const Settings& settings) {
  const bool mixtures = request.options.contains("kind") && ascii_lower(request.options.at("kind")) == "mixtures";
  const StreamOf stream_of = mixtures ? best_mixtures(settings) : tokens_of_text(request.options);
  const std::vector<Sample> samples = read_samples(request.sources, settings);
  protect_inputs(request.out,
                 {request.sources.manifest, request.options.contains("key-list") ? request.options.at("key-list") : ""},
                 samples, settings);
  OutputFile out(request.out);
  Featured result{request.out, samples.size()};
  if (samples.size() > 1) out.write("path\tspeaker\tsession\ttext\n");
  hear_each(
      samples, settings, [&](size_t i) { return stream_of(samples[i]); },
      [&](size_t i, const Stream& stream) {
        const std::string tokens(trimmed(stream.spell(0, stream.size())));
        const Sample& sample = samples[i];
        out.write(samples.size() == 1
                      ? tokens + '\n'
                      : fmt::format("{}\t{}\t{}\t{}\n", table_cell(sample.id), table_cell(sample.speaker),
                                    table_cell(sample.session), table_cell(tokens)));
        result.frames += stream.size();
      },
      [&](size_t, Failure failure) { result.failures.push_back(std::move(failure)); }, 8);
  if (result.failures.size() == samples.size()) throw InputError("{}", result.failures.front().error);
  out.commit();
  return result;
}

}  // namespace earmark::api
