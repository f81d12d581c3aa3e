#pragma once

#include <optional>
#include <string>
#include <vector>

#include "api/models.h"
#include "recognizers/shared_hearing.h"

// Long jobs whose finished parts are kept on disk.
namespace earmark::api {

// OUT.work, beside the output unless the settings name a place. Throws at once if the output cannot be written.
Path scratch_folder(const Path& out, const Settings& settings);

void note_resuming(const Path& folder, const Settings& settings);

// The hearing of a corpus, by the settings' cluster. The arguments outlive it.
class SharedJob {
 public:
  struct Plan {
    Path out;
    std::string options{};  // whatever later stages depend on, beside these files
    std::vector<Path> files{};
    std::vector<bool> needed{};  // of the samples; else all are
  };

  SharedJob(const Plan& plan, const std::vector<Sample>& samples, const Model& model, const Ears& ears,
            const Settings& settings);

  const Workspace& workspace() const { return workspace_; }

  // As `Ears::hear` gives it.
  Evidence hear(size_t sample) const;

 private:
  bool is_sound(size_t sample) const;

  const std::vector<Sample>& samples_;
  const Ears& ears_;
  Workspace workspace_;
  std::optional<SharedHearing> voices_;
};

}  // namespace earmark::api
