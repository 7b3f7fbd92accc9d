// What all bindings share: conversions, and running a job so that Ctrl-C can stop it.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <functional>

#include "pyrandis/core/build.hpp"

namespace pyrandis::bindings {

namespace py = pybind11;

/// An array that C++ may read as a span. NumPy copies any that is scattered, or that lies at an odd
/// address, as one from Dask or from frombuffer may.
template <class T, int flags = 0>
using Array = py::array_t<T, flags | py::array::c_style | py::detail::npy_api::NPY_ARRAY_ALIGNED_>;

using VertexArray = Array<Vertex, py::array::forcecast>;

template <class T, int flags>
std::span<const T> to_span(const py::array_t<T, flags>& array) {
    return {array.data(), static_cast<std::size_t>(array.size())};
}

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

/// Row i has the second entries of the pairs whose first is i.
inline Rows to_rows(Vertex size, const VertexArray& pairs) {
    const std::span<const Vertex> view(pairs.data(), pairs.size());
    return detail::group(size, [&](auto put) {
        for (std::size_t i = 0; i + 1 < view.size(); i += 2) {
            require(view[i] < size, "rows must be below ", size, ", not ", view[i]);
            put(view[i], view[i + 1]);
        }
    });
}

inline py::object to_pair(const std::optional<Edge>& edge) {
    return edge ? py::object(py::make_tuple(edge->u, edge->v)) : py::none();
}

inline py::int_ to_int(Wide value) {
    if (value.high == 0) return value.low;
    return (py::int_(value.high) << py::int_(64)) + py::int_(value.low);
}

using OnError = std::function<void(const py::error_already_set&)>;

/// Runs the job on another thread without the GIL. Meanwhile this thread handles signals and
/// calls progress(fraction, best value or None). If either raises, the job is stopped and awaited;
/// then the error goes to `on_error`, whose return means that the job's result is still wanted.
void supervise(Control& control, const py::object& progress, const std::function<void()>& job,
               const OnError& on_error);

/// As `supervise`, and returns job(control).
template <class Job>
auto run(const py::object& progress, Job job, const OnError& on_error) {
    using Result = std::invoke_result_t<Job, Control&>;
    Control control;
    if constexpr (std::is_void_v<Result>) {
        supervise(control, progress, [&] { job(control); }, on_error);
    } else {
        std::optional<Result> result;
        supervise(control, progress, [&] { result.emplace(job(control)); }, on_error);
        return std::move(*result);  // NOLINT(bugprone-unchecked-optional-access): or the job threw.
    }
}

template <class Job>
auto run(const py::object& progress, Job job) {
    return run(progress, job, [](const py::error_already_set& error) { throw error; });
}

template <class Job>
auto run(Job job) {
    return run(py::none(), job);
}

/// A job that visits about so many vertices, edges or table entries ends within a millisecond.
inline constexpr double brief_job = 2e4;

/// As `run`. A brief job is not worth a thread, and is over before Ctrl-C could matter.
template <class Job>
auto run_sized(double size, const py::object& progress, Job job) {
    if (size > brief_job) return run(progress, job);
    Control control;
    return job(control);
}

template <class Job>
auto run_sized(std::uint64_t size, Job job) {
    return run_sized(static_cast<double>(size), py::none(), job);
}

/// Of the C++ that this module was built from. The build writes it.
const char* source_digest();

void bind_core(py::module_& module);
void bind_weights(py::module_& module);
void bind_models(py::module_& module);
void bind_formats(py::module_& module);
void bind_search(py::module_& module);
void bind_shots(py::module_& module);
void bind_proofs(py::module_& module);
void bind_chains(py::module_& module);
void bind_counting(py::module_& module);
void bind_listing(py::module_& module);
void bind_cavity(py::module_& module);
void bind_landscape(py::module_& module);
void bind_expansion(py::module_& module);
void bind_test_hooks(py::module_& module);

}  // namespace pyrandis::bindings
