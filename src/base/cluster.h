#pragma once

#include <exception>
#include <functional>
#include <string>

namespace earmark {

// Other machines that see the same files. Each runs the whole operation with a ticket, passes over the steps that are
// finished, takes parts of the one that the ticket is for, and stops. With neither member set, there are none.
struct Cluster {
  // Sees to it that every worker runs with this ticket, and waits a moment. True once they have all stopped.
  std::function<bool(const std::string& ticket)> dispatch{};

  // On a worker.
  std::string ticket{};

  bool is_worker() const { return !ticket.empty(); }
  bool in_use() const { return dispatch || is_worker(); }
};

// How a worker's operation ends.
struct ShareDone : std::exception {};

}  // namespace earmark
