#pragma once

#include "features/front_end.h"
#include "hearing/embedder.h"

namespace earmark {

// Keeps the front end's frames. An heir keeps something that it makes of them.
class FrameEmbedder : public Embedder {
 public:
  explicit FrameEmbedder(const FrontEndPlan& plan) : FrameEmbedder(plan, Pooling::frames, plan.dimensions()) {}

  std::vector<float> embed(SoundView speech, const Conditions& conditions) const override;
  Imported import(const Matrix& array) const override;

 protected:
  FrameEmbedder(const FrontEndPlan& plan, Pooling pooling, size_t width) : Embedder(pooling, width), front_end_(plan) {}

  virtual std::vector<float> of_frames(const Matrix& frames) const {
    return {frames.values().begin(), frames.values().end()};
  }

 private:
  FrontEnd front_end_;
};

// At the plan's rate, and at one level, so that no floor or threshold depends on the recording's.
Sound for_front_end(SoundView speech, const FrontEndPlan& plan);

}  // namespace earmark
