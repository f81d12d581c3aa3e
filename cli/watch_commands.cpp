#include "watch_commands.h"

#include <memory>

#include "api/watch.h"
#include "sound_devices.h"

namespace earmark::cli {
namespace {

using enum Shared;

void add_watch(CommandLine& line) {
  const auto request = std::make_shared<api::WatchRequest>();
  CLI::App& watch = line.add(line.root(), "watch", "Screen calls against everyone enrolled, within a budget of alerts",
                             "watch screen calls/*.wav", {store}, api::watch_status);
  watch.require_subcommand(0, 1);
  line.add(watch, "status", "The threshold and the forecast (the default)", "watch status", {store}, api::watch_status);

  CLI::App& set = line.add(watch, "set", "Set the threshold from a sample of ordinary calls",
                           "watch set --budget 100 --calls 20000 monday/*.wav",
                           {model, store, threads, channel, where, whole, denoise, embeddings},
                           [request](const api::Settings& settings) { return api::set_watch(*request, settings); });
  add_sources(set, request->sample);
  set.add_option("--budget", request->budget, "The alerts that the listener can hear in a day")
      ->type_name("N")
      ->required();
  set.add_option("--calls", request->calls_per_day, "The calls that come in a day")->type_name("N")->required();
  set.add_flag_callback(
      "--one-voice", [request] { request->per_voice = false; }, "Each channel holds one person, which is quicker");

  CLI::App& screen =
      line.add(watch, "screen", "Screen calls, and queue the alerts", "watch screen calls/*.wav",
               {model, store, threads, channel, where, whole, denoise, embeddings, date},
               [request](const api::Settings& settings) { return api::screen(request->sample, settings); });
  add_sources(screen, request->sample);
}

api::Change play_alert(int64_t alert, const Path& out, const api::Settings& settings) {
  if (!out.empty()) return api::save_alert(alert, out, settings);
  const PackedSpeech both = api::both_clips_of_alert(alert, settings);
  SoundDevice(SoundDevice::Kind::loudspeaker).play(both.samples);
  return {fmt::format(
      "That was the call, then the enrolled voice. Now: earmark review verdict {} same|different|unsure", alert)};
}

void add_review(CommandLine& line) {
  struct Given {
    api::ReviewRequest request;
    int64_t alert = 0;
    std::string verdict;
    std::optional<std::string> before;
    Path out;
  };
  const auto given = std::make_shared<Given>();
  CLI::App& review =
      line.add(line.root(), "review", "The watch-list's alerts, in the order to hear them", "review --limit 20",
               {store}, [given](const api::Settings& settings) { return api::review_queue(given->request, settings); });
  review.require_subcommand(0, 1);
  review.add_flag("--done", given->request.done, "Those with a verdict instead, the latest first");
  review.add_option("--limit", given->request.limit, "Only the first")->type_name("N")->check(CLI::PositiveNumber);

  CLI::App& play =
      line.add(review, "play", "Hear the call, then the enrolled voice", "review play 12", {store},
               [given](const api::Settings& settings) { return play_alert(given->alert, given->out, settings); });
  play.add_option("ALERT", given->alert, "Its number")->required();
  line.add_output(play, "--out", given->out, "Write a WAV file instead");

  CLI::App& verdict = line.add(
      review, "verdict", "Say whether it is them", "review verdict 12 different", {store},
      [given](const api::Settings& settings) { return api::give_verdict(given->alert, given->verdict, settings); });
  verdict.add_option("ALERT", given->alert, "Its number")->required();
  verdict.add_option("VERDICT", given->verdict, "same, different or unsure; none puts it back in the queue")
      ->required();

  line.add_out(line.add(review, "export", "Write the verdicts as a score file, for audit and calibrate",
                        "review export --out verdicts.tsv", {store},
                        [given](const api::Settings& settings) { return api::export_verdicts(given->out, settings); }),
               given->out, "A tab-separated table");

  line.add(review, "clear", "Remove the calls' audio from alerts that have a verdict", "review clear --before 2026-03",
           {store}, [given](const api::Settings& settings) { return api::clear_clips(given->before, settings); })
      .add_option("--before", given->before, "Else all")
      ->type_name("D");
}

}  // namespace

void add_watch_list(CommandLine& line) {
  add_watch(line);
  add_review(line);
}

}  // namespace earmark::cli
