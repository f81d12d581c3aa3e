#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace earmark::kernels {

// The instruction sets that this build can run on this CPU, best first, such as "avx512+vnni", "avx2" or "neon".
std::vector<std::string> instruction_sets();

// Holds the kernels to one of `instruction_sets()`. Call it before loading a network, and from one thread.
void use_instruction_set(std::string_view name);

std::string current_instruction_set();

// Whether the current instruction set has integer dot products.
bool has_vnni();

}  // namespace earmark::kernels
