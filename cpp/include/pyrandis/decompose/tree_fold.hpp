// Folding an elimination tree from the leaves up. A table is freed as soon as its parent is made.
#pragma once

#include "pyrandis/core/threads.hpp"
#include "pyrandis/decompose/algebra.hpp"
#include "pyrandis/decompose/table_index.hpp"

namespace pyrandis::detail {

/// An algebra that must know the state of each choice has decide(rank, state, without, with).
template <class Algebra>
class TreeFold {
  public:
    using Value = typename Algebra::Value;

    TreeFold(const EliminationTree& tree, Algebra& algebra, const FoldOptions& options,
             Budget& budget)
        : tree_(tree),
          algebra_(algebra),
          options_(options),
          budget_(budget),
          late_bits_(std::clamp(std::ilogb(tree.largest_table + 1) - 8, 0, most_late_bits)),
          waiting_(tree.order().size()) {}

    /// Throws OutOfReach if the tables do not fit.
    Value run() {
        std::vector<Value> roots;
        for (Vertex rank = 0; rank < waiting_.size(); ++rank) {
            Table table = make_table(rank);
            for (const Table& child : waiting_[rank]) bytes_ -= bytes_of(child.index);
            release(waiting_[rank]);
            if (tree_.separator(rank).empty())
                roots.push_back(table.values[0]);
            else
                hand_up(std::move(table));
        }
        return product_of(algebra_, std::move(roots));
    }

  private:
    using State = TableIndex::State;
    using Late = TableIndex::Late;

    /// Longer rows are searched for less often, and their look-ups leave the cache.
    static constexpr int most_late_bits = 9;
    static constexpr std::size_t entries_per_job = 1 << 15;
    static constexpr std::uint64_t work_per_entry = 12;

    struct Table {
        Vertex rank;
        TableIndex index;
        Buffer<Value> values{};
        std::size_t factors = 1;  ///< How many children's tables it is the product of.
    };

    /// Maps a state to the child's state in which the parent, its bit 0, is not chosen.
    struct Child {
        const Table* table;
        std::array<State, max_separator> bits{};
        std::vector<Late> lates;  ///< The late vertices of a parent are late in the child too.

        [[nodiscard]] State project(State state) const {
            State result = 0;
            for (; state != 0; state &= state - 1) result |= bits[std::countr_zero(state)];
            return result;
        }
    };

    [[nodiscard]] double bytes_of(const TableIndex& index) const {
        return static_cast<double>(index.size()) * bytes_per_value(algebra_) +
               static_cast<double>(index.rows().size() * sizeof(TableIndex::Row));
    }

    Table make_table(Vertex rank) {
        const double most =
            std::min((options_.memory_limit - bytes_) / bytes_per_value(algebra_), 4e9);
        Table table{rank, TableIndex(tree_, rank, late_bits_, most)};
        const TableIndex& index = table.index;
        bytes_ += bytes_of(index);
        if (bytes_ > options_.memory_limit || static_cast<double>(index.size()) > most)
            refuse_tables("more than", bytes_, options_.memory_limit);
        table.values.resize(index.size());

        // The products of the small children repeat, and a circuit then shares them.
        std::ranges::sort(waiting_[rank], {}, [](const Table& child) {
            return std::pair(child.index.size(), child.rank);
        });
        children_.clear();
        for (const Table& child : waiting_[rank]) children_.push_back(relate(table, child));

        const std::size_t jobs = 1 + index.size() / entries_per_job;
        const auto job = [&](std::size_t i) {
            const std::size_t count = index.rows().size();
            run_kernel<Algebra>([&] { fill(table, count * i / jobs, count * (i + 1) / jobs); });
        };
        if (jobs > 1 && options_.threads > 1) {
            parallel_for(jobs, options_.threads, [&](std::size_t i) {
                budget_.control().throw_if_stopped();
                job(i);
            });
            return table;
        }
        for (std::size_t i = 0; i < jobs; ++i) {
            budget_.spend_or_throw(100 + work_per_entry * children_.size() * index.size() / jobs);
            job(i);
        }
        return table;
    }

