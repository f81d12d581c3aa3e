#include "math/cpu.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <hwy/highway.h>

#include <algorithm>
#include <cctype>

#if HWY_ARCH_X86
#include <cpuid.h>
#endif

#include "base/error.h"

namespace earmark::kernels {
namespace {

struct InstructionSet {
  std::string name;
  int64_t target;
  bool vnni;
};

bool cpu_has_vnni([[maybe_unused]] bool on_256_bits) {
#if HWY_ARCH_X86
  unsigned a = 0;
  unsigned b = 0;
  unsigned c = 0;
  unsigned d = 0;
  __get_cpuid_count(7, on_256_bits ? 1 : 0, &a, &b, &c, &d);
  return on_256_bits ? (a & bit_AVXVNNI) != 0 : (c & bit_AVX512VNNI) != 0;
#else
  return false;
#endif
}

const std::vector<InstructionSet>& supported() {
  static const std::vector<InstructionSet> sets = [] {
    std::vector<InstructionSet> found;
    for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
      std::string name = target == HWY_AVX3 ? "avx512" : hwy::TargetName(target);
      std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
      if ((target == HWY_AVX3 || target == HWY_AVX2) && cpu_has_vnni(target == HWY_AVX2)) {
        found.push_back({name + "+vnni", target, true});
      }
      found.push_back({name, target, false});
    }
    return found;
  }();
  return sets;
}

const InstructionSet*& current() {
  static const InstructionSet* set = supported().data();
  return set;
}

}  // namespace

std::vector<std::string> instruction_sets() {
  std::vector<std::string> names;
  for (const InstructionSet& set : supported()) names.push_back(set.name);
  return names;
}

void use_instruction_set(std::string_view name) {
  const auto found = std::ranges::find(supported(), name, &InstructionSet::name);
  if (found == supported().end()) {
    throw InputError("this CPU has no instruction set '{}'; it has {}", name, fmt::join(instruction_sets(), ", "));
  }
  current() = &*found;
  hwy::SetSupportedTargetsForTest(found->target);
}

std::string current_instruction_set() { return current()->name; }

bool has_vnni() { return current()->vnni; }

}  // namespace earmark::kernels
