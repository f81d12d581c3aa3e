#include "plain_networks.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <numeric>
#include <string>

namespace earmark::plain {
namespace {

using Line = std::vector<float>;
using Lines = std::vector<Line>;   // [channel][time]
using Image = std::vector<Lines>;  // [band][channel][time]

float sigmoid(float x) { return 1 / (1 + std::exp(-x)); }

float mean(std::span<const float> values) {
  return static_cast<float>(std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size()));
}

Lines relu(Lines lines) {
  for (Line& line : lines) {
    for (float& value : line) value = std::max(value, 0.0F);
  }
  return lines;
}

Lines batch_norm(const Weights& weights, const std::string& name, Lines lines) {
  for (size_t c = 0; c < lines.size(); ++c) {
    const bool affine = weights.has(name + ".weight");
    const float scale = affine ? weights[name + ".weight"].values[c] : 1;
    const float shift = affine ? weights[name + ".bias"].values[c] : 0;
    const float center = weights[name + ".running_mean"].values[c];
    const float deviation = std::sqrt(weights[name + ".running_var"].values[c] + 1e-5F);
    for (float& value : lines[c]) value = (value - center) / deviation * scale + shift;
  }
  return lines;
}

// out[t] += weight * in[t + offset], with zeros beyond the ends.
void add_shifted(Line& out, const Line& in, float weight, ptrdiff_t offset) {
  for (ptrdiff_t t = std::max<ptrdiff_t>(0, -offset); t < std::min(std::ssize(out), std::ssize(in) - offset); ++t) {
    out[static_cast<size_t>(t)] += weight * in[static_cast<size_t>(t + offset)];
  }
}

Lines convolve(const Weights& weights, const std::string& name, const Lines& input, size_t stride = 1,
               ptrdiff_t dilation = 1) {
  const Tensor& kernel = weights[name + ".weight"];
  const auto width = static_cast<ptrdiff_t>(kernel.values.size() / kernel.shape[0] / input.size());
  auto weight = kernel.values.begin();
  Lines output(kernel.shape[0]);
  for (size_t o = 0; o < output.size(); ++o) {
    Line dense(input[0].size(), weights.has(name + ".bias") ? weights[name + ".bias"].values[o] : 0);
    for (const Line& channel : input) {
      for (ptrdiff_t tap = 0; tap < width; ++tap) add_shifted(dense, channel, *weight++, (tap - width / 2) * dilation);
    }
    for (size_t t = 0; t < dense.size(); t += stride) output[o].push_back(dense[t]);
  }
  return output;
}

Image convolve_image(const Weights& weights, const std::string& name, const std::string& norm, const Image& input,
                     size_t stride) {
  const Tensor& kernel = weights[name + ".weight"];
  const auto size = static_cast<ptrdiff_t>(kernel.shape[2]);
  Image output;
  for (size_t band = 0; band < input.size(); band += stride) {
    Lines lines(kernel.shape[0], Line(input[0][0].size()));
    auto weight = kernel.values.begin();
    for (Line& line : lines) {
      for (size_t c = 0; c < input[0].size(); ++c) {
        for (ptrdiff_t i = 0; i < size * size; ++i, ++weight) {
          const auto source = static_cast<size_t>(static_cast<ptrdiff_t>(band) + i / size - size / 2);
          if (source < input.size()) add_shifted(line, input[source][c], *weight, i % size - size / 2);
        }
      }
    }
    output.push_back(batch_norm(weights, norm, lines));
  }
  return output;
}

Image relu(Image image) {
  for (Lines& lines : image) lines = relu(lines);
  return image;
}

Lines head(const Weights& weights, const Matrix& features) {
  Image x(features.columns(), Lines(1));
  for (size_t i = 0; i < features.values().size(); ++i) x[i % x.size()][0].push_back(features.values()[i]);
  x = relu(convolve_image(weights, "head.conv1", "head.bn1", x, 1));
  for (const std::string block : {"head.layer1.0", "head.layer1.1", "head.layer2.0", "head.layer2.1"}) {
    const size_t stride = block.ends_with('0') ? 2 : 1;
    Image y = relu(convolve_image(weights, block + ".conv1", block + ".bn1", x, stride));
    y = convolve_image(weights, block + ".conv2", block + ".bn2", y, 1);
    if (stride == 2) x = convolve_image(weights, block + ".shortcut.0", block + ".shortcut.1", x, 2);
    for (size_t band = 0; band < x.size(); ++band) {
      for (size_t c = 0; c < x[band].size(); ++c) add_shifted(x[band][c], y[band][c], 1, 0);
    }
    x = relu(x);
  }
  x = relu(convolve_image(weights, "head.conv2", "head.bn2", x, 2));
  Lines flat;
  for (size_t c = 0; c < x[0].size(); ++c) {
    for (const Lines& band : x) flat.push_back(band[c]);
  }
  return flat;
}

Lines activate(const Weights& weights, const std::string& name, const Lines& lines) {
  return relu(batch_norm(weights, name + ".batchnorm", lines));
}

Lines dense_layer(const Weights& weights, const std::string& name, const Lines& x, ptrdiff_t dilation) {
  constexpr size_t kRun = 100;
  const Lines h = activate(weights, name + ".nonlinear2",
                           convolve(weights, name + ".linear1", activate(weights, name + ".nonlinear1", x)));
  Lines context(h.size());
  for (size_t c = 0; c < h.size(); ++c) {
    for (size_t t = 0; t < h[c].size(); t += kRun) {
      context[c].push_back(mean(h[c]) + mean(std::span(h[c]).subspan(t, std::min(kRun, h[c].size() - t))));
    }
  }
  const Lines mask =
      convolve(weights, name + ".cam_layer.linear2", relu(convolve(weights, name + ".cam_layer.linear1", context)));
  Lines local = convolve(weights, name + ".cam_layer.linear_local", h, 1, dilation);
  for (size_t c = 0; c < local.size(); ++c) {
    for (size_t t = 0; t < local[c].size(); ++t) local[c][t] *= sigmoid(mask[c][t / kRun]);
  }
  return local;
}

Line affine(const Weights& weights, const std::string& matrix, const std::string& bias, std::span<const float> input) {
  Line output(weights[bias].values.begin(), weights[bias].values.end());
  const auto values = weights[matrix].values;
  for (size_t o = 0; o < output.size(); ++o)
    output[o] += std::transform_reduce(input.begin(), input.end(), &values[o * input.size()], 0.0F);
  return output;
}

struct Cell {
  explicit Cell(size_t units) : hidden(units), memory(units) {}

