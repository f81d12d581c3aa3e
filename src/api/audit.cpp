#include "api/audit.h"

#include <algorithm>

#include "api/outputs.h"
#include "base/text.h"
#include "math/large_vector.h"
#include "report/findings.h"
#include "report/page.h"
#include "report/tables.h"

namespace earmark::api {
namespace {

// Nothing unless all are finite.
std::optional<std::vector<double>> numbers_in(std::string_view text, char separator) {
  std::vector<double> numbers;
  for (size_t begin = 0, end = 0; end != std::string_view::npos; begin = end + 1) {
    end = text.find(separator, begin);
    numbers.push_back(parse_number(trimmed(text.substr(begin, end - begin))).value_or(NAN));
    if (!std::isfinite(numbers.back())) return std::nullopt;
  }
  return numbers;
}

Costs parse_costs(const std::string& text) {
  const char separator = std::ranges::count(text, ',') == 2 ? ',' : ':';
  const std::vector<double> numbers = numbers_in(text, separator).value_or(std::vector<double>());
  if ((numbers.size() != 1 && numbers.size() != 3) || std::ranges::min(numbers) <= 0 || numbers[0] >= 1) {
    throw InputError(
        "--cost {}: write PRIOR or PRIOR:MISS:FALSE_ACCEPT, such as 0.01:10:1, with a prior between 0 and 1", text);
  }
  if (numbers.size() == 1 || (numbers[1] == 1 && numbers[2] == 1))
    return {fmt::format("p{:g}", numbers[0]), numbers[0]};
  return {fmt::format("p{:g}:{:g}:{:g}", numbers[0], numbers[1], numbers[2]), numbers[0], numbers[1], numbers[2]};
}

GroupRequest parse_group(const std::string& text) {
  const size_t equals = text.find('=');
  GroupRequest request{usual_column_name(text.substr(0, equals))};
  if (equals == std::string::npos) return request;
  const auto edges = numbers_in(text.substr(equals + 1), ',');
  if (!edges || std::ranges::adjacent_find(*edges, std::greater_equal()) != edges->end()) {
    throw InputError("--by {}: the bands' edges have to be rising numbers, as in age=30,45,60", text);
  }
  request.edges = *edges;
  return request;
}

Sections parse_sections(const std::vector<std::string>& only) {
  constexpr std::array<std::string_view, 7> kNames = {"checks",   "detection", "zoo",  "published",
                                                      "speakers", "groups",    "aging"};
  for (const std::string& name : only) {
    if (std::ranges::count(kNames, name) > 0) continue;
    throw InputError("--only {}: the sections are checks, detection, zoo, published, speakers, groups and aging", name);
  }
  const auto has = [&](std::string_view name) { return only.empty() || std::ranges::count(only, name) > 0; };
  return {has("checks"), has("published") || has("zoo"), has("speakers") || has("zoo"), has("groups"),
          has("aging"),  !only.empty() && has("aging")};
}

AuditOptions options_of(const AuditRequest& request, const Settings& settings) {
  settings.check();
  check_resamples(request.resamples);
  AuditOptions options{.direction = request.direction,
                       .versus_direction = request.versus_direction,
                       .sections = parse_sections(request.only),
                       .intervals = request.intervals,
                       .portraits = !request.html.empty() || !request.figures.empty(),
                       .resamples = request.resamples,
                       .seed = request.seed,
                       .detection = {.false_accept = settings.false_accept, .threads = settings.thread_count()},
                       .threshold_at_false_accept = request.threshold == "false-accept",
                       .on_progress = settings.on_progress};
  options.sections.speakers = options.sections.speakers || !request.csv.empty();
  for (const std::string& text : request.costs) {
    const Costs costs = parse_costs(text);
    if (std::ranges::count(options.detection.costs, costs.name, &Costs::name) == 0)
      options.detection.costs.push_back(costs);
  }
  for (const std::string& text : request.by) options.groups.push_back(parse_group(text));
  if (!request.threshold.empty() && request.threshold != "eer" && !options.threshold_at_false_accept) {
    const auto numbers = numbers_in(request.threshold, ':');
    if (!numbers || numbers->size() != 1)
      throw InputError("--threshold {}: give a score, eer or false-accept", request.threshold);
    options.threshold = numbers->front();
  }
  return options;
}

}  // namespace

void check_resamples(size_t resamples) {
  constexpr size_t kLeastResamples = 100;
  constexpr size_t kMostResamples = 10'000;
  if (resamples < kLeastResamples || resamples > kMostResamples) {
    throw InputError("--resamples is {}, and has to be from {} to {}", resamples, kLeastResamples, kMostResamples);
  }
}

Audited audit(const AuditRequest& request, const Settings& settings) {
  const AuditOptions options = options_of(request, settings);
  ScoreFiles files = request.files;
  for (const GroupRequest& group : options.groups) files.conditions.push_back(group.column);
  Outputs outputs(files, settings);
  outputs.keep_figures_in(request.figures);
  OutputFile* html = outputs.open(request.html);
  OutputFile* csv = outputs.open(request.csv);

  Audit audit = audit_scores(
      read_score_table(files, {!options.needs_speakers(), options.detection.threads, settings.on_progress}), options);
  if (csv != nullptr && !audit.verdicts) {
    throw InputError("{}: its speakers are not known, so --csv has none to list; name them with --meta or --id-pattern",
                     audit.name);
  }
  if (csv != nullptr) csv->write(report::speakers_csv(audit));
  if (options.portraits) {
    const std::vector<report::AuditFigure> figures = report::draw_figures(audit);
    if (html != nullptr) html->write(report::page(audit, figures, request.command));
    for (const report::Figure& figure : figures) outputs.add(figure);
  }
  std::vector<std::string> findings = report::findings(audit);
  std::vector<std::string> cautions = report::cautions(audit);
  return {std::move(audit), std::move(findings), std::move(cautions), outputs.commit()};
}

template <typename Score>
Audited measure(std::span<const Score> scores, std::span<const bool> is_target, AuditRequest request,
                const Settings& settings) {
  if (scores.size() != is_target.size())
    throw InputError("there are {} and {}", count_of(scores.size(), "score"), count_of(is_target.size(), "label"));
  request.only = {"detection"};
  request.intervals = false;
  const AuditOptions options = options_of(request, settings);
  ScoreTable table{"the array", "score"};
  const auto targets = static_cast<size_t>(std::ranges::count(is_target, true));
  reserve_large(table.targets.scores, targets);
  reserve_large(table.nontargets.scores, scores.size() - targets);
  const std::array classes = {&table.nontargets, &table.targets};
  for (size_t i = 0; i < scores.size(); ++i) {
    ClassScores& own = *classes[is_target[i] ? 1 : 0];
    std::isfinite(scores[i]) ? own.scores.push_back(scores[i]) : void(++own.unscored);
  }
  if (table.targets.scores.empty() || table.nontargets.scores.empty())
    throw InputError("there is no scored {} trial, and both kinds are needed",
                     table.targets.scores.empty() ? "target" : "nontarget");
  if (const size_t unscored = table.targets.unscored + table.nontargets.unscored; unscored > 0)
    settings.notice(fmt::format("left out {} with no finite score", count_of(unscored, "trial")));
  return {audit_scores(std::move(table), options)};
}

template Audited measure(std::span<const float>, std::span<const bool>, AuditRequest, const Settings&);
template Audited measure(std::span<const double>, std::span<const bool>, AuditRequest, const Settings&);

}  // namespace earmark::api
