#pragma once

#include <cstddef>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

// Reads what torch.save writes, as data: the names of Python callables stay strings. Each function consumes what it
// reads from the front of `bytes`, and throws ModelError on anything else.
namespace earmark {

struct PickledTensor {
  std::string name;
  std::string storage;
  size_t offset = 0;
  std::vector<size_t> shape;
};

// The float tensors of a pickled dictionary, or of its entry `section`.
std::vector<PickledTensor> read_pickled_tensors(std::string_view& bytes, std::string_view section);

std::vector<std::string> read_pickled_strings(std::string_view& bytes);

void skip_pickle(std::string_view& bytes);

std::string_view take_bytes(std::string_view& bytes, size_t count);

template <typename T>
T take_number(std::string_view& bytes) {
  T number;
  std::memcpy(&number, take_bytes(bytes, sizeof number).data(), sizeof number);
  return number;
}

}  // namespace earmark
