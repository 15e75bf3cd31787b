#pragma once

#include "model/base/text.h"
#include "model/filter/cell_test.h"
#include "model/filter/filter.h"

namespace wakeline {

/// A filter on one table other than the events. Safe on any thread; it reads no file.
class RowFilter {
public:
    /// Throws FilterError. An empty text passes every row. Words match any text cell.
    RowFilter(std::string_view text, const Trace& trace, Table table);

    [[nodiscard]] bool matches(const TableRow& row) const { return passes(root_, row); }
    /// False for an interval that is no row of the table. A wait is an interval of its thread's states.
    [[nodiscard]] bool matches(IntervalRef ref) const;

private:
    struct Test {
        FilterNode::Kind kind = FilterNode::Kind::All;
        std::vector<Test> children = {};
        std::size_t column = 0;
        std::optional<CellTest> comparison = {};
        std::optional<TextMatcher> words = {};
    };

    [[nodiscard]] Test compile(const FilterNode& node) const;
    [[nodiscard]] bool passes(const Test& test, const TableRow& row) const;

    const Trace* trace_;
    Table table_;
    Test root_;
};

} // namespace wakeline
