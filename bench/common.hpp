// What the benchmark programs share. Each prints one JSON object.
#pragma once

#include <chrono>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <initializer_list>
#include <string>

#include "pyrandis/formats/dimacs.hpp"

namespace bench {

using namespace pyrandis;

/// How long the call takes.
template <class Call>
double seconds(Call call) {
    const auto start = std::chrono::steady_clock::now();
    call();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

inline Graph load(const std::filesystem::path& path) {
    const Control control;
    Buffer<char> text(std::filesystem::file_size(path));
    std::ifstream(path, std::ios::binary).read(text.data(), std::ssize(text));
    Listing listing = read_dimacs({text.data(), text.size()}, control);
    release(text);
    return from_edges(listing.n, std::move(listing.edges), control);
}

/// On Linux; elsewhere 0.
inline double peak_megabytes() {
    std::ifstream status("/proc/self/status");
    for (std::string line; std::getline(status, line);) {
        if (line.starts_with("VmHWM:")) return std::stod(line.substr(6)) * 1024 / 1e6;
    }
    return 0;
}

inline void print(std::initializer_list<std::pair<const char*, double>> fields) {
    std::printf("{");
    for (const auto& [name, value] : fields) std::printf("\"%s\": %.10g, ", name, value);
    std::printf("\"megabytes\": %.0f}\n", peak_megabytes());
}

}  // namespace bench
