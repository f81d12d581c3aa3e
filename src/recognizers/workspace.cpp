#include "recognizers/workspace.h"

#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "base/bytes.h"
#include "base/error.h"
#include "base/record_file.h"

namespace earmark {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kMarker = "earmark-job";

std::string file_name(const std::string& step) { return "step-" + sha256(step).substr(0, 24); }

}  // namespace

Workspace::Workspace(Path folder, const std::string& job) : folder_(std::move(folder)) {
  // It holds people's speech.
  if (mkdir(folder_.c_str(), 0700) != 0 && errno != EEXIST) {
    throw FileError("{}: cannot make this folder for the training's scratch files: {}", folder_.string(),
                    std::generic_category().message(errno));
  }
  const Path marker = folder_ / kMarker;
  const auto is_draft = [](const fs::directory_entry& entry) {
    return entry.path().filename().string().starts_with(".earmark-");
  };
  if (!fs::exists(marker) && (!fs::is_directory(folder_) ||
                              !std::all_of(fs::directory_iterator(folder_), fs::directory_iterator(), is_draft))) {
    throw InputError("{}: training keeps its scratch files under this name, and something else is there; move it",
                     folder_.string());
  }
  if (!fs::exists(marker)) OutputFile(marker).commit();
  if (flock(lock_.emplace(marker).descriptor(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw InputError("{}: another training is at work here; wait for it, or choose another output", folder_.string());
  }
  const Path mark_of_job = folder_ / ("job-" + sha256(job).substr(0, 24));
  resumed_ = fs::exists(mark_of_job);
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
    if (resumed_ ? is_draft(entry) : entry.path() != marker) fs::remove(entry);
  }
  OutputFile(mark_of_job).commit();
}

Workspace::~Workspace() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

std::optional<Archive> Workspace::recall(const std::string& step) const {
  if (!fs::exists(file(file_name(step)))) return {};
  const RecordFile records(file(file_name(step)));
  Archive result;
  result.header = nlohmann::json::from_cbor(records.read<std::string>(0));
  for (size_t i = 1; i + 1 < records.records(); i += 2)
    result.blobs[records.read<std::string>(i)] = records.read<std::string>(i + 1);
  return result;
}

void Workspace::keep(const std::string& step, const Archive& result) const {
  RecordWriter records(file(file_name(step)));
  records.add(bytes_of(nlohmann::json::to_cbor(result.header)));
  for (const auto& [name, blob] : result.blobs) {
    records.add(name);
    records.add(blob);
  }
  records.commit();
}

Archive Workspace::once(const std::string& step, const std::function<Archive()>& work) const {
  std::optional<Archive> result = recall(step);
  if (!result) keep(step, result.emplace(work()));
  return std::move(*result);
}

}  // namespace earmark
