#pragma once

#include <atomic>
#include <chrono>
#include <exception>
#include <functional>
#include <thread>

// How a host program stops an operation. It unwinds as from an error, so whatever it was writing stays as it was.
namespace earmark {

struct Interrupted : std::exception {
  const char* what() const noexcept override { return "interrupted"; }
};

// While it lasts, it covers the thread that made it, and the threads that `parallel_for` starts from there.
class Interrupter {
 public:
  static constexpr std::chrono::milliseconds kInterval{100};

  // `wants_stop` is asked once in each interval at most, and only on this thread.
  explicit Interrupter(std::function<bool()> wants_stop);
  ~Interrupter();
  Interrupter(const Interrupter&) = delete;
  Interrupter& operator=(const Interrupter&) = delete;

  // This thread's, or null.
  static Interrupter*& current();

  bool stopped();

 private:
  std::function<bool()> wants_stop_;
  Interrupter* outer_;
  std::thread::id owner_ = std::this_thread::get_id();
  std::chrono::steady_clock::time_point next_question_ = std::chrono::steady_clock::now() + kInterval;
  std::atomic<bool> stopped_ = false;
};

inline bool is_interrupted() { return Interrupter::current() != nullptr && Interrupter::current()->stopped(); }

inline void check_interrupt() {
  if (is_interrupted()) throw Interrupted();
}

}  // namespace earmark
