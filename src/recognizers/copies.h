#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "data/sample.h"
#include "recognizers/extractor.h"

namespace earmark {

// Calibration and cohorts have to cover more than the recordings at hand, so each is also heard in worse forms.
enum class Copy : uint8_t { original, brief, noisy, telephone, mixed };

constexpr size_t kCopies = 5;

using Copies = std::array<Evidence, kCopies>;

// `seed` draws the lengths, noises and lines.
Copies hear_copies(const Embedder& embedder, const Sample& sample, Listening listening, uint64_t seed);

}  // namespace earmark
