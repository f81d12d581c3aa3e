#include "live_commands.h"

#include <sys/stat.h>
#include <unistd.h>

#include <memory>

#include "api/held_files.h"
#include "api/live.h"
#include "api/log.h"
#include "api/people.h"
#include "audio/channels.h"
#include "audio/decoder.h"
#include "audio/pcm.h"
#include "server/serve.h"
#include "sound_devices.h"

namespace earmark::cli {
namespace {

using enum Shared;
using api::LiveStream;

struct ListenRequest {
  Path file;
  int rate = 0;  // of samples that have no header
  double seconds = HUGE_VAL;
};

// False ends the stream.
using OnSound = std::function<bool(SoundView)>;

void stream_microphone(const OnSound& on_sound) {
  SoundDevice microphone(SoundDevice::Kind::microphone);
  PcmStream pcm(microphone.rate());
  complain("the microphone is on; speak now");
  for (bool more = true; more;) more = on_sound(pcm.convert(microphone.record()));
}

void stream_samples(const Path& path, int rate, const OnSound& on_sound) {
  PcmStream pcm(rate);
  if (start_of_file(path, 4) == "RIFF")
    throw InputError("this is a WAV stream, which states its own rate; leave out --rate");
  InputFile file(path);
  std::array<char, 2048> block{};
  for (size_t got = file.read(block.data(), block.size()); got > 0; got = file.read(block.data(), block.size())) {
    if (!on_sound(pcm.convert({block.data(), got}))) return;
  }
}

void stream_media(const Path& path, int channel, const OnSound& on_sound) {
  std::optional<Decoder> decoder;
  try {
    decoder.emplace(path, Span(), kSampleRate, LiveTurn::kStep);
  } catch (const InputError& error) {
    throw InputError("{}; bare 16-bit samples need their --rate", error.what());
  }
  if (std::cmp_greater(channel, decoder->channels()))
    throw InputError("{}: there is no channel {}", decoder->name(), channel);
  for (std::vector<Sound> block; decoder->read(block);) {
    const std::optional<Sound> sound =
        channel > 0 || block.size() == 1 ? block[static_cast<size_t>(std::max(1, channel)) - 1] : mix_if_same(block);
    if (!sound) throw InputError("{}: its channels differ; choose one with --channel", decoder->name());
    if (!on_sound(*sound)) return;
  }
}

bool input_is_redirected() {
  struct stat status = {};
  return fstat(STDIN_FILENO, &status) == 0 && !S_ISCHR(status.st_mode);
}

Shown listen_to(ListenRequest request, api::Settings settings, bool as_json) {
  if (request.file.empty() && (request.rate > 0 || input_is_redirected())) request.file = "-";
  if (settings.dates.empty() && !std::filesystem::is_regular_file(request.file)) settings.dates = {"today"};
  LiveStream live(LiveStream::Aim::identify, request.file.empty() ? "microphone" : request.file.string(), settings);
  double shown = -1;
  const auto show = [&](const api::LiveAnswer& answer) {
    if (std::exchange(shown, answer.seconds) == answer.seconds) return;
    print_line(as_json ? api::to_json(answer) : fmt::format("{:7.1f} s  {}", answer.seconds, answer.reason));
    if (std::fflush(stdout) != 0) throw FileError("standard output cannot be written");
  };
  const auto on_sound = [&](SoundView sound) {
    if (shown < 0) show(live.latest());
    std::ranges::for_each(live.feed(sound), show);
    return live.latest().seconds < request.seconds;
  };
  if (request.file.empty()) {
    stream_microphone(on_sound);
  } else if (request.rate > 0) {
    stream_samples(request.file, request.rate, on_sound);
  } else {
    stream_media(request.file, settings.channel, on_sound);
  }
  show(live.finish());
  return {};
}

void add_listen(CommandLine& line) {
  const auto request = std::make_shared<ListenRequest>();
  CLI::App& listen = line.add(
      line.root(), "listen", "Who is speaking? A running answer, from the microphone or a stream", "listen",
      {model, store, threads, channel, false_accept, denoise, date, no_history},
      [request, &line](const api::Settings& settings) { return listen_to(*request, settings, line.wants_json()); });
  listen.add_option("FILE", request->file,
                    "A file or pipe; else standard input if it is redirected, else the microphone");
  listen.add_option("--rate", request->rate, "The stream is bare 16-bit little-endian mono samples, at this rate")
      ->type_name("HZ")
      ->check(CLI::PositiveNumber);
  listen.add_option("--seconds", request->seconds, "Stop after so long")->type_name("S")->check(CLI::PositiveNumber);
}

void add_log(CommandLine& line) {
  struct Given {
    api::LogRequest request;
    Path csv;
    std::optional<std::string> before;
  };
  const auto given = std::make_shared<Given>();
  CLI::App& log =
      line.add(line.root(), "log", "Who was recognized, and when", "log --days --from 2026-03 --csv attendance.csv",
               {store}, [given](const api::Settings& settings) -> std::variant<api::Logbook, api::Change> {
                 if (given->csv.empty()) return api::read_log(given->request, settings);
                 return api::export_log(given->request, given->csv, settings);
               });
  log.require_subcommand(0, 1);
  log.add_option("--name", given->request.name, "Only this person")->type_name("NAME");
  log.add_option("--from", given->request.from, "2026, 2026-03, 2026-03-14 or today")->type_name("D");
  log.add_option("--to", given->request.to, "The last year, month or day that is included")->type_name("D");
  log.add_flag("--days", given->request.by_day, "First and last seen, for each person and day");
  log.add_option("--limit", given->request.page.limit, "Only the latest rows")
      ->type_name("N")
      ->check(CLI::PositiveNumber);
  line.add_output(log, "--csv", given->csv, "Write it for a spreadsheet");
  line.add(log, "clear", "Remove entries, leaving no trace", "log clear --before 2026", {store},
           [given](const api::Settings& settings) { return api::clear_log(given->before, settings); })
      .add_option("--before", given->before, "Else all")
      ->type_name("D");
  // Those of `log` would seem to narrow what is removed.
  for (const char* filter : {"--name", "--from", "--to", "--limit"})
    log.get_subcommand("clear")->excludes(log.get_option(filter));
}

void add_serve(CommandLine& line) {
  const auto options = std::make_shared<server::Options>();
  CLI::App& serve = line.add(
      line.root(), "serve", "The web app and the HTTP API", "serve --port 0",
      {model, store, threads, false_accept, denoise, no_history}, [options, &line](const api::Settings& settings) {
        server::serve(*options, settings, [&](const std::string& address) {
          print_line(line.wants_json() ? fmt::format(R"({{"address": "{}"}})", address) : address);
          complain("open that address in a browser; Ctrl-C stops the server");
        });
        return Shown();
      });
  serve.add_option("--host", options->host, "The address to listen on. Any but loopback takes a token and TLS")
      ->type_name("IP")
      ->capture_default_str();
  serve.add_option("--port", options->port, "0 takes a free one")
      ->type_name("N")
      ->capture_default_str()
      ->check(CLI::Range(0, 65535));
  serve.add_option("--token-file", options->token_file, "Holds the token that clients must send; else EARMARK_TOKEN")
      ->type_name("FILE");
  serve.add_option("--cert", options->certificate, "A certificate in PEM, for TLS")->type_name("FILE");
  serve.add_option("--key", options->key, "Its private key")->type_name("FILE");
  serve.add_option("--proxy", options->proxy, "The https address of a proxy in front, which has the TLS")
      ->type_name("URL");
}

}  // namespace

void add_live(CommandLine& line) {
  add_listen(line);
  add_log(line);
  add_serve(line);
}

api::Enrollments enroll_from_microphone(api::EnrollRequest request, api::Settings settings) {
  constexpr double kLongestSeconds = 60;
  if (!request.sources.files.empty() || !request.sources.manifest.empty())
    throw InputError("give either --mic or files");
  // Before anyone has spoken in vain.
  api::clean_name(request.name);
  LiveStream live(LiveStream::Aim::count_speech, "", settings);
  Sound recorded;
  stream_microphone([&](SoundView sound) {
    recorded.insert(recorded.end(), sound.begin(), sound.end());
    live.feed(sound);
    show_progress("Speech",
                  static_cast<size_t>(100 * std::min(1.0, live.latest().speech_seconds / LiveStream::kEnoughToEnroll)),
                  100);
    return !live.latest().enough && live.latest().seconds < kLongestSeconds;
  });
  api::HeldFiles held;
  request.sources.files = {held.add("microphone", wav_of(PackedSpeech::from(recorded)))};
  if (request.date.empty() && (request.born.empty() || request.age.empty())) request.date = "today";
  settings.bare_names = true;
  return api::enroll(request, settings);
}

}  // namespace earmark::cli
