#include "data/line_reader.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace earmark {

bool LineReader::refill() {
  constexpr size_t kBlock = size_t{1} << 18;
  if (!keeping_) {
    buffer_.erase(0, position_);
    position_ = 0;
  }
  if (buffer_.size() > kLongestLine) {
    throw InputError("{}, line {}: a line may be {} MB long at most", name(), number_ + 1, kLongestLine >> 20);
  }
  const size_t before = buffer_.size();
  buffer_.resize(before + kBlock);
  buffer_.resize(before + file_.read(&buffer_[before], kBlock));
  return buffer_.size() > before;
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

void LineReader::rewind() {
  position_ = 0;
  number_ = 0;
  keeping_ = false;
}

}  // namespace earmark
