#pragma once

#include <string>
#include <vector>

#include "audit/audit.h"
#include "report/document.h"
#include "report/plot.h"

namespace earmark::report {

struct AuditFigure : Figure {
  enum class Part : uint8_t { detection, zoo, detail, groups, aging };

  Part part;
  size_t portrait = 0;  // which of the audit's it shows
};

// The audit was made with portraits.
std::vector<AuditFigure> draw_figures(const Audit& audit);

// What the files that draw share.
constexpr PerRole<std::string_view> kRoleColors = {kVermilion, kBlue, kGreen};

struct Canvas {
  const Audit& audit;
  const Portrait& portrait;
  std::vector<AuditFigure>& figures;

  // With the portrait's group.
  std::string title(std::string_view what) const;

  // An axis of scores, which says so if they were negated.
  std::string scores(std::string_view what) const;

  void add(std::string_view name, AuditFigure::Part part, std::string caption, const Plot& plot) const;
};

void draw_speaker_figures(const Canvas& canvas);

}  // namespace earmark::report
