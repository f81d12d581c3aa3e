#include "recognizers/workspace.h"

#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <random>
#include <system_error>
#include <utility>

#include "base/bytes.h"
#include "base/error.h"
#include "base/interrupt.h"
#include "base/record_file.h"

namespace earmark {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kMarker = "earmark-job";

std::string short_hash(const std::string& text) { return sha256(text).substr(0, 24); }

std::string file_name(const std::string& step) { return "step-" + short_hash(step); }

// Workers check it too, so it reads no file.
std::string mark_of_settings(const Workspace::Job& job) {
  std::string all = fmt::format("{} {}", EARMARK_VERSION, job.settings);
  for (const Sample& sample : job.samples) {
    all = sha256(fmt::format("{}\n{}\n{} {} {}\n{}\n{}\n{}\n{}\n{}\n{}\n{}", all, sample.id, sample.channel,
                             sample.span.start, sample.span.end, sample.speaker, sample.session, sample.group,
                             sample.line, sample.date + ' ' + sample.age, sample.words,
                             sample.embedding ? bytes_of(*sample.embedding) : ""));
  }
  return "job-" + short_hash(all);
}

std::string mark_of_files(const Workspace::Job& job) {
  std::string all;
  const auto add = [&](const Path& path) {
    if (path.empty()) return;
    std::error_code missing;
    all = sha256(fmt::format("{}\n{}\n{} {}", all, fs::absolute(path, missing).string(), fs::file_size(path, missing),
                             fs::last_write_time(path, missing).time_since_epoch().count()));
  };
  for (const Sample& sample : job.samples) {
    // Nothing tells whether an array is the one that it was.
    if (sample.sound) return fmt::format("arrays-{}", std::random_device()());
    add(sample.path);
    add(sample.transcript);
  }
  std::ranges::for_each(job.other_files, add);
  return "files-" + short_hash(all);
}

}  // namespace

Workspace::Workspace(Path folder, const Job& job, Cluster cluster, OnProgress on_progress)
    : folder_(std::move(folder)), cluster_(std::move(cluster)), on_progress_(std::move(on_progress)) {
  if (cluster_.is_worker()) {
    open_as_worker(mark_of_settings(job));
  } else {
    open_as_owner(mark_of_settings(job), mark_of_files(job));
  }
}

void Workspace::open_as_owner(const std::string& settings_mark, const std::string& files_mark) {
  // It holds people's speech.
  if (mkdir(folder_.c_str(), 0700) != 0 && errno != EEXIST) {
    throw FileError("{}: cannot make this folder for the scratch files: {}", folder_.string(),
                    std::generic_category().message(errno));
  }
  const Path marker = folder_ / kMarker;
  const auto is_draft = [](const fs::directory_entry& entry) {
    return entry.path().filename().string().starts_with(".earmark-");
  };
  if (!fs::exists(marker) && (!fs::is_directory(folder_) ||
                              !std::all_of(fs::directory_iterator(folder_), fs::directory_iterator(), is_draft))) {
    throw InputError("{}: the job keeps its scratch files under this name, and something else is there; move it",
                     folder_.string());
  }
  if (!fs::exists(marker)) OutputFile(marker).commit();
  if (flock(lock_.emplace(marker).descriptor(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw InputError("{}: another job is at work here; wait for it, or choose another output", folder_.string());
  }
  resumed_ = fs::exists(file(settings_mark)) && fs::exists(file(files_mark));
  // The marks go first, so that a run that is killed here leaves none beside what is half removed.
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
    if (!resumed_ && entry.path().filename().string().starts_with("job-")) fs::remove(entry);
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
    if (resumed_ ? is_draft(entry) || entry.is_directory() : entry.path() != marker) fs::remove_all(entry);
  }
  OutputFile(file(files_mark)).commit();
  OutputFile(file(settings_mark)).commit();
}

Workspace::~Workspace() {
  const bool cut_short = std::uncaught_exceptions() > exceptions_before_ && (has_cluster() || is_interrupted());
  if (cut_short || cluster_.is_worker()) return;
  std::error_code ignored;
  // The marker goes last, so that what a kill leaves here is still known to be ours.
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_, ignored)) {
    if (entry.path().filename() != kMarker) fs::remove_all(entry, ignored);
  }
  fs::remove_all(folder_, ignored);
}

Path Workspace::file_of(const std::string& step) const { return file(file_name(step)); }

Path Workspace::file_of(const std::string& step, size_t part) const {
  return file(fmt::format("{}-{}", file_name(step), part));
}

std::optional<Archive> Workspace::recall(const std::string& step) const {
  if (!fs::exists(file_of(step))) return {};
  const RecordFile records(file_of(step));
  Archive result;
  result.header = nlohmann::json::from_cbor(records.read<std::string>(0));
  for (size_t i = 1; i + 1 < records.records(); i += 2)
    result.blobs[records.read<std::string>(i)] = records.read<std::string>(i + 1);
  return result;
}

void Workspace::keep(const std::string& step, const Archive& result) const {
  RecordWriter records(file_of(step));
  records.add(bytes_of(nlohmann::json::to_cbor(result.header)));
  for (const auto& [name, blob] : result.blobs) {
    records.add(name);
    records.add(blob);
  }
  records.commit();
}

Archive Workspace::once(const std::string& step, const std::function<Archive()>& work) const {
  std::optional<Archive> result = recall(step);
  stop_if_late();
  if (!result) keep(step, result.emplace(work()));
  return std::move(*result);
}

}  // namespace earmark
