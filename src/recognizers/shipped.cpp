#include "recognizers/shipped.h"

#include <algorithm>
#include <array>

#include "base/embed.h"

EARMARK_EMBED(shipped_campplus, EARMARK_SHIPPED_MODELS "/campplus.earmark")
EARMARK_EMBED(shipped_builtin, EARMARK_SHIPPED_MODELS "/builtin.earmark")
EARMARK_EMBED(shipped_spectrum, EARMARK_SHIPPED_MODELS "/spectrum.earmark")
EARMARK_EMBED(shipped_vq, EARMARK_SHIPPED_MODELS "/vq.earmark")
EARMARK_EMBED(shipped_spectrum_vq, EARMARK_SHIPPED_MODELS "/spectrum+vq.earmark")

EARMARK_EMBED(shipped_prose, EARMARK_SHIPPED_MODELS "/prose.earmark")

namespace earmark {

std::span<const ShippedModel> shipped_models() {
  static constexpr auto kTable = std::to_array<ShippedModel>({
      {"campplus", "CAM++ by 3D-Speaker; the most accurate", "Apache-2.0", shipped_campplus},
      {"builtin", "GE2E by Resemblyzer; needs no download", "Apache-2.0", shipped_builtin},
      {kDefaultForWords, "Authors of English prose; the default for text", "Apache-2.0", shipped_prose},
      {"spectrum", "The long-term spectrum; for teaching", "Apache-2.0", shipped_spectrum},
      {"vq", "A codebook for each speaker; for teaching", "Apache-2.0", shipped_vq},
      {"spectrum+vq", "The fusion of those two", "Apache-2.0", shipped_spectrum_vq},
  });
  return kTable;
}

const ShippedModel* find_shipped(std::string_view name) {
  const auto found = std::ranges::find(shipped_models(), name, &ShippedModel::name);
  return found == shipped_models().end() ? nullptr : &*found;
}

}  // namespace earmark
