// What all bindings share: conversions, and running a job so that Ctrl-C can stop it.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <chrono>
#include <future>
#include <thread>

#include "pyrandis/core/graph.hpp"

namespace pyrandis::bindings {

namespace py = pybind11;

using VertexArray = py::array_t<Vertex, py::array::c_style | py::array::forcecast>;

inline Vertices to_vertices(const VertexArray& array) {
    return {array.data(), array.data() + array.size()};
}

template <class T = std::int64_t, class Range>
py::array_t<T> to_array(const Range& values) {
    py::array_t<T> array(static_cast<py::ssize_t>(std::size(values)));
    std::ranges::copy(values, array.mutable_data());
    return array;
}

/// All the sets end to end, and where each ends.
inline py::tuple to_ragged(const std::vector<Vertices>& sets) {
    std::vector<std::size_t> ends;
    Vertices all;
    for (const Vertices& set : sets) {
        all.insert(all.end(), set.begin(), set.end());
        ends.push_back(all.size());
    }
    return py::make_tuple(to_array(all), ends);
}

inline py::object to_pair(const std::optional<Edge>& edge) {
    return edge ? py::object(py::make_tuple(edge->u, edge->v)) : py::none();
}

inline py::int_ to_int(Wide value) {
    return (py::int_(value.high) << py::int_(64)) + py::int_(value.low);
}

/// Before 3.14, Python ends a daemon thread that asks for the GIL during shutdown by unwinding its
/// stack, which aborts the process at the first noexcept frame. This stops the unwinding, and
/// parks the thread as later versions do.
class ShutdownGuard {
  public:
    explicit ShutdownGuard(Control& control) : control_(control) {}

    ~ShutdownGuard() {
        if (!began_running_ || Py_IsInitialized() != 0) return;
        control_.stop = true;
        while (true) std::this_thread::sleep_for(std::chrono::hours(1));
    }

  private:
    Control& control_;
    bool began_running_ = Py_IsInitialized() != 0;  ///< The main thread may call during shutdown.
};

/// Runs job(control) on another thread without the GIL. Meanwhile this thread handles signals and
/// calls progress(fraction, best value or None). If either raises, the job is stopped and awaited;
/// then the error goes to `on_error`, whose return means that the job's result is still wanted.
template <class Job, class OnError>
auto run(const py::object& progress, Job job, OnError on_error) {
    Control control;
    auto result = std::async(std::launch::async, [&] { return job(control); });
    const ShutdownGuard guard(control);
    const auto finished = [&] {
        // Not gil_scoped_release, whose destructor would be such a frame.
        PyThreadState* const state = PyEval_SaveThread();
        const std::future_status status = result.wait_for(std::chrono::milliseconds(40));
        PyEval_RestoreThread(state);
        return status == std::future_status::ready;
    };
    try {
        while (!finished()) {
            if (PyErr_CheckSignals() != 0) throw py::error_already_set();
            if (progress.is_none()) continue;
            const auto trace = control.trace();
            const py::tuple arguments =
                py::make_tuple(control.progress.load(),
                               trace.empty() ? py::none() : py::object(to_int(trace.back().value)));
            const ShutdownGuard before_release(control);
            if (!py::reinterpret_steal<py::object>(
                    PyObject_CallObject(progress.ptr(), arguments.ptr())))
                throw py::error_already_set();
        }
    } catch (py::error_already_set& error) {
        const ShutdownGuard before_release(control);
        control.stop = true;
        while (!finished()) continue;
        on_error(error);
    }
    return result.get();
}

template <class Job>
auto run(const py::object& progress, Job job) {
    return run(progress, job, [](const py::error_already_set& error) { throw error; });
}

template <class Job>
auto run(Job job) {
    return run(py::none(), job);
}

/// Of the C++ that this module was built from. The build writes it.
const char* source_digest();

void bind_core(py::module_& module);
void bind_models(py::module_& module);
void bind_formats(py::module_& module);
void bind_search(py::module_& module);
void bind_gibbs(py::module_& module);
void bind_landscape(py::module_& module);
void bind_expansion(py::module_& module);

}  // namespace pyrandis::bindings
