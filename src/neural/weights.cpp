#include "neural/weights.h"

#include <zip.h>

#include <array>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/bytes.h"
#include "base/error.h"
#include "base/handle.h"
#include "base/json.h"
#include "neural/pickle.h"

namespace earmark {
namespace {

using Storages = std::map<std::string, std::string_view>;

class ZipReader {
 public:
  explicit ZipReader(std::string_view file) {
    zip_source_t* source = zip_source_buffer_create(file.data(), file.size(), 0, nullptr);
    zip_.reset(zip_open_from_source(source, ZIP_RDONLY, nullptr));
    if (!zip_) {
      zip_source_free(source);
      throw ModelError("the weights are not a readable zip file");
    }
    size_limit_ = file.size();
  }

  std::shared_ptr<std::string> read(const std::string& name) const {
    zip_stat_t status;
    const Handle<zip_file_t, zip_fclose> entry(zip_fopen(zip_.get(), name.c_str(), 0));
    if (!entry || zip_stat(zip_.get(), name.c_str(), 0, &status) != 0 || status.size > size_limit_) {
      throw ModelError("the weights lack {}", name);
    }
    auto bytes = std::make_shared<std::string>(status.size, '\0');
    if (std::cmp_not_equal(zip_fread(entry.get(), bytes->data(), bytes->size()), bytes->size())) {
      throw ModelError("{} in the weights is cut short", name);
    }
    return bytes;
  }

 private:
  Handle<zip_t, zip_discard> zip_;
  size_t size_limit_ = 0;
};

// After the checkpoint's pickle come a list of storage keys and then each storage: a count and its floats.
Storages legacy_storages(std::string_view rest) {
  Storages storages;
  for (const std::string& key : read_pickled_strings(rest)) {
    const auto count = take_number<uint64_t>(rest);
    storages[key] = take_bytes(rest, std::min<uint64_t>(count, rest.size()) * sizeof(float));
  }
  return storages;
}

}  // namespace

Weights Weights::from_checkpoint(std::string_view file, std::string_view section) {
  Weights weights;
  if (file.starts_with("PK")) {
    const ZipReader zip(file);
    const auto pickle = zip.read("archive/data.pkl");
    std::string_view rest = *pickle;
    for (PickledTensor& tensor : read_pickled_tensors(rest, section)) {
      const auto storage = zip.read("archive/data/" + tensor.storage);
      weights.owned_.push_back(storage);
      weights.add(tensor.name, std::move(tensor.shape), *storage, tensor.offset);
    }
    return weights;
  }
  // A magic number, a version and a description of the machine come first.
  for (int i = 0; i < 3; ++i) skip_pickle(file);
  std::vector<PickledTensor> tensors = read_pickled_tensors(file, section);
  Storages storages = legacy_storages(file);
  for (PickledTensor& tensor : tensors) {
    weights.add(tensor.name, std::move(tensor.shape), storages[tensor.storage], tensor.offset);
  }
  return weights;
}

Weights Weights::from_safetensors(std::string_view file) try {
  Weights weights;
  const auto header = parse_json(take_bytes(file, take_number<uint64_t>(file)));
  for (const auto& [name, entry] : header.items()) {
    if (entry.value("dtype", "") != "F32") continue;
    std::string_view storage = file;
    take_bytes(storage, entry.at("data_offsets").at(0).get<size_t>());
    weights.add(name, entry.at("shape").get<std::vector<size_t>>(), storage, 0);
  }
  return weights;
} catch (const nlohmann::json::exception& error) {
  throw ModelError("the weights' header is damaged: {}", error.what());
}

std::string Weights::to_safetensors() const {
  nlohmann::json entries;
  std::string values;
  for (const auto& [name, tensor] : tensors_) {
    const size_t begin = values.size();
    values += bytes_of(tensor.values);
    entries[name] = {{"dtype", "F32"}, {"shape", tensor.shape}, {"data_offsets", {begin, values.size()}}};
  }
  std::string header = entries.dump();
  header.resize((header.size() + 7) / 8 * 8, ' ');
  return std::string(bytes_of(std::array<uint64_t, 1>{header.size()})) + header + values;
}

const Tensor& Weights::operator[](const std::string& name) const {
  const auto found = tensors_.find(name);
  if (found == tensors_.end()) throw ModelError("the weights have no tensor {}", name);
  return found->second;
}

void Weights::add(const std::string& name, std::vector<size_t> shape, std::string_view storage, size_t offset) {
  const size_t available = storage.size() / sizeof(float);
  size_t count = 1;
  for (const size_t extent : shape) {
    if (__builtin_mul_overflow(count, extent, &count)) count = available + 1;
  }
  if (offset > available || count > available - offset) throw ModelError("tensor {} is cut short", name);
  storage = storage.substr(offset * sizeof(float), count * sizeof(float));
  if (reinterpret_cast<uintptr_t>(storage.data()) % alignof(float) != 0) {
    const auto aligned = std::make_shared<std::vector<float>>(values_of<float>(storage));
    owned_.push_back(aligned);
    storage = bytes_of(*aligned);
  }
  tensors_[name] = {std::move(shape), {reinterpret_cast<const float*>(storage.data()), count}};
}

}  // namespace earmark
