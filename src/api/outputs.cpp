#include "api/outputs.h"

#include <algorithm>

#include "base/error.h"

namespace earmark::api {

Outputs::Outputs(std::vector<Path> inputs, const Settings& settings)
    : inputs_(std::move(inputs)), settings_(settings) {}

Outputs::Outputs(const ScoreFiles& files, const Settings& settings) : Outputs(files.metadata, settings) {
  inputs_.insert(inputs_.end(), {files.scores, files.key, files.versus});
  const bool read_twice = files.scores == "-" && files.versus.empty() && !files.versus_column.empty();
  if (read_twice || std::ranges::count(inputs_, "-") > 1)
    throw InputError("standard input ('-') can be read only once");
  if (!files.labels.empty() && (files.labels.size() != 2 || files.labels[0] == files.labels[1])) {
    throw InputError("--labels takes two different labels: TARGET,NONTARGET");
  }
}

OutputFile* Outputs::open(const Path& path) {
  if (path.empty()) return nullptr;
  protect_inputs(path, inputs_, {}, settings_);
  const auto same = [&](const Path& other) {
    return std::filesystem::weakly_canonical(absolute(other)) == std::filesystem::weakly_canonical(absolute(path));
  };
  if (std::ranges::any_of(paths_, same))
    throw InputError("{}: two outputs have this name; give each its own", path.string());
  paths_.push_back(path);
  return &files_.emplace_back(path);
}

void Outputs::keep_figures_in(const Path& folder) {
  if (std::error_code error; !folder.empty() && !create_directories(folder, error) && error) {
    throw FileError("{}: cannot make this folder: {}", folder.string(), error.message());
  }
  figures_ = folder;
}

void Outputs::add(const report::Figure& figure) {
  if (!figures_.empty()) open(figures_ / (figure.name + ".svg"))->write(figure.svg + '\n');
}

std::vector<Path> Outputs::commit() {
  for (OutputFile& file : files_) file.commit();
  return paths_;
}

void write_private_file(const Path& out, std::string_view bytes, const Settings& settings) {
  protect_inputs(out, {}, {}, settings);
  OutputFile file(out, OutputFile::Access::owner_only);
  file.write(bytes);
  file.commit();
}

}  // namespace earmark::api
