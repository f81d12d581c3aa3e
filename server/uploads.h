#pragma once

#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "api/held_files.h"
#include "server/message.h"

namespace earmark::server {

// The files in a request's body: the parts of a form, or else the body itself.
class Uploads {
 public:
  // A plain body is the first of `fields`, and is called `filename`. Throws InputError for any other field.
  Uploads(const Request& request, const std::string& filename, std::initializer_list<std::string_view> fields,
          api::HeldFiles& held);

  std::vector<Path> any(const std::string& field) const;

  // These throw InputError for another count.
  std::vector<Path> some(const std::string& field) const;
  Path one(const std::string& field) const;

 private:
  std::map<std::string, std::vector<Path>> files_;
};

}  // namespace earmark::server
