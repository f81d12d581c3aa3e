// A Workspace on a cluster. A ticket is a folder inside it, which names one step and lasts for one round of work on
// that. Workers claim runs of parts by making files there. What a dead worker claimed is left for the next round.
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <numeric>
#include <random>
#include <system_error>

#include "base/error.h"
#include "base/interrupt.h"
#include "base/parallel.h"
#include "recognizers/workspace.h"

namespace earmark {
namespace {

// Every worker tries every claim.
size_t parts_per_claim(size_t parts) { return (parts + 1023) / 1024; }

bool claim(const Path& ticket, size_t run) {
  const int descriptor = open((ticket / std::to_string(run)).c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (descriptor >= 0) return close(descriptor) == 0;
  if (errno == EEXIST || errno == ENOENT) return false;
  throw FileError("{}: a worker cannot write here: {}", ticket.string(), std::generic_category().message(errno));
}

class Round {
 public:
  Round(const Path& folder, const std::string& step)
      : ticket_(std::filesystem::absolute(folder) / fmt::format("round-{:08x}", std::random_device()())) {
    std::filesystem::create_directory(ticket_);
    OutputFile note(ticket_ / "step");
    note.write(step);
    note.commit_without_waiting();
  }
  ~Round() {
    std::error_code ignored;
    std::filesystem::remove(ticket_ / "step", ignored);
    std::filesystem::remove_all(ticket_, ignored);
  }
  Round(const Round&) = delete;
  Round& operator=(const Round&) = delete;

  const Path& ticket() const { return ticket_; }

 private:
  Path ticket_;
};

}  // namespace

void Workspace::open_as_worker(const std::string& settings_mark) {
  folder_ = Path(cluster_.ticket).parent_path();
  if (!std::filesystem::exists(folder_)) {
    throw FileError(
        "{}: a worker cannot see this folder; the output, or --scratch, has to be on a file system that "
        "all the machines share",
        folder_.string());
  }
  stop_if_late();
  if (!std::filesystem::exists(file(settings_mark)))
    throw InputError("a worker sees another manifest, model or version of Earmark than the caller does");
  wanted_step_ = start_of_file(Path(cluster_.ticket) / "step", 1 << 16);
}

// Once its round is over, a worker might pass its step, and go on to do the rest alone.
void Workspace::stop_if_late() const {
  if (cluster_.is_worker() && !std::filesystem::exists(Path(cluster_.ticket) / "step")) throw ShareDone();
}

void Workspace::share(const Stage& stage) const {
  stop_if_late();
  if (cluster_.is_worker() && stage.step == wanted_step_) take_parts(stage);
  if (cluster_.dispatch) hand_out(stage);
}

void Workspace::take_parts(const Stage& stage) const {
  const size_t run = parts_per_claim(stage.parts);
  parallel_runs(stage.parts, run, stage.at_once, [&](size_t first, size_t end) {
    if (!claim(cluster_.ticket, first / run)) return;
    for (size_t part = first; part < end; ++part) {
      if (!std::filesystem::exists(stage.result(part))) stage.work(part);
    }
  });
  throw ShareDone();
}

void Workspace::hand_out(const Stage& stage) const {
  constexpr int kMostIdleRounds = 5;
  Progress progress(on_progress_, stage.task, stage.parts);
  size_t done = 0;
  const auto is_finished = [&] {
    for (; done < stage.parts && std::filesystem::exists(stage.result(done)); ++done) progress.advance();
    return done == stage.parts;
  };
  for (int idle_rounds = 0; !is_finished();) {
    const size_t before = done;
    const Round round(folder_, stage.step);
    while (!cluster_.dispatch(round.ticket()) && !is_finished()) check_interrupt();
    idle_rounds = is_finished() || done > before ? 0 : idle_rounds + 1;
    if (idle_rounds == kMostIdleRounds) {
      throw FileError("{}: the workers left nothing here in {} tries; they may be dying for lack of memory",
                      folder_.string(), kMostIdleRounds);
    }
  }
}

}  // namespace earmark
