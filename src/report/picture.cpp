#include "report/picture.h"

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavutil/base64.h>
}

#include "base/error.h"
#include "base/handle.h"

namespace earmark::report {

std::string data_address(const Picture& picture) {
  const AVCodec* png = avcodec_find_encoder(AV_CODEC_ID_PNG);
  const Handle<AVCodecContext, avcodec_free_context> encoder(avcodec_alloc_context3(png));
  const Handle<AVFrame, av_frame_free> frame(av_frame_alloc());
  const Handle<AVPacket, av_packet_free> packet(av_packet_alloc());
  if (!encoder || !frame || !packet) throw std::bad_alloc();
  std::vector<Color> pixels = picture.pixels;
  encoder->width = frame->width = static_cast<int>(picture.width);
  encoder->height = frame->height = static_cast<int>(picture.height);
  frame->format = encoder->pix_fmt = AV_PIX_FMT_RGB24;
  encoder->time_base = {1, 1};
  frame->data[0] = pixels.front().data();
  frame->linesize[0] = static_cast<int>(picture.width * sizeof(Color));
  if (avcodec_open2(encoder.get(), png, nullptr) < 0 || avcodec_send_frame(encoder.get(), frame.get()) < 0 ||
      avcodec_receive_packet(encoder.get(), packet.get()) < 0) {
    throw Error("FFmpeg cannot make a PNG picture");
  }
  std::vector<char> text(AV_BASE64_SIZE(static_cast<size_t>(packet->size)));
  return std::string("data:image/png;base64,") +
         av_base64_encode(text.data(), static_cast<int>(text.size()), packet->data, packet->size);
}

}  // namespace earmark::report
