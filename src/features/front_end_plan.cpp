#include "features/front_end_plan.h"

#include "audio/decoder.h"
#include "base/range.h"

namespace earmark {

void FrontEndPlan::check() const {
  require_range("rate", rate, Decoder::kLowestRate, kSampleRate);
  require_range("frame_ms", frame_ms, 5, 200);
  require_range("hop_ms", hop_ms, 2, frame_ms);
  require_range("preemphasis", preemphasis, 0, 1);
  require_range("bands", bands, 4, 256);
  require_range("high_hz", high_hz, 0, rate / 2.0);
  require_range("low_hz", low_hz, 0, top_hz() - 200);
  require_range("warp_hz", warp_hz, 100, 100'000);
  require_range("log_offset", log_offset, 0, 1000);
  if (kind != FeatureKind::fbank)
    require_range("cepstra", cepstra, 1, kind == FeatureKind::lpcc ? 40 : static_cast<double>(bands - 1));
  require_range("mean_share", mean_share, 0, 1);
  require_range("deltas", deltas, 0, 2);
  if (sliding_seconds != 0) require_range("sliding_seconds", sliding_seconds, 0.2, 3600);
}

}  // namespace earmark
