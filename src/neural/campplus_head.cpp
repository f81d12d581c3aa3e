#include "neural/campplus_head.h"

#include <cstring>
#include <utility>

namespace earmark {
namespace {

constexpr size_t kRing = 4;

}  // namespace

// One clip's way through the convolutions. Asking for a row computes the rows that it needs.
class CampplusHead::Pass {
 public:
  Pass(const CampplusHead& head, const Matrix& features, void* output)
      : convolutions_(head.convolutions_),
        output_coding_(head.output_coding_),
        output_(static_cast<char*>(output)),
        frames_(features.rows()),
        frame_bytes_(output_coding_.bytes(kChannels)),
        row_bytes_(frame_bytes_ * (frames_ + 2)),
        rows_done_(convolutions_.size()) {
    thread_local Buffer<char> codes;
    thread_local Buffer<float> floats;
    const size_t rows = convolutions_.size() * kRing;
    zeros_ = codes.reserve((rows + 1) * row_bytes_);
    std::memset(zeros_, 0, row_bytes_);
    for (size_t row = 1; row <= rows; ++row) {
      std::memset(zeros_ + row * row_bytes_, 0, frame_bytes_);
      std::memset(zeros_ + (row + 1) * row_bytes_ - frame_bytes_, 0, frame_bytes_);
    }
    floats_ = floats.reserve((2 * kRing + 1) * frames_ * kChannels);

    image_ = Matrix(kBands + 2, frames_ + 2);
    for (size_t frame = 0; frame < frames_; ++frame) {
      for (size_t band = 0; band < kBands; ++band) image_.row(band + 1)[frame + 1] = features.row(frame)[band];
    }
    size_t bands = kBands;
    for (const Convolution& convolution : convolutions_) bands_.push_back(bands /= convolution.stride);
  }

  // The row starts with a frame of zeros and ends with one. Bands beyond the image, -1 among them, are all zeros.
  char* row(size_t index, size_t band) {
    if (band >= bands_[index]) return zeros_;
    while (rows_done_[index] <= band) compute(index, rows_done_[index]++);
    return slot(index, band);
  }

 private:
  char* slot(size_t index, size_t band) const { return zeros_ + (1 + index * kRing + band % kRing) * row_bytes_; }

  // Blocks that keep the size add their input unrounded. They are the second and the fourth.
  float* kept_floats(size_t index, size_t band) const {
    return floats_ + (1 + index / 4 * kRing + band % kRing) * frames_ * kChannels;
  }

  void compute(size_t index, size_t band) {
    const Convolution& convolution = convolutions_[index];
    kernels::Input input{.stride = index == 0 ? 1 : kChannels};
    for (size_t tap = 0; tap < 3; ++tap) {
      const size_t source = band * convolution.stride + tap;
      input.taps[tap] = index == 0 ? static_cast<void*>(image_.row(source).data()) : row(index - 1, source - 1);
    }
    kernels::Output output{.addend_stride = kChannels,
                           .rectify = true,
                           .floats_stride = kChannels,
                           .codes = convolution.output.rows_at(slot(index, band) + frame_bytes_)};
    if (convolution.shortcut) {
      (*convolution.shortcut)({{row(index - 2, 2 * band) + frame_bytes_}, kChannels}, frames_,
                              {.floats = floats_, .floats_stride = kChannels});
      output.addend = floats_;
      output.floats = kept_floats(index, band);
    } else if (convolution.adds_input) {
      output.addend = kept_floats(index - 2, band);
    }
    if (index + 1 == convolutions_.size()) {
      output.codes.values = output_ + band * frame_bytes_;
      output.codes.stride = output_coding_.channels();
    }
    convolution.layer(input, frames_, output);
  }

  const std::vector<Convolution>& convolutions_;
  const Coding& output_coding_;
  char* output_;
  size_t frames_;
  size_t frame_bytes_;
  size_t row_bytes_;
  std::vector<size_t> rows_done_;
  std::vector<size_t> bands_;
  Matrix image_;
  char* zeros_;
  float* floats_;
};

ChannelMoments CampplusHead::append(const Weights& weights, const std::string& convolution, const std::string& norm,
                                    size_t stride, Precision precision) {
  ChannelMoments spread = ChannelMoments::after_batch_norm(weights, norm);
  Layer layer(weights[convolution + ".weight"], batch_norm(weights, norm),
              convolutions_.empty() ? Coding(1) : convolutions_.back().output, 3);
  convolutions_.push_back({std::move(layer), stride, spread.coding(precision)});
  return spread;
}

CampplusHead::CampplusHead(const Weights& weights, Precision precision) {
  ChannelMoments block_input = append(weights, "head.conv1", "head.bn1", 1, precision);
  for (const std::string block : {"head.layer1.0", "head.layer1.1", "head.layer2.0", "head.layer2.1"}) {
    const bool halves = block.ends_with('0');
    const Coding input_coding = convolutions_.back().output;
    append(weights, block + ".conv1", block + ".bn1", halves ? 2 : 1, precision);
    const ChannelMoments branch = append(weights, block + ".conv2", block + ".bn2", 1, precision);
    Convolution& second = convolutions_.back();
    second.adds_input = true;
    if (halves) {
      second.shortcut.emplace(weights[block + ".shortcut.0.weight"], batch_norm(weights, block + ".shortcut.1"),
                              input_coding);
    }
    block_input = branch.plus(halves ? ChannelMoments::after_batch_norm(weights, block + ".shortcut.1")
                                     : block_input.rectified());
    second.output = block_input.coding(precision);
  }
  const ChannelMoments band = append(weights, "head.conv2", "head.bn2", 2, precision);
  ChannelMoments frame;
  for (size_t i = 0; i < kOutputBands; ++i) {
    frame.mean.insert(frame.mean.end(), band.mean.begin(), band.mean.end());
    frame.variance.insert(frame.variance.end(), band.variance.begin(), band.variance.end());
  }
  output_coding_ = frame.coding(precision);
}

void CampplusHead::operator()(const Matrix& features, void* output) const {
  Pass(*this, features, output).row(convolutions_.size() - 1, kOutputBands - 1);
}

}  // namespace earmark
