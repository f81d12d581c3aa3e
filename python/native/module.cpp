// earmark._native, which python/earmark wraps. python/earmark/_native.pyi has its types.
#include <nanobind/stl/set.h>
#include <nanobind/stl/shared_ptr.h>

#include "api/live.h"
#include "audio/pcm.h"
#include "base/bytes.h"
#include "call.h"
#include "cli/commands.h"
#include "hearing/outside.h"

namespace earmark::python {
namespace {

nb::tuple call_operation(std::string_view name, nb::dict arguments) {
  static const Operations operations = [] {
    Operations all;
    add_store_operations(all);
    add_corpus_operations(all);
    return all;
  }();
  const auto found = operations.find(name);
  if (found == operations.end()) throw nb::key_error("there is no such operation");
  Call call(std::move(arguments));
  return found->second(call);
}

// `function` is let go of on whatever thread used it last.
std::shared_ptr<OutsideNetwork> outside_network(const std::string& name, const nb::callable& function) {
  const std::shared_ptr<PyObject> held(function.inc_ref().ptr(), [](PyObject* object) {
    const nb::gil_scoped_acquire locked;
    Py_DECREF(object);
  });
  return OutsideNetwork::make(name, [held](SoundView speech) {
    const nb::gil_scoped_acquire locked;
    const auto vector = nb::cast<nb::ndarray<const float, nb::c_contig, nb::device::cpu>>(
        nb::handle(held.get())(array_from(Matrix(speech.size(), {speech.begin(), speech.end()}))));
    return std::vector(vector.data(), vector.data() + vector.size());
  });
}

// Its Python class lets one thread in at a time.
class LiveSession {
 public:
  LiveSession(int rate, const nb::dict& arguments) : pcm_(rate, SoundArray::Type::float32) {
    Call call(arguments);
    const auto source = call.get<std::string>("source");
    call.run([&](api::Settings settings) {
      // These would outlive the call that they report to.
      settings.on_notice = {};
      settings.on_progress = {};
      stream_.emplace(api::LiveStream::Aim::identify, source, std::move(settings));
    });
  }

  std::vector<std::string> feed(const nb::ndarray<const float, nb::ndim<1>, nb::c_contig, nb::device::cpu>& samples) {
    std::vector<std::string> answers;
    Call(nb::dict()).run([&](const api::Settings&) {
      const Sound sound = pcm_.convert(bytes_of(std::span(samples.data(), samples.size())));
      std::ranges::transform(stream_.value().feed(sound), std::back_inserter(answers),
                             [](const api::LiveAnswer& answer) { return api::to_json(answer); });
    });
    return answers;
  }

  std::string finish() {
    std::string answer;
    Call(nb::dict()).run([&](const api::Settings&) { answer = api::to_json(stream_.value().finish()); });
    return answer;
  }

 private:
  PcmStream pcm_;
  std::optional<api::LiveStream> stream_;
};

int run_command(const std::vector<nb::bytes>& words) {
  std::vector<const char*> arguments(words.size());
  std::ranges::transform(words, arguments.begin(), &nb::bytes::c_str);
  const nb::gil_scoped_release unlocked;
  return cli::run(static_cast<int>(arguments.size()), arguments.data());
}

void define(nb::module_& module) {
  nb::set_leak_warnings(false);
  nb::register_exception_translator([](const std::exception_ptr& error, void*) { set_python_error(error, {}); });
  module.attr("version") = EARMARK_VERSION;
  module.def("prepare_process", api::prepare_process);
  module.def("call", call_operation);
  module.def("read_table", read_table);
  module.def("run_command", run_command);
  module.def("clear_cache", [] { process_cache() = std::make_shared<api::Cache>(); });
  module.def("abandon_cache", [] { std::construct_at(&process_cache(), std::make_shared<api::Cache>()); });
  nb::class_<OutsideNetwork>(module, "OutsideNetwork").def_prop_ro("id", &OutsideNetwork::id);
  module.def("outside_network", outside_network);
  nb::class_<LiveSession>(module, "LiveSession")
      .def(nb::init<int, const nb::dict&>())
      .def("feed", &LiveSession::feed)
      .def("finish", &LiveSession::finish);
}

}  // namespace
}  // namespace earmark::python

NB_MODULE(_native, module) { earmark::python::define(module); }
