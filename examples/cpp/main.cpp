#include <iostream>

#include "pyrandis/models/uniform.hpp"
#include "pyrandis/search/solve.hpp"

int main() {
    pyrandis::Control control;
    const pyrandis::Graph graph = pyrandis::gnm(100, 250, /*seed=*/1, control);
    const pyrandis::Bracket best =
        pyrandis::solve(graph, {.method = pyrandis::Method::exact}, control);
    std::cout << best.vertices.size() << '\n';
}
