// Error messages.
#pragma once

#include <locale>
#include <sstream>
#include <stdexcept>
#include <string>

namespace pyrandis {

/// An exact answer would take more memory or time than is allowed.
struct OutOfReach : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// The parts, written one after another. Inlined into flattened kernels, it would take the
/// compiler minutes.
template <class... Parts>
[[gnu::noinline]] std::string text(const Parts&... parts) {
    std::ostringstream stream;
    stream.imbue(std::locale::classic());
    (stream << ... << parts);
    return stream.str();
}

/// Throws std::invalid_argument with the message's parts unless `holds`.
template <class... Parts>
void require(bool holds, const Parts&... message) {
    if (!holds) throw std::invalid_argument(text(message...));
}

}  // namespace pyrandis
