#include "api/json.h"

#include "api/aging_json.h"
#include "api/json_values.h"

namespace earmark::api {

Json json_of(const std::vector<Failure>& failures) {
  return array_of(failures,
                  [](const Failure& failure) { return Json{{"file", failure.file}, {"error", failure.error}}; });
}

namespace {

// A list in braces makes an array of each pair first, and a growing object copies all that it has. Together they would
// be most of what a small answer costs.
Json object_of(std::initializer_list<std::pair<const char*, Json>> fields) {
  constexpr size_t kAddedLater = 8;
  Json::object_t object;
  object.reserve(fields.size() + kAddedLater);
  for (const auto& [key, value] : fields) object.emplace_back(key, value);
  return object;
}

Json json_of(const Heard& heard) {
  Json json = object_of({{"file", heard.file},
                         {"channel", heard.channel > 0 ? Json(heard.channel) : Json()},
                         {"speech", nullptr},
                         {"words", heard.words}});
  Json& conditions = json["speech"] = object_of({});
  for (const auto& [name, field] : kConditionFields) {
    const bool measured = heard.conditions.bandwidth_hz > 0 || field == &Conditions::seconds;
    if (field != &Conditions::recordings) conditions[name] = measured ? Json(rounded(heard.conditions.*field)) : Json();
  }
  return json;
}

Json json_of(const Answer& answer) {
  Json json = object_of({{"decision", to_string(answer.decision)},
                         {"llr", or_null(answer.llr)},
                         {"score", or_null(answer.score)},
                         {"model", answer.model},
                         {"reason", answer.reason},
                         {"false_accept", answer.false_accept},
                         {"extrapolated", answer.extrapolated},
                         {"threshold_raise", answer.threshold_raise},
                         {"gap_years", or_null(answer.gap_years)},
                         {"llr_without_gap", or_null(answer.llr_without_gap)},
                         {"gap_extrapolated", answer.gap_extrapolated},
                         {"renewed", answer.renewed},
                         {"voice_llr", or_null(answer.voice_llr)},
                         {"words_llr", or_null(answer.words_llr)}});
  if (!answer.explanation) return json;
  Json& sides = json["explanation"] = {{"for", Json::array()}, {"against", Json::array()}};
  for (const Habit& habit : *answer.explanation) {
    sides[habit.weight > 0 ? "for" : "against"].push_back(
        {{"habit", habit.spelling}, {"count", habit.count}, {"weight", habit.weight}});
  }
  return json;
}

Json json_of(const Identity& identity) {
  Json json = json_of(identity.recording);
  if (identity.voice > 0) {
    json["voice"] = identity.voice;
    json["turns"] = array_of(identity.turns, [](const Span& turn) {
      return Json{{"start", rounded(turn.start)}, {"end", rounded(turn.end)}};
    });
  }
  json["speaker"] = or_null(identity.speaker);
  json.update(json_of(identity.answer));
  json["candidates"] = array_of(identity.candidates, [](const Candidate& candidate) {
    return Json{{"speaker", candidate.speaker},
                {"llr", candidate.llr},
                {"score", candidate.score},
                {"rarity", candidate.rarity}};
  });
  if (!identity.error.empty()) json["error"] = identity.error;
  return json;
}

Json json_of(const std::vector<DueReason>& reasons) {
  return array_of(reasons,
                  [](const DueReason& reason) { return Json{{"cause", reason.cause}, {"reason", reason.text}}; });
}

Json json_of(const std::vector<Added>& recordings) {
  return array_of(recordings, [](const Added& added) {
    Json json{
        {"speaker", added.speaker}, {"file", added.file}, {"seconds", rounded(added.seconds)}, {"words", added.words}};
    if (added.recording != 0) json["id"] = added.recording;
    return json;
  });
}

}  // namespace

std::string to_json(const PairAnswer& result) {
  Json json = json_of(result.answer);
  if (!result.speaker.empty()) json["speaker"] = result.speaker;
  json["recordings"] = array_of(result.recordings, [](const Heard& heard) { return json_of(heard); });
  return text_of(json);
}

std::string to_json(const Identification& result) {
  Json json{{"model", result.model},
            {"enrolled", result.enrolled},
            {"results", array_of(result.results, [](const Identity& identity) { return json_of(identity); })}};
  if (result.timeline) {
    json["timeline"] = array_of(result.turns(), [](const Turn& turn) {
      const Heard& heard = turn.who->recording;
      return Json{{"file", heard.file},
                  {"channel", heard.channel > 0 ? Json(heard.channel) : Json()},
                  {"start", rounded(turn.span.start)},
                  {"end", rounded(turn.span.end)},
                  {"voice", turn.who->voice},
                  {"speaker", or_null(turn.who->speaker)}};
    });
  }
  json["failures"] = json_of(result.failures);
  return text_of(json);
}

std::string to_json(const Enrollments& result) {
  return text_of({{"model", result.model},
                  {"store", result.store.string()},
                  {"added", json_of(result.added)},
                  {"already_enrolled", json_of(result.already_enrolled)},
                  {"warnings", array_of(result.warnings,
                                        [](const Warning& warning) {
                                          return Json{{"speaker", warning.speaker}, {"warning", warning.text}};
                                        })},
                  {"failures", json_of(result.failures)}});
}

std::string to_json(const Roster& result) {
  const auto summary = [](const Person& person) {
    return Json{{"speaker", person.name},
                {"recordings", person.recordings.size()},
                {"seconds", rounded(person.seconds())},
                {"words", person.words()}};
  };
  return text_of({{"store", result.store.string()},
                  {"model", or_null(result.model)},
                  {"word_model", or_null(result.word_model)},
                  {"total", result.total},
                  {"speakers", array_of(result.people, summary)}});
}

std::string to_json(const Timeline& result) {
  const Person& person = result.person;
  const int64_t born = person.recordings.front().born;
  const auto detail = [](const Recording& recording) {
    return Json{{"id", recording.id},
                {"file", recording.source},
                {"seconds", rounded(recording.seconds)},
                {"words", recording.words},
                {"date", or_null(recording.date)},
                {"added", recording.added},
                {"audio_kept", recording.has_speech},
                {"renewal", recording.renewal}};
  };
  const auto year = [&](const YearOfLife& one) {
    return Json{{"year", one.year},
                {"age", born > 0 ? Json(one.year - born) : Json()},
                {"recordings", one.recordings},
                {"renewals", one.renewals},
                {"matches", one.matches},
                {"mean_llr", one.mean_llr}};
  };
  return text_of({{"speaker", person.name},
                  {"born", born > 0 ? Json(born) : Json()},
                  {"seconds", rounded(person.seconds())},
                  {"words", person.words()},
                  {"recordings", array_of(person.recordings, detail)},
                  {"timeline", array_of(result.years, year)},
                  {"due", json_of(result.due)}});
}

std::string to_json(const DueList& result) {
  return text_of({{"date", result.date},
                  {"enrolled", result.enrolled},
                  {"speakers", array_of(result.people, [](const DuePerson& person) {
                     return Json{{"speaker", person.speaker},
                                 {"years_since_enrolled", rounded(person.years)},
                                 {"reasons", json_of(person.reasons)}};
                   })}});
}

std::string to_json(const Change& result) {
  return text_of({{"summary", result.summary}, {"speakers", result.speakers}, {"recordings", result.recordings}});
}

std::string to_json(const std::vector<ModelInfo>& result) {
  return text_of({{"models", array_of(result, [](const ModelInfo& model) {
                     return Json{{"name", model.name},
                                 {"summary", model.summary},
                                 {"license", model.license},
                                 {"dimensions", model.dimensions},
                                 {"default", model.is_default},
                                 {"downloaded", model.downloaded},
                                 {"path", or_null(model.path.string())}};
                   })}});
}

std::string to_json(const Embedded& result) {
  return text_of({{"model", result.model},
                  {"out", result.out.string()},
                  {"recordings", result.recordings},
                  {"dimensions", result.dimensions},
                  {"failures", json_of(result.failures)}});
}

std::string to_json(const Scored& result) {
  return text_of({{"model", result.model},
                  {"out", result.out.string()},
                  {"trials", result.trials},
                  {"targets", result.targets},
                  {"unscored", result.unscored},
                  {"failures", json_of(result.failures)}});
}

std::string to_json(const Calibrated& result) {
  return text_of({{"model", result.base},
                  {"out", result.out.string()},
                  {"recordings", result.recordings},
                  {"cohort", result.cohort},
                  {"fitted_speakers", result.fitted_speakers},
                  {"words_weight", or_null(result.words_weight)},
                  {"gap_years", result.gap_years},
                  {"calibrated", result.calibrated},
                  {"vouched", result.vouched},
                  {"failures", json_of(result.failures)}});
}

std::string to_json(const CalibratedScores& result) {
  return text_of({{"out", result.out.string()},
                  {"systems", result.systems},
                  {"weights", std::vector(result.weights.begin(), result.weights.end() - 1)},
                  {"offset", result.weights.back()},
                  {"trials", result.trials},
                  {"unscored", result.unscored},
                  {"eer", or_null(result.eer)},
                  {"cllr", or_null(result.cllr)},
                  {"min_cllr", or_null(result.min_cllr)},
                  {"gap", gap_json_of(result)}});
}

std::string to_json(const Trained& result) {
  return text_of(
      {{"method", result.method},
       {"out", result.out.string()},
       {"recordings", result.recordings},
       {"speakers", result.speakers},
       {"seconds", rounded(result.seconds)},
       {"words", result.words},
       {"held_out_speakers", result.held_out_speakers},
       {"calibrated", result.calibrated},
       {"vouched", result.vouched},
       {"recipe",
        Json::parse(earmark::json_of(result.recipe).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace))},
       {"failures", json_of(result.failures)}});
}

std::string to_json(const Featured& result) {
  return text_of({{"out", result.out.string()},
                  {"recordings", result.recordings},
                  {"frames", result.frames},
                  {"dimensions", result.dimensions},
                  {"drawn", or_null(result.drawn)},
                  {"failures", json_of(result.failures)}});
}

std::string error_to_json(const std::string& message) { return text_of({{"error", message}}); }

}  // namespace earmark::api
