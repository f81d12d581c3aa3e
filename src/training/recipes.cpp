#include "training/recipes.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace earmark {
namespace {

using enum Augmentation;

// The defaults measured best on held-out folds of the background speakers.

constexpr FrontEndPlan kStatics{.bands = 40, .high_hz = 7600, .warp_hz = 2000, .cepstra = 24, .zeroth = Zeroth::none};

FrontEndPlan with_pitch(FrontEndPlan plan, size_t deltas) {
  plan.deltas = deltas;
  plan.pitch = true;
  return plan;
}

// A clip's mean is half the microphone's.
FrontEndPlan usual_front_end(size_t deltas) {
  FrontEndPlan plan = with_pitch(kStatics, deltas);
  plan.normalize = Normalization::mean;
  plan.mean_share = 0.5;
  return plan;
}

SystemRecipe spectrum() {
  return {.method = "spectrum",
          .front_end = {.frame_ms = 32, .hop_ms = 16, .bands = 64, .low_hz = 50, .high_hz = 7600},
          .relative = true};
}

SystemRecipe vq() {
  SystemRecipe recipe{.method = "vq", .front_end = kStatics, .relative = true};
  recipe.front_end.energy_vad = true;
  return recipe;
}

SystemRecipe gmm() {
  return {.method = "gmm",
          .front_end = usual_front_end(1),
          .relevance = 8,
          .scoring = Scoring::fast,
          .norm = Norm::adaptive,
          .cohort = 400,
          .cohort_top = 100};
}

SystemRecipe jfa() {
  return {.method = "jfa",
          .front_end = usual_front_end(1),
          .relevance = 8,
          .factors = 100,
          .channel_factors = 50,
          .norm = Norm::adaptive,
          .cohort = 600};
}

SystemRecipe ivector(size_t mixtures, std::vector<Augmentation> copies) {
  return {.method = "ivector",
          .front_end = usual_front_end(1),
          .mixtures = mixtures,
          .factors = 200,
          .backend = {.scaling = Scaling::center, .compare = Comparer::plda},
          .augment = std::move(copies),
          .norm = Norm::adaptive};
}

SystemRecipe with_svm(const char* method, size_t deltas, size_t mixtures, double relevance) {
  return {.method = method,
          .front_end = usual_front_end(deltas),
          .mixtures = mixtures,
          .relevance = relevance,
          .backend = {.scaling = Scaling::center, .nap = 40, .compare = Comparer::svm}};
}

// The first system is the best on clean speech. The second hears only what a telephone keeps, and the third has heard
// noise. The clean weights are set, because a few dozen held-out speakers do not tell them well.
Recipe classical() {
  const FrontEndPlan coarse{.kind = FeatureKind::lfcc,
                            .bands = 40,
                            .high_hz = 7600,
                            .cepstra = 15,
                            .zeroth = Zeroth::cepstrum,
                            .normalize = Normalization::mean};
  const FrontEndPlan fine{.bands = 80, .high_hz = 7600, .warp_hz = 2000, .cepstra = 39, .zeroth = Zeroth::cepstrum};
  SystemRecipe wide{.method = "residual",
                    .front_end = with_pitch(coarse, 1),
                    .second_stream = with_pitch(fine, 1),
                    .temperature = 2.5,
                    .relevance = 2.5,
                    .backend = {.scaling = Scaling::reliability, .nap = 300, .nap_softness = 0.0005},
                    .augment = {slower, faster},
                    .norm = Norm::adaptive,
                    .cohort_top = 120};
  const auto narrow_down = [](FrontEndPlan& plan, size_t bands, size_t cepstra) {
    plan.rate = 8000;
    plan.low_hz = 280;
    plan.high_hz = 3500;
    plan.bands = bands;
    plan.cepstra = cepstra;
  };
  SystemRecipe narrow = wide;
  narrow_down(narrow.front_end, 24, 13);
  narrow_down(narrow.second_stream, 44, 27);
  narrow.augment = {telephone};
  SystemRecipe hardened = ivector(128, {noise, telephone});
  wide.clean_weight = 1;
  narrow.clean_weight = 0.1;
  hardened.clean_weight = 0.2;
  return {{wide, narrow, hardened}};
}

Recipe back_end(const BackendPlan& plan) { return {{{.method = "embedding", .backend = plan}}}; }

// The presets follow the papers. docs/training.md lists what was chosen where those are silent.

Recipe team_d_a() {
  return {{{.method = "spectrum",
            .front_end = {.frame_ms = 128, .hop_ms = 64, .bands = 50, .low_hz = 0, .high_hz = 2205}}}};
}

Recipe team_d_b() {
  const FrontEndPlan front_end{.rate = 12500,
                               .frame_ms = 20.48,
                               .hop_ms = 8,
                               .window = Window::hamming,
                               .preemphasis = 0,
                               .bands = 20,
                               .low_hz = 0,
                               .log_offset = 0.1,
                               .cepstra = 19,
                               .zeroth = Zeroth::none,
                               .lifter = false};
  return {{{.method = "vq", .front_end = front_end, .words = 16}}};
}

Recipe stoll(bool eigenchannels) {
  const FrontEndPlan front_end{.bands = 24, .deltas = 2, .energy_vad = true, .normalize = Normalization::mean};
  return {{{.method = eigenchannels ? "jfa" : "gmm",
            .front_end = front_end,
            .mixtures = 1024,
            .channel_factors = eigenchannels ? 50U : 0U,
            .norm = Norm::t,
            .cohort = 327}},
          {"sex", "handset"}};
}

Recipe kelly(FeatureKind kind) {
  const FrontEndPlan front_end{.kind = kind,
                               .frame_ms = 20,
                               .window = Window::hamming,
                               .bands = 24,
                               .zeroth = Zeroth::none,
                               .rasta = true,
                               .energy_vad = true,
                               .normalize = Normalization::variance};
  return {{{.method = "gmm", .front_end = front_end, .mixtures = 1024}}, {"sex", "age"}};
}

Recipe of_words(std::vector<WordRecipe> systems) { return {.words = std::move(systems)}; }

WordRecipe transcript() {
  return {.method = "transcript",
          .parts = {{Tokens::words, 1, 2, 0.55},
                    {Tokens::lines, 1, 1, 0.12},
                    {Tokens::characters, 3, 4, 0.33},
                    {Tokens::pauses, 1, 3, 0.6},
                    {Tokens::durations, 1, 1, 0.9}},
          .cues = Cues::times,
          .ridge = 0.55,
          .speaker_weight = 1.5};
}

WordRecipe adapted(Tokens tokens, size_t order, size_t vocabulary = 0) {
  return {.method = "ngram", .parts = {{tokens, order, order}}, .vocabulary = vocabulary};
}

WordRecipe doddington() {
  WordRecipe recipe = adapted(Tokens::words, 2, 2000);
  recipe.smoothing = Smoothing::boosted;
  return recipe;
}

Recipe gillick(bool words, bool characters) {
  std::vector<WordRecipe> systems;
  if (words) systems = {adapted(Tokens::words, 2, 2000), adapted(Tokens::words, 3, 700)};
  if (characters) systems.insert(systems.end(), {adapted(Tokens::characters, 2), adapted(Tokens::characters, 3)});
  for (WordRecipe& system : systems) system.equal_weight = true;
  return of_words(systems);
}

WordRecipe author_trigrams(Tokens tokens, std::string_view key_list = "") {
  return {.method = "ngram",
          .parts = {{tokens, 3, 3}},
          .key_list = std::string(built_in_key_list(key_list)),
          .smoothing = Smoothing::add_one,
          .conditional = true};
}

WordRecipe speech_keys() {
  WordRecipe recipe = adapted(Tokens::keys, 2);
  recipe.key_list = built_in_key_list("speech");
  recipe.cues = Cues::intonation;
  return recipe;
}

}  // namespace

