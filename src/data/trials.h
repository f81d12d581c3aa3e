#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "data/sample.h"

namespace earmark {

enum class Label : uint8_t { unknown, target, nontarget };

// As tables spell it: target, 1, true, same; nontarget, 0, false, impostor and the like.
Label parse_label(std::string_view text);

std::string_view to_string(Label label);

// One or more of a manifest's samples, scored as one voiceprint.
struct Enrollment {
  std::string name;
  std::vector<size_t> samples;
};

struct Trial {
  uint32_t enrollment = 0;
  uint32_t test = 0;  // a sample
  Label label = Label::unknown;
};

struct TrialList {
  std::vector<Enrollment> enrollments;
  std::vector<Trial> trials;
};

// A table of `model` and `path`, or Kaldi's spk2utt.
std::vector<Enrollment> read_enrollments(const Path& path, const std::vector<Sample>& samples);

// A table of `enroll` and `test`, or a Kaldi or VoxCeleb list. A sample that is enrolled alone joins `enrollments`.
TrialList read_trials(const Path& path, const std::vector<Sample>& samples, std::vector<Enrollment> enrollments);

bool same_session(const Sample& a, const Sample& b);

}  // namespace earmark
