// train_shipped NAME SPEECH OUT: makes a model file that ships. `./dev models` runs it.
// SPEECH holds the folders librispeech and speechocean762, of which only split=background is read.
#include <fmt/core.h>

#include <array>
#include <exception>

#include "api/calibrate.h"
#include "api/models.h"
#include "base/error.h"
#include "base/text.h"
#include "data/manifest.h"
#include "hearing/network.h"
#include "recognizers/model_file.h"
#include "recognizers/shipped.h"
#include "training/network_calibration.h"
#include "training/recipes.h"

namespace earmark {
namespace {

Corpus hear_background(const api::Ears& ears, const Path& folder, size_t stride) {
  std::vector<Sample> samples = read_manifest(folder / "manifest.tsv", {"split=background"});
  size_t seen = 0;
  std::erase_if(samples, [&](const Sample&) { return seen++ % stride != 0; });
  std::vector<api::Failure> failures;
  Corpus corpus = api::hear_corpus(ears, samples, {}, failures);
  if (!failures.empty()) throw InputError("{}", failures.front().error);
  return corpus;
}

void train_shipped(const std::string& name, const Path& speech, const Path& out) {
  const Network* network = find_network(name);
  if (find_shipped(name) == nullptr) throw InputError("no model '{}' ships", name);
  const Recipe recipe = network != nullptr ? Recipe{{{.method = "embedding", .network = name}}} : *find_recipe(name);
  Model model{.name = name, .denoise = recipe.denoise};
  for (const SystemRecipe& system : recipe.systems) model.systems.emplace_back(System::archive_for(system), 1);
  const api::Ears ears = api::open_ears(model, {});

  // The other systems' evidence is far larger, and their calibration far coarser.
  const size_t stride = network != nullptr ? 1 : 3;
  Corpus readers = hear_background(ears, speech / "librispeech", stride);
  readers.share = 0.7;
  // This corpus has one session per speaker. Children get trials of their own, since they are the hardest case.
  Corpus children{.same_session = true, .learners = true, .share = 0.26};
  Corpus elders{.same_session = true, .learners = true, .share = 0.04};
  for (HeardSample& heard : hear_background(ears, speech / "speechocean762", stride).samples) {
    (parse_number(heard.sample.age).value() <= kOldestChild ? children : elders).samples.push_back(std::move(heard));
  }
  const std::array corpora = {std::move(readers), std::move(elders), std::move(children)};
  model = calibrate_to_ship(std::move(model), corpora, api::Settings().thread_count());
  // For downloaded weights only the calibration ships. Its `normalized` half waits for a user's cohort.
  if (network != nullptr && network->weights) {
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
  if (count != 4) throw earmark::InputError("usage: train_shipped NAME SPEECH OUT");
  earmark::train_shipped(arguments[1], arguments[2], arguments[3]);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "train_shipped: %s\n", error.what());
  return 2;
}
