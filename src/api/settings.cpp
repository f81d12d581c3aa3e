#include "api/settings.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/parallel.h"
#include "base/text.h"
#include "data/embedding_file.h"
#include "data/listing.h"
#include "math/cpu.h"

namespace earmark::api {
namespace {

// `--out *.wav` takes the first recording for the output.
bool holds_audio_or_a_store(const Path& path) {
  InputFile file(path);
  std::array<char, 8> start{};
  const std::string_view bytes(start.data(), file.read(start.data(), start.size()));
  const std::array<std::string_view, 9> signatures = {
      "RIFF", "fLaC", "OggS", "ID3", "FORM", "NIST_1A", "\x1a\x45\xdf\xa3", "\xff\xfb", "SQLite"};
  return bytes.ends_with("ftyp") ||
         std::ranges::any_of(signatures, [&](auto signature) { return bytes.starts_with(signature); });
}

void attach_from_memory(const Settings& settings, Sample& sample) {
  if (settings.in_memory.empty()) return;
  for (Path* path : {&sample.transcript, &sample.path}) {
    const auto found = settings.in_memory.find(path->lexically_normal());
    if (found == settings.in_memory.end()) continue;
    const auto* words = std::get_if<std::string>(&found->second);
    if (words == nullptr && path == &sample.transcript) throw InputError("{}: its transcript is not text", sample.id);
    if (words == nullptr) sample.sound = std::get<SoundArray>(found->second);
    // With no words at all, its name would be taken for a file's.
    if (words != nullptr) sample.words = *words + '\n';
    if (path == &sample.transcript) path->clear();
    if (path == &sample.path) sample.is_text = words != nullptr;
  }
}

}  // namespace

void prepare_process() {
  if (const std::string set = environment("EARMARK_CPU"); !set.empty()) kernels::use_instruction_set(set);
  // Each recording frees what the next one needs, and handing that back to the system would cost a third of the time.
  // glibc keeps blocks as large as the largest that it has seen freed, unless the host has set limits of its own.
  void* volatile block = ::operator new(size_t{31} << 20);
  ::operator delete(block);
}

void Settings::check() const {
  constexpr int kMostThreads = 1024;
  if (threads < 0 || threads > kMostThreads)
    throw InputError("--threads is {}, and has to be from 1 to {}", threads, kMostThreads);
  if (channel < 0) throw InputError("--channel is {}, and channels are numbered from 1", channel);
  if (!(false_accept >= 1e-12 && false_accept <= 0.5)) {
    throw InputError("--false-accept is {}, and has to be a fraction from 1e-12 to 0.5; 1 in 1,000 is 0.001",
                     false_accept);
  }
}

int Settings::thread_count() const { return threads > 0 ? threads : available_cores(); }

Path Settings::store_path() const {
  if (!store.empty()) return store;
  const std::string chosen = environment("EARMARK_STORE");
  return chosen.empty() ? data_folder() / "store.db" : Path(chosen);
}

void Settings::notice(const std::string& text) const {
  if (on_notice) on_notice(text);
}

std::vector<Sample> read_samples(const Sources& sources, const Settings& settings, const ChosenColumns& chosen) {
  settings.check();
  if (sources.files.empty() == sources.manifest.empty()) throw InputError("give either files or --manifest");
  std::vector<Sample> samples;
  if (!sources.manifest.empty()) {
    samples = read_manifest(sources.manifest, settings.where, chosen);
    for (Sample& sample : samples) sample.channel = sample.channel > 0 ? sample.channel : settings.channel;
  } else {
    if (!settings.where.empty()) throw InputError("--where filters a manifest, and there is no --manifest");
    if (std::ranges::count(sources.files, "-") + std::ranges::count(settings.transcripts, "-") > 1)
      throw InputError("standard input ('-') can be read only once");
    for (const Path& file : sources.files)
      samples.push_back({.id = (settings.bare_names ? file.filename() : file).string(),
                         .path = file,
                         .channel = settings.channel,
                         .is_text = !settings.in_memory.contains(file) && is_text_file(file)});
  }
  if (!settings.transcripts.empty() && settings.transcripts.size() != sources.files.size()) {
    throw InputError("give --transcript once for each file, in their order; a manifest has a column for it");
  }
  for (size_t i = 0; i < settings.transcripts.size(); ++i) {
    if (samples[i].is_text)
      throw InputError("{}: this is a text itself, and --transcript is for a recording", samples[i].id);
    if (samples[i].path != "-" && !settings.in_memory.contains(samples[i].path) &&
        !std::filesystem::exists(samples[i].path))
      throw InputError("{}: there is no such file", samples[i].id);
    samples[i].transcript = settings.transcripts[i];
  }
  for (Sample& sample : samples) attach_from_memory(settings, sample);
  if (!settings.embeddings.empty()) {
    attach_embeddings(settings.embeddings, settings.where.empty() ? samples : read_manifest(sources.manifest), samples);
  }
  return samples;
}

void protect_inputs(const Path& output, const std::vector<Path>& inputs, const std::vector<Sample>& samples,
                    const Settings& settings) {
  if (output == "-" || !std::filesystem::is_regular_file(output)) return;
  const std::string name = std::filesystem::canonical(output).filename();
  const bool kaldi =
      name == "wav.scp" || name == "segments" || name == "text" || name.starts_with("utt2") || name.starts_with("spk2");
  const auto is_output = [&](const Path& input) {
    std::error_code missing;
    return std::filesystem::equivalent(input, output, missing) ||
           (kaldi && !input.empty() && std::filesystem::equivalent(input / name, output, missing));
  };
  if (std::ranges::any_of(inputs, is_output) || std::ranges::any_of(samples, is_output, &Sample::path) ||
      std::ranges::any_of(samples, is_output, &Sample::transcript) || is_output(settings.model) ||
      is_output(settings.embeddings)) {
    throw InputError("{}: this is one of the inputs, and would be overwritten; choose another output", output.string());
  }
  if (holds_audio_or_a_store(output)) {
    throw InputError("{}: this is a recording or a store, and would be overwritten; choose another output",
                     output.string());
  }
}

}  // namespace earmark::api
