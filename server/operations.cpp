#include "server/operations.h"

#include <re2/re2.h>

#include <algorithm>

#include "api/json.h"
#include "api/log.h"
#include "api/store_difficulty.h"
#include "api/watch.h"
#include "base/error.h"
#include "data/unzipped_file.h"
#include "server/uploads.h"

namespace earmark::server {
namespace {

struct Call {
  const Request& request;
  const Query& query;
  api::Settings settings;
  api::HeldFiles& held;
  Streams& streams;

  std::string name() const { return query.text("name"); }
  Page page() const { return {query.integer("offset"), query.integer("limit", -1)}; }
  Uploads uploads(std::initializer_list<std::string_view> fields) const {
    return {request, query.text("filename"), fields, held};
  }
  api::Sources files() const { return {.files = uploads({"file"}).some("file")}; }
  std::vector<int64_t> recordings() const {
    return query.given("recording") ? std::vector{query.integer("recording")} : std::vector<int64_t>();
  }
};

api::Settings settings_for(const Query& query, api::Settings settings) {
  settings.false_accept = query.number("false_accept", settings.false_accept);
  settings.channel = static_cast<int>(query.integer("channel"));
  settings.whole = query.flag("whole");
  settings.explain = query.flag("explain");
  settings.renew = query.flag("renew");
  settings.keep_history = query.flag("history", true) && settings.keep_history;
  if (const auto date = query.given("date")) settings.dates = {*date};
  return settings;
}

template <typename Result>
Response as_json(const Result& result) {
  return {api::to_json(result)};
}

Response wav(const PackedSpeech& speech) { return {wav_of(speech), "audio/wav"}; }

// A batch of which nothing could be used is a refusal, so that a client need not look inside a success.
template <typename Result>
Response batch(const Result& result, const api::Sources& sources) {
  if (result.failures.size() == sources.files.size()) throw InputError("{}", result.failures.front().error);
  return as_json(result);
}

Response compare(Call& call) {
  const Uploads uploads = call.uploads({"a", "b"});
  if (call.query.given("date_a") || call.query.given("date_b"))
    call.settings.dates = {call.query.text("date_a"), call.query.text("date_b")};
  return as_json(api::compare(uploads.one("a"), uploads.one("b"), call.settings));
}

Response enroll(Call& call) {
  const Query& query = call.query;
  const api::EnrollRequest request{.name = call.name(),
                                   .sources = call.files(),
                                   .date = query.text("date"),
                                   .born = query.text("born"),
                                   .keep_audio = query.flag("audio", true),
                                   .force = query.flag("force")};
  return batch(api::enroll(request, call.settings), request.sources);
}

Response identify(Call& call) {
  api::IdentifyRequest request{.sources = call.files(), .timeline = call.query.flag("timeline")};
  request.top = static_cast<size_t>(call.query.integer("top", static_cast<int64_t>(request.top)));
  return batch(api::identify(request, call.settings), request.sources);
}

Response read_log(Call& call) {
  const Query& query = call.query;
  const api::Logbook log = api::read_log(
      {call.name(), query.text("from"), query.text("to"), query.flag("days"), call.page()}, call.settings);
  return query.text("format") == "csv" ? Response{api::to_csv(log), "text/csv; charset=utf-8"} : as_json(log);
}

void limit_unzipped_size(const Path& path) {
  UnzippedFile file(path);
  std::vector<char> block(1 << 20);
  for (size_t size = 0, got = block.size(); got == block.size(); size += got = file.read(block.data(), block.size())) {
    if (size > limits::kUnzippedBytes)
      throw Refused(413, fmt::format("{}: unzipped, a table may be {} MB at most here; use `earmark audit`",
                                     path.string(), limits::kUnzippedBytes >> 20));
  }
}

Response audit_of(api::AuditRequest request, Call& call) {
  if (call.query.text("format") != "html") return as_json(api::audit(request, call.settings));
  request.html = call.held.scratch("report.html");
  api::audit(request, call.settings);
  return {std::string(MappedFile(request.html).bytes()), "text/html; charset=utf-8"};
}

Response audit_scores(Call& call) {
  const Uploads uploads = call.uploads({"scores", "key", "meta"});
  for (const char* field : {"scores", "key", "meta"}) std::ranges::for_each(uploads.any(field), limit_unzipped_size);
  const std::string direction = call.query.text("direction");
  return audit_of({.files = {.scores = uploads.one("scores"),
                             .key = uploads.any("key").empty() ? Path() : uploads.one("key"),
                             .metadata = uploads.any("meta"),
                             .column = call.query.text("column")},
                   .direction = direction.empty()       ? Direction::unstated
                                : direction == "higher" ? Direction::higher
                                                        : Direction::lower},
                  call);
}

Response audit_enrolled(Call& call) {
  const Path scores = call.held.scratch("the enrolled people");
  api::score_enrolled(scores, call.settings);
  return audit_of({.files = {.scores = scores}}, call);
}

Response open_stream(Call& call) {
  using enum api::LiveStream::Aim;
  call.settings.dates = {"today"};
  return {call.streams.open(static_cast<int>(call.query.integer("rate")),
                            call.query.flag("identify", true) ? identify : count_speech, call.settings)};
}

// By each one's operationId.
const std::map<std::string_view, Response (*)(Call&)>& operations() {
  static const std::map<std::string_view, Response (*)(Call&)> table = {
      {"compare", compare},
      {"enroll", enroll},
      {"verify", [](Call& c) { return as_json(api::verify(c.name(), c.uploads({"file"}).one("file"), c.settings)); }},
      {"identify", identify},
      {"speakers", [](Call& c) { return as_json(api::find_speakers(c.query.text("search"), c.page(), c.settings)); }},
      {"speakers_show", [](Call& c) { return as_json(api::show_speaker(c.name(), c.settings)); }},
      {"speakers_difficulty", [](Call& c) { return as_json(api::predict_enrolled(c.name(), c.settings)); }},
      {"speakers_audio",
       [](Call& c) { return wav(api::kept_speech(c.name(), c.query.integer("recording"), c.settings)); }},
      {"speakers_due", [](Call& c) { return as_json(api::list_due(c.query.text("date"), c.settings)); }},
      {"speakers_rename",
       [](Call& c) { return as_json(api::rename_speaker(c.name(), c.query.text("to"), c.settings)); }},
      {"speakers_merge",
       [](Call& c) {
         return as_json(api::merge_speakers(c.name(), c.query.text("into"), c.query.flag("force"), c.settings));
       }},
      {"speakers_edit",
       [](Call& c) {
         return as_json(
             api::edit_speaker({c.name(), c.query.given("born"), c.query.given("date"), c.recordings()}, c.settings));
       }},
      {"speakers_undo",
       [](Call& c) { return as_json(api::undo_renewals({c.name()}, c.query.text("since"), c.settings)); }},
      {"speakers_forget", [](Call& c) { return as_json(api::forget({c.name()}, c.recordings(), c.settings)); }},
      {"live_open", open_stream},
      {"live_feed", [](Call& c) { return Response{c.streams.feed(c.query.text("session"), c.request.body)}; }},
      {"live_close", [](Call& c) { return Response{c.streams.close(c.query.text("session"))}; }},
      {"log", read_log},
      {"log_clear", [](Call& c) { return as_json(api::clear_log(c.query.given("before"), c.settings)); }},
      {"watch", [](Call& c) { return as_json(api::watch_status(c.settings)); }},
      {"watch_set",
       [](Call& c) {
         return as_json(api::set_watch(
             {c.files(), c.query.number("budget"), c.query.number("calls"), c.query.flag("per_voice", true)},
             c.settings));
       }},
      {"watch_screen",
       [](Call& c) {
         const api::Sources calls = c.files();
         return batch(api::screen(calls, c.settings), calls);
       }},
      {"review",
       [](Call& c) { return as_json(api::review_queue({c.query.flag("done"), c.page().limit}, c.settings)); }},
      {"review_audio",
       [](Call& c) {
         const auto side = c.query.text("side") == "call" ? api::AlertSide::call : api::AlertSide::enrolled;
         return wav(api::clip_of_alert(c.query.integer("id"), side, c.settings));
       }},
      {"review_verdict",
       [](Call& c) { return as_json(api::give_verdict(c.query.integer("id"), c.query.text("verdict"), c.settings)); }},
      {"review_export",
       [](Call& c) { return Response{api::verdicts_table(c.settings), "text/tab-separated-values; charset=utf-8"}; }},
      {"audit", audit_scores},
      {"audit_enrolled", audit_enrolled},
  };
  return table;
}

// The API's remedies are commands and flags, and a page's user has neither.
void leave_out_terminal(std::string& error, const Path& store) {
  static const RE2 command(R"(; (start with: earmark [^"]*|`earmark [^";]*))");
  static const RE2 flag(" --(force|channel)\\b");
  RE2::GlobalReplace(&error, command, "");
  RE2::GlobalReplace(&error, flag, " the option \\1");
  RE2::GlobalReplace(&error, " in " + RE2::QuoteMeta(store.string()), "");
}

}  // namespace

Response refusal(unsigned status, const std::string& message) {
  return {api::error_to_json(message), "application/json", status};
}

Response refusal_for_exception() try { throw; } catch (const Refused& error) {
  return refusal(error.status, error.what());
} catch (const InputError& error) {
  return refusal(400, error.what());
} catch (const ModelError& error) {
  return refusal(409, error.what());
} catch (const StoreError& error) {
  return refusal(409, error.what());
} catch (const std::bad_alloc&) {
  return refusal(503, "busy: there is not enough memory");
} catch (const std::exception& error) {
  return refusal(500, error.what());
}

Response perform(const Request& request, const api::Settings& settings, Streams& streams) {
  api::HeldFiles held;
  Response response;
  try {
    const Query query(request);
    Call call{request, query, settings_for(query, settings), held, streams};
    response = operations().at(query.operation())(call);
  } catch (const std::exception&) {
    response = refusal_for_exception();
    if (response.status == 400) leave_out_terminal(response.body, settings.store_path());
  }
  response.body = held.without_folders(std::move(response.body));
  return response;
}

}  // namespace earmark::server
