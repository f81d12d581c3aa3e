#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace earmark {

struct Tensor {
  std::vector<size_t> shape;
  std::span<const float> values;  // row-major
};

// A network's float tensors by name.
class Weights {
 public:
  // These may point into `file`, which must then outlive them.
  static Weights from_safetensors(std::string_view file);

  // A PyTorch checkpoint, zipped or in the older format. Its pickle is parsed as data; nothing in it is called.
  // `section` names the entry that holds the tensors, when they are not at the top.
  static Weights from_checkpoint(std::string_view file, std::string_view section = {});

  std::string to_safetensors() const;

  bool has(const std::string& name) const { return tensors_.contains(name); }
  const Tensor& operator[](const std::string& name) const;

 private:
  // `storage` holds the tensor from `offset` values on.
  void add(const std::string& name, std::vector<size_t> shape, std::string_view storage, size_t offset);

  std::map<std::string, Tensor> tensors_;
  std::vector<std::shared_ptr<const void>> owned_;
};

}  // namespace earmark
