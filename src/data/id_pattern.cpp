#include "data/id_pattern.h"

#include <regex.h>

#include <algorithm>
#include <array>
#include <functional>
#include <unordered_map>

#include "base/handle.h"
#include "base/text.h"
#include "data/trial_join.h"

namespace earmark {
namespace {

constexpr size_t kNoPlace = std::string_view::npos;
constexpr std::string_view kSlashes = "/\\";

using PartOfId = std::function<std::string_view(std::string_view id)>;

// The place of the `count`th of `marks`, from 1, or the end.
size_t nth_mark(std::string_view text, std::string_view marks, size_t count) {
  size_t at = text.find_first_of(marks);
  while (--count > 0 && at != kNoPlace) at = text.find_first_of(marks, at + 1);
  return std::min(at, text.size());
}

std::string_view last_part(std::string_view path) { return path.substr(path.find_last_of(kSlashes) + 1); }

// The likelier first: a folder, the first fields of the file's name, one of its later fields, its first letters.
std::vector<PartOfId> candidate_parts() {
  constexpr std::string_view kMarks = "-_.:";
  std::vector<PartOfId> parts;
  parts.emplace_back([](std::string_view id) { return id.substr(0, id.find_first_of(kSlashes)); });
  for (size_t up = 1; up <= 4; ++up) {
    parts.emplace_back([up](std::string_view id) {
      for (size_t i = 0; i < up; ++i) id = id.substr(0, id.find_last_of(kSlashes));
      return last_part(id);
    });
  }
  for (size_t fields = 1; fields <= 4; ++fields) {
    parts.emplace_back(
        [=](std::string_view id) { return last_part(id).substr(0, nth_mark(last_part(id), kMarks, fields)); });
  }
  for (size_t skipped = 1; skipped <= 4; ++skipped) {
    parts.emplace_back([=](std::string_view id) {
      const size_t mark = nth_mark(id = last_part(id), kMarks, skipped);
      id = mark < id.size() ? id.substr(mark + 1) : id;
      return id.substr(0, id.find_first_of(kMarks));
    });
  }
  for (size_t letters = 12; letters >= 2; --letters) {
    parts.emplace_back([letters](std::string_view id) { return last_part(id).substr(0, letters); });
  }
  return parts;
}

// The share of the targets that a part gets wrong, plus that of the nontargets. It stops counting at `enough`.
double disagreement(const PartOfId& part, const std::vector<Mention>& mentions, const std::vector<LabeledPair>& pairs,
                    double enough) {
  const double targets = std::ranges::count(pairs, true, &LabeledPair::target);
  double share = 0;
  for (size_t i = 0; i < pairs.size() && share < enough; ++i) {
    const bool same = part(mentions[pairs[i].enrolled].id) == part(mentions[pairs[i].test].id);
    if (same != pairs[i].target) share += 1 / (pairs[i].target ? targets : pairs.size() - targets);
  }
  return share;
}

class Expression {
 public:
  explicit Expression(const std::string& pattern) {
    if (regcomp(&compiled_, pattern.c_str(), REG_EXTENDED) == 0) owner_.reset(&compiled_);
    if (!owner_ || compiled_.re_nsub == 0) {
      throw InputError(
          "--id-pattern {}: write a regular expression with the speaker in its first group, such as "
          "'^([^-]+)-'",
          pattern);
    }
  }

  // The first two groups, if it matches.
  std::optional<std::array<std::string, 2>> groups(const std::string& text) const {
    std::array<regmatch_t, 3> found{};
    if (regexec(&compiled_, text.c_str(), found.size(), found.data(), 0) != 0) return std::nullopt;
    const auto group = [&](const regmatch_t& at) {
      return at.rm_so < 0 ? "" : text.substr(at.rm_so, at.rm_eo - at.rm_so);
    };
    return std::array{group(found[1]), group(found[2])};
  }

