// welkin._native: the public API as it is, for the package round it. Samples cross as byte arrays,
// so the module is tied to no version of NumPy.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <cstring>
#include <future>

#include "welkin/dataset.h"
#include "welkin/pixel_files.h"
#include "welkin/weather.h"

namespace welkin::python {
namespace {

namespace py = pybind11;

using Texts = std::vector<std::string>;
using Limits = std::map<std::string, std::array<double, 2>>;

/// Runs `work` without the GIL, on a thread of its own, since only the caller's can see Ctrl-C.
template <class Work>
auto interruptibly(const Work& work) {
  constexpr std::chrono::milliseconds kPoll(20);
  auto result = std::async(std::launch::async, work);
  const auto is_done = [&] {
    const py::gil_scoped_release release;
    return result.wait_for(kPoll) == std::future_status::ready;
  };
  while (!is_done()) {
    if (PyErr_CheckSignals() == 0) continue;
    set_interrupted(true);
    while (!is_done()) continue;
    set_interrupted(false);
    throw py::error_already_set();
  }
  return result.get();
}

/// Returns the warnings.
template <class Work>
Texts listening(const Work& work) {
  Texts warnings;
  interruptibly([&] {
    work(Listener{.on_warning = [&](const std::string& line) { warnings.push_back(line); }});
  });
  return warnings;
}

template <class Sample>
py::tuple shaped(std::span<const Sample> samples, int height, int width, int channels) {
  return py::make_tuple(
      py::bytearray(reinterpret_cast<const char*>(samples.data()), samples.size_bytes()),
      py::make_tuple(height, width, channels));
}

template <class Sample>
py::tuple shaped(const Pixels<Sample>& pixels) {
  return shaped<Sample>(pixels.samples, pixels.height, pixels.width, pixels.channels);
}

template <class Sample>
Pixels<Sample> pixels_from(const std::string& bytes, std::array<int, 3> shape) {
  Pixels<Sample> pixels{shape[1], shape[0], shape[2],
                        std::vector<Sample>(bytes.size() / sizeof(Sample))};
  std::memcpy(pixels.samples.data(), bytes.data(), pixels.samples.size() * sizeof(Sample));
  return pixels;
}

void bind_errors(py::module_& module) {
  static const py::handle kError = PyErr_NewExceptionWithDoc(
      "welkin.Error", "Bad input, or a file that cannot be read or written.", nullptr, nullptr);
  module.attr("Error") = kError;
  // NOLINTNEXTLINE(performance-unnecessary-value-param): pybind11 fixes the signature.
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      if (thrown) std::rethrow_exception(thrown);
    } catch (const Error& error) {
      // A path in the message need not be UTF-8.
      PyErr_SetObject(
          kError.ptr(),
          py::bytes(error.what()).attr("decode")("utf-8", "replace").attr("rstrip")().ptr());
    } catch (const Interrupted&) {
      PyErr_SetNone(PyExc_KeyboardInterrupt);
    }
  });
}

void bind_rendering(py::module_& module) {
  using Name = std::optional<std::string>;
  py::class_<Scene>(module, "Scene")
      .def_static(
          "load",
          [](const std::string& name) { return interruptibly([&] { return Scene::load(name); }); })
      .def_static(
          "parse",
          [](const std::string& json) { return interruptibly([&] { return Scene::parse(json); }); })
      .def("changed",
           [](const Scene& scene, const Texts& overrides, const Name& camera, const Name& target) {
             return interruptibly([&] { return scene.with(overrides, {camera, target}); });
           })
      .def("warnings", &Scene::warnings)
      .def("frames", &Scene::frames)
      .def("to_json", &Scene::to_json);
  py::class_<Frame>(module, "Frame")
      .def("pixels",
           [](const Frame& frame) {
             return shaped(frame.pixels(), frame.height(), frame.width(), 3);
           })
      .def("alpha",
           [](const Frame& frame) {
             return shaped<float>(frame.alpha(), frame.height(), frame.width(), 1);
           })
      .def("codes",
           [](const Frame& frame) { return shaped(interruptibly([&] { return frame.codes(); })); })
      .def("values",
           [](const Frame& frame, const std::string& name) { return shaped(frame.pass(name)); })
      .def("report", &Frame::report)
      .def("save", [](const Frame& frame, const std::string& path, const Name& pass) {
        return interruptibly(
            [&] { return pass ? frame.save_pass(*pass, path) : frame.save(path); });
      });
  py::class_<Renderer>(module, "Renderer")
      .def(py::init())
      .def("render", [](Renderer& renderer, const Scene& scene, const Texts& passes, int frame,
                        int threads) {
        return interruptibly([&] {
          return renderer.render(scene, {.threads = threads, .frame = frame, .passes = passes});
        });
      });
}

void bind_tools(py::module_& module) {
  using Limit = std::optional<double>;
  module.def("version", &version);
  module.def("preset_names", &preset_names);
  module.def("save_exr",
             [](const std::string& bytes, std::array<int, 3> shape, const std::string& path) {
               interruptibly([&] { save_exr(pixels_from<float>(bytes, shape), path); });
             });
  module.def("save_png",
             [](const std::string& bytes, std::array<int, 3> shape, const std::string& path) {
               interruptibly([&] { save_png(pixels_from<uint8_t>(bytes, shape), path); });
             });
  module.def("compare", [](const std::string& reference, const std::string& test, Limit flip,
                           Limit local_flip, Limit energy, Limit pixels_per_degree, bool exact,
                           int threads) {
    return interruptibly([&] {
      return compare(reference, test, {flip, local_flip, energy, pixels_per_degree, exact, threads})
          .report;
    });
  });
  module.def("bake", [](const std::string& source, bool is_text, const Texts& overrides,
                        bool resume, int threads) {
    std::string report;
    const Texts warnings = listening([&](Listener listener) {
      listener.on_result = [&](const std::string& text) { report += text; };
      Job::write_all({is_text ? Job::parse(source, overrides) : Job::load(source, overrides)},
                     {threads, {}, resume, "-"}, listener);
    });
    return std::pair(report, warnings);
  });
}

void bind_skies(py::module_& module) {
  module.def("scene_from_metar",
             [](const std::string& report, std::optional<double> latitude_deg,
                std::optional<double> longitude_deg, const std::optional<std::string>& month) {
               const WeatherScene scene = interruptibly([&] {
                 return scene_from_metar(report, {latitude_deg, longitude_deg, month});
               });
               return std::pair(scene.text, scene.warnings);
             });
  module.def("scene_from_epw", [](const std::string& file, const std::string& time) {
    const WeatherScene scene = interruptibly([&] { return scene_from_epw(file, time); });
    return std::pair(scene.text, scene.warnings);
  });
  module.def("random_scene", [](uint32_t seed, const Texts& genera, const Limits& limits) {
    return random_scene(seed, {genera, limits});
  });
  module.def("write_dataset", [](const std::string& folder, int count, uint32_t seed,
                                 const Texts& genera, const Limits& limits, const Texts& overrides,
                                 const std::optional<std::string>& camera,
                                 const std::string& format, const Texts& passes,
                                 std::array<size_t, 2> shard, bool resume, int threads) {
    return listening([&](const Listener& listener) {
      write_dataset({folder, count, seed, {genera, limits}, overrides, {camera}, format, passes},
                    {threads, {shard[0], shard[1]}, resume}, listener);
    });
  });
}

}  // namespace
}  // namespace welkin::python

PYBIND11_MODULE(_native, module) {
  welkin::python::bind_errors(module);
  welkin::python::bind_rendering(module);
  welkin::python::bind_tools(module);
  welkin::python::bind_skies(module);
}
