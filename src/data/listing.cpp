#include "data/listing.h"

#include <algorithm>
#include <string_view>
#include <unordered_map>

#include "base/text.h"

namespace earmark {
namespace {

namespace fs = std::filesystem;

// Corpora keep tables, pictures and licenses beside their recordings. Everything else is tried, so that no recording is
// left out in silence.
bool may_be_a_sample(const Path& file) {
  constexpr std::string_view kOtherKinds =
      ".bak.csv.cue.db.doc.docx.earmark.gif.gz.htm.html.ini.jpeg.jpg.jsonl.log.m3u.npy.pdf.phn.png.py.rttm.scp.sh."
      "textgrid.tsv.wrd.xls.xlsx.xml.yaml.yml.zip.";
  return file.has_extension() && !kOtherKinds.contains(ascii_lower(file.extension().string()) + '.');
}

bool has_text_extension(const Path& file) {
  constexpr std::string_view kKinds = ".ctm.eml.json.lab.markdown.md.rst.srt.tex.text.txt.vtt.";
  return file.has_extension() && kKinds.contains(ascii_lower(file.extension().string()) + '.');
}

std::vector<Sample> read_recordings(const Path& folder) {
  std::vector<Sample> recordings;
  for (TableReader table(folder / "wav.scp", {}); table.next();) {
    const std::string_view source = table.after_first_cell();
    if (source.empty()) table.fail("'{}' has no path", table[0]);
    if (source.ends_with('|')) table.fail("this is a command, and Earmark runs none; give the path of the audio file");
    // Kaldi's paths are relative to where it is run.
    const Path path = fs::exists(folder / source) ? folder / source : Path(".") / source;
    recordings.push_back({.id = std::string(table[0]), .path = path});
  }
  return recordings;
}

std::vector<Sample> read_segments(const Path& path, const std::vector<Sample>& recordings) {
  std::unordered_map<std::string_view, const Sample*> by_id;
  for (const Sample& recording : recordings) by_id[recording.id] = &recording;
  std::vector<Sample> segments;
  for (TableReader table(path, {}); table.next();) {
    const auto found = by_id.find(table[1]);
    if (found == by_id.end()) table.fail("wav.scp has no recording '{}'", table[1]);
    segments.push_back({.id = std::string(table[0]),
                        .path = found->second->path,
                        .span = read_span(table, 2, 3),
                        .session = found->second->id});
  }
  return segments;
}

}  // namespace

bool is_text_file(const Path& path) {
  // A version or a year at the end of a name is no extension.
  if (path.extension().string().find_first_not_of(".0123456789") != std::string::npos) return has_text_extension(path);
  // Longer than the one header of sound that is all text, SPHERE's.
  const std::string start = start_of_file(path, 2048);
  const auto is_binary = [](unsigned char c) { return c < '\t' || (c > '\r' && c < 0x1a); };
  return start.starts_with("\xff\xfe") ||
         (!start.empty() && std::ranges::none_of(start, is_binary) && !start.starts_with("NIST_1A"));
}

Span read_span(const TableReader& table, TableReader::Column start, TableReader::Column end) {
  Span span{.start = table.number(start).value_or(0)};
  if (const double seconds = table.number(end).value_or(-1); seconds != -1) span.end = seconds;
  if (!(span.start >= 0 && span.end > span.start)) {
    table.fail("a part cannot start at {} s and end at {} s", span.start, span.end);
  }
  return span;
}

std::vector<Sample> list_speaker_folders(const Path& folder) {
  std::vector<Sample> samples;
  for (fs::recursive_directory_iterator entry(folder, fs::directory_options::follow_directory_symlink), end;
       entry != end; ++entry) {
    const Path& file = entry->path();
    if (file.filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (!entry->is_directory() && may_be_a_sample(file)) {
      const Path relative = file.lexically_relative(folder);
      Sample& sample =
          samples.emplace_back(Sample{.id = relative.string(), .path = file, .is_text = has_text_extension(file)});
      if (entry.depth() >= 1) sample.speaker = composed(relative.begin()->string());
      if (entry.depth() >= 2) sample.session = sample.speaker + '/' + std::next(relative.begin())->string();
    }
  }
  // Beside recordings, texts are their notes. So are those beside the speakers' folders.
  const bool all_text = std::ranges::all_of(samples, &Sample::is_text);
  const bool labeled = std::ranges::any_of(samples, [](const Sample& sample) { return !sample.speaker.empty(); });
  std::erase_if(samples, [&](const Sample& sample) {
    return sample.is_text && (!all_text || (labeled && sample.speaker.empty()));
  });
  std::ranges::sort(samples, {}, &Sample::id);
  return samples;
}

std::vector<Sample> list_kaldi_directory(const Path& folder) {
  std::vector<Sample> samples = read_recordings(folder);
  if (fs::exists(folder / "segments")) samples = read_segments(folder / "segments", samples);
  for (const auto& [name, field] : {std::pair{"utt2spk", &Sample::speaker}, {"text", &Sample::words}}) {
    if (!fs::is_regular_file(folder / name)) continue;
    std::unordered_map<std::string, std::string> values;
    for (TableReader table(folder / name, {}); table.next();)
      values[std::string(table[0])] = composed(table.after_first_cell());
    for (Sample& sample : samples) sample.*field = values[sample.id];
  }
  return samples;
}

}  // namespace earmark
