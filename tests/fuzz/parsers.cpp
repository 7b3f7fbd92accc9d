// A libFuzzer target: each parser must either refuse its input or give a graph.
#include "pyrandis/formats/dimacs.hpp"
#include "pyrandis/formats/graph6.hpp"
#include "pyrandis/formats/matrix_market.hpp"
#include "pyrandis/formats/metis.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
    using namespace pyrandis;
    const std::string_view data(bytes, size);
    const Control control;
    for (const auto read :
         {read_dimacs, read_binary_dimacs, read_metis, read_matrix_market, read_graph6}) {
        Listing listing;
        try {
            listing = read(data, control);
        } catch (const std::invalid_argument&) {
            continue;
        }
        if (listing.n > 10'000) continue;
        if (!listing.weights.empty() && listing.weights.size() != listing.n) std::abort();
        if (looped_vertices(listing.edges).size() > listing.n) std::abort();
        from_edges(listing.n, std::move(listing.edges), control);
    }
    return 0;
}
