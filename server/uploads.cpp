#include "server/uploads.h"

#include <fmt/ranges.h>
#include <re2/re2.h>

#include <algorithm>
#include <cstring>

#include "base/error.h"
#include "base/text.h"

namespace earmark::server {
namespace {

struct Part {
  std::string field;
  std::string filename;
  std::string_view bytes;
};

// The value of `; key=value` in a header, quoted or not.
class HeaderParameter {
 public:
  explicit HeaderParameter(std::string_view key)
      : pattern_(fmt::format(R"re((?i);\s*{}=(?:"([^"]*)"|([^;\s]*)))re", key), RE2::Latin1) {}

  std::string in(std::string_view header) const {
    std::string quoted;
    std::string bare;
    RE2::PartialMatch({header.data(), header.size()}, pattern_, &quoted, &bare);
    return quoted + bare;
  }

 private:
  RE2 pattern_;
};

// Unlike `find`, it takes linear time whatever the bytes.
size_t position_of(std::string_view needle, std::string_view bytes) {
  const void* found = memmem(bytes.data(), bytes.size(), needle.data(), needle.size());
  if (found == nullptr) throw InputError("the form is cut short, or its boundary is not the one in Content-Type");
  return static_cast<size_t>(static_cast<const char*>(found) - bytes.data());
}

// RFC 7578.
std::vector<Part> parts_of_form(std::string_view body, std::string_view content_type) {
  static const HeaderParameter boundary("boundary");
  static const HeaderParameter field("name");
  static const HeaderParameter filename("filename");
  const std::string delimiter = "\r\n--" + boundary.in(content_type);
  body.remove_prefix(position_of(delimiter.substr(2), body) + delimiter.size() - 2);
  std::vector<Part> parts;
  while (!body.starts_with("--")) {
    if (parts.size() == limits::kFiles)
      throw Refused(413, fmt::format("a request may hold {} files at most", limits::kFiles));
    const std::string_view part = body.substr(0, position_of(delimiter, body));
    const std::string_view headers = part.substr(0, position_of("\r\n\r\n", part));
    parts.push_back({field.in(headers), filename.in(headers), part.substr(headers.size() + 4)});
    body.remove_prefix(part.size() + delimiter.size());
  }
  return parts;
}

}  // namespace

Uploads::Uploads(const Request& request, const std::string& filename, std::initializer_list<std::string_view> fields,
                 api::HeldFiles& held) {
  if (request.body.empty()) throw InputError("the body is empty; send a file's bytes, or a form of files");
  const std::string type = ascii_lower(request.content_type);
  if (type.starts_with("application/json") && !filename.ends_with(".json"))
    throw InputError("the body is the file itself, not JSON; options go in the query");
  if (!type.starts_with("multipart/form-data")) {
    const std::string name = !filename.empty() ? filename : type.starts_with("text/plain") ? "upload.txt" : "upload";
    files_[std::string(*fields.begin())] = {held.add(name, request.body)};
    return;
  }
  for (const Part& part : parts_of_form(request.body, request.content_type)) {
    if (std::ranges::count(fields, part.field) == 0)
      throw InputError("the form has a field '{}', and takes only files, as '{}'; options go in the query", part.field,
                       fmt::join(fields, "', '"));
    if (part.filename.empty())
      throw InputError("the form's '{0}' has no file name, so it is not a file; with curl, write -F {0}=@FILE",
                       part.field);
    files_[part.field].push_back(held.add(part.filename, part.bytes));
  }
}

std::vector<Path> Uploads::any(const std::string& field) const {
  return files_.contains(field) ? files_.at(field) : std::vector<Path>();
}

std::vector<Path> Uploads::some(const std::string& field) const {
  if (!files_.contains(field)) throw InputError("it takes a form with a file as '{}'", field);
  return files_.at(field);
}

Path Uploads::one(const std::string& field) const {
  const std::vector<Path> files = some(field);
  if (files.size() > 1) throw InputError("the form has {} files as '{}', and takes one", files.size(), field);
  return files.front();
}

}  // namespace earmark::server
