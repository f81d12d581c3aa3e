#include "data/vector_file.h"

#include <array>
#include <cstdint>

#include "base/bytes.h"
#include "base/error.h"
#include "base/text.h"
#include "data/numpy_array.h"

namespace earmark {

using namespace std::string_literals;

std::string archive_key(std::string_view id) {
  std::string key;
  for (const unsigned char c : id) key += c <= ' ' ? fmt::format("%{:02X}", c) : std::string(1, static_cast<char>(c));
  return key;
}

bool is_archive(const Path& path) { return ascii_lower(path.extension().string()) == ".ark"; }

std::string archive_entry(std::string_view id, const Matrix& matrix) {
  const auto size = [](size_t count) { return "\4"s.append(bytes_of(std::array{static_cast<int32_t>(count)})); };
  return (archive_key(id) + " \0BFM "s + size(matrix.rows()) + size(matrix.rows() == 0 ? 0 : matrix.columns()))
      .append(bytes_of(matrix.values()));
}

VectorWriter::VectorWriter(const Path& path, size_t rows, size_t dimensions)
    : archive_(is_archive(path)), dimensions_(dimensions), file_(path) {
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