std::span<const NamedRecipe> named_recipes() {
  static const std::vector<NamedRecipe> table = {
      {"classical", "The most accurate; start here", classical()},
      {"ivector", "i-vectors with PLDA", {{ivector(256, {slower, faster})}}},
      {"jfa", "Joint factor analysis", {{jfa()}}},
      {"gmm", "GMM-UBM", {{gmm()}}},
      {"gmm-svm", "Supervectors with NAP and an SVM", {{with_svm("supervector", 1, 256, 4)}}},
      {"glds", "Polynomial expansions with NAP and an SVM", {{with_svm("glds", 0, 1, 16)}}},
      {"mllr", "MLLR transforms with NAP and an SVM", {{with_svm("mllr", 1, 128, 300)}}},
      {"prosody",
       "Pitch and energy, and how they move",
       {{{.method = "prosody", .backend = {.scaling = Scaling::standard, .compare = Comparer::plda}}}}},
      {"spectrum", "The long-term spectrum", {{spectrum()}}},
      {"vq", "A codebook for each speaker", {{vq()}}},
      {"spectrum+vq", "The fusion of those two", {{spectrum(), vq()}}},
      {"plda", "PLDA on the embeddings of --model or --embeddings",
       back_end({.scaling = Scaling::center, .compare = Comparer::plda, .ridge = 1})},
      {"lda", "LDA and the cosine, on the same", back_end({.scaling = Scaling::center, .lda = 150, .ridge = 1})},
      {"wccn", "WCCN and the cosine, on the same", back_end({.scaling = Scaling::center, .wccn = true, .ridge = 1})},
      {"team-d-a", "Team D's System A", team_d_a()},
      {"team-d-b", "Team D's System B", team_d_b()},
      {"stoll", "Stoll's GMM-UBM with T-norm", stoll(false)},
      {"stoll-eigenchannel", "The same with eigenchannels", stoll(true)},
      {"kelly", "Kelly and Harte's GMM-UBM", kelly(FeatureKind::mfcc)},
      {"kelly-plp", "The same on PLP", kelly(FeatureKind::plp)},
      {"transcript", "The most accurate for speech; it uses word times if there are any", of_words({transcript()})},
      {"prose", "The most accurate for writing", of_words({{.method = "prose", .trigram_weight = 18}})},
      {"doddington", "Doddington's idiolect model", of_words({doddington()})},
      {"word-ngram", "Gillick's adapted word bigrams; phones serve as words",
       of_words({adapted(Tokens::words, 2, 2000)})},
      {"char-ngram", "His adapted character trigrams", of_words({adapted(Tokens::characters, 3)})},
      {"gillick-words", "His fusion of word bigrams and trigrams", gillick(true, false)},
      {"gillick-chars", "The same of characters", gillick(false, true)},
      {"gillick", "The fusion of all four", gillick(true, true)},
      {"letters", "His trigrams of 27 symbols, for authors", of_words({author_trigrams(Tokens::letters)})},
      {"key-list", "His trigrams of style symbols", of_words({author_trigrams(Tokens::keys, "paper")})},
      {"punctuation", "The same of punctuation alone", of_words({author_trigrams(Tokens::keys, "punctuation")})},
      {"keys+letters", "The fusion of those three",
       of_words({author_trigrams(Tokens::keys, "paper"), author_trigrams(Tokens::keys, "punctuation"),
                 author_trigrams(Tokens::letters)})},
      {"speech-keys", "A key-list of pauses and pace, and with the audio of pitch and loudness",
       of_words({speech_keys()})},
  };
  return table;
}

const Recipe* find_recipe(std::string_view name) {
  const auto found = std::ranges::find(named_recipes(), name, &NamedRecipe::name);
  return found == named_recipes().end() ? nullptr : &found->recipe;
}

}  // namespace earmark
