#include "arguments.h"

#include <nanobind/stl/pair.h>

#include "base/bytes.h"
#include "base/error.h"
#include "data/numpy_array.h"
#include "tables.h"

namespace earmark::python {

SoundArray sound_array_of(const Samples& samples, int rate) {
  using enum SoundArray::Type;
  SoundArray array{.data = samples.data(), .frames = samples.size(), .rate = rate};
  if (samples.ndim() == 2) {
    array.planar = samples.shape(0) <= samples.shape(1) && samples.shape(0) > 0;
    array.channels = static_cast<int>(std::clamp<size_t>(samples.shape(array.planar ? 0 : 1), 1, 1 << 20));
    array.frames = samples.size() / static_cast<size_t>(array.channels);
  }
  for (const auto& [dtype, type] : {std::pair{nb::dtype<int16_t>(), int16},
                                    {nb::dtype<int32_t>(), int32},
                                    {nb::dtype<float>(), float32},
                                    {nb::dtype<double>(), float64}}) {
    array.type = type;
    if (samples.dtype() == dtype) return array;
  }
  throw nb::type_error("samples have to be float32, float64, int16 or int32");
}

nb::handle Arguments::find(const char* name) const {
  const nb::handle given = PyDict_GetItemString(given_.ptr(), name);
  return given && !given.is_none() ? given : nb::handle();
}

void Arguments::refuse(const char* name, nb::handle given) {
  throw nb::type_error(fmt::format("{} cannot be {:.80}", name, nb::repr(given).c_str()).c_str());
}

void Arguments::convert(const char* name, nb::handle given, Path& value) {
  if (nb::isinstance<nb::dict>(given)) {
    value = hold_table(name, nb::borrow<nb::dict>(given), held_);
  } else if (nb::try_cast(given, value)) {
    // As on the command line, that is more likely a slip than a wish for the default.
    if (value.empty()) throw InputError("{} is empty", name);
    // No shell has done that.
    if (*value.begin() == "~" && !environment("HOME").empty()) value = environment("HOME") + value.string().substr(1);
  } else if (nb::ndarray<const float, nb::ndim<2>, nb::c_contig, nb::device::cpu> rows; nb::try_cast(given, rows)) {
    value = held_.add(fmt::format("{}.npy", name), numpy_header(rows.shape(0), rows.shape(1)));
    held_.append(bytes_of(std::span(rows.data(), rows.size())));
  } else {
    refuse(name, given);
  }
}

void Arguments::convert(const char* name, nb::handle given, std::vector<Path>& values) {
  for (const nb::handle one : given) convert(name, one, values.emplace_back());
}

void Arguments::convert(const char* name, nb::handle given, Direction& value) {
  std::string word;
  convert(name, given, word);
  if (word != "higher" && word != "lower") throw InputError("{} is '{}', and has to be higher or lower", name, word);
  value = word == "higher" ? Direction::higher : Direction::lower;
}

api::Settings Arguments::settings() {
  api::Settings settings{.cache = process_cache()};
  read("model", settings.model, "store", settings.store, "threads", settings.threads, "channel", settings.channel,
       "false_accept", settings.false_accept, "whole", settings.whole, "denoise", settings.denoise, "embeddings",
       settings.embeddings, "transcript", settings.transcripts, "explain", settings.explain, "dates", settings.dates,
       "history", settings.keep_history, "renew", settings.renew, "where", settings.where, "scratch", settings.scratch);
  settings.cluster.ticket = get<Path>("ticket");
  settings.raise_for_lambs = !get<bool>("one_threshold");
  for (auto& [name, text] : get<std::map<Path, std::string>>("texts"))
    settings.in_memory.emplace(name.lexically_normal(), std::move(text));
  for (const auto& [name, sound] : get<std::map<Path, std::pair<Samples, int>>>("sounds"))
    settings.in_memory.emplace(name.lexically_normal(),
                               sound_array_of(sounds_.emplace_back(sound.first), sound.second));
  settings.check();
  return settings;
}

ScoreFiles Arguments::score_files() {
  ScoreFiles files;
  read("scores", files.scores, "key", files.key, "meta", files.metadata, "versus", files.versus, "column", files.column,
       "versus_column", files.versus_column, "columns", files.columns, "key_columns", files.key_columns, "labels",
       files.labels, "id_pattern", files.id_pattern, "keep_self_trials", files.keep_self_trials);
  const auto join = get<std::string>("join");
  if (!join.empty() && join != "id" && join != "row") throw InputError("join is '{}', and has to be id or row", join);
  if (!join.empty()) files.join = join == "id" ? Join::by_id : Join::by_row;
  return files;
}

std::shared_ptr<api::Cache>& process_cache() {
  // Never destroyed: a daemon thread may still be in a call when the interpreter ends.
  static auto* const cache = new std::shared_ptr(std::make_shared<api::Cache>());
  return *cache;
}

}  // namespace earmark::python
