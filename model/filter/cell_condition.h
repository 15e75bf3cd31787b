#pragma once

#include "model/filter/syntax.h"
#include "model/tables/table.h"

#include <memory>

namespace re2 {
class RE2;
}

namespace wakeline {

/// The operator and the value of one comparison, ready to judge cells. Safe on any thread.
class CellCondition {
public:
    /// Throws FilterError for a bad pattern, or a value that the column cannot have.
    CellCondition(const FilterNode& node, const ColumnInfo& column, const Trace& trace);

    [[nodiscard]] bool holds(const Cell& cell) const {
        if (cell.type == Cell::Type::Integer && number_.type == Cell::Type::Integer) [[likely]]
            return accepts_[(cell.integer >= number_.integer ? 1 : 0) +
                            (cell.integer > number_.integer ? 1 : 0)];
        return holdsUnnegated(cell) != isNegated_;
    }
    /// For something that goes by two names: `==` needs one of them to be equal, and `!=` neither.
    [[nodiscard]] bool holdsForEither(const Cell& first, const Cell& second) const {
        return (holdsUnnegated(first) || holdsUnnegated(second)) != isNegated_;
    }
    /// The value is a word or a pattern.
    [[nodiscard]] bool isTextual() const { return number_.isEmpty(); }
    /// The operator is `<`, `<=`, `>` or `>=`.
    [[nodiscard]] bool isOrdering() const { return accepts_[0] != accepts_[2]; }
    /// The value is no number, and cannot be meant as the word that a number prints as either.
    [[nodiscard]] bool seemsMistypedNumber() const;

private:
    [[nodiscard]] bool holdsUnnegated(const Cell& cell) const;
    [[nodiscard]] bool acceptsUnnegated(std::partial_ordering order) const;

    FilterOperator op_;
    bool isNegated_;
    bool isQuoted_;
    /// For a cell that is less, equal and greater.
    std::array<bool, 3> accepts_{};
    std::string text_;
    Cell number_;
    std::shared_ptr<const re2::RE2> pattern_;
};

} // namespace wakeline
