// The layers' product kernel beside oneDNN's GEMM, at campplus's shapes. oneDNN is spared the copying of a
// convolution's input, and the scaling and rounding of its output.
#include <benchmark/benchmark.h>
#include <dnnl.h>
#include <omp.h>

#include <vector>

#include "neural/layer.h"

namespace earmark {
namespace {

struct Shape {
  explicit Shape(const benchmark::State& state)
      : rows(static_cast<size_t>(state.range(0))),
        depth(static_cast<size_t>(state.range(1))),
        outputs(static_cast<size_t>(state.range(2))) {}

  void report(benchmark::State& state) const {
    state.counters["operations"] = {2.0 * static_cast<double>(rows * depth * outputs),
                                    benchmark::Counter::kIsIterationInvariantRate};
  }

  size_t rows;
  size_t depth;
  size_t outputs;
};

void earmark_layer(benchmark::State& state) {
  const Shape shape(state);
  const auto coding_of = [](size_t channels) {
    return Coding(kernels::fastest_precision(), std::vector<float>(channels, 1), std::vector<float>(channels));
  };
  const Coding input = coding_of(shape.depth);
  const Coding output = coding_of(shape.outputs);
  const std::vector<float> weights(shape.outputs * shape.depth, 0.5);
  const Layer layer({{shape.outputs, shape.depth}, weights}, {}, input);
  const std::vector<char> codes(input.bytes(shape.rows * shape.depth), 1);
  std::vector<char> results(output.bytes(shape.rows * shape.outputs));
  while (state.KeepRunning())
    layer({{codes.data()}, shape.depth}, shape.rows, {.rectify = true, .codes = output.rows_at(results.data())});
  shape.report(state);
}

void onednn_int8(benchmark::State& state) {
  omp_set_num_threads(1);
  const Shape shape(state);
  const std::vector<uint8_t> codes(shape.rows * shape.depth, 1);
  const std::vector<int8_t> weights(shape.depth * shape.outputs, 1);
  std::vector<int32_t> results(shape.rows * shape.outputs);
  const int32_t no_offset = 0;
  while (state.KeepRunning()) {
    dnnl_gemm_u8s8s32('N', 'N', 'F', state.range(0), state.range(2), state.range(1), 1, codes.data(), state.range(1), 0,
                      weights.data(), state.range(2), 0, 0, results.data(), state.range(2), &no_offset);
  }
  shape.report(state);
}

// The head's 3x3 convolution, and a dense layer's 1x1.
BENCHMARK(earmark_layer)->Args({500, 288, 32})->Args({100, 640, 128});
BENCHMARK(onednn_int8)->Args({500, 288, 32})->Args({100, 640, 128});

}  // namespace
}  // namespace earmark
