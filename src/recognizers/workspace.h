#pragma once

#include <functional>
#include <optional>
#include <string>

#include "base/files.h"
#include "data/archive.h"

namespace earmark {

// The folder in which a training keeps its finished steps. A run that is killed leaves it, and the same job then
// carries on from there. Any other end removes it.
class Workspace {
 public:
  // `job` stands for everything that the steps depend on. What another job left is removed.
  Workspace(Path folder, const std::string& job);
  ~Workspace();
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;

  bool resumed() const { return resumed_; }
  Path file(const std::string& name) const { return folder_ / name; }

  std::optional<Archive> recall(const std::string& step) const;
  void keep(const std::string& step, const Archive& result) const;

  // The kept result, or else that of `work`, which is then kept.
  Archive once(const std::string& step, const std::function<Archive()>& work) const;

 private:
  Path folder_;
  std::optional<InputFile> lock_;
  bool resumed_ = false;
};

}  // namespace earmark
