#pragma once

#include <string>
#include <vector>

#include "api/audit.h"
#include "api/calibrate.h"
#include "api/calibrate_scores.h"
#include "api/embed.h"
#include "api/enroll.h"
#include "api/features.h"
#include "api/life_cycle.h"
#include "api/models.h"
#include "api/recognize.h"
#include "api/score.h"
#include "api/speakers.h"
#include "api/train.h"

// Each result as one JSON document. Scripts rely on these keys: add to them, and change none.
namespace earmark::api {

struct Aged;
struct RankedPairs;
struct PredictorTrained;
struct Predictions;
struct LiveAnswer;
struct Logbook;
struct WatchStatus;
struct Screening;
struct ReviewQueue;

std::string to_json(const PairAnswer& result);
std::string to_json(const Identification& result);
std::string to_json(const Enrollments& result);
std::string to_json(const Roster& result);
std::string to_json(const Timeline& result);
std::string to_json(const DueList& result);
std::string to_json(const Change& result);
std::string to_json(const std::vector<ModelInfo>& result);
std::string to_json(const Embedded& result);
std::string to_json(const Scored& result);
std::string to_json(const Calibrated& result);
std::string to_json(const CalibratedScores& result);
std::string to_json(const Trained& result);
std::string to_json(const Featured& result);
std::string to_json(const Audited& result);
std::string to_json(const Aged& result);
std::string to_json(const RankedPairs& result);
std::string to_json(const PredictorTrained& result);
std::string to_json(const Predictions& result);
std::string to_json(const Logbook& result);
std::string to_json(const WatchStatus& result);
std::string to_json(const Screening& result);
std::string to_json(const ReviewQueue& result);

// On one line, so that a stream of them can be read as it comes.
std::string to_json(const LiveAnswer& result, const std::string& session = "");

std::string error_to_json(const std::string& message);

}  // namespace earmark::api