  void step(const Weights& weights, const std::string& prefix, const std::string& suffix,
            std::span<const float> input) {
    Line gates = affine(weights, prefix + "weight_ih" + suffix, prefix + "bias_ih" + suffix, input);
    add_shifted(gates, affine(weights, prefix + "weight_hh" + suffix, prefix + "bias_hh" + suffix, hidden), 1, 0);
    const size_t units = hidden.size();
    for (size_t u = 0; u < units; ++u) {
      memory[u] = sigmoid(gates[units + u]) * memory[u] + sigmoid(gates[u]) * std::tanh(gates[2 * units + u]);
      hidden[u] = sigmoid(gates[3 * units + u]) * std::tanh(memory[u]);
    }
  }

  Line hidden;
  Line memory;
};

}  // namespace

Matrix band_energies(const SpectrumPlan& plan, size_t hop, SoundView sound) {
  std::vector<std::complex<double>> turns(plan.fft_size);
  for (size_t k = 0; k < turns.size(); ++k) {
    turns[k] = std::polar(1.0, -2 * std::numbers::pi * static_cast<double>(k) / static_cast<double>(turns.size()));
  }
  Matrix rows;
  for (size_t start = 0; start + plan.window.size() <= sound.size(); start += hop) {
    const SoundView frame = sound.subspan(start, plan.window.size());
    const double dc = plan.remove_dc ? mean(frame) : 0;
    std::vector<std::complex<double>> spectrum(plan.fft_size / 2 + 1);
    for (size_t i = 0; i < frame.size(); ++i) {
      const double sample = (frame[i] - dc - plan.preemphasis * (frame[i == 0 ? 0 : i - 1] - dc)) * plan.window[i];
      for (size_t bin = 0, turn = 0; bin < spectrum.size();
           ++bin, turn += turn + i < turns.size() ? i : i - turns.size()) {
        spectrum[bin] += sample * turns[turn];
      }
    }
    Line row;
    for (const Band& band : plan.bands) {
      double energy = 0;
      for (size_t i = 0; i < band.weights.size(); ++i)
        energy += band.weights[i] * std::norm(spectrum[band.first_bin + i]);
      if (plan.compression == Compression::root) energy = std::sqrt(energy);
      if (plan.compression == Compression::log) energy = std::log(std::max<double>(energy, plan.log_floor));
      row.push_back(static_cast<float>(energy));
    }
    rows.append(row);
  }
  return rows;
}

