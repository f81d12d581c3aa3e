#include "data/line_reader.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace earmark {

namespace {

constexpr size_t kBlock = size_t{1} << 18;

// Past the last line of `text` that is surely whole: a CR at the very end may be half of a CR LF.
size_t end_of_whole_lines(std::string_view text) {
  return text.substr(0, text.size() - (text.ends_with('\r') ? 1 : 0)).find_last_of("\r\n") + 1;
}

// Past the last of these whole lines that leaves no quote open. If there is none, the quote is taken for a stray one.
size_t end_outside_quotes(std::string_view lines) {
  if (!lines.contains('"')) return lines.size();
  bool open = std::ranges::count(lines, '"') % 2 == 1;
  for (size_t end = lines.size(); end > 0; --end) {
    if (!open && (lines[end - 1] == '\n' || lines[end - 1] == '\r')) return end;
    open = open != (lines[end - 1] == '"');
  }
  return lines.size();
}

}  // namespace

bool LineReader::append_block(std::string& text) {
  const size_t before = text.size();
  text.resize(before + kBlock);
  text.resize(before + file_->read(&text[before], kBlock));
  return text.size() > before;
}

bool LineReader::hand_over(LineReader& part, bool keep_quotes_whole) {
  // The part's buffer is written over and not cleared, which would have it zeroed again.
  std::string& text = part.buffer_;
  const size_t carried = buffer_.size() - position_;
  text.resize(carried + kBlock);
  buffer_.copy(text.data(), carried, position_);
  text.resize(carried + file_->read(&text[carried], kBlock));
  size_t end = text.size() == carried ? carried : end_of_whole_lines(text);
  while (end == 0 && !text.empty()) {
    if (text.size() > kLongestLine)
      throw InputError("{}: a line may be {} MB long at most", name(), kLongestLine >> 20);
    end = append_block(text) ? end_of_whole_lines(text) : text.size();
  }
  if (keep_quotes_whole && text.size() > carried) end = end_outside_quotes({text.data(), end});
  buffer_.assign(text, end);
  position_ = 0;
  text.resize(end);
  part.rewind();
  return end > 0;
}

bool LineReader::refill() {
  if (!file_) return false;
  if (!keeping_) {
    buffer_.erase(0, position_);
    position_ = 0;
  }
  if (buffer_.size() - position_ > kLongestLine) {
    throw InputError("{}, line {}: a line may be {} MB long at most", name(), number_ + 1, kLongestLine >> 20);
  }
  return append_block(buffer_);
}

bool LineReader::next(std::string_view& line) {
  const auto ends_line = [](char c) { return c == '\n' || c == '\r' || c == '\0'; };
  size_t length = 0;
  // One byte beyond the line's end has to be in view, to tell CR from CR LF.
  do {
    const std::string_view rest = std::string_view(buffer_).substr(position_ + length);
    length += static_cast<size_t>(std::ranges::find_if(rest, ends_line) - rest.begin());
  } while (position_ + length + 1 >= buffer_.size() && refill());
  if (position_ >= buffer_.size()) return false;

  ++number_;
  line = std::string_view(buffer_).substr(position_, length);
  const std::string_view end = std::string_view(buffer_).substr(position_ + length, 2);
  if (end.starts_with('\0') || !is_utf8(line)) {
    throw InputError("{}, line {}: this is not UTF-8 text; save it as CSV or TSV in that encoding", name(), number_);
  }
  position_ += length + (end == "\r\n" ? 2 : std::min<size_t>(1, end.size()));
  if (line.starts_with("\ufeff")) line.remove_prefix(3);
  return true;
}

std::string_view LineReader::ahead() {
  if (buffer_.size() - position_ < kBlock) refill();
  return std::string_view(buffer_).substr(position_, kBlock);
}

void LineReader::rewind(size_t lines_before) {
  position_ = 0;
  number_ = lines_before;
  keeping_ = false;
}

}  // namespace earmark
