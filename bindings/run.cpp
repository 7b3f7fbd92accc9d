#include <chrono>
#include <future>
#include <thread>

#include "common.hpp"

namespace pyrandis::bindings {
namespace {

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

}  // namespace

void supervise(Control& control, const py::object& progress, const std::function<void()>& job,
               const OnError& on_error) {
    auto result = std::async(std::launch::async, job);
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
            const auto trace = control.ledger.entries().trace;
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
    result.get();
}

}  // namespace pyrandis::bindings
