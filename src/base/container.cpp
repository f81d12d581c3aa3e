#include "base/container.h"

#include "base/bytes.h"
#include "base/error.h"
#include "base/json.h"
#include "base/text.h"

namespace earmark {
namespace {

constexpr std::string_view kTrailer = "\nsha256 ";
constexpr size_t kTrailerSize = kTrailer.size() + 64 + 1;

std::string_view take_line(std::string_view& bytes) {
  const std::string_view line = bytes.substr(0, bytes.find('\n'));
  bytes.remove_prefix(std::min(bytes.size(), line.size() + 1));
  return line;
}

}  // namespace

std::string Container::to_bytes(std::string_view kind, int version) const {
  nlohmann::json sizes = nlohmann::json::object();
  for (const auto& [name, blob] : blobs) sizes[name] = blob.size();
  std::string bytes = fmt::format("earmark {} {}\n{}\n{}\n", kind, version,
                                  header.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace), sizes.dump());
  for (const auto& [name, blob] : blobs) bytes += blob;
  return bytes + std::string(kTrailer) + sha256(bytes) + '\n';
}

Container Container::from_bytes(std::string_view bytes, std::string_view kind, int version, std::string_view name) {
  const std::string opening = fmt::format("earmark {} ", kind);
  if (!bytes.starts_with(opening)) throw ModelError("{}: this is not an Earmark {} file", name, kind);
  std::string_view rest = bytes.substr(opening.size());
  if (const double found = parse_number(take_line(rest)).value_or(0); found > version) {
    throw ModelError("{}: it has format version {}, and this Earmark reads up to {}; update Earmark", name, found,
                     version);
  }
  if (rest.size() < kTrailerSize || !rest.substr(rest.size() - kTrailerSize).starts_with(kTrailer)) {
    throw ModelError("{}: the file is unfinished; copy or make it again", name);
  }
  const size_t body = bytes.size() - kTrailerSize;
  if (sha256(bytes.substr(0, body)) != bytes.substr(body + kTrailer.size(), 64)) {
    throw ModelError("{}: the checksum is wrong, so the file is damaged; copy or make it again", name);
  }
  rest.remove_suffix(kTrailerSize);
  try {
    Container container{parse_json(take_line(rest)), {}};
    for (const auto& [blob, size] : parse_json(take_line(rest)).get<std::map<std::string, size_t>>()) {
      rest.remove_prefix((container.blobs[blob] = rest.substr(0, size)).size());
    }
    return container;
  } catch (const nlohmann::json::exception& error) {
    throw ModelError("{}: its header is damaged: {}", name, error.what());
  } catch (const InputError& error) {
    throw ModelError("{}: {}", name, error.what());
  }
}

}  // namespace earmark
