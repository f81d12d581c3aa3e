// TableReader on several threads.
#include <atomic>
#include <condition_variable>
#include <mutex>

#include "base/parallel.h"
#include "data/table.h"

namespace earmark {
namespace {

// Lets threads through one at a time, in the order of their numbers.
class Turnstile {
 public:
  // False once it is closed.
  bool wait_for(size_t number) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return closed_ || turn_ == number; });
    return !closed_;
  }

  void pass(bool then_close = false) {
    const std::scoped_lock lock(mutex_);
    ++turn_;
    closed_ = closed_ || then_close;
    changed_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  size_t turn_ = 0;
  bool closed_ = false;
};

}  // namespace

TableReader::TableReader(const TableReader& whole, LineReader part)
    : lines_(std::move(part)), separator_(whole.separator_), columns_(whole.columns_) {}

void TableReader::read_in_parts(int threads, const std::function<PartReader()>& make_reader) {
  // One thread reads at a time, which is the limit long before this.
  constexpr int kMostThreads = 8;
  std::mutex file_mutex;
  Turnstile turnstile;
  size_t parts = 0;
  size_t lines_before = lines_.number();
  const auto read_parts = [&] {
    const PartReader reader = make_reader();
    for (TableReader part(*this, lines_.part());;) {
      std::unique_lock file_lock(file_mutex);
      if (!lines_.hand_over(part.lines_, separator_ != ' ')) return;
      const size_t number = parts++;
      const double share_read = lines_.share_read();
      file_lock.unlock();

      part.mark_part();
      bool faulty = false;
      try {
        reader.read(part);
      } catch (const InputError&) {
        faulty = true;
      }
      if (!turnstile.wait_for(number)) return;
      if (faulty) {
        // Only now is the number of its first line known, and that no earlier part has a fault.
        part.lines_.rewind(lines_before);
        reader.read(part);
      }
      reader.keep(share_read);
      lines_before += part.lines_.number();
      turnstile.pass();
    }
  };
  parallel_for(std::min(threads, kMostThreads), threads, [&](size_t) {
    try {
      read_parts();
    } catch (...) {
      turnstile.pass(/*then_close=*/true);
      throw;
    }
  });
}

}  // namespace earmark
