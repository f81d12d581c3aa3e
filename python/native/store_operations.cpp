// Recognition, and all else that a store is for. Each only gathers a request and hands it to the API.
#include "api/log.h"
#include "api/watch.h"
#include "call.h"

namespace earmark::python {
namespace {

using Strings = std::vector<std::string>;
using Before = std::optional<std::string>;

void add_recognition(Operations& all) {
  all["compare"] = [](Call& call) { return with(call, api::compare, call.get<Path>("a"), call.get<Path>("b")); };
  all["verify"] = [](Call& call) {
    return with(call, api::verify, call.get<std::string>("name"), call.get<Path>("source"));
  };
  all["enroll"] = [](Call& call) {
    api::EnrollRequest request{.sources = call.sources()};
    call.read("name", request.name, "date", request.date, "born", request.born, "age", request.age, "keep_audio",
              request.keep_audio, "force", request.force);
    return with(call, api::enroll, request);
  };
  all["identify"] = [](Call& call) {
    api::IdentifyRequest request{call.sources()};
    call.read("top", request.top, "timeline", request.timeline);
    return with(call, api::identify, request);
  };
  all["models.list"] = [](Call& call) { return call([](const api::Settings&) { return api::list_models(); }); };
  all["models.get"] = [](Call& call) {
    return call([name = call.get<std::string>("name")](const api::Settings& settings) {
      return std::vector{api::get_model(name, settings)};
    });
  };
}

void add_speakers(Operations& all) {
  all["speakers.list"] = [](Call& call) { return call(api::list_speakers); };
  all["speakers.reembed"] = [](Call& call) { return call(api::reembed); };
  all["speakers.show"] = [](Call& call) { return with(call, api::show_speaker, call.get<std::string>("name")); };
  all["speakers.due"] = [](Call& call) { return with(call, api::list_due, call.get<std::string>("date")); };
  all["speakers.edit"] = [](Call& call) {
    api::EditRequest request;
    call.read("name", request.name, "born", request.born, "date", request.date, "recordings", request.recordings);
    return with(call, api::edit_speaker, request);
  };
  all["speakers.undo"] = [](Call& call) {
    return with(call, api::undo_renewals, call.get<Strings>("names"), call.get<std::string>("since"));
  };
  all["speakers.rename"] = [](Call& call) {
    return with(call, api::rename_speaker, call.get<std::string>("old"), call.get<std::string>("new"));
  };
  all["speakers.merge"] = [](Call& call) {
    return with(call, api::merge_speakers, call.get<std::string>("name"), call.get<std::string>("into"),
                call.get<bool>("force"));
  };
  all["speakers.forget"] = [](Call& call) {
    return with(call, api::forget, call.get<Strings>("names"), call.get<std::vector<int64_t>>("recordings"));
  };
  all["speakers.export"] = [](Call& call) {
    return with(call, api::export_speakers, call.get<Path>("file"), call.get<bool>("force"));
  };
  all["speakers.import"] = [](Call& call) {
    return with(call, api::import_speakers, call.get<Path>("file"), call.get<bool>("force"));
  };
}

api::LogRequest log_request(Call& call) {
  api::LogRequest request;
  call.read("name", request.name, "since", request.from, "until", request.to, "days", request.by_day, "limit",
            request.page.limit);
  return request;
}

void add_log(Operations& all) {
  all["log.read"] = [](Call& call) { return with(call, api::read_log, log_request(call)); };
  all["log.export"] = [](Call& call) { return with(call, api::export_log, log_request(call), call.get<Path>("out")); };
  all["log.clear"] = [](Call& call) { return with(call, api::clear_log, call.get<Before>("before")); };
}

void add_watch_list(Operations& all) {
  all["watch.status"] = [](Call& call) { return call(api::watch_status); };
  all["watch.screen"] = [](Call& call) { return with(call, api::screen, call.sources()); };
  all["watch.set"] = [](Call& call) {
    api::WatchRequest request{.sample = call.sources(), .per_voice = !call.get<bool>("one_voice")};
    call.read("budget", request.budget, "calls", request.calls_per_day);
    return with(call, api::set_watch, request);
  };
  all["review.queue"] = [](Call& call) {
    api::ReviewRequest request;
    call.read("done", request.done, "limit", request.limit);
    return with(call, api::review_queue, request);
  };
  all["review.save"] = [](Call& call) {
    return with(call, api::save_alert, call.get<int64_t>("alert"), call.get<Path>("out"));
  };
  all["review.verdict"] = [](Call& call) {
    return with(call, api::give_verdict, call.get<int64_t>("alert"), call.get<std::string>("verdict"));
  };
  all["review.export"] = [](Call& call) { return with(call, api::export_verdicts, call.get<Path>("out")); };
  all["review.clear"] = [](Call& call) { return with(call, api::clear_clips, call.get<Before>("before")); };
}

}  // namespace

void add_store_operations(Operations& operations) {
  add_recognition(operations);
  add_speakers(operations);
  add_log(operations);
  add_watch_list(operations);
}

}  // namespace earmark::python
