#pragma once

#include "model/base/text.h"
#include "model/filter/cell_condition.h"
#include "model/filter/filter.h"
#include "model/filter/search.h"

namespace wakeline {

/// A filter on one table other than the events. Safe on any thread; it reads no file.
class RowFilter {
public:
    /// Throws FilterError. An empty text passes every row. Words match any text cell or, in a scope of
    /// names alone, only `comm` or `name`.
    RowFilter(std::string_view text, const Trace& trace, Table table, SearchScope scope = {});

    [[nodiscard]] bool matches(const TableRow& row) const { return passes(root_, row); }
    /// False for an interval that is no row of the table. A wait is an interval of its thread's states.
    [[nodiscard]] bool matches(IntervalRef ref) const;

private:
    struct Condition {
        FilterNode::Kind kind = FilterNode::Kind::All;
        std::vector<Condition> children = {};
        std::size_t column = 0;
        std::optional<CellCondition> comparison = {};
        std::optional<TextMatcher> words = {};
    };

    [[nodiscard]] Condition compile(const FilterNode& node) const;
    [[nodiscard]] bool passes(const Condition& condition, const TableRow& row) const;

    const Trace* trace_;
    Table table_;
    std::vector<std::size_t> searchedColumns_;
    Condition root_;
};

} // namespace wakeline
