#include "neural/embedded.h"

#include "base/embed.h"

EARMARK_EMBED(ge2e_file, EARMARK_GE2E_WEIGHTS)
EARMARK_EMBED(silero_file, EARMARK_SILERO_WEIGHTS)

namespace earmark {

Weights ge2e_weights() { return Weights::from_safetensors(ge2e_file()); }

Weights silero_weights() { return Weights::from_safetensors(silero_file()); }

}  // namespace earmark
