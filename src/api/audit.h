#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "api/settings.h"
#include "audit/audit.h"
#include "data/score_files.h"

namespace earmark::api {

// Strings are as the command line takes them, and are checked here.
struct AuditRequest {
  ScoreFiles files;
  Direction direction = Direction::unstated;
  Direction versus_direction = Direction::unstated;
  std::vector<std::string> only{};   // checks, detection, zoo, published, speakers, groups, aging; empty for all
  std::vector<std::string> costs{};  // PRIOR or PRIOR:MISS:FALSE_ACCEPT, beside the usual three
  std::vector<std::string> by{};     // COLUMN or COLUMN=EDGE,EDGE...
  std::string threshold{};           // a score, "eer" or "false-accept"
  bool intervals = true;
  size_t resamples = AuditOptions().resamples;
  uint64_t seed = AuditOptions().seed;
  Path html{};
  Path figures{};  // a folder
  Path csv{};
  std::string command{};  // for the report's methods
};

struct Audited {
  Audit audit;
  std::vector<std::string> findings;
  std::vector<std::string> cautions;
  std::vector<Path> written;
};

// Throws InputError for too few or too many.
void check_resamples(size_t resamples);

Audited audit(const AuditRequest& request, const Settings& settings);

// Of trials in memory, in place of the request's files: the figures of detection alone. `Score` is float or double.
template <typename Score>
Audited measure(std::span<const Score> scores, std::span<const bool> is_target, AuditRequest request,
                const Settings& settings);

}  // namespace earmark::api
