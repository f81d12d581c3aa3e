#include "data/embedding_file.h"

#include <algorithm>
#include <cstdint>
#include <unordered_map>

#include "base/bytes.h"
#include "base/error.h"
#include "base/text.h"
#include "data/numpy_array.h"
#include "data/vector_file.h"

namespace earmark {
namespace {

using namespace std::string_view_literals;
using Vectors = std::unordered_map<std::string, std::vector<float>>;

std::string_view take(std::string_view& bytes, size_t size) {
  const std::string_view part = bytes.substr(0, size);
  bytes.remove_prefix(part.size());
  return part;
}

std::string_view take_word(std::string_view& bytes) {
  take(bytes, bytes.find_first_not_of(" \t\r\n"));
  return take(bytes, bytes.find_first_of(" \t\r\n"));
}

// Empty if what follows is no whole vector.
std::vector<float> take_vector(std::string_view& bytes) {
  std::vector<float> vector;
  const bool doubles = bytes.starts_with(" \0BDV \4"sv);
  if (doubles || bytes.starts_with(" \0BFV \4"sv)) {
    take(bytes, " \0BFV \4"sv.size());
    const std::vector<uint32_t> size = values_of<uint32_t>(take(bytes, sizeof(uint32_t)));
    const size_t length = size.empty() ? 0 : size[0] * (doubles ? sizeof(double) : sizeof(float));
    if (bytes.size() < length) return {};
    if (!doubles) return values_of<float>(take(bytes, length));
    for (const double value : values_of<double>(take(bytes, length))) vector.push_back(static_cast<float>(value));
    return vector;
  }
  if (take_word(bytes) != "[") return {};
  for (std::string_view word; (word = take_word(bytes)) != "]";) {
    const auto number = parse_number(word);
    if (!number) return {};
    vector.push_back(static_cast<float>(*number));
  }
  return vector;
}

Vectors read_archive(const Path& path) {
  const MappedFile file(path);
  std::string_view bytes = file.bytes();
  if (bytes.starts_with("\xef\xbb\xbf")) bytes.remove_prefix(3);
  Vectors vectors;
  for (std::string_view key; !(key = take_word(bytes)).empty();) {
    std::vector<float> vector = take_vector(bytes);
    if (vector.empty()) {
      throw InputError(
          "{}: entry {} is not a whole vector; embeddings have to be a .npy matrix or a Kaldi .ark of vectors",
          path.string(), vectors.size() + 1);
    }
    if (!vectors.try_emplace(composed(key), std::move(vector)).second)
      throw InputError("{}: it lists '{}' twice", path.string(), key);
  }
  return vectors;
}

}  // namespace

void attach_embeddings(const Path& path, const std::vector<Sample>& listed, std::vector<Sample>& samples) {
  Vectors vectors;
  if (is_numpy_file(path)) {
    const Matrix rows = read_numpy_matrix(path);
    const std::vector<Sample>& owners = rows.rows() == listed.size() ? listed : samples;
    if (rows.rows() != owners.size()) {
      throw InputError("{}: it has {}, and there are {}; it needs one for each, in order", path.string(),
                       count_of(rows.rows(), "row"), count_of(listed.size(), "recording"));
    }
    for (size_t i = 0; i < owners.size(); ++i)
      vectors[archive_key(composed(owners[i].id))].assign(rows.row(i).begin(), rows.row(i).end());
  } else {
    vectors = read_archive(path);
  }
  size_t found = 0;
  for (Sample& sample : samples) {
    const auto own = vectors.find(archive_key(composed(sample.id)));
    sample.embedding = own == vectors.end() ? std::vector<float>() : own->second;
    found += own == vectors.end() ? 0 : 1;
  }
  if (found == 0)
    throw InputError("{}: none of its keys is a recording's path or id, such as '{}'", path.string(),
                     samples.front().id);
}

}  // namespace earmark
