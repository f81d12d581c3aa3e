#include "api/features.h"

#include <utility>

#include "api/batch.h"
#include "audio/denoise.h"
#include "base/bytes.h"
#include "base/range.h"
#include "base/text.h"
#include "data/numpy_array.h"
#include "data/vector_file.h"
#include "features/front_end.h"
#include "features/voice_tracks.h"
#include "hearing/voices.h"
#include "models/codebook.h"
#include "report/feature_figures.h"

namespace earmark::api {
namespace {

// F0 and voicing; F1 to F4; or all of those, and then energy, spectral slope, jitter and shimmer.
size_t columns_of_track(std::string_view kind) {
  return kind == "pitch" ? 2 : kind == "formants" ? 4 : kind == "voice" ? 10 : 0;
}

void append_tracks(SoundView sound, std::string_view kind, Matrix& rows) {
  if (kind == "pitch") {
    for (const PitchFrame& frame : measure_pitch(sound)) rows.append(std::array{frame.hz, frame.voicing});
    return;
  }
  const VoiceTracks tracks(sound, kind == "voice" ? VoiceTracks::everything : VoiceTracks::with_formants);
  for (size_t t = 0; t < tracks.frames(); ++t) {
    const Formants& hz = tracks.formants[t];
    if (kind == "formants") {
      rows.append(std::span(hz).first(4));
      continue;
    }
    rows.append(std::array{tracks.pitch[t].hz, tracks.pitch[t].voicing, hz[0], hz[1], hz[2], hz[3], tracks.decibels(t),
                           spectral_slope(tracks.spectra.row(t)), tracks.perturbation[t].jitter,
                           tracks.perturbation[t].shimmer});
  }
}

Matrix tracks_of(SoundView sound, std::string_view kind) {
  Matrix rows(0, columns_of_track(kind));
  for (size_t at = 0; at < sound.size(); at += kMeasuredAtOnce)
    append_tracks(sound.subspan(at, std::min(kMeasuredAtOnce, sound.size() - at)), kind, rows);
  return rows;
}

std::string drawing(const FeaturesRequest& request, const std::string& what, const FrontEnd& front_end,
                    const Settings& settings, Featured& result) {
  const FrontEndPlan& plan = front_end.plan();
  if (what == "filters") return report::filters_figure(front_end.framer().plan(), plan.rate);
  const std::vector<Sample> samples = read_samples(request.sources, settings);
  if (samples.size() > 1) throw InputError("a drawing is of one recording, and there are {}", samples.size());
  protect_inputs(request.out, {request.sources.manifest}, samples, settings);
  const Sound sound = sound_of(samples.front(), plan.rate, settings);
  SpectrumPlan bins = front_end.framer().plan();
  bins.bands = single_bins(bins.fft_size / 2 + 1);
  bins.compression = Compression::log;
  bins.with_energy = false;
  const Matrix frames = what == "spectrogram" ? Framer(bins, plan.hop_samples())(sound) : front_end(sound);
  if (frames.rows() == 0) throw InputError("{}: there is not one frame of sound to draw", samples.front().id);
  result = {request.out, 1, frames.rows(), frames.columns(), what};
  const double seconds = static_cast<double>(frames.rows()) * plan.hop_ms / 1000;
  if (what == "spectrogram") return report::spectrogram_figure(frames, seconds, plan.rate);
  if (what == "cepstra") return report::features_figure(frames, seconds);
  if (what != "codebook")
    throw InputError("--draw is '{}', and has to be filters, spectrogram, cepstra or codebook", what);
  require_range("--words", request.words, 1, 1024);
  require_range("the count of features", frames.columns(), 3, 1000);
  const Codebook codebook = fit_codebook(frames, request.words);
  return report::codebook_figure(frames, codebook.words, codebook.nearest);
}

}  // namespace

Sound sound_of(const Sample& sample, int rate, const Settings& settings) {
  // It is held whole.
  constexpr double kMostSeconds = 4 * 3600;
  Sound sound = read_voice(sample, kMostSeconds + 1, rate);
  if (static_cast<double>(sound.size()) > kMostSeconds * rate) {
    throw InputError("{}: features takes up to 4 hours at once; list its parts in a manifest, with start and end",
                     sample.id);
  }
  if (!settings.denoise.value_or(false)) return sound;
  const size_t piece = samples_in(Embedder::kLongestSeconds);
  for (size_t at = 0; at < sound.size(); at += piece) {
    std::ranges::copy(denoised(SoundView(sound).subspan(at, std::min(piece, sound.size() - at))), &sound[at]);
  }
  return sound;
}

Featured features(const FeaturesRequest& request, const Settings& settings) {
  if (asks_for_tokens(request)) return token_features(request, settings);
  Options options = request.options;
  const std::string kind = options.contains("kind") ? ascii_lower(options["kind"]) : "";
  const bool tracked = columns_of_track(kind) > 0;
  const bool drawn = !request.draw.empty() || ascii_lower(request.out.extension().string()) == ".svg";
  if (request.per_speaker && kind != "measures") throw InputError("--per-speaker is for --kind measures");
  if (tracked || kind == "measures") {
    options.erase("kind");
    if (!options.empty()) throw InputError("--{} means nothing to --kind {}", options.begin()->first, kind);
    if (drawn || (!tracked && (is_numpy_file(request.out) || is_archive(request.out))))
      throw InputError("--kind {} is written as {}", kind, tracked ? "an array, .npy or .ark" : "a table, .tsv");
    if (!tracked) return voice_table(request, settings);
  }
  const FrontEnd front_end(with_options(FrontEndPlan(), options));
  const FrontEndPlan& plan = front_end.plan();
  if (drawn) {
    if (is_numpy_file(request.out) || is_archive(request.out))
      throw InputError("{}: a drawing is SVG; name it .svg", request.out.string());
    protect_inputs(request.out, request.sources.files, {}, settings);
    Featured result{.out = request.out, .drawn = request.draw.empty() ? "cepstra" : ascii_lower(request.draw)};
    const std::string figure = drawing(request, std::string(result.drawn), front_end, settings, result);
    OutputFile out(request.out);
    out.write(figure);
    out.commit();
    return result;
  }

  const std::vector<Sample> samples = read_samples(request.sources, settings);
  protect_inputs(request.out, {request.sources.manifest}, samples, settings);
  // A pipe has no name to tell the format by.
  const bool archive = is_archive(request.out) || (samples.size() > 1 && !request.out.has_extension());
  if (samples.size() > 1 && !archive) {
    throw InputError("{}: a NumPy file holds one recording's frames; for {} of them, name a Kaldi archive, .ark",
                     request.out.string(), samples.size());
  }
  std::optional<OutputFile> out;
  if (!request.out.empty()) out.emplace(request.out);
  Featured result{request.out, samples.size(), 0, tracked ? columns_of_track(kind) : plan.dimensions()};
  constexpr size_t kResultsPerThread = 8;
  hear_each(
      samples, settings,
      [&](size_t i) {
        const Sound sound = sound_of(samples[i], plan.rate, settings);
        return tracked ? tracks_of(sound, kind) : front_end(sound);
      },
      [&](size_t i, Matrix frames) {
        result.frames += frames.rows();
        if (!out) return result.arrays.push_back(std::move(frames));
        out->write(archive ? archive_entry(samples[i].id, frames)
                           : numpy_header(frames.rows(), frames.columns()).append(bytes_of(frames.values())));
      },
      [&](size_t, Failure failure) {
        result.failures.push_back(std::move(failure));
        if (!out) result.arrays.emplace_back(0, result.dimensions);
      },
      kResultsPerThread);
  if (result.failures.size() == samples.size()) throw InputError("{}", result.failures.front().error);
  if (out) out->commit();
  return result;
}

}  // namespace earmark::api
