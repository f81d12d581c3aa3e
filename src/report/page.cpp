#include "report/page.h"

#include <algorithm>
#include <numeric>

#include "base/text.h"
#include "report/aging_findings.h"
#include "report/aging_page.h"
#include "report/findings.h"
#include "report/tables.h"
#include "report/wording.h"

namespace earmark::report {
namespace {

// The speakers' table gets what the rest leaves of this.
constexpr size_t kMostBytes = 4'900'000;
constexpr size_t kMostGroupColumns = 24;

class Page {
 public:
  Page(const Audit& audit, const std::vector<AuditFigure>& figures) : audit_(audit), figures_(figures) {}

  std::string write(const std::string& command) {
    document_.section("findings", "Findings",
                      list_of(findings(audit_), "findings") + caution_box("About the trials", cautions(audit_)));
    document_.section("detection", "Detection",
                      grid(figures_of(0, AuditFigure::Part::detection)) + html_of(detection_table(audit_)) +
                          html_of(decision_table(audit_)));
    document_.section("zoo", "Goats, lambs and wolves", zoo());
    document_.section("groups", "Groups", groups());
    document_.section("aging", "Aging", aging());
    document_.section("detail", "Speakers and recordings in detail", grid(figures_of(0, AuditFigure::Part::detail)));
    document_.section("sexes", "Each sex by itself", sexes());
    const std::string methods_section = methods_html(methods(audit_), command, audit_.inferred);
    constexpr size_t kFrame = 20'000;
    const size_t used = document_.bytes() + methods_section.size() + kFrame;
    document_.section("speakers", "Every speaker", speaker_table(kMostBytes - std::min(kMostBytes, used)));
    document_.section("methods", "Methods", methods_section);
    return document_.html("Audit of " + Path(audit_.name).filename().string());
  }

 private:
  std::string figures_of(size_t portrait, AuditFigure::Part part) const {
    std::string html;
    for (const AuditFigure& figure : figures_) {
      if (figure.portrait == portrait && figure.part == part) html += html_of(figure);
    }
    return html;
  }

  std::string zoo() const {
    if (!audit_.everyone().profile) return "";
    return "<p>Goats are often rejected as themselves, lambs are easily imitated, and wolves easily pass as "
           "others.</p>" +
           grid(figures_of(0, AuditFigure::Part::zoo) + html_of(verdict_table(audit_))) +
           html_of(suspect_table(audit_),
                   "Each scores far worse than its speaker's others, and is left out of the verdicts.", "words") +
           html_of(zoo_table(audit_, audit_.everyone()),
                   "Trials that share a recording or session are not independent, so these tests reject too easily. "
                   "They are here for comparison with published work.") +
           html_of(zoo_summary_table(audit_.everyone()));
  }

  std::string groups() const {
    std::string html;
    size_t shown = 0;
    for (const AuditFigure& figure : figures_) {
      if (figure.part == AuditFigure::Part::groups && shown++ < kMostGroupColumns) html += html_of(figure);
    }
    html = grid(html);
    for (size_t i = 0; i < std::min(kMostGroupColumns, audit_.groups.size()); ++i) {
      std::string note =
          "A trial is in a group when both its sides are. A star marks a rate that differs from the other groups'.";
      constexpr PerRole<std::string_view> kMeans = {" Effect on speakers' mean scores as target",
                                                    "; as enrolled against others", "; as impostor"};
      const auto& effects = audit_.groups[i].effect_on_scores;
      if (effects[kGoat]) {
        for (const Role role : kRoles)
          note += effects[role] ? fmt::format("{}, {}", kMeans[role], p_value(effects[role]->p)) : "";
        note += '.';
      }
      html += html_of(group_table(audit_.groups[i]), note);
    }
    return html;
  }

  std::string aging() const {
    if (!audit_.aging) return "";
    return list_of(findings(*audit_.aging), "findings") +
           aging_html(*audit_.aging, grid(figures_of(0, AuditFigure::Part::aging)));
  }

