#pragma once

#include <string_view>

// Defines `std::string_view name()`, the bytes that the file at `path` had at build time. Use it at global scope.
#define EARMARK_EMBED(name, path)                                                                               \
  asm(".pushsection .rodata\n"                                                                                  \
      ".balign 64\n"                                                                                            \
      "earmark_" #name                                                                                          \
      "_begin:\n"                                                                                               \
      ".incbin \"" path                                                                                         \
      "\"\n"                                                                                                    \
      "earmark_" #name                                                                                          \
      "_end:\n"                                                                                                 \
      ".popsection");                                                                                           \
  extern "C" __attribute__((visibility("hidden"))) const char earmark_##name##_begin[], earmark_##name##_end[]; \
  static std::string_view name() { return {earmark_##name##_begin, earmark_##name##_end}; }
