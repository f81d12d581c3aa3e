#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "data/unzipped_file.h"

namespace earmark {

// The lines of a UTF-8 file or pipe, gzipped or not, whatever ends them, in flat memory.
class LineReader {
 public:
  static constexpr size_t kLongestLine = size_t{16} << 20;

  explicit LineReader(const Path& path) : file_(std::make_unique<UnzippedFile>(path)), name_(file_->name()) {}

  // A reader with no lines but those that `hand_over` gives it.
  LineReader part() const { return LineReader(name_, nullptr); }

  // Moves the next block of whole lines to `part`, and is false at the end. With `keep_quotes_whole`, a block does not
  // end between two quotes.
  bool hand_over(LineReader& part, bool keep_quotes_whole);
  double share_read() const { return file_->share_read(); }

  // A part's lines, for a caller that finds their ends itself.
  std::string_view block() const { return buffer_; }
  size_t position() const { return position_; }
  void pass_line(size_t next_position) {
    position_ = next_position;
    ++number_;
  }

  // `line` lasts until the next call.
  bool next(std::string_view& line);

  // Some 250 KB of what follows that line, or all that is left. It ends the life of that line.
  std::string_view ahead();

  // Of the line last returned, from 1.
  size_t number() const { return number_; }
  const std::string& name() const { return name_; }

  // Until `rewind`, the lines that are read are also kept, so that even a pipe can be read from its start again.
  void rewind(size_t lines_before = 0);

 private:
  LineReader(std::string name, std::nullptr_t) : name_(std::move(name)) {}

  bool refill();
  bool append_block(std::string& text);

  std::unique_ptr<UnzippedFile> file_;
  std::string name_;
  std::string buffer_;
  size_t position_ = 0;
  size_t number_ = 0;
  bool keeping_ = true;
};

}  // namespace earmark
