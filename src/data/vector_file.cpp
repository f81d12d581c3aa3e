#include "data/vector_file.h"

#include <array>
#include <cstdint>

#include "base/bytes.h"
#include "base/error.h"
#include "base/text.h"

namespace earmark {
namespace {

using namespace std::string_literals;

std::string numpy_header(size_t rows, size_t columns) {
  constexpr size_t kHeaderSize = 128;
  std::string header = "\x93NUMPY\x01\x00"s;
  header += bytes_of(std::array<uint16_t, 1>{static_cast<uint16_t>(kHeaderSize - header.size() - 2)});
  header += fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}), }}", rows, columns);
  header.resize(kHeaderSize - 1, ' ');
  return header + '\n';
}

// A Kaldi key ends at the first space.
std::string archive_key(std::string_view id) {
  std::string key;
  for (const unsigned char c : id) key += c <= ' ' ? fmt::format("%{:02X}", c) : std::string(1, static_cast<char>(c));
  return key;
}

}  // namespace

VectorWriter::VectorWriter(const Path& path, size_t rows, size_t dimensions)
    : archive_(ascii_lower(path.extension().string()) == ".ark"), dimensions_(dimensions), file_(path) {
  if (!archive_) file_.write(numpy_header(rows, dimensions));
}

void VectorWriter::write(std::string_view id, std::span<const float> vector) {
  std::string record;
  if (archive_) {
    if (vector.empty()) return;
    record = archive_key(id) + " \0BFV \4"s;
    record += bytes_of(std::array{static_cast<int32_t>(dimensions_)});
  }
  record += vector.empty() ? std::string(dimensions_ * sizeof(float), '\0') : bytes_of(vector);
  file_.write(record);
}

}  // namespace earmark
