#include "report/wording.h"

#include <algorithm>

#include "base/text.h"

namespace earmark::report {

std::string number(double value) {
  if (std::isnan(value)) return "-";
  const double size = std::abs(value);
  if (size == 0 || size < 1e-4 || size >= 1e7) return fmt::format("{:.3g}", value + 0);
  return fmt::format("{:.{}f}", value, std::max(0, 2 - static_cast<int>(std::floor(std::log10(size * 1.0005)))));
}

std::string percent(double rate) {
  if (std::isnan(rate)) return "-";
  return std::abs(rate) < 1e-3 && rate != 0 ? fmt::format("{:.2g}%", std::round(1e6 * rate) / 1e4 + 0)
                                            : number(100 * rate) + '%';
}

std::string p_value(double p) { return p < 1e-300 ? "p < 1e-300" : fmt::format("p = {:.2g}", p); }

std::string threshold(const Audit& audit, double score) { return fmt::format("{:.7g}", audit.as_written(score)); }

std::string range(const std::optional<Interval>& interval, bool is_rate) {
  const auto write = is_rate ? percent : number;
  return interval ? fmt::format("{} to {}", write(interval->low), write(interval->high)) : "";
}

std::string with_range(double value, const std::optional<Interval>& interval, bool is_rate) {
  const std::string alone = is_rate ? percent(value) : number(value);
  return interval ? fmt::format("{} ({})", alone, range(interval, is_rate)) : alone;
}

std::string with_range(const Measured& measured, bool is_rate) {
  return with_range(measured.value, measured.interval, is_rate);
}

std::string years(double count) {
  const std::string digits = count < 10 ? fmt::format("{:.2g}", count) : fmt::format("{:.0f}", count);
  return digits + (digits == "1" ? " year" : " years");
}

std::string gap_name(double from, double to) {
  if (std::isinf(to)) return years(from) + " or more";
  return from == 0 ? "under " + years(to) : fmt::format("{:g} to {}", from, years(to));
}

std::string many(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

std::string shortened(std::string_view text, size_t letters) {
  std::vector<size_t> starts;
  for (size_t i = 0; i < text.size() && text.size() > letters; ++i) {
    if ((text[i] & 0xc0) != 0x80) starts.push_back(i);
  }
  if (starts.size() <= letters) return std::string(text);
  return fmt::format("{}\u2026{}", text.substr(0, starts[(letters - 1) / 2]),
                     text.substr(starts[starts.size() - letters / 2]));
}

std::string escaped(std::string_view text) {
  // A file's name need not be UTF-8.
  const bool valid = is_utf8(text);
  std::string safe;
  for (const char c : printable(text)) {
    if (std::string_view("&<>\"'").contains(c)) {
      safe += fmt::format("&#{};", static_cast<int>(c));
    } else {
      safe += valid || (c & 0x80) == 0 ? c : '?';
    }
  }
  return safe;
}

std::string verdict_in_words(Role role, Standing standing) {
  if (standing == Standing::named) return std::string(kRoleNames[role]);
  if (standing == Standing::rests_on_one_session) return fmt::format("{} on one session only", kRoleNames[role]);
  return standing == Standing::too_few_trials ? "too few trials to say" : "";
}

std::string verdicts_in_words(const Verdicts& verdicts, size_t speaker) {
  std::string words;
  bool tested = false;
  for (const Role role : kRoles) {
    const Standing standing = verdicts.roles[role].speakers[speaker].standing;
    tested = tested || standing >= Standing::ordinary;
    if (standing > Standing::ordinary) words += (words.empty() ? "" : ", ") + verdict_in_words(role, standing);
  }
  return tested ? words : verdict_in_words(kGoat, Standing::too_few_trials);
}

std::string suspect_name(const Audit& audit, const SuspectRecording& suspect) {
  const ListedRecording& recording = audit.cast.recordings[suspect.recording];
  if (!suspect.whole_session && !recording.id.empty()) return shortened(recording.id, 80);
  return fmt::format("session {} of {}", shortened(recording.session_name),
                     shortened(audit.cast.speakers[recording.speaker]));
}

std::string suspect_fault(const Audit& audit, const SuspectRecording& suspect) {
  constexpr PerRole<std::string_view> kErrors = {"missed", "accepted as the enrolled side",
                                                 "accepted as the test side"};
  std::string fault = fmt::format(
      "{} of {} {}", with_commas(suspect.tally.errors),
      many(suspect.tally.trials, suspect.role == kGoat ? "target trial" : "nontarget trial"), kErrors[suspect.role]);
  if (suspect.sounds_like == kNoIndex) return fault;
  return fmt::format("{}; it matches {}, and may be mislabeled", fault,
                     shortened(audit.cast.speakers[suspect.sounds_like]));
}

}  // namespace earmark::report