    [[nodiscard]] Child relate(const Table& parent, const Table& table) const {
        Child child{&table, {}, std::vector<Late>(std::size_t{1} << parent.index.late_bits())};
        const auto separator = tree_.separator(parent.rank);
        const auto own = tree_.separator(table.rank);
        for (std::size_t j = 0, place = 1; j < separator.size() && place < own.size(); ++j) {
            if (own[place] == separator[j]) child.bits[j] = State{1} << place++;
        }
        for (std::size_t late = 0; late < child.lates.size(); ++late)
            child.lates[late] =
                table.index.late(child.project(parent.index.state(0, static_cast<Late>(late))));
        return child;
    }

    void fill(Table& table, std::size_t first_row, std::size_t end_row) {
        const TableIndex& index = table.index;
        std::vector<std::size_t> last_found(children_.size());
        std::vector<Value> with(std::size_t{1} << index.late_bits());
        for (const TableIndex::Row& row :
             std::span(index.rows()).subspan(first_row, end_row - first_row)) {
            Value* const values = &table.values[row.start];
            multiply_children(row.early, 0, index.lates(row.blocked), values, last_found);
            if ((row.early & index.own()) != 0) continue;
            const auto lates = index.lates(row.blocked | index.late(index.own()));
            multiply_children(row.early, 1, lates, with.data(), last_found);
            const Late* const places = index.places(row.blocked);
            for (std::size_t i = 0; i < lates.size(); ++i) {
                Value& value = values[places[lates[i]]];
                value = decide(table.rank, index.state(row.early, lates[i]), value, with[i]);
            }
        }
    }

    Value decide(Vertex rank, State state, const Value& without, const Value& with) {
        if constexpr (requires { algebra_.decide(rank, state, without, with); })
            return algebra_.decide(rank, state, without, with);
        else
            return choose(algebra_, options_.names[tree_.order()[rank]], without, with);
    }

    /// For the states of one row, with the table's own vertex `chosen` or not.
    void multiply_children(State early, State chosen, std::span<const Late> lates, Value* products,
                           std::vector<std::size_t>& last_found) {
        if (children_.empty()) std::fill_n(products, lates.size(), algebra_.one());
        for (std::size_t c = 0; c < children_.size(); ++c) {
            const Child& child = children_[c];
            const TableIndex& index = child.table->index;
            const State state = child.project(early) | chosen;
            last_found[c] = index.find(state, last_found[c]);
            const TableIndex::Row& row = index.rows()[last_found[c]];
            const Value* const values = &child.table->values[row.start];
            const Late* const places = index.places(row.blocked) + index.late(state);
            for (std::size_t i = 0; i < lates.size(); ++i) {
                const Value& value = values[places[child.lates[lates[i]]]];
                products[i] = c == 0 ? value : algebra_.product(products[i], value);
            }
        }
    }

    /// Siblings with one separator are multiplied two by two, so that a hub holds few tables and
    /// its products are balanced.
    void hand_up(Table table) {
        constexpr std::size_t reach = 64;
        const auto separator = tree_.separator(table.rank);
        std::vector<Table>& siblings = waiting_[separator[0]];
        for (std::size_t back = 1; back <= std::min(reach, siblings.size()); ++back) {
            const auto other = siblings.end() - static_cast<std::ptrdiff_t>(back);
            if (other->factors != table.factors ||
                !std::ranges::equal(tree_.separator(other->rank), separator))
                continue;
            for (std::size_t i = 0; i < table.values.size(); ++i)
                table.values[i] = algebra_.product(other->values[i], table.values[i]);
            table.factors *= 2;
            bytes_ -= bytes_of(other->index);
            siblings.erase(other);
            back = 0;
        }
        siblings.push_back(std::move(table));
    }

    const EliminationTree& tree_;
    Algebra& algebra_;
    const FoldOptions& options_;
    Budget& budget_;
    unsigned late_bits_;
    std::vector<std::vector<Table>> waiting_;  ///< The tables of each vertex's children.
    std::vector<Child> children_;              ///< Of the table being made.
    double bytes_ = 0;
};

}  // namespace pyrandis::detail
