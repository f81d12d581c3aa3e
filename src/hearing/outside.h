#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "hearing/embedder.h"

namespace earmark {

// A network that the host program runs. Models that name it can hear for as long as it lasts.
//
// Its weights cannot be hashed, so it is known by what it makes of a fixed sound. That allows for another machine's
// rounding, and not for other weights.
class OutsideNetwork {
 public:
  using Function = std::function<std::vector<float>(SoundView speech)>;

  // Throws ModelError unless `function` gives the same finite vector twice.
  static std::shared_ptr<OutsideNetwork> make(const std::string& name, Function function);

  // outside:NAME:DIMENSIONS:SIGNATURE. It serves as a network's name, and as that of an uncalibrated model.
  const std::string& id() const { return id_; }

  std::vector<float> operator()(SoundView speech) const { return function_(speech); }

 private:
  std::string id_;
  Function function_;
};

bool is_outside_network(std::string_view id);

// It looks for the network only when it has to hear.
std::unique_ptr<Embedder> outside_embedder(const std::string& id);

}  // namespace earmark
