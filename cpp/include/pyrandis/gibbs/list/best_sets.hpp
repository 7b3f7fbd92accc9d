// Listing sets by falling weight with the solver, after Lawler, "A procedure for computing the K
// best solutions to discrete optimization problems", 1972.
//
// Order the undecided vertices of a best set, members first. Every other set agrees with it up to
// some place and differs there, and each such branch has a best set of its own.
#pragma once

#include <queue>

#include "pyrandis/gibbs/list/set_stream.hpp"
#include "pyrandis/search/solve.hpp"

namespace pyrandis {

/// An independent set of at least this size, or a maximum one if there is none.
inline Vertices find_set(const Graph& graph, std::uint64_t size, Control& control) {
    const SolveOptions options{.method = Method::exact,
                               .target = Wide(static_cast<std::int64_t>(size))};
    Vertices found = solve(graph, options, control).vertices;
    control.throw_if_stopped();
    return found;
}

/// The graph must outlive the stream.
template <class Weight>
class BestSets final : public SetStream {
  public:
    /// Weights may have any sign, and with none each vertex weighs 1.
    explicit BestSets(const Instance<Weight>& instance)
        : weights_(instance.weights.begin(), instance.weights.end()),
          instance_{instance.graph, weights_},
          marks_(instance.graph.n()) {}

    const Vertices* next(Control& control) override {
        if (nodes_.empty()) return list(solved({}, all_vertices(instance_.graph), control));
        while (!queue_.empty()) {
            const Branch branch = queue_.top();
            Node node = solved(branch, control);
            queue_.pop();
            if (!branch.exact && branch.place > 0)
                wait({branch.bound, false, 0, branch.parent, branch.place - 1});
            if (node.value == branch.bound) return list(std::move(node));
            // Solving it again, if its turn ever comes, spares keeping the set.
            wait({node.value, true, 0, branch.parent, branch.place});
        }
        return nullptr;
    }

  private:
    /// The sets that first differ from the parent's at this place of its order.
    struct Branch {
        Weight bound = 0;
        bool exact = false;  ///< If not, it also stands for the branches at all earlier places.
        /// Among equals the newest come first, as they leave the least to solve.
        std::uint64_t serial = 0;
        std::size_t parent = 0;
        Vertex place = no_vertex;

        auto operator<=>(const Branch&) const = default;
    };

    /// A branch with its best set.
    struct Node {
        Branch branch;
        Weight value;
        Vertices order;  ///< The members, and then the vertices that could be added to them.
        Vertex members;
        Vertices others;  ///< The remaining undecided vertices.
    };

    /// What a branch fixes of its parent's undecided vertices.
    [[nodiscard]] Vertices fixed_by(const Branch& branch) const {
        const Node& parent = nodes_[branch.parent];
        Vertices fixed(parent.order.begin(),
                       parent.order.begin() + std::min(branch.place, parent.members));
        if (branch.place >= parent.members) fixed.push_back(parent.order[branch.place]);
        return fixed;
    }

    void mark_around(std::span<const Vertex> vertices) {
        marks_.assign(vertices);
        for (const Vertex v : vertices) {
            for (const Vertex u : instance_.graph.neighbors(v)) marks_.insert(u);
        }
    }

    Node solved(const Branch& branch, Control& control) {
        const Node& parent = nodes_[branch.parent];
        const Vertices fixed = fixed_by(branch);
        Vertices free(parent.order.begin() + branch.place + 1, parent.order.end());
        free.insert(free.end(), parent.others.begin(), parent.others.end());
        mark_around(fixed);
        std::erase_if(free, [&](Vertex v) { return marks_.contains(v); });
        Node node = solved(branch, std::move(free), control);
        node.value += parent.value -
                      instance_.total(std::span(parent.order).first(parent.members)) +
                      instance_.total(fixed);
        return node;
    }

    /// Its value is that among the free vertices.
    Node solved(const Branch& branch, Vertices free, Control& control) {
        Budget budget = Budget::until_stopped(control);
        Part<Weight> part(splitter_.subgraph(instance_.graph.rows(), std::move(free), budget),
                          weights_);
        for (Weight& weight : part.weights) weight = std::max<Weight>(weight, 0);
        Vertices set =
            part.to_original(solve(part.instance(), {.method = Method::exact}, control).vertices);
        control.throw_if_stopped();
        std::erase_if(set, [&](Vertex v) { return instance_.weight(v) <= 0; });

        Node node{branch, instance_.total(set), set, static_cast<Vertex>(set.size()), {}};
        mark_around(set);
        for (const Vertex v : part.original) {
            if (!marks_.contains(v)) node.order.push_back(v);
        }
        marks_.assign(node.order);
        std::ranges::copy_if(part.original, std::back_inserter(node.others),
                             [&](Vertex v) { return !marks_.contains(v); });
        return node;
    }

    void wait(Branch branch) {
        branch.serial = ++serial_;
        queue_.push(branch);
    }

    const Vertices* list(Node node) {
        set_.assign(node.order.begin(), node.order.begin() + node.members);
        for (Branch branch = node.branch; branch.place != no_vertex;
             branch = nodes_[branch.parent].branch)
            std::ranges::copy(fixed_by(branch), std::back_inserter(set_));
        if (!node.order.empty())
            wait({node.value, false, 0, nodes_.size(), static_cast<Vertex>(node.order.size() - 1)});
        nodes_.push_back(std::move(node));
        return &set_;
    }

    std::vector<Weight> weights_;
    Instance<Weight> instance_;
    Marks marks_;
    Splitter splitter_;
    std::vector<Node> nodes_;  ///< Of the sets listed.
    std::priority_queue<Branch> queue_;
    std::uint64_t serial_ = 0;
    Vertices set_;
};

}  // namespace pyrandis
