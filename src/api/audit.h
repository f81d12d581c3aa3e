#pragma once

#include <string>

#include "audit/audit.h"
#include "base/files.h"

namespace earmark::api {

struct AuditRequest {
  Path scores;
  std::string column;  // empty for `llr` where there is one, and else `score`
  Direction direction = Direction::unstated;
};

inline Audit audit(const AuditRequest& request) {
  return audit_scores(read_score_table(request.scores, request.column), request.direction, request.scores.string());
}

}  // namespace earmark::api
