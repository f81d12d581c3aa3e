#pragma once

#include <memory>

#include "api/settings.h"
#include "store/store.h"

namespace earmark::api {

// A connection that goes back to the settings' cache, as opening one costs more than most of what is asked of it.
class OpenStore : public Store {
 public:
  struct Idle;

  OpenStore(Store store, std::shared_ptr<Idle> idle) : Store(std::move(store)), idle_(std::move(idle)) {}
  ~OpenStore();
  OpenStore(const OpenStore&) = delete;
  OpenStore& operator=(const OpenStore&) = delete;

 private:
  std::shared_ptr<Idle> idle_;
};

// Throws InputError if there is no store yet.
OpenStore open_store(const Settings& settings);

[[noreturn]] void nobody_in(const Path& store);

// Rewrites the file, so that nothing stays of what was removed. Threads that ask together share one rewriting.
void scrub(Store& store, const Settings& settings);

}  // namespace earmark::api
