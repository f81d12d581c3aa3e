#include "audio/resampler.h"

extern "C" {
#include <libavutil/opt.h>
}

#include <array>
#include <utility>

#include "base/error.h"

namespace earmark {

Resampler::Format Resampler::Format::of(const SoundArray& array) {
  constexpr std::array kTypes = {AV_SAMPLE_FMT_S16, AV_SAMPLE_FMT_S32, AV_SAMPLE_FMT_FLT, AV_SAMPLE_FMT_DBL};
  return {av_get_alt_sample_fmt(kTypes[static_cast<size_t>(array.type)], array.planar ? 1 : 0), array.rate,
          array.channels};
}

std::vector<const uint8_t*> planes_of(const SoundArray& array, size_t frame) {
  const auto bytes = static_cast<size_t>(av_get_bytes_per_sample(Resampler::Format::of(array).samples));
  const auto channels = static_cast<size_t>(array.channels);
  std::vector<const uint8_t*> planes(array.planar ? channels : 1);
  for (size_t c = 0; c < planes.size(); ++c)
    planes[c] =
        static_cast<const uint8_t*>(array.data) + bytes * (array.planar ? c * array.frames + frame : frame * channels);
  return planes;
}

Resampler::Resampler(Format from, int to_rate, int to_channels) : from_(from) {
  // Channels are tracks, not loudspeakers: equal counts pass straight through, whatever the file calls them.
  AVChannelLayout from_layout{};
  AVChannelLayout to_layout{};
  av_channel_layout_default(&from_layout, from.channels);
  av_channel_layout_default(&to_layout, to_channels);
  SwrContext* context = nullptr;
  const int status = swr_alloc_set_opts2(&context, &to_layout, AV_SAMPLE_FMT_FLTP, to_rate, &from_layout, from.samples,
                                         from.rate, 0, nullptr);
  context_.reset(context);
  if (status < 0 || av_opt_set_sample_fmt(context, "internal_sample_fmt", AV_SAMPLE_FMT_FLTP, 0) < 0 ||
      swr_init(context) < 0) {
    throw InputError("cannot convert {} channels at {} Hz", from.channels, from.rate);
  }
}

void Resampler::convert(const uint8_t* const* planes, int count, std::vector<Sound>& channels) {
  const int room = swr_get_out_samples(context_.get(), count);
  if (room <= 0) return;
  const size_t before = channels.front().size();
  std::vector<uint8_t*> ends;
  for (Sound& channel : channels) {
    channel.resize(before + static_cast<size_t>(room));
    ends.push_back(reinterpret_cast<uint8_t*>(&channel[before]));
  }
  // FFmpeg 5 declares the input without its inner const.
  const int made = swr_convert(context_.get(), ends.data(), room, const_cast<const uint8_t**>(planes), count);
  if (made < 0) throw InputError("cannot resample from {} Hz", from_.rate);
  for (Sound& channel : channels) channel.resize(before + static_cast<size_t>(made));
}

std::vector<float> resample(std::span<const float> samples, int from_rate, int to_rate) {
  Resampler resampler({AV_SAMPLE_FMT_FLT, from_rate, 1}, to_rate, 1);
  std::vector<Sound> channels(1);
  const auto* plane = reinterpret_cast<const uint8_t*>(samples.data());
  resampler.convert(&plane, static_cast<int>(samples.size()), channels);
  resampler.convert(nullptr, 0, channels);
  return std::move(channels.front());
}

}  // namespace earmark
