#include "server/query.h"

#include <curl/curl.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"
#include "server/pages.h"

namespace earmark::server {
namespace {

using nlohmann::json;

const json& description() {
  static const json parsed = json::parse(page_at("/openapi.json").value().body);
  return parsed;
}

std::string percent_decoded(std::string_view text) {
  std::string spaced(text);
  std::ranges::replace(spaced, '+', ' ');
  int size = 0;
  const std::unique_ptr<char, void (*)(void*)> plain(curl_easy_unescape(nullptr, spaced.c_str(), 0, &size), curl_free);
  return {plain.get(), static_cast<size_t>(size)};
}

std::map<std::string, std::string> values_in(std::string_view query) {
  std::map<std::string, std::string> values;
  while (!query.empty()) {
    const std::string_view pair = query.substr(0, query.find('&'));
    query.remove_prefix(std::min(query.size(), pair.size() + 1));
    const size_t equals = std::min(pair.size(), pair.find('='));
    const std::string name = percent_decoded(pair.substr(0, equals));
    if (!pair.empty() && !values.emplace(name, percent_decoded(pair.substr(std::min(pair.size(), equals + 1)))).second)
      throw InputError("the option '{}' is given twice", name);
  }
  return values;
}

// A flag with no value is set.
std::optional<bool> parse_flag(const std::string& value) {
  const std::string word = ascii_lower(value);
  if (word.empty() || word == "true" || word == "1") return true;
  return word == "false" || word == "0" ? std::optional(false) : std::nullopt;
}

void check_value(const std::string& name, const std::string& value, const json& schema) {
  const std::string type = schema.value("type", "");
  const double number = parse_number(value).value_or(NAN);
  const int least = schema.value("minimum", 0);
  const int most = schema.value("maximum", INT_MAX);
  std::string wanted;
  if (type == "boolean" && !parse_flag(value)) wanted = "true or false";
  if (type == "number" && !std::isfinite(number)) wanted = "a number";
  if (type == "integer" && !(number >= least && number <= most && number == std::floor(number)))
    wanted = fmt::format("a whole number from {} to {}", least, most);
  if (schema.contains("enum") && std::ranges::count(schema["enum"], json(value)) == 0)
    wanted = "one of " + schema["enum"].dump();
  if (!wanted.empty()) throw InputError("{} is '{}', and has to be {}", name, value, wanted);
}

}  // namespace

Query::Query(const Request& request) {
  const json& paths = description()["paths"];
  if (!paths.contains(request.path))
    throw Refused(404, fmt::format("there is no {}; /openapi.json lists the operations", printable(request.path)));
  const auto only = paths[request.path].begin();
  if (only.key() != ascii_lower(request.method))
    throw Refused(405, fmt::format("{} takes {}", request.path, only.key() == "get" ? "GET" : "POST"));
  // Options that were sent there would be passed over, and a removal would then take more than was meant.
  if (!request.body.empty() && !only.value().contains("requestBody"))
    throw InputError("{} takes no body; options go in the query", request.path);
  operation_ = only.value()["operationId"];
  values_ = values_in(request.query);
  std::map<std::string, std::string> unknown = values_;
  for (const json& listed : only.value().value("parameters", json::array())) {
    const json& parameter =
        listed.contains("$ref") ? description()[json::json_pointer(listed.value("$ref", "").substr(1))] : listed;
    const std::string name = parameter["name"];
    if (unknown.erase(name) > 0) {
      check_value(name, values_[name], parameter["schema"]);
    } else if (parameter["required"]) {
      throw InputError("{0} needs '{1}' in the query: {0}?{1}=...", request.path, name);
    }
  }
  if (!unknown.empty())
    throw InputError("{} has no option '{}'; /openapi.json lists them", request.path, unknown.begin()->first);
}

std::optional<std::string> Query::given(const std::string& name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? std::nullopt : std::optional(found->second);
}

double Query::number(const std::string& name, double otherwise) const {
  return parse_number(text(name)).value_or(otherwise);
}

int64_t Query::integer(const std::string& name, int64_t otherwise) const {
  return std::llround(number(name, static_cast<double>(otherwise)));
}

bool Query::flag(const std::string& name, bool otherwise) const {
  return values_.contains(name) ? parse_flag(text(name)).value() : otherwise;
}

}  // namespace earmark::server
