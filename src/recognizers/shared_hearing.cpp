#include "recognizers/shared_hearing.h"

#include <algorithm>
#include <utility>

#include "base/error.h"

namespace earmark {
namespace {

// A record's first byte.
constexpr char kUsable = 'u';
constexpr char kNoSpeech = 'n';
constexpr char kUnreadable = 'e';

std::vector<std::string> records_of(const SharedHearing::Plan& plan, size_t sample) {
  std::vector<std::string> records(plan.copies);
  try {
    std::ranges::transform(plan.hear(sample), records.begin(), [](const Evidence& heard) {
      return (heard.usable() ? kUsable : kNoSpeech) + heard.to_bytes();
    });
  } catch (const InputError& error) {
    records.front() = kUnreadable + std::string(error.what());
  } catch (const FileError& error) {
    records.front() = kUnreadable + std::string(error.what());
  }
  return records;
}

}  // namespace

SharedHearing::SharedHearing(const Workspace& workspace, Embedders embedders, const Plan& plan)
    : embedders_(std::move(embedders)),
      copies_(plan.copies),
      per_shard_(std::clamp<size_t>(plan.samples / 256, 1, 64)),
      shards_((plan.samples + per_shard_ - 1) / per_shard_) {
  const auto result = [&](size_t shard) { return workspace.file_of(plan.step, shard); };
  const auto work = [&](size_t shard) {
    RecordWriter file(result(shard));
    for (size_t i = shard * per_shard_; i < std::min(plan.samples, (shard + 1) * per_shard_); ++i) {
      for (const std::string& record : records_of(plan, i)) file.add(record);
    }
    file.commit();
  };
  workspace.share({plan.step, "Listening", shards_.size(), result, work, plan.threads});
  for (size_t shard = 0; shard < shards_.size(); ++shard) shards_[shard] = RecordFile(result(shard));
}

std::vector<Evidence> SharedHearing::operator()(size_t sample) const {
  std::vector<Evidence> copies(copies_);
  for (size_t copy = 0; copy < copies_; ++copy) {
    const auto record = shards_[sample / per_shard_].read<std::string>(sample % per_shard_ * copies_ + copy);
    const std::string_view body = std::string_view(record).substr(1);
    if (record.front() == kUnreadable) throw InputError("{}", body);
    copies[copy] = Evidence::from_bytes(body, record.front() == kUsable ? embedders_ : Embedders());
  }
  return copies;
}

}  // namespace earmark
