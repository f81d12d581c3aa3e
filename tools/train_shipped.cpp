// train_shipped METHOD SPEECH OUT: makes the model file that ships with a method. `./dev models` runs it.
// SPEECH holds the folders librispeech and speechocean762, of which only split=background is read.
#include <fmt/core.h>

#include <array>
#include <exception>

#include "api/calibrate.h"
#include "api/models.h"
#include "base/error.h"
#include "base/text.h"
#include "data/manifest.h"
#include "recognizers/model_file.h"
#include "recognizers/training.h"

namespace earmark {
namespace {

Corpus hear_background(const Embedder& embedder, const Path& folder) {
  std::vector<api::Failure> failures;
  Corpus corpus =
      api::hear_corpus(embedder, read_manifest(folder / "manifest.tsv", {"split=background"}), {}, failures);
  if (!failures.empty()) throw InputError("{}", failures.front().error);
  return corpus;
}

void train_shipped(const std::string& name, const Path& speech, const Path& out) {
  const Method* method = find_method(name);
  if (method == nullptr) throw InputError("there is no method '{}'", name);
  const auto embedder = api::load_embedder({.name = name, .method = method}, {});

  Corpus readers = hear_background(*embedder, speech / "librispeech");
  readers.share = 0.7;
  // This corpus has one session per speaker. Children get trials of their own, since they are the hardest case.
  Corpus children{.same_session = true, .learners = true, .share = 0.26};
  Corpus elders{.same_session = true, .learners = true, .share = 0.04};
  for (HeardSample& heard : hear_background(*embedder, speech / "speechocean762").samples) {
    (parse_number(heard.sample.age).value() <= kOldestChild ? children : elders).samples.push_back(std::move(heard));
  }
  const std::array corpora = {std::move(readers), std::move(elders), std::move(children)};
  Model model = train_model(*method, corpora, api::Settings().thread_count());
  // For downloaded weights only the calibration ships. Its `normalized` half waits for a user's cohort.
  if (method->weights) {
    model.cohort.reset();
    model.vouched = false;
  }
  OutputFile file(out);
  file.write(model_to_bytes(model));
  file.commit();
}

}  // namespace
}  // namespace earmark

int main(int count, char** arguments) try {
  if (count != 4) throw earmark::InputError("usage: train_shipped METHOD SPEECH OUT");
  earmark::train_shipped(arguments[1], arguments[2], arguments[3]);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "train_shipped: %s\n", error.what());
  return 2;
}