std::vector<float> campplus(const Weights& weights, const Matrix& features) {
  Lines x =
      activate(weights, "xvector.tdnn.nonlinear", convolve(weights, "xvector.tdnn.linear", head(weights, features), 2));
  for (const auto& [block, layers] : {std::pair(1, 12), std::pair(2, 24), std::pair(3, 16)}) {
    for (int layer = 1; layer <= layers; ++layer) {
      const Lines more =
          dense_layer(weights, fmt::format("xvector.block{}.tdnnd{}", block, layer), x, block == 1 ? 1 : 2);
      x.insert(x.end(), more.begin(), more.end());
    }
    const std::string transit = fmt::format("xvector.transit{}", block);
    x = convolve(weights, transit + ".linear", activate(weights, transit + ".nonlinear", x));
  }
  x = activate(weights, "xvector.out_nonlinear", x);
  Lines pooled(2 * x.size());
  for (size_t c = 0; c < x.size(); ++c) {
    pooled[c] = {mean(x[c])};
    float squares = 0;
    for (const float value : x[c]) squares += (value - pooled[c][0]) * (value - pooled[c][0]);
    pooled[x.size() + c] = {std::sqrt(squares / static_cast<float>(x[c].size() - 1))};
  }
  Line embedding;
  for (const Line& one :
       batch_norm(weights, "xvector.dense.nonlinear.batchnorm", convolve(weights, "xvector.dense.linear", pooled))) {
    embedding.push_back(one[0]);
  }
  return embedding;
}

std::vector<float> ge2e(const Weights& weights, const Matrix& features) {
  std::vector<Cell> cells(3, Cell(256));
  for (size_t frame = 0; frame < 160; ++frame) {
    for (size_t l = 0; l < cells.size(); ++l) {
      cells[l].step(weights, "lstm.", fmt::format("_l{}", l), l == 0 ? features.row(frame) : cells[l - 1].hidden);
    }
  }
  return relu(Lines{affine(weights, "linear.weight", "linear.bias", cells.back().hidden)})[0];
}

std::vector<float> silero(const Weights& weights, SoundView whole_chunks) {
  constexpr size_t kBins = 129;
  Line sound(64);
  sound.insert(sound.end(), whole_chunks.begin(), whole_chunks.end());
  const auto basis = weights["stft_conv.weight"].values;
  Cell cell(128);
  Line probabilities;
  for (size_t start = 0; start < whole_chunks.size(); start += 512) {
    Line chunk(&sound[start], &sound[start] + 576);
    for (size_t i = 0; i < 64; ++i) chunk.push_back(sound[start + 574 - i]);
    Lines x(kBins);
    for (size_t i = 0; i < 4 * kBins; ++i) {
      const auto part = [&](size_t row) {
        return std::transform_reduce(&basis[row * 256], &basis[row * 256] + 256, &chunk[i / kBins * 128], 0.0F);
      };
      x[i % kBins].push_back(std::hypot(part(i % kBins), part(kBins + i % kBins)));
    }
    for (const int layer : {1, 2, 3, 4})
      x = relu(convolve(weights, fmt::format("conv{}", layer), x, layer == 2 || layer == 3 ? 2 : 1));
    Line input;
    for (const Line& one : x) input.push_back(one[0]);
    cell.step(weights, "lstm_cell.", "", input);
    probabilities.push_back(
        sigmoid(affine(weights, "final_conv.weight", "final_conv.bias", relu(Lines{cell.hidden})[0])[0]));
  }
  return probabilities;
}

}  // namespace earmark::plain
