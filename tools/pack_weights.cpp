// pack_weights CHECKPOINT SECTION OUT: keeps one section of a PyTorch checkpoint, as safetensors. The build runs it.
#include <fmt/core.h>

#include <exception>

#include "base/files.h"
#include "neural/weights.h"

int main(int count, char** arguments) try {
  if (count != 4) {
    fmt::print(stderr, "usage: pack_weights CHECKPOINT SECTION OUT\n");
    return 2;
  }
  const earmark::MappedFile checkpoint(arguments[1]);
  earmark::OutputFile out(arguments[3]);
  out.write(earmark::Weights::from_checkpoint(checkpoint.bytes(), arguments[2]).to_safetensors());
  out.commit();
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "pack_weights: %s\n", error.what());
  return 2;
}
