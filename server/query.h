#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "server/message.h"

namespace earmark::server {

// A request's operation and options, checked against openapi.json, so that the two cannot drift apart.
class Query {
 public:
  // Throws Refused or InputError for whatever the description does not allow.
  explicit Query(const Request& request);

  const std::string& operation() const { return operation_; }

  std::optional<std::string> given(const std::string& name) const;
  std::string text(const std::string& name) const { return given(name).value_or(""); }
  double number(const std::string& name, double otherwise = 0) const;
  int64_t integer(const std::string& name, int64_t otherwise = 0) const;
  bool flag(const std::string& name, bool otherwise = false) const;

 private:
  std::string operation_;
  std::map<std::string, std::string> values_;
};

}  // namespace earmark::server
