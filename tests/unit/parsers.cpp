#include "parsers.h"

#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cmath>

#include "base/bytes.h"
#include "base/error.h"
#include "base/text.h"
#include "data/embedding_file.h"
#include "data/manifest.h"
#include "data/numpy_array.h"
#include "data/score_files.h"
#include "data/trials.h"
#include "neural/weights.h"
#include "recognizers/model_file.h"
#include "recognizers/shipped.h"
#include "scoring/score_fusion.h"
#include "studies/predictor.h"
#include "text/key_list.h"
#include "text/tokens.h"
#include "text/transcripts.h"

namespace earmark::test {
namespace {

using namespace std::string_literals;

class MemoryFile {
 public:
  explicit MemoryFile(std::string_view bytes) {
    if (write(descriptor_, bytes.data(), bytes.size()) != std::ssize(bytes)) throw std::bad_alloc();
  }
  ~MemoryFile() { close(descriptor_); }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;

  Path path() const { return fmt::format("/proc/self/fd/{}", descriptor_); }

 private:
  int descriptor_ = memfd_create("input", MFD_CLOEXEC);
};

template <typename... Readers>
bool any_accepts(Readers... readers) {
  const auto accepts = [](auto reader) {
    try {
      reader();
      return 1;
    } catch (const Error&) {
      return 0;
    }
  };
  return (accepts(readers) + ...) > 0;
}

constexpr std::string_view kScores =
    "enroll,test,score,label\na/1,a/2,2.5,target\na/1,b/1,-1,nontarget\nb/1,b/2,3,target\n";

bool accepts_table(std::string_view bytes) {
  static const MemoryFile scores(kScores);
  static const std::vector<Sample> listed = {{.id = "a/1"}, {.id = "a/2"}, {.id = "b/1"}};
  const MemoryFile file(bytes);
  const Path path = file.path();
  std::vector<Sample> samples = listed;
  return any_accepts([&] { read_manifest(path); }, [&] { read_score_table({path}); },
                     [&] { read_score_table({scores.path(), path}); },
                     [&] { read_score_table({.scores = scores.path(), .metadata = {path}}); },
                     [&] { read_trials(path, listed, {}); }, [&] { read_enrollments(path, listed); },
                     [&] { read_numpy_matrix(path); }, [&] { attach_embeddings(path, listed, samples); });
}

std::vector<std::string> table_examples() {
  return {
      std::string(kScores),
      "A title\r\n\r\nPath;Speaker;Date;Born;Start;End\r\n\"a/1\";Zoë;3.4.2020;1961;1,5;2\r\nb/1;'=x;2021-02-03;;;\r\n",
      "path\tspeaker\tsex\tage\tchannel\ttext\na/1\ta\tf\t30\t1\tso it is\na/2\ta\tf\t31\t2\t\nb/1\tb\tm\t\t\t\n",
      "enroll,test,llr,decision,enroll_speaker,test_speaker,enroll_date,test_date\n"s +
          "\"a\n1\",a2,1,match,a,a,2001,2003\na,b,0,no_match,a,b,,\n",
      "speaker\t\"a\nnote\"\ttext\na\t\"one\n\"\"two\"\"\"\t\"so\nb\tc\td\"\n",
      "1 a/1 a/2\n0 a/1 b/1\n1 b/1 b/2\n",
      "model|path\nA|a/1\nA|a/2\n",
      "a/1  [ 1 2.5 ]\na/2 \0BFV \4\1\0\0\0\0\0\x80\x3f"s,
      numpy_header(3, 1).append(bytes_of(std::array{1.F, 2.F, 3.F}))};
}

void use_voices(const Model& model) {
  if (model.systems.empty() || std::ranges::any_of(model.embedders(), &Embedder::network)) return;
  Sound sound(samples_in(0.3));
  for (size_t i = 0; i < sound.size(); ++i) sound[i] = std::sin(static_cast<float>(i * i % 4001)) / 4;
  const Evidence heard = extract(model.embedders(), sound, {.whole = true, .measure = false});
  const Voiceprint voice = model.enroll({&heard});
  if (voice.has_voice()) model.compare(voice, voice);
}

void use_words(const Model& model) {
  if (!model.words || model.words->cues() != Cues::words) return;
  Text text;
  text.add_lines("It was, they said, the best of all days.\nAnd so it was; or was it not?");
  const Evidence read{.text = std::make_shared<Text>(std::move(text))};
  const Voiceprint words = model.enroll({&read});
  if (words.has_words()) model.compare(words, words);
}

bool accepts_model(std::string_view bytes) {
  // The checksum is made to fit, or nothing behind it would ever be reached.
  bytes = bytes.substr(0, bytes.rfind("\nsha256 "));
  const std::string file = fmt::format("{}\nsha256 {}\n", bytes, sha256(bytes));
  return any_accepts(
      [&] {
        const Model model = model_from_bytes(file, "model", 1);
        use_voices(model);
        use_words(model);
      },
      [&] { Predictor::from_bytes(file, "predictor"); }, [&] { ScoreFusion::from_bytes(file, "calibration"); });
}

std::vector<std::string> model_examples() {
  return {std::string(find_shipped("spectrum")->bytes()), std::string(find_shipped("vq")->bytes())};
}

bool accepts_weights(std::string_view bytes) {
  const auto read_all = [](const Weights& weights) {
    if (weights.has("w")) all_finite(weights["w"].values);
  };
  return any_accepts([&] { read_all(Weights::from_safetensors(bytes)); },
                     [&] { read_all(Weights::from_checkpoint(bytes)); },
                     [&] { read_all(Weights::from_checkpoint(bytes, "w")); });
}

std::vector<std::string> weights_examples() {
  const auto count = [](uint64_t number) { return std::string(bytes_of(std::array{number})); };
  const std::string values(bytes_of(std::array{1.F, 2.F}));
  const std::string header = R"({"w":{"dtype":"F32","shape":[1,2],"data_offsets":[0,8]}})";
  const std::string tensor =
      "X\1\0\0\0wctorch._utils\n_rebuild_tensor_v2\nq\1((X\7\0\0\0storagectorch\nFloatStorage\nX\1\0\0\0kX\3\0\0\0cpuK\2tQK\0K\2\x85K\1\x85\x89NtR"s;
  return {count(header.size()) + header + values,
          "\x80\2K\1.\x80\2K\1.\x80\2}.\x80\2}q\0("s + tensor + "u.\x80\2]X\1\0\0\0ka."s + count(2) + values};
}

bool accepts_key_list(std::string_view bytes) {
  // A file is checked for that as it is read.
  if (!is_utf8(bytes)) return false;
  return any_accepts(
      [&] { KeyList(bytes).symbols("Well, I mean... it's “fine” (see Table 2); Zoë said so!\n"s.append(bytes)); });
}

std::vector<std::string> key_list_examples() {
  return {std::string(built_in_key_list("punctuation")), std::string(built_in_key_list("speech")),
          "# Mine\r\nwell\t\\bwell\\b\r\nany a+\n"};
}

bool accepts_transcript(std::string_view bytes) {
  const MemoryFile file(bytes);
  const auto read = [&](Span span) {
    for (const Wording& wording : read_words({.path = file.path(), .span = span, .is_text = true})) {
      const Text text = Text::from_bytes(wording.text.to_bytes());
      for (const Tokens kind : {Tokens::words, Tokens::characters, Tokens::letters, Tokens::prose, Tokens::lines})
        tokenize(text, kind);
      if (text.cues() == Cues::words) continue;
      for (const Tokens kind : {Tokens::pauses, Tokens::durations}) tokenize(text, kind);
      with_marks(text, Cues::times);
    }
  };
  return any_accepts([&] { read({}); }, [&] { read({1, 3}); });
}

std::vector<std::string> transcript_examples() {
  return {
      "\ufeffIt’s Zoë’s—“so” 3.5 [laughter] 你好\r\n\r\nΚαλημέρα, uh-huh.\n",
      "1\n00:00:01,000 --> 00:00:02,500\n<i>Well</i> &amp; so\n\n2\n00:00:03,000 --> 00:00:04,000\n{\\an8}no\n",
      "WEBVTT\n\nNOTE x\n\n00:01.000 --> 00:02.000 align:start\n<v Ann>Hello</v>\n",
      ";; x\ncall A 1.0 0.25 well 0.9\ncall A 1.5 0.3 so\ncall B 2 1 no\n",
      R"({"segments":[{"start":1,"end":2,"text":" Hi you","words":[{"word":" Hi","start":1,"end":1.5},{"word":"you","start":1.5,"end":2}]}]})",
      R"({"transcription":[{"offsets":{"from":1000,"to":2000},"text":"Hi"}]})"};
}

}  // namespace

std::span<const Parser> parsers() {
  static constexpr auto kTable = std::to_array<Parser>({{"tables", accepts_table, table_examples},
                                                        {"models", accepts_model, model_examples},
                                                        {"weights", accepts_weights, weights_examples},
                                                        {"key-lists", accepts_key_list, key_list_examples},
                                                        {"transcripts", accepts_transcript, transcript_examples}});
  return kTable;
}

}  // namespace earmark::test