  std::string sexes() const {
    std::string html;
    for (size_t i = 1; i < audit_.portraits.size(); ++i) {
      const Portrait& portrait = audit_.portraits[i];
      html += fmt::format("<details><summary>Trials within sex '{}'</summary>{}{}{}</details>\n",
                          escaped(shortened(portrait.group)),
                          grid(figures_of(i, AuditFigure::Part::detection) + figures_of(i, AuditFigure::Part::zoo) +
                               figures_of(i, AuditFigure::Part::detail)),
                          html_of(zoo_table(audit_, portrait)), html_of(zoo_summary_table(portrait)));
    }
    return html;
  }

  // Cells end where the next begins, which halves the size of a table of thousands.
  std::string speaker_row(size_t speaker, const std::vector<const Grouping*>& groupings) const {
    std::string row = fmt::format("<tr><td>{}<td>{}", escaped(shortened(audit_.cast.speakers[speaker], 80)),
                                  verdicts_in_words(*audit_.verdicts, speaker));
    for (const Grouping* grouping : groupings) (row += "<td>") += escaped(shortened(value_of(*grouping, speaker), 24));
    for (const Role role : kRoles) {
      const SpeakerVerdict& verdict = audit_.verdicts->roles[role].speakers[speaker];
      const RoleProfile& profile = audit_.verdicts->roles[role].profile;
      const auto& interval = verdict.errors.interval;
      row += fmt::format("<td>{}/{}<td{}>{}{}", profile.errors[speaker], profile.trials[speaker],
                         verdict.standing == Standing::named            ? " class=named"
                         : verdict.standing == Standing::too_few_trials ? " class=few"
                                                                        : "",
                         percent(verdict.errors.rate),
                         interval ? fmt::format(" <i>{0:.{2}f}-{1:.{2}f}</i>", 100 * interval->low,
                                                100 * interval->high, interval->high < 0.01 ? 3 : 1)
                                  : "");
    }
    return row + '\n';
  }

  std::string speaker_table(size_t room) const {
    if (!audit_.verdicts) return "";
    constexpr size_t kMostColumnsOfMetadata = 3;
    std::vector<const Grouping*> groupings = speaker_groupings(audit_);
    groupings.resize(std::min(kMostColumnsOfMetadata, groupings.size()));
    std::vector<size_t> order(audit_.cast.speakers.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](size_t i) {
      std::pair<bool, double> least{true, 2};
      for (const RoleVerdicts& role : audit_.verdicts->roles) {
        least = std::min(least, {role.speakers[i].standing != Standing::named, std::fmin(role.speakers[i].p, 2)});
      }
      return least;
    });
    std::string rows;
    size_t count = 0;
    for (; count < order.size() && rows.size() < room; ++count) rows += speaker_row(order[count], groupings);

    std::string header;
    const auto column = [&](std::string_view name, std::string_view kind) {
      header += fmt::format(R"(<th scope="col" class="{}"><button type="button">{}</button>)", kind,
                            escaped(shortened(name, 24)));
    };
    column("Speaker", "text");
    column("Verdict", "text");
    for (const Grouping* grouping : groupings) column(grouping->name, "text");
    for (const char* errors : {"Misses", "Imitated", "Passed as others"}) {
      column(errors, "count");
      column("Rate", "rate");
    }
    return fmt::format(
        "<p>Errors out of trials, and each rate drawn toward the others' as far as it rests on little, with its 95% "
        "interval. "
        "A gray rate has too few trials to say. The likeliest goats, lambs and wolves come first.{}</p>"
        "<p class=\"tools\"><label>Find <input type=\"search\" id=\"find\"></label> <output id=\"shown\"></output></p>"
        "<div class=\"scroll\"><table id=\"speaker-table\"><thead><tr>{}<tbody>\n{}</table></div>",
        count < order.size()
            ? fmt::format(" These are {} of {}; --csv writes them all.", with_commas(count), with_commas(order.size()))
            : "",
        header, rows);
  }

  const Audit& audit_;
  const std::vector<AuditFigure>& figures_;
  Document document_;
};

}  // namespace

std::string page(const Audit& audit, const std::vector<AuditFigure>& figures, const std::string& command) {
  return Page(audit, figures).write(command);
}

}  // namespace earmark::report
