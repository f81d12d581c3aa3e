#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "text/stream.h"

namespace re2 {
class RE2;
}

namespace earmark {

// Regular expressions that turn a text into symbols of style (Gillick, 2004).
class KeyList {
 public:
  // A name and an expression on each line. Throws InputError, which names the line.
  explicit KeyList(std::string_view definition);

  // The earliest match wins, and then the first in the list. The words between matches become a symbol for how many.
  Stream symbols(std::string_view text) const;

 private:
  struct Key {
    std::string symbol;
    std::shared_ptr<const re2::RE2> expression;
  };

  std::vector<Key> keys_;
  std::shared_ptr<const re2::RE2> any_;
};

// The definition of `paper`, `punctuation` or `speech`. Empty for another name.
std::string_view built_in_key_list(std::string_view name);

}  // namespace earmark
