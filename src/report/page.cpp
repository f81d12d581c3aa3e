#include "report/page.h"

#include <algorithm>
#include <numeric>

#include "base/embed.h"
#include "base/text.h"
#include "report/findings.h"
#include "report/tables.h"
#include "report/wording.h"

EARMARK_EMBED(page_style, EARMARK_REPORT_ASSETS "/page.css")
EARMARK_EMBED(page_script, EARMARK_REPORT_ASSETS "/page.js")

namespace earmark::report {
namespace {

// The speakers' table gets what the rest leaves of this.
constexpr size_t kMostBytes = 4'900'000;
constexpr size_t kMostGroupColumns = 24;

std::string list_of(const std::vector<std::string>& sentences, std::string_view kind) {
  std::string html = fmt::format(R"(<ul class="{}">)", kind);
  for (const std::string& sentence : sentences) html += fmt::format("<li>{}</li>", escaped(shortened(sentence, 1000)));
  return html + "</ul>\n";
}

std::string html_of(const TextTable& table, std::string_view note = "", std::string_view kind = "figures") {
  constexpr size_t kMostRows = 60;
  if (table.rows.empty()) return "";
  std::string html = fmt::format(R"(<div class="block"><table class="{}"><caption>{}</caption><thead><tr>)", kind,
                                 escaped(table.title));
  for (const std::string& name : table.header) html += fmt::format(R"(<th scope="col">{})", escaped(name));
  html += "<tbody>";
  for (size_t i = 0; i < std::min(kMostRows, table.rows.size()); ++i) {
    html += "<tr>";
    for (size_t cell = 0; cell < table.header.size(); ++cell) {
      html += fmt::format("<td>{}", cell < table.rows[i].size() ? escaped(table.rows[i][cell]) : "");
    }
  }
  const std::string more = table.rows.size() > kMostRows
                               ? fmt::format(" --json has {} more.", with_commas(table.rows.size() - kMostRows))
                               : "";
  return html + fmt::format(R"(</table><p class="note">{}{}</p></div>)", escaped(note), more) + '\n';
}

std::string html_of(const Figure& figure) {
  return fmt::format("<figure id=\"figure-{}\">{}<figcaption>{}</figcaption></figure>\n", figure.name, figure.svg,
                     escaped(figure.caption));
}

std::string grid(const std::string& content) {
  return content.empty() ? "" : fmt::format("<div class=\"grid\">{}</div>\n", content);
}

class Page {
 public:
  Page(const Audit& audit, const std::vector<Figure>& figures) : audit_(audit), figures_(figures) {}

  std::string write(const std::string& command) {
    section("findings", "Findings", list_of(findings(audit_), "findings") + caution_box());
    section("detection", "Detection",
            grid(figures_of(0, Figure::Part::detection)) + html_of(detection_table(audit_)) +
                html_of(decision_table(audit_)));
    section("zoo", "Goats, lambs and wolves", zoo());
    section("groups", "Groups", groups());
    section("detail", "Speakers and recordings in detail", grid(figures_of(0, Figure::Part::detail)));
    section("sexes", "Each sex by itself", sexes());
    const std::string methods_section = fmt::format(
        "<p>{}</p>{}{}", escaped(methods(audit_)),
        command.empty() ? "" : fmt::format("<pre>{}</pre>", escaped(command)), list_of(audit_.inferred, "note"));
    constexpr size_t kFrame = 20'000;
    const size_t used = body_.size() + methods_section.size() + kFrame;
    section("speakers", "Every speaker", speaker_table(kMostBytes - std::min(kMostBytes, used)));
    section("methods", "Methods", methods_section);
    const std::string name = escaped(Path(audit_.name).filename().string());
    return fmt::format(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<link rel=\"icon\" "
        "href=\"data:,\">\n"
        "<title>Audit of {0}</title>\n<style>\n{1}</style>\n"
        "<header><p class=\"maker\">Earmark</p><h1>Audit of {0}</h1><nav>{2}</nav></header>\n<main>\n{3}</main>\n"
        "<script type=\"module\">\n{4}</script>\n</html>\n",
        name, page_style(), contents_, body_, page_script());
  }

 private:
  void section(std::string_view id, std::string_view title, const std::string& content) {
    if (content.empty()) return;
    contents_ += fmt::format(R"(<a href="#{}">{}</a>)", id, title);
    body_ += fmt::format("<section id=\"{}\"><h2>{}</h2>\n{}</section>\n", id, title, content);
  }

  std::string figures_of(size_t portrait, Figure::Part part) const {
    std::string html;
    for (const Figure& figure : figures_) {
      if (figure.portrait == portrait && figure.part == part) html += html_of(figure);
    }
    return html;
  }

  std::string caution_box() const {
    const std::vector<std::string> sentences = cautions(audit_);
    return sentences.empty()
               ? ""
               : fmt::format("<aside><h3>About the trials</h3>{}</aside>", list_of(sentences, "cautions"));
  }

  std::string zoo() const {
    if (!audit_.everyone().profile) return "";
    return "<p>Goats are often rejected as themselves, lambs are easily imitated, and wolves easily pass as "
           "others.</p>" +
           grid(figures_of(0, Figure::Part::zoo) + html_of(verdict_table(audit_))) +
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
    for (const Figure& figure : figures_) {
      if (figure.part == Figure::Part::groups && shown++ < kMostGroupColumns) html += html_of(figure);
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

  std::string sexes() const {
    std::string html;
    for (size_t i = 1; i < audit_.portraits.size(); ++i) {
      const Portrait& portrait = audit_.portraits[i];
      html += fmt::format("<details><summary>Trials within sex '{}'</summary>{}{}{}</details>\n",
                          escaped(shortened(portrait.group)),
                          grid(figures_of(i, Figure::Part::detection) + figures_of(i, Figure::Part::zoo) +
                               figures_of(i, Figure::Part::detail)),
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
  const std::vector<Figure>& figures_;
  std::string contents_;
  std::string body_;
};

}  // namespace

std::string page(const Audit& audit, const std::vector<Figure>& figures, const std::string& command) {
  return Page(audit, figures).write(command);
}

}  // namespace earmark::report
