#pragma once

#include <string>
#include <vector>

#include "audit/audit.h"
#include "report/plot.h"

namespace earmark::report {

struct Figure {
  enum class Part : uint8_t { detection, zoo, detail, groups };

  std::string name;  // fit for a file, and unique
  Part part;
  std::string caption;
  std::string svg;
  size_t portrait = 0;  // which of the audit's it shows
};

// The audit was made with portraits.
std::vector<Figure> draw_figures(const Audit& audit);

// What the files that draw share.
constexpr PerRole<std::string_view> kRoleColors = {kVermilion, kBlue, kGreen};

struct Canvas {
  const Audit& audit;
  const Portrait& portrait;
  std::vector<Figure>& figures;

  // With the portrait's group.
  std::string title(std::string_view what) const;

  // An axis of scores, which says so if they were negated.
  std::string scores(std::string_view what) const;

  void add(std::string_view name, Figure::Part part, std::string caption, const Plot& plot) const;
};

void draw_speaker_figures(const Canvas& canvas);

}  // namespace earmark::report
