#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "api/directory.h"
#include "api/ledger.h"
#include "api/recognize.h"
#include "decisions/reasons.h"
#include "decisions/turns.h"

// From a voice that was heard to an answer, for every operation that recognizes.
namespace earmark::api {

// With the settings' dates.
std::vector<Sample> dated_samples(const Sources& sources, const Settings& settings);

std::vector<double> years_of(std::span<const Sample> samples);

// A renewal is enrolled as any recording is, so its speech is kept alike.
Ears ears_to_recognize(const Model& model, const Settings& settings, std::span<const Sample> samples);

// Every voice of every channel, with its speech. Throws InputError if the model or the settings cannot tell them apart.
std::vector<Talker> hear_talkers(const Model& model, Ears ears, const Sample& sample, int threads);
void require_telling_apart(const Model& model, const Settings& settings);

struct Listened {
  Heard heard;
  Voiceprint voiceprint;
  std::shared_ptr<const Text> text;

  Listened() = default;
  Listened(const Model& model, const Sample& sample, const Voice& voice, Use use = Use::as_test);

  Named named() const { return {heard.file == "-" ? std::string_view("standard input") : heard.file, voiceprint}; }
};

Answer answer_of(const Verdict& verdict, const Model& model, const Rule& rule, std::string reason,
                 const Settings& settings);

// Lists the words that weighed most, if the answer has room for them.
void add_explanation(const Model& model, const Voiceprint& enrolled, const Listened& test, Answer& answer);

// What stands between a match and the store: the person's own threshold, and then the record of it.
struct Claim {
  const std::string& speaker;
  const Sample& sample;
  const Voice& voice;
  const Comparison& comparison;
};

std::optional<Sighting> confirm(const std::shared_ptr<const Model>& model, const Rule& rule, const Claim& claim,
                                const Settings& settings, Answer& answer);

struct Recognition {
  Identity identity;
  std::optional<Sighting> sighting{};
};

Recognition recognize(const Directory& directory, const Rule& rule, const Sample& sample, const Voice& voice,
                      size_t top, const Settings& settings);

}  // namespace earmark::api
