#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "data/sample.h"
#include "hearing/extractor.h"

namespace earmark {

// Calibration and cohorts have to cover more than the recordings at hand, so each is also heard in worse forms.
// Two recordings often share their fault, so most kinds are narrow. Telephones differ most in how steeply they cut
// the bass, and scores follow that closely.
enum class Copy : uint8_t { original, brief, hiss, noisy, gentle_line, usual_line, steep_line, mixed };

constexpr size_t kCopies = 8;

using Copies = std::array<Evidence, kCopies>;

// `seed` draws the lengths, noises and lines.
Copies hear_copies(const Embedders& embedders, const Sample& sample, Listening listening, uint64_t seed);

}  // namespace earmark
