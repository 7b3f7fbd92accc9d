// Running one job for each line of a graph6 text.
#pragma once

#include <future>

#include "common.hpp"
#include "pyrandis/core/threads.hpp"
#include "pyrandis/formats/graph6.hpp"

namespace pyrandis::bindings {

/// The columns that the table of any job begins with.
struct Sizes {
    Vertices n;
    Vertices m;
};

/// Calls job(index, graph, its looped vertices, control). The threads cannot share a control, which
/// holds the ledger of one search, so a further thread passes on a stop.
template <class Job>
Sizes for_each_graph(const std::vector<std::string_view>& lines, unsigned threads, Job job) {
    constexpr std::size_t turns_per_thread = 64;
    const std::size_t chunk = 1 + lines.size() / (turns_per_thread * threads);
    Sizes sizes{Vertices(lines.size()), Vertices(lines.size())};
    std::vector<Control> controls(threads);
    std::atomic<std::size_t> next = 0;
    const auto work = [&](unsigned thread) {
        Control& own = controls[thread];
        for (std::size_t first = chunk * next++; first < lines.size(); first = chunk * next++) {
            for (std::size_t i = first; i < std::min(first + chunk, lines.size()); ++i) {
                own.throw_if_stopped();
                Listing listing = read_graph6(lines[i], own);
                const Vertices looped = looped_vertices(listing.edges);
                const Graph graph = from_edges(listing.n, std::move(listing.edges), own);
                sizes.n[i] = graph.n();
                sizes.m[i] = static_cast<Vertex>(graph.m());
                job(i, graph, looped, own);
            }
        }
    };
    run([&](const Control& whole) {
        auto done = std::async(std::launch::async, [&] { run_threads(threads, work); });
        while (done.wait_for(std::chrono::milliseconds(10)) != std::future_status::ready) {
            for (Control& own : controls) own.stop = whole.stopped();
        }
        done.get();
    });
    return sizes;
}

}  // namespace pyrandis::bindings
