#pragma once

#include <vector>

#include "api/json.h"

// Each result for people: a plain sentence first, then detail.
namespace earmark::cli {

void render(const api::PairAnswer& result);
void render(const api::Identification& result);
void render(const api::Enrollments& result);
void render(const api::Roster& result);
void render(const api::Timeline& result);
void render(const api::DueList& result);
void render(const api::Change& result);
void render(const std::vector<api::ModelInfo>& result);
void render(const api::Embedded& result);
void render(const api::Scored& result);
void render(const api::Calibrated& result);
void render(const api::CalibratedScores& result);
void render(const api::Trained& result);
void render(const api::Featured& result);
void render(const api::Audited& result);
void render(const api::Aged& result);
void render(const api::RankedPairs& result);
void render(const api::PredictorTrained& result);
void render(const api::Predictions& result);
void render(const api::Logbook& result);
void render(const api::WatchStatus& result);
void render(const api::Screening& result);
void render(const api::ReviewQueue& result);

}  // namespace earmark::cli
