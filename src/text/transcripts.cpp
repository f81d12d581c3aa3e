#include "text/transcripts.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <re2/re2.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"

namespace earmark {
namespace {

std::vector<std::string_view> fields_of(std::string_view line) {
  std::vector<std::string_view> fields;
  for (line = trimmed(line); !line.empty(); line = trimmed(line.substr(fields.back().size()))) {
    fields.push_back(line.substr(0, line.find_first_of(" \t")));
  }
  return fields;
}

bool is_inside(Span span, double start, double end) {
  return start + end >= 2 * span.start && start + end < 2 * span.end;
}

bool is_time(double seconds) { return std::abs(seconds) < 1e7; }

// "00:01:02,500 --> 00:01:04,000", where WebVTT may leave out the hours.
std::optional<Span> cue_times(std::string_view line) {
  static const RE2 pattern(R"(^(?:(\d+):)?(\d+):(\d+[.,]\d+) *--> *(?:(\d+):)?(\d+):(\d+[.,]\d+))");
  std::array<std::string, 6> parts;
  if (!line.contains("-->") ||
      !RE2::PartialMatch(line, pattern, parts.data(), &parts[1], &parts[2], &parts[3], &parts[4], &parts[5])) {
    return {};
  }
  const auto seconds = [&](size_t first) {
    double sum = 0;
    for (size_t i = first; i < first + 3; ++i) sum = 60 * sum + parse_number(parts[i]).value_or(0);
    return sum;
  };
  return Span{seconds(0), seconds(3)};
}

std::string without_markup(std::string line) {
  static const RE2 tags(R"(</?[a-zA-Z0-9][^<>]*>|\{\\[^{}]*\})");
  RE2::GlobalReplace(&line, tags, "");
  for (const auto& [entity, plain] : {std::pair{"&lt;", "<"}, {"&gt;", ">"}, {"&nbsp;", " "}, {"&amp;", "&"}}) {
    if (line.contains('&')) RE2::GlobalReplace(&line, entity, plain);
  }
  return line;
}

void refuse_several(const std::set<std::string>& speakers) {
  if (speakers.size() < 2) return;
  throw InputError("it has the words of {} speakers ('{}' and '{}'); give each a file, or a manifest's start and end",
                   speakers.size(), *speakers.begin(), *std::next(speakers.begin()));
}

struct CtmRow {
  std::string_view recording;
  std::string_view channel;
  Timing timing;
  std::string_view word;
};

bool is_ctm_comment(std::string_view line) { return line.empty() || line.starts_with(";;"); }

std::optional<CtmRow> ctm_row(std::string_view line) {
  const std::vector<std::string_view> fields = fields_of(line);
  if (fields.size() < 5) return {};
  const double start = parse_number(fields[2]).value_or(NAN);
  const double seconds = parse_number(fields[3]).value_or(NAN);
  if (!is_time(start) || !is_time(seconds) || seconds < 0) return {};
  return CtmRow{fields[0], fields[1], {static_cast<float>(start), static_cast<float>(seconds)}, fields[4]};
}

// A and B, or 1 and 2. Anything else is 0.
int channel_number(std::string_view name) {
  const std::string lower = ascii_lower(name);
  if (lower.size() != 1) return 0;
  return lower[0] >= 'a' && lower[0] <= 'z' ? lower[0] - 'a' + 1 : static_cast<int>(parse_number(lower).value_or(0));
}

Text text_of_rows(std::vector<CtmRow> rows) {
  constexpr float kLineEndingPause = 1.5;
  std::ranges::stable_sort(rows, {}, [](const CtmRow& row) { return row.timing.start; });
  Text text;
  float last_end = 0;
  for (const CtmRow& row : rows) {
    if (row.word == "<eps>" || row.word == "<sil>" || row.word == "[silence]") continue;
    text.add_timed(row.word, row.timing, row.timing.start - last_end >= kLineEndingPause);
    last_end = row.timing.start + row.timing.seconds;
  }
  return text;
}

// A word that could not be aligned has no times, and is put where the last one ended.
void add_timed_words(const nlohmann::json& words, Span span, double& now, Text& text) {
  const size_t before = text.times().size();
  for (const nlohmann::json& word : words) {
    const auto time = [&](const char* key) {
      if (!word.contains(key)) return now;
      if (word[key].is_string()) return parse_number(word[key].get<std::string>()).value_or(now);
      return word[key].is_number() ? word[key].get<double>() : now;
    };
    const double start = now = time("start");
    now = std::max(start, time("end"));
    if (!is_time(start) || !is_time(now)) throw InputError("a word's time is out of range");
    if (!is_inside(span, start, now)) continue;
    text.add_timed(word.at(word.contains("word") ? "word" : "text").get<std::string>(),
                   {static_cast<float>(start), static_cast<float>(now - start)}, text.times().size() == before);
  }
}

Text text_of_segments(const nlohmann::json& segments, Span span) {
  const bool timed = std::ranges::all_of(
      segments, [](const nlohmann::json& segment) { return segment.contains("words") && segment["words"].is_array(); });
  Text text;
  std::set<std::string> speakers;
  double now = 0;
  for (const nlohmann::json& segment : segments) {
    const size_t before = text.length();
    if (timed) add_timed_words(segment["words"], span, now, text);
    if (!timed && (span == Span() || is_inside(span, segment.at("start"), segment.at("end"))))
      text.add_lines(segment.at("text").get<std::string>());
    if (text.length() > before && segment.contains("speaker")) speakers.insert(segment["speaker"].get<std::string>());
  }
  refuse_several(speakers);
  return text;
}

}  // namespace

bool looks_like_subtitles(std::string_view content) {
  const std::vector<std::string_view> lines = lines_of(content.substr(0, 200));
  return content.starts_with("WEBVTT") ||
         std::ranges::any_of(std::span(lines).first(std::min<size_t>(2, lines.size())),
                             [](std::string_view line) { return cue_times(line).has_value(); });
}

bool looks_like_ctm(std::string_view content) {
  std::vector<std::string_view> lines = lines_of(content.substr(0, 4000));
  std::erase_if(lines, is_ctm_comment);
  lines.resize(std::min<size_t>(5, lines.size()));
  return std::ranges::all_of(lines, [](std::string_view line) { return ctm_row(line).has_value(); }) &&
         std::ranges::any_of(lines, [](std::string_view line) { return !parse_number(ctm_row(line)->word); });
}

bool looks_like_json(std::string_view content) {
  return content.starts_with('{') && trimmed(content.substr(1)).starts_with('"');
}

Text read_subtitles(std::string_view content, Span span) {
  static const RE2 voice(R"(<v(?:\.[^ >]*)? +([^>]+)>)");
  const std::vector<std::string_view> lines = lines_of(content);
  Text text;
  std::set<std::string> speakers;
  bool any = false;
  for (size_t i = 0; i < lines.size(); ++i) {
    const std::optional<Span> times = cue_times(lines[i]);
    any = any || times;
    if (!times || !is_inside(span, times->start, times->end)) continue;
    std::string cue;
    // The blank line before the next cue's number may be missing.
    for (; i + 1 < lines.size() && !lines[i + 1].empty() && !cue_times(lines[i + 1]); ++i) {
      if (i + 2 >= lines.size() || !cue_times(lines[i + 2]) || !parse_number(lines[i + 1]))
        cue.append(lines[i + 1]) += ' ';
    }
    re2::StringPiece rest(cue);
    for (std::string speaker; RE2::FindAndConsume(&rest, voice, &speaker);) speakers.insert(speaker);
    text.add_lines(without_markup(cue));
  }
  if (!any) throw InputError("there is no cue, such as 00:00:01,000 --> 00:00:02,500, so these are not subtitles");
  refuse_several(speakers);
  return text;
}

Text read_whisper_json(std::string_view content, Span span) try {
  const nlohmann::json json = parse_json(content);
  // OpenAI's service lists the words apart from the segments.
  if (json.contains("words") && json["words"].is_array()) return text_of_segments({{{"words", json["words"]}}}, span);
  if (json.contains("segments")) return text_of_segments(json["segments"], span);
  // whisper.cpp's.
  if (json.contains("transcription")) return text_of_segments(json["transcription"], span);
  if (json.contains("text")) return text_of_segments({{{"text", json["text"]}}}, span);
  throw InputError("this is not Whisper's JSON, which has \"segments\" or \"text\"");
} catch (const nlohmann::json::exception& error) {
  throw InputError("this is not Whisper's JSON ({})", error.what());
}

std::vector<Wording> read_ctm(std::string_view content, Span span, std::string_view recording) {
  std::map<std::string_view, std::map<std::string_view, std::vector<CtmRow>>> recordings;
  size_t number = 0;
  for (const std::string_view line : lines_of(content)) {
    ++number;
    if (is_ctm_comment(line)) continue;
    const std::optional<CtmRow> row = ctm_row(line);
    if (!row) throw InputError("line {} is not a CTM's: recording, channel, start, duration, word", number);
    std::vector<CtmRow>& rows = recordings[row->recording][row->channel];
    if (is_inside(span, row->timing.start, row->timing.start + row->timing.seconds)) rows.push_back(*row);
  }
  if (recordings.empty()) return {};
  if (recordings.size() > 1 && !recordings.contains(recording)) {
    throw InputError("it has the words of {} recordings, and none is called '{}'; give each a file", recordings.size(),
                     recording);
  }
  std::vector<Wording> channels;
  for (auto& [name, rows] : recordings.size() > 1 ? recordings[recording] : recordings.begin()->second) {
    const int named = channel_number(name);
    channels.push_back({named > 0 ? named : static_cast<int>(channels.size()) + 1, text_of_rows(std::move(rows))});
  }
  if (channels.size() == 1) channels.front().channel = 0;
  return channels;
}

}  // namespace earmark
