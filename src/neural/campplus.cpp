#include "neural/campplus.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <functional>

#include "base/error.h"
#include "base/parallel.h"
#include "math/vector_kernels.h"
#include "neural/batch_norm.h"

namespace earmark {
namespace {

constexpr std::array<size_t, 3> kLayersPerBlock = {12, 24, 16};
constexpr size_t kHidden = 128;
constexpr size_t kGrowth = 32;
constexpr size_t kPooled = 512;
constexpr size_t kTimeDelayPadding = 2;

// Steps that share a mask.
constexpr size_t kRun = 100;

// A block grows to 1,024 channels. Rows exactly 4 KB apart would all fall in the same cache sets.
constexpr size_t kBlockStride = 1024 + 16;

std::vector<float> mean_and_deviation(const float* block, size_t steps) {
  std::vector<float> pooled(2 * kPooled);
  for (size_t step = 0; step < steps; ++step)
    kernels::sum_columns(block + step * kBlockStride, 1, kPooled, pooled.data());
  scale(pooled, 1.0 / static_cast<double>(steps));
  std::array<float, kPooled> squares{};
  for (size_t step = 0; step < steps; ++step) {
    for (size_t c = 0; c < kPooled; ++c) {
      const float difference = block[step * kBlockStride + c] - pooled[c];
      squares[c] += difference * difference;
    }
  }
  for (size_t c = 0; c < kPooled; ++c) pooled[kPooled + c] = std::sqrt(squares[c] / static_cast<float>(steps - 1));
  return pooled;
}

}  // namespace

Campplus::Bottleneck::Bottleneck(const Weights& weights, const std::string& norm, const std::string& convolution,
                                 const Affine& after, Precision precision)
    : coding(ChannelMoments::after_batch_norm(weights, norm).coding(precision)),
      to_codes(batch_norm(weights, norm)),
      layer(weights[convolution + ".weight"], after, coding) {
  for (size_t c = 0; c < coding.channels(); ++c) {
    to_codes.scale[c] *= coding.inverse_steps()[c];
    to_codes.shift[c] *= coding.inverse_steps()[c];
  }
}

void Campplus::Bottleneck::operator()(const float* input, size_t steps, const kernels::Output& output) const {
  thread_local Buffer<char> buffer;
  kernels::Codes codes = coding.rows_at(buffer.reserve(coding.bytes(kRun * 2 * kBlockStride)));
  if (coding.bytes(codes.stride) % 512 == 0) codes.stride += 64 / coding.bytes(1);
  kernels::rectify_to_codes(input, kBlockStride, steps, coding.channels(), to_codes.scale.data(), to_codes.shift.data(),
                            codes);
  layer({{codes.values}, codes.stride}, steps, output);
}

Campplus::DenseLayer::DenseLayer(const Weights& weights, const std::string& name, size_t dilation, Precision precision)
    : dilation(dilation),
      bottleneck(weights, name + ".nonlinear1.batchnorm", name + ".linear1",
                 batch_norm(weights, name + ".nonlinear2.batchnorm"), precision),
      hidden(ChannelMoments::after_batch_norm(weights, name + ".nonlinear2.batchnorm").coding(precision)),
      local(weights[name + ".cam_layer.linear_local.weight"], {}, hidden, 3),
      mask_hidden(weights[name + ".cam_layer.linear1.weight"], bias_of(weights[name + ".cam_layer.linear1.bias"]),
                  Coding(kHidden)),
      mask(weights[name + ".cam_layer.linear2.weight"], bias_of(weights[name + ".cam_layer.linear2.bias"]),
           Coding(mask_hidden.outputs())) {}

void Campplus::DenseLayer::operator()(float* block, size_t steps) const {
  thread_local Buffer<char> hidden_codes;
  thread_local Buffer<float> hidden_floats;
  const size_t step_bytes = hidden.bytes(kHidden);
  const size_t padding = dilation * step_bytes;
  char* codes = hidden_codes.reserve(steps * step_bytes + 2 * padding) + padding;
  std::memset(codes - padding, 0, padding);
  std::memset(codes + steps * step_bytes, 0, padding);
  float* floats = hidden_floats.reserve(kRun * kHidden);

  const size_t runs = (steps + kRun - 1) / kRun;
  const auto length_of = [&](size_t run) { return std::min(kRun, steps - run * kRun); };
  Matrix context(runs, kHidden);
  for (size_t run = 0; run < runs; ++run) {
    bottleneck(block + run * kRun * kBlockStride, length_of(run),
               {.rectify = true,
                .floats = floats,
                .floats_stride = kHidden,
                .codes = hidden.rows_at(codes + run * kRun * step_bytes)});
    kernels::sum_columns(floats, length_of(run), kHidden, context.row(run).data());
  }
  const std::vector<float> mean_of_sums = column_means(context);
  for (size_t run = 0; run < runs; ++run) {
    scale(context.row(run), 1.0 / static_cast<double>(length_of(run)));
    add_scaled(context.row(run), mean_of_sums, static_cast<double>(runs) / static_cast<double>(steps));
  }

  Matrix squeezed(runs, mask_hidden.outputs());
  Matrix gates(runs, kGrowth);
  mask_hidden(context.values().data(), runs, squeezed.values().data(), true);
  mask(squeezed.values().data(), runs, gates.values().data());
  kernels::sigmoid(gates.values().data(), gates.values().size());

  for (size_t run = 0; run < runs; ++run) {
    const char* center = codes + run * kRun * step_bytes;
    local({{center - padding, center, center + padding}, kHidden}, length_of(run),
          {.gate = gates.row(run).data(),
           .floats = block + run * kRun * kBlockStride + bottleneck.coding.channels(),
           .floats_stride = kBlockStride});
  }
}

Campplus::Campplus(const Weights& weights, Precision precision, int threads)
    : head_(weights, precision),
      blocks_(kLayersPerBlock.size()),
      embedding_(weights["xvector.dense.linear.weight"], batch_norm(weights, "xvector.dense.nonlinear.batchnorm"),
                 Coding(2 * kPooled)) {
  // PyTorch flattens the head's output as [channel][band].
  std::vector<size_t> order(head_.output_coding().channels());
  for (size_t i = 0; i < order.size(); ++i) {
    order[i] = i % CampplusHead::kChannels * CampplusHead::kOutputBands + i / CampplusHead::kChannels;
  }
  time_delay_ = Layer(weights["xvector.tdnn.linear.weight"], batch_norm(weights, "xvector.tdnn.nonlinear.batchnorm"),
                      head_.output_coding(), 1, order);

  std::vector<std::function<void()>> packing;
  for (size_t b = 0; b < blocks_.size(); ++b) {
    packing.emplace_back([&, b] {
      const std::string name = fmt::format("xvector.transit{}", b + 1);
      const Affine after = b + 1 == blocks_.size() ? batch_norm(weights, "xvector.out_nonlinear.batchnorm") : Affine();
      blocks_[b].transit = Bottleneck(weights, name + ".nonlinear.batchnorm", name + ".linear", after, precision);
    });
    blocks_[b].layers.resize(kLayersPerBlock[b]);
    for (size_t l = 0; l < kLayersPerBlock[b]; ++l) {
      packing.emplace_back([&, b, l] {
        const std::string name = fmt::format("xvector.block{}.tdnnd{}", b + 1, l + 1);
        blocks_[b].layers[l] = DenseLayer(weights, name, b == 0 ? 1 : 2, precision);
      });
    }
  }
  parallel_for(packing.size(), threads, [&](size_t i) { packing[i](); });
}

std::vector<float> Campplus::operator()(const Matrix& features) const {
  const size_t frames = features.rows();
  if (frames < kFewestFrames || features.columns() != CampplusHead::kBands) {
    throw Error("campplus cannot take {} frames of {} bands", frames, features.columns());
  }
  thread_local Buffer<char> head_codes;
  thread_local Buffer<float> block_values;
  const size_t channels = head_.output_coding().channels();
  const size_t frame_bytes = head_.output_coding().bytes(channels);
  const size_t padding = kTimeDelayPadding * frame_bytes;
  char* padded = head_codes.reserve(frames * frame_bytes + 2 * padding);
  std::memset(padded, 0, padding);
  std::memset(padded + padding + frames * frame_bytes, 0, padding);
  head_(features, padded + padding);

  const size_t steps = (frames + 1) / 2;
  float* block = block_values.reserve(steps * kBlockStride);
  time_delay_({{padded}, 2 * channels}, steps, {.rectify = true, .floats = block, .floats_stride = kBlockStride});
  for (const Block& stage : blocks_) {
    for (const DenseLayer& layer : stage.layers) layer(block, steps);
    // A run is turned into codes before any of it is written, so the next block can start in the same place.
    for (size_t first = 0; first < steps; first += kRun) {
      float* run = block + first * kBlockStride;
      stage.transit(run, std::min(kRun, steps - first),
                    {.rectify = &stage == &blocks_.back(), .floats = run, .floats_stride = kBlockStride});
    }
  }
  std::vector<float> embedding(kDimensions);
  embedding_(mean_and_deviation(block, steps).data(), 1, embedding.data());
  return embedding;
}

}  // namespace earmark
