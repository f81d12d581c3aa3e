#pragma once

#include <list>
#include <string_view>
#include <vector>

#include "api/settings.h"
#include "data/score_files.h"
#include "report/document.h"

namespace earmark::api {

// The files that one operation writes. All are written in full before any appears, and none replaces an input.
class Outputs {
 public:
  Outputs(std::vector<Path> inputs, const Settings& settings);

  // Throws InputError if the files contradict themselves.
  Outputs(const ScoreFiles& files, const Settings& settings);

  void protect(const Path& input) { inputs_.push_back(input); }

  // Null for an empty path.
  OutputFile* open(const Path& path);

  // Made at once, so that a bad path fails before the work. With an empty one, `add` does nothing.
  void keep_figures_in(const Path& folder);
  void add(const report::Figure& figure);

  std::vector<Path> commit();

 private:
  std::vector<Path> inputs_;
  const Settings& settings_;
  Path figures_;
  std::vector<Path> paths_;
  std::list<OutputFile> files_;
};

// One file that only its owner can read, for what is taken out of a store.
void write_private_file(const Path& out, std::string_view bytes, const Settings& settings);

}  // namespace earmark::api
