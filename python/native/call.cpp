#include "call.h"

#include <unistd.h>

#include <utility>

#include "base/error.h"
#include "base/interrupt.h"

namespace earmark::python {
namespace {

// A file's name need not be UTF-8.
nb::object message_of(const std::string& text) {
  return nb::steal(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
}

}  // namespace

void set_python_error(const std::exception_ptr& error, const api::HeldFiles& held) {
  const auto set = [&](const char* kind, const std::exception& cause) {
    PyErr_SetObject(nb::module_::import_("earmark.errors").attr(kind).ptr(),
                    message_of(held.without_folders(cause.what())).ptr());
  };
  try {
    std::rethrow_exception(error);
  } catch (const InputError& cause) {
    set("InputError", cause);
  } catch (const ModelError& cause) {
    set("ModelError", cause);
  } catch (const StoreError& cause) {
    set("StoreError", cause);
  } catch (const FileError& cause) {
    set("FileError", cause);
  } catch (const std::filesystem::filesystem_error& cause) {
    set("FileError", cause);
  }
}

void Call::report_progress() {
  std::unique_lock lock(mutex_);
  const std::optional<Step> step = std::exchange(unreported_, {});
  lock.unlock();
  if (step) on_progress_(step->task, step->done, step->total);
}

// Handlers and callbacks run here, on the caller's own thread.
bool Call::wants_stop() {
  const nb::gil_scoped_acquire locked;
  try {
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    report_progress();
  } catch (nb::python_error& error) {
    raised_.emplace(std::move(error));
  }
  return raised_.has_value();
}

void Call::run(const std::function<void(const api::Settings&)>& work) {
  api::Settings given = settings();
  std::vector<std::string> notices;
  given.on_notice = [&](const std::string& text) {
    const std::scoped_lock lock(mutex_);
    notices.push_back(text);
  };
  read("progress", on_progress_);
  if (on_progress_) {
    given.on_progress = [this](std::string_view task, size_t done, size_t total) {
      const std::scoped_lock lock(mutex_);
      unreported_ = {std::string(task), done, total};
    };
  }
  const auto dispatch = get<nb::object>("dispatch");
  if (dispatch) {
    given.cluster.dispatch = [&](const std::string& ticket) {
      const nb::gil_scoped_acquire locked;
      return nb::cast<bool>(dispatch(Path(ticket)));
    };
  }
  try {
    const nb::gil_scoped_release unlocked;
    // Signals reach only the main thread, so another need not take the GIL to ask.
    const Interrupter interrupter([this] { return (on_progress_ || gettid() == getpid()) && wants_stop(); });
    work(given);
  } catch (const ShareDone&) {
    return;
  } catch (...) {
    if (!raised_) {
      set_python_error(std::current_exception(), held());
      throw nb::python_error();
    }
  }
  if (raised_) throw nb::python_error(*raised_);
  report_progress();
  for (const std::string& text : notices) notices_.append(message_of(held().without_folders(text)));
}

}  // namespace earmark::python
