#include <algorithm>
#include <mutex>

#include "api/enroll.h"
#include "api/recognize.h"
#include "api/speakers.h"
#include "base/error.h"
#include "earmark/earmark.h"

namespace earmark {
namespace {

Reply reply_of(const api::Answer& answer, const std::string& speaker, int channel) {
  const auto decision = answer.decision == Decision::match      ? Reply::Decision::match
                        : answer.decision == Decision::no_match ? Reply::Decision::no_match
                                                                : Reply::Decision::cannot_tell;
  const bool named = answer.decision == Decision::match && !speaker.empty();
  return {decision, answer.llr,   answer.score, named ? std::optional(speaker) : std::nullopt,
          channel,  answer.model, answer.reason};
}

void require_none(const std::vector<api::Failure>& failures) {
  if (!failures.empty()) throw InputError("{}", failures.front().error);
}

}  // namespace

struct Session::State : api::Settings {};

Session::Session(const SessionOptions& options) {
  static std::once_flag prepared;
  std::call_once(prepared, api::prepare_process);
  State state{{.model = options.model, .store = options.store, .threads = options.threads}};
  state.false_accept = options.false_accept.value_or(state.false_accept);
  state.check();
  state_ = std::make_shared<const State>(std::move(state));
}

Reply Session::compare(const Path& a, const Path& b) const {
  return reply_of(api::compare(a, b, *state_).answer, "", 0);
}

std::vector<std::string> Session::enroll(const std::string& name, const std::vector<Path>& files,
                                         const std::string& date) const {
  const api::Enrollments result = api::enroll({.name = name, .sources = {.files = files}, .date = date}, *state_);
  require_none(result.failures);
  std::vector<std::string> warnings(result.warnings.size());
  std::ranges::transform(result.warnings, warnings.begin(), &api::Warning::text);
  return warnings;
}

Reply Session::verify(const std::string& name, const Path& file) const {
  const api::PairAnswer result = api::verify(name, file, *state_);
  return reply_of(result.answer, result.speaker, 0);
}

std::vector<Reply> Session::identify(const Path& file) const {
  const api::Identification result = api::identify({.sources = {.files = {file}}}, *state_);
  require_none(result.failures);
  std::vector<Reply> replies(result.results.size());
  std::ranges::transform(result.results, replies.begin(), [](const api::Identity& identity) {
    return reply_of(identity.answer, identity.speaker.value_or(""), identity.recording.channel);
  });
  return replies;
}

std::vector<std::string> Session::speakers() const {
  const api::Roster roster = api::list_speakers(*state_);
  std::vector<std::string> names(roster.people.size());
  std::ranges::transform(roster.people, names.begin(), &api::Person::name);
  return names;
}

void Session::forget(const std::string& name) const { api::forget({name}, {}, *state_); }

}  // namespace earmark
