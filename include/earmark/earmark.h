#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

// Earmark for C++ programs. This header is all that is public. Whatever goes wrong is thrown as a std::runtime_error
// that names the cause.
namespace earmark {

// Whatever is left out is as on the command line.
struct SessionOptions {
  std::string model{};
  std::filesystem::path store{};
  std::optional<double> false_accept{};
  int threads = 0;
};

struct Reply {
  enum class Decision { match, no_match, cannot_tell };

  Decision decision = Decision::cannot_tell;
  std::optional<double> llr{};  // calibrated, natural log; null when there was nothing to compare
  std::optional<double> score{};
  std::optional<std::string> speaker{};  // only for a match against the store
  int channel = 0;                       // from 1, where a file's channels differ
  std::string model{};
  std::string reason{};  // in plain words
};

// Keeps the model and the enrolled voices loaded between calls. Threads may share it, and copies share what it keeps.
// A file is audio, video or text.
class Session {
 public:
  explicit Session(const SessionOptions& options = {});

  Reply compare(const std::filesystem::path& a, const std::filesystem::path& b) const;

  // Returns any warnings. If one of the files cannot be used, it throws, and the others stay enrolled.
  std::vector<std::string> enroll(const std::string& name, const std::vector<std::filesystem::path>& files,
                                  const std::string& date = "") const;

  Reply verify(const std::string& name, const std::filesystem::path& file) const;

  // One reply, or one for each channel where they differ.
  std::vector<Reply> identify(const std::filesystem::path& file) const;

  std::vector<std::string> speakers() const;
  void forget(const std::string& name) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

}  // namespace earmark
