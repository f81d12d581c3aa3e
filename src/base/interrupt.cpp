#include "base/interrupt.h"

#include <utility>

namespace earmark {

Interrupter::Interrupter(std::function<bool()> wants_stop)
    : wants_stop_(std::move(wants_stop)), outer_(std::exchange(current(), this)) {}

Interrupter::~Interrupter() { current() = outer_; }

Interrupter*& Interrupter::current() {
  thread_local Interrupter* own = nullptr;
  return own;
}

bool Interrupter::stopped() {
  if (!stopped_ && std::this_thread::get_id() == owner_ && std::chrono::steady_clock::now() >= next_question_) {
    stopped_ = wants_stop_();
    next_question_ = std::chrono::steady_clock::now() + kInterval;
  }
  return stopped_;
}

}  // namespace earmark
