// A set of vertices that is emptied in constant time.
#pragma once

#include "pyrandis/core/graph.hpp"

namespace pyrandis {

class Marks {
  public:
    explicit Marks(Vertex n) : stamps_(n, 0) {}

    /// Makes room for the vertices below n.
    void grow(Vertex n) {
        if (stamps_.size() < n) stamps_.resize(n, 0);
    }

    void clear() {
        if (++current_ != 0) return;
        std::ranges::fill(stamps_, 0);
        current_ = 1;
    }

    void insert(Vertex v) { stamps_[v] = current_; }
    void erase(Vertex v) { stamps_[v] = 0; }
    [[nodiscard]] bool contains(Vertex v) const { return stamps_[v] == current_; }

    void assign(std::span<const Vertex> vertices) {
        clear();
        for (const Vertex v : vertices) insert(v);
    }

  private:
    Buffer<std::uint32_t> stamps_;
    std::uint32_t current_ = 1;
};

}  // namespace pyrandis
