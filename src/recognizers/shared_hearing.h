#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/record_file.h"
#include "hearing/evidence.h"
#include "recognizers/workspace.h"

namespace earmark {

// Voices that a cluster's workers heard and left in the workspace. Threads may share it.
class SharedHearing {
 public:
  struct Plan {
    std::string step;
    size_t samples;
    size_t copies;  // of evidence, for each sample
    std::function<std::vector<Evidence>(size_t sample)> hear;
    int threads;
  };

  SharedHearing(const Workspace& workspace, Embedders embedders, const Plan& plan);

  // What `hear` gave, without its words or line. Throws InputError if that could not read the sample.
  std::vector<Evidence> operator()(size_t sample) const;

 private:
  Embedders embedders_;
  size_t copies_;
  size_t per_shard_;
  std::vector<RecordFile> shards_;
};

}  // namespace earmark
