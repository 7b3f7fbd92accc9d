// How much memory this process may use.
#pragma once

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <string>

#if __has_include(<sys/resource.h>)
#include <sys/resource.h>
#include <unistd.h>
#elif defined(_WIN32)
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>
#endif

namespace pyrandis {

inline constexpr std::uint64_t no_memory_limit = ~std::uint64_t{0};

/// The least limit on the process's control group and those above it, in either version of the
/// interface. A container sees its own group as the root, and nothing at the path that is listed.
inline std::uint64_t cgroup_memory(const std::string& listing = "/proc/self/cgroup",
                                   const std::string& mount = "/sys/fs/cgroup") {
    std::uint64_t least = no_memory_limit;
    std::ifstream groups(listing);
    // Each line is ID:CONTROLLERS:PATH, with no controllers in version 2.
    for (std::string id, controllers, path; std::getline(groups, id, ':') &&
                                            std::getline(groups, controllers, ':') &&
                                            std::getline(groups, path);) {
        const bool unified = controllers.empty();
        if (!unified && controllers.find("memory") == std::string::npos) continue;
        const std::string root = unified ? mount : mount + "/memory";
        for (path += '/'; !path.empty() && path.front() == '/';) {
            path.erase(path.rfind('/'));
            std::ifstream file(root + path + (unified ? "/memory.max" : "/memory.limit_in_bytes"));
            if (std::uint64_t limit = 0; file >> limit) least = std::min(least, limit);
        }
    }
    return least;
}

/// In bytes: the least of the physical memory, the control groups' limits and the process's own.
inline std::uint64_t usable_memory() {
    static const std::uint64_t in_cgroup = cgroup_memory();
    std::uint64_t least = in_cgroup;
#if __has_include(<sys/resource.h>)
    static const auto physical =
        static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
    least = std::min<std::uint64_t>(least, physical);
    for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
        if (rlimit limit{}; getrlimit(resource, &limit) == 0)
            least = std::min<std::uint64_t>(least, limit.rlim_cur);
    }
#elif defined(_WIN32)
    MEMORYSTATUSEX status{};
    status.dwLength = sizeof status;
    if (GlobalMemoryStatusEx(&status)) least = status.ullTotalPhys;
#endif
    return least;
}

}  // namespace pyrandis