 private:
  regex_t compiled_{};
  Handle<regex_t, regfree> owner_;
};

std::string example_of(const std::vector<Mention>& mentions, std::string Mention::* field) {
  const auto shown =
      std::ranges::find_if(mentions, [&](const Mention& one) { return !(one.*field).empty() && one.*field != one.id; });
  const Mention& mention = shown == mentions.end() ? mentions.front() : *shown;
  return fmt::format("from the ids, such as '{}' in '{}'", mention.*field, mention.id);
}

// Without labels: VoxCeleb's and LibriSpeech's ids, and a single folder above each file.
bool take_unmistakable_speakers(std::vector<Mention>& mentions) {
  for (const char* pattern : {R"((id[0-9]{5})[-/\_].{11}[-/\_][0-9]+)", R"(()([0-9]+)-[0-9]+-[0-9]{4}(\.[a-z]+)?$)",
                              R"(^([^/\.][^/\]*)[/\][^/\]+$)"}) {
    const Expression expression(pattern);
    if (!std::ranges::all_of(mentions, [&](const Mention& one) { return expression.groups(one.id).has_value(); }))
      continue;
    Names speakers;
    std::vector<Mention> named = mentions;
    for (Mention& mention : named) {
      const auto groups = *expression.groups(mention.id);
      speakers.add(mention.speaker = groups[0].empty() ? groups[1] : groups[0]);
    }
    // Two folders are likelier "enroll" and "test" than two people.
    if (speakers.size() <= 2) continue;
    mentions = std::move(named);
    return true;
  }
  return false;
}

}  // namespace

std::optional<std::string> find_speakers_in_ids(std::vector<Mention>& mentions, const std::vector<LabeledPair>& pairs) {
  if (pairs.empty()) {
    if (!take_unmistakable_speakers(mentions)) return std::nullopt;
    return fmt::format("Speakers {}.", example_of(mentions, &Mention::speaker));
  }
  // A few wrong labels must not hide the pattern; the checks list them.
  double least = 0.03;
  PartOfId best;
  for (const PartOfId& part : candidate_parts()) {
    if (const double share = disagreement(part, mentions, pairs, least); share < least) {
      least = share;
      best = part;
    }
  }
  if (!best) return std::nullopt;
  for (Mention& mention : mentions) mention.speaker = best(mention.id);
  return fmt::format("Speakers {}; the labels bear that out.", example_of(mentions, &Mention::speaker));
}

std::optional<std::string> find_sessions_in_ids(std::vector<Mention>& mentions) {
  std::vector<std::string> sessions(mentions.size());
  std::unordered_map<std::string_view, std::string_view> first_sessions;
  bool any_with_two = false;
  for (size_t i = 0; i < mentions.size(); ++i) {
    const std::string id = loose_id(mentions[i].id);
    const std::string& speaker = mentions[i].speaker;
    size_t at = id.find(speaker + '/');
    if (at == kNoPlace) at = id.find(speaker);
    if (speaker.empty() || at == kNoPlace || id.size() <= at + speaker.size()) continue;
    const std::string_view rest = std::string_view(id).substr(at + speaker.size() + 1);
    const char mark = id[at + speaker.size()];
    if (std::string_view("/-_").find(mark) == kNoPlace) continue;
    size_t end = rest.rfind(mark);
    if (end == kNoPlace && mark == '/') end = rest.find_last_of("-_");
    if (end == kNoPlace) continue;
    // Within a file's name, only a number at the end is a clip: good-morning has no session.
    if (rest[end] != '/' && rest.find_first_of("0123456789", end) != end + 1) continue;
    sessions[i] = rest.substr(0, end);
    any_with_two = first_sessions.try_emplace(speaker, sessions[i]).first->second != sessions[i] || any_with_two;
  }
  // One "session" for everyone is a fixed word, such as utt in utt_001.
  if (!any_with_two || 2 * std::ranges::count(sessions, "") > std::ssize(sessions)) return std::nullopt;
  for (size_t i = 0; i < mentions.size(); ++i) mentions[i].session = std::move(sessions[i]);
  return fmt::format("Sessions {}.", example_of(mentions, &Mention::session));
}

std::string apply_id_pattern(std::vector<Mention>& mentions, const std::string& pattern) {
  const Expression expression(pattern);
  size_t matched = 0;
  for (Mention& mention : mentions) {
    const auto groups = expression.groups(mention.id);
    if (!groups) continue;
    ++matched;
    mention.speaker = (*groups)[0];
    if (!(*groups)[1].empty()) mention.session = (*groups)[1];
  }
  if (matched == 0) throw InputError("--id-pattern {}: it matches no id, such as '{}'", pattern, mentions.front().id);
  return fmt::format("Speakers {}, by --id-pattern.", example_of(mentions, &Mention::speaker));
}

}  // namespace earmark
