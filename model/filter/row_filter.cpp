#include "model/filter/row_filter.h"

#include "model/base/similar_names.h"

#include <fmt/core.h>

namespace wakeline {
namespace {

[[noreturn]] void failForUnknownColumn(const FilterToken& name, Table table) {
    std::vector<std::string> names;
    std::string list;
    for (const ColumnInfo& column : columnsOf(table)) {
        names.push_back(column.name);
        if (column.name.ends_with("_ns"))
            names.push_back(column.name.substr(0, column.name.size() - 3));
        list.append(list.empty() ? " It has " : ", ").append(column.name);
    }
    const std::string suggestion = didYouMean(name.text, names);
    throw FilterError(fmt::format("The {} table has no column called {}.{}",
                                  tableNames[static_cast<std::size_t>(table)], name.text,
                                  suggestion.empty() ? list + '.' : suggestion),
                      name.offset, name.length);
}

} // namespace

RowFilter::RowFilter(std::string_view text, const Trace& trace, Table table)
    : trace_(&trace), table_(table), root_(compile(parseFilter(text))) {}

RowFilter::Test RowFilter::compile(const FilterNode& node) const {
    Test test{node.kind};
    for (const FilterNode& child : node.children)
        test.children.push_back(compile(child));
    if (node.kind == FilterNode::Kind::Words)
        test.words.emplace(node.value.text);
    if (node.kind == FilterNode::Kind::Compare) {
        const auto column = findColumnOrShortName(columnsOf(table_), node.name.text);
        if (!column)
            failForUnknownColumn(node.name, table_);
        test.column = *column;
        test.comparison.emplace(node, columnsOf(table_)[*column], *trace_);
    }
    return test;
}

bool RowFilter::matches(IntervalRef ref) const {
    TableRow row;
    return readIntervalRow(*trace_, table_, ref, row) && matches(row);
}

bool RowFilter::passes(const Test& test, const TableRow& row) const {
    const auto childPasses = [&](const Test& child) { return passes(child, row); };
    switch (test.kind) {
    case FilterNode::Kind::All: return std::ranges::all_of(test.children, childPasses);
    case FilterNode::Kind::Any: return std::ranges::any_of(test.children, childPasses);
    case FilterNode::Kind::Not: return !passes(test.children.front(), row);
    case FilterNode::Kind::Compare: return test.comparison->holds(row.cells[test.column]);
    case FilterNode::Kind::Words: break;
    }
    return std::any_of(row.cells.begin(), row.cells.begin() + std::ssize(columnsOf(table_)),
                       [&](const Cell& cell) { return test.words->matches(cell.text); });
}

} // namespace wakeline
