#include "neural/lstm.h"

#include <algorithm>

namespace earmark {
namespace {

Coding coding_within_one(size_t units, Precision precision) {
  return {std::max(precision, Precision::int16), std::vector<float>(units, 1), std::vector<float>(units)};
}

}  // namespace

Lstm::Lstm(const Weights& weights, const std::string& prefix, const std::string& suffix, const Coding& input,
           Precision precision)
    : input_coding_(input),
      output_coding_(coding_within_one(weights[prefix + "weight_hh" + suffix].shape.at(1), precision)),
      from_input_(weights[prefix + "weight_ih" + suffix], bias_of(weights[prefix + "bias_ih" + suffix]), input),
      from_hidden_(weights[prefix + "weight_hh" + suffix], bias_of(weights[prefix + "bias_hh" + suffix]),
                   output_coding_) {}

Lstm::State Lstm::start(size_t sequences) const {
  const size_t values = sequences * output_coding_.channels();
  return {sequences, std::vector<float>(values), std::vector<float>(values),
          std::vector<char>(output_coding_.bytes(values))};
}

void Lstm::operator()(State& state, const void* input, size_t steps, void* codes, float* floats) const {
  // Only the recurrence has to go step by step: the input's share of the gates is computed for many steps at once.
  constexpr size_t kRowsAtOnce = 96;
  const size_t units = output_coding_.channels();
  const size_t width = 4 * units;
  const size_t steps_at_once = std::max<size_t>(1, kRowsAtOnce / state.sequences);
  const size_t input_step_bytes = input_coding_.bytes(state.sequences * input_coding_.channels());
  thread_local Buffer<float> buffer;
  float* all_gates = buffer.reserve(steps_at_once * state.sequences * width);

  for (size_t step = 0; step < steps; ++step) {
    float* gates = all_gates + step % steps_at_once * state.sequences * width;
    if (gates == all_gates) {
      from_input_({{static_cast<const char*>(input) + step * input_step_bytes}, input_coding_.channels()},
                  std::min(steps_at_once, steps - step) * state.sequences, {.floats = gates, .floats_stride = width});
    }
    from_hidden_({{state.hidden_codes.data()}, units}, state.sequences,
                 {.addend = gates, .addend_stride = width, .floats = gates, .floats_stride = width});
    kernels::lstm_step(gates, units, state.sequences, state.cell.data(), state.hidden.data(),
                       output_coding_.rows_at(state.hidden_codes.data()));
    if (codes != nullptr)
      std::ranges::copy(state.hidden_codes, static_cast<char*>(codes) + step * state.hidden_codes.size());
    if (floats != nullptr) std::ranges::copy(state.hidden, floats + step * state.hidden.size());
  }
}

}  // namespace earmark
