// The extended struction (Gellner, Lamm, Schulz, Strash and Zavalnij, "Boosting data reduction for
// the maximum weight independent set problem using increasing transformations", 2021).
//
// A best set has v, or else an independent set of v's neighbours that outweighs v. So v's weight is
// certain, and v and its neighbours can give way to a clique with a vertex for each such set, which
// weighs what that set gains.
#pragma once

#include "pyrandis/search/reduce/residual.hpp"

namespace pyrandis {

/// The sets around a vertex are kept in one word each.
inline constexpr Vertex max_struction_degree = 64;

template <class Weight>
class Struction {
  public:
    explicit Struction(Residual<Weight>& graph) : graph_(graph) {}

    /// Lists the sets around v, and returns whether there are at most `most`.
    bool prepare(Vertex v, std::size_t most) {
        if (graph_.degree(v) > max_struction_degree) return false;
        center_ = v;
        graph_.list_neighbors(v, around_);
        if (std::ranges::any_of(around_,
                                [&](Vertex u) { return graph_.degree(u) > max_copied_degree; }))
            return false;
        std::ranges::sort(around_, std::greater{},
                          [&](Vertex u) { return std::pair(graph_.weight(u), u); });
        bits_.resize(graph_.size());
        for (std::size_t i = 0; i < around_.size(); ++i) bits_[around_[i]] = Mask{1} << i;
        known_ = 0;
        sets_.clear();
        most_ = most;
        room_ = max_total_weight<Weight>() - graph_.total();
        steps_left_ = steps_per_set * static_cast<std::int64_t>(most + around_.size() + 1);
        const bool few = extend(0, around_.empty() ? 0 : ~Mask{0} >> (64 - around_.size()),
                                Weight{0} - graph_.weight(v));
        for (const Vertex u : around_) bits_[u] = 0;
        return few;
    }

    /// How many vertices the prepared struction adds, less those that it removes.
    [[nodiscard]] std::int64_t growth() const {
        return std::ssize(sets_) - std::ssize(around_) - 1;
    }

    void apply() {
        graph_.gained += graph_.weight(center_);
        graph_.remove(center_);
        for (const Vertex u : around_) graph_.remove(u);
        // Each vertex beyond the neighbourhood, with the neighbours of v that it is adjacent to.
        beyond_.clear();
        for (std::size_t i = 0; i < around_.size(); ++i) {
            for (const Vertex w : graph_.neighbors(around_[i])) {
                if (bits_[w] == 0) beyond_.push_back(w);
                bits_[w] |= Mask{1} << i;
            }
        }
        std::ranges::sort(beyond_);
        added_.clear();
        for (const auto& [members, gain] : sets_) {
            row_.clear();
            std::ranges::copy_if(beyond_, std::back_inserter(row_),
                                 [&, set = members](Vertex w) { return (bits_[w] & set) != 0; });
            row_.insert(row_.end(), added_.begin(), added_.end());
            added_.push_back(graph_.add_vertex(gain, row_));
        }
        for (const Vertex w : beyond_) bits_[w] = 0;

        graph_.lifting.choose(added_, no_vertex, center_);
        for (std::size_t i = 0; i < around_.size(); ++i) {
            row_.clear();
            for (std::size_t s = 0; s < sets_.size(); ++s) {
                if ((sets_[s].first >> i & 1) != 0) row_.push_back(added_[s]);
            }
            if (!row_.empty()) graph_.lifting.choose(row_, around_[i], no_vertex);
        }
    }

  private:
    /// Bit i stands for around_[i].
    using Mask = std::uint64_t;

    /// Each new vertex copies its members' rows. Longer ones shrink more graphs, and fill them.
    static constexpr Vertex max_copied_degree = 512;
    /// The listing gives up if few of the sets that it meets are heavy enough.
    static constexpr std::int64_t steps_per_set = 8;

    /// Lists the sets made of `members`, which gain this much, and some of the `open` vertices.
    bool extend(Mask members, Mask open, Weight gain) {
        if (gain > 0) {
            sets_.emplace_back(members, gain);
            room_ -= gain;
        }
        if (sets_.size() > most_ || room_ < 0 || --steps_left_ < 0) return false;
        Weight reach = gain;
        for (Mask rest = open; rest != 0; rest &= rest - 1)
            reach += graph_.weight(around_[std::countr_zero(rest)]);
        graph_.charge(10 + std::popcount(open));
        for (; open != 0 && reach > 0; open &= open - 1) {
            const int i = std::countr_zero(open);
            const Weight weight = graph_.weight(around_[i]);
            if (!extend(members | Mask{1} << i, open & (open - 1) & ~adjacency(i), gain + weight))
                return false;
            reach -= weight;
        }
        return true;
    }

    /// Rows are read only when needed, since most listings give up early.
    Mask adjacency(int i) {
        if ((known_ >> i & 1) == 0) {
            known_ |= Mask{1} << i;
            adjacency_[i] = 0;
            for (const Vertex w : graph_.row(around_[i])) adjacency_[i] |= bits_[w];
        }
        return adjacency_[i];
    }

    Residual<Weight>& graph_;
    Vertex center_ = no_vertex;
    Vertices around_;  ///< From the heaviest down.
    std::vector<std::pair<Mask, Weight>> sets_;
    std::size_t most_ = 0;
    Weight room_ = 0;  ///< What further sets may weigh before a sum could overflow.
    std::int64_t steps_left_ = 0;
    std::array<Mask, max_struction_degree> adjacency_{};
    Mask known_ = 0;
    std::vector<Mask> bits_;  ///< For each vertex; all 0 between calls.
    Vertices beyond_;
    Vertices added_;
    Vertices row_;
};

}  // namespace pyrandis
