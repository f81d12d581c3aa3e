#pragma once

#include <exception>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "base/cluster.h"
#include "base/progress.h"
#include "data/archive.h"
#include "data/sample.h"

namespace earmark {

// The folder in which a long job keeps its finished steps. A run that is killed or interrupted, or that fails on a
// cluster, leaves it, and the same job then carries on from there. Any other end removes it.
class Workspace {
 public:
  // Everything that the steps depend on.
  struct Job {
    std::string settings;
    std::span<const Sample> samples{};
    std::vector<Path> other_files{};
  };

  // What another job left is removed, and what this one left if a file has changed since.
  Workspace(Path folder, const Job& job, Cluster cluster = {}, OnProgress on_progress = {});
  ~Workspace();
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;

  bool resumed() const { return resumed_; }
  Path file(const std::string& name) const { return folder_ / name; }
  Path file_of(const std::string& step) const;
  Path file_of(const std::string& step, size_t part) const;

  // The kept result, or else that of `work`, which is then kept.
  Archive once(const std::string& step, const std::function<Archive()>& work) const;

  struct Stage {
    std::string step;
    std::string_view task;  // for people
    size_t parts;
    std::function<Path(size_t part)> result;
    std::function<void(size_t part)> work;  // leaves that file, the same whoever does it
    int at_once;
  };

  // Has the cluster's workers leave every part's result. Without a cluster, it does nothing.
  void share(const Stage& stage) const;

  bool has_cluster() const { return cluster_.in_use(); }

  // False on a worker whose step does not start so, which may then pass over such steps.
  bool concerns(std::string_view prefix) const { return !cluster_.is_worker() || wanted_step_.starts_with(prefix); }

 private:
  std::optional<Archive> recall(const std::string& step) const;
  void keep(const std::string& step, const Archive& result) const;
  void open_as_owner(const std::string& settings_mark, const std::string& files_mark);
  void open_as_worker(const std::string& settings_mark);
  void stop_if_late() const;
  void take_parts(const Stage& stage) const;
  void hand_out(const Stage& stage) const;

  Path folder_;
  Cluster cluster_;
  OnProgress on_progress_;
  std::string wanted_step_;
  std::optional<InputFile> lock_;
  bool resumed_ = false;
  int exceptions_before_ = std::uncaught_exceptions();
};

}  // namespace earmark
