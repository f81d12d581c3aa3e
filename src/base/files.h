#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace earmark {

using Path = std::filesystem::path;

// A file, a pipe or, for "-", standard input.
class InputFile {
 public:
  explicit InputFile(const Path& path);
  ~InputFile();
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;

  // Fills `buffer` unless the input ends first, and returns how much it read.
  size_t read(char* buffer, size_t size);

  // Makes a pipe seekable by copying `already_read` and all that follows to a temporary file with no name.
  void spool(std::string_view already_read);

  bool seekable() const;
  int descriptor() const { return descriptor_; }
  const std::string& name() const { return name_; }

 private:
  std::string name_;
  int descriptor_;
  bool standard_input_;
};

// Up to `size` bytes from the start of an ordinary file or of standard input, which `InputFile` then still reads.
// Nothing for anything else, or for a file that cannot be read.
std::string start_of_file(const Path& path, size_t size);

// All of a file or pipe. Throws InputError if it is larger than `most_bytes`, or is not UTF-8.
std::string read_utf8(const Path& path, size_t most_bytes);

class MappedFile {
 public:
  explicit MappedFile(const Path& path);
  ~MappedFile();
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;

  std::string_view bytes() const { return {static_cast<const char*>(address_), size_}; }

 private:
  void* address_ = nullptr;
  size_t size_ = 0;
};

// Appears at its path whole, on `commit`, or not at all. "-", a pipe or a device is written straight through.
class OutputFile {
 public:
  enum class Access : bool { usual, owner_only };

  explicit OutputFile(const Path& path, Access access = Access::usual);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(std::string_view bytes);
  void commit();

  // For scratch: it does not wait for the disk, so a power cut may leave the file cut short.
  void commit_without_waiting();

  // Where the bytes are until `commit`.
  const Path& draft() const { return draft_; }

 private:
  Path path_;
  Path draft_;
  int descriptor_ = -1;
};

// The value of an environment variable, empty when it is not set.
std::string environment(const char* name);

// Earmark's folder in the user's data folder.
Path data_folder();

}  // namespace earmark
