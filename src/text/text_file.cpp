#include "text/text_file.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "text/transcripts.h"

namespace earmark {
namespace {

std::vector<Wording> only(Text text) {
  std::vector<Wording> one(1);
  one.front().text = std::move(text);
  return one;
}

std::vector<Wording> parse(std::string_view content, const Path& path, const Sample& sample) {
  const std::string extension = ascii_lower(path.extension().string());
  const std::string_view start = trimmed(content);
  if (start.empty()) return {};
  if (extension == ".srt" || extension == ".vtt" || looks_like_subtitles(start))
    return only(read_subtitles(start, sample.span));
  if (extension == ".json" || looks_like_json(start)) return only(read_whisper_json(start, sample.span));
  if (extension == ".ctm" || looks_like_ctm(start)) return read_ctm(content, sample.span, sample.path.stem().string());
  if (sample.is_text && sample.span != Span())
    throw InputError("start and end are seconds, and plain text has no times");
  Text text;
  text.add_lines(start);
  return only(std::move(text));
}

std::vector<Wording> read_file(const Path& path, const Sample& sample) {
  const std::string content = read_utf8(path, kLargestTextFile);
  try {
    return parse(content, path, sample);
  } catch (const InputError& error) {
    throw InputError("{}: {}", path == "-" ? "standard input" : path.string(), error.what());
  }
}

}  // namespace

bool has_words(const Sample& sample) { return sample.is_text || !sample.transcript.empty() || !sample.words.empty(); }

std::vector<Wording> read_words(const Sample& sample) {
  std::vector<Wording> found;
  if (!sample.transcript.empty() || (sample.is_text && sample.words.empty())) {
    found = read_file(sample.transcript.empty() ? sample.path : sample.transcript, sample);
  } else {
    if (!is_utf8(sample.words)) throw InputError("{}: its words are not UTF-8", sample.id);
    found.emplace_back().text.add_lines(sample.words);
  }
  if (sample.channel > 0 && found.size() > 1) {
    std::erase_if(found, [&](const Wording& one) { return one.channel != sample.channel; });
    if (found.empty()) throw InputError("{}: the transcript has no channel {}", sample.id, sample.channel);
  }
  std::erase_if(found, [](const Wording& one) { return one.text.length() == 0; });
  if (found.empty() && sample.is_text) throw InputError("{}: there are no words in it", sample.id);
  return found;
}

}  // namespace earmark
