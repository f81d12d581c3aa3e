#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "neural/layer.h"

namespace earmark {

// One layer of PyTorch's LSTM, on several sequences at once.
class Lstm {
 public:
  struct State {
    size_t sequences = 0;
    std::vector<float> cell;
    std::vector<float> hidden;  // the latest output, [sequence][unit]
    std::vector<char> hidden_codes;
  };

  // Tensors are named like `prefix + "weight_ih" + suffix`. int8 is too coarse for a recurrence, and means int16 here.
  Lstm(const Weights& weights, const std::string& prefix, const std::string& suffix, const Coding& input,
       Precision precision);

  const Coding& output_coding() const { return output_coding_; }
  State start(size_t sequences) const;

  // All are [step][sequence][channel], and either output may be null. `codes` may be `input` when it is as wide.
  void operator()(State& state, const void* input, size_t steps, void* codes, float* floats = nullptr) const;

 private:
  Coding input_coding_;
  Coding output_coding_;
  Layer from_input_;
  Layer from_hidden_;
};

}  // namespace earmark
