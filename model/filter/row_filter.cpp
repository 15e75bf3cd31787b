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
    throw FilterError(fmt::format("The {} table has no column called {}.{}", nameOf(table), name.text,
                                  suggestion.empty() ? list + '.' : suggestion),
                      name.offset, name.length);
}

} // namespace

RowFilter::RowFilter(std::string_view text, const Trace& trace, Table table, SearchScope scope)
    : trace_(&trace), table_(table), root_(compile(parseFilter(text))) {
    for (std::size_t column = 0; column < columnsOf(table).size(); ++column) {
        const std::string& name = columnsOf(table)[column].name;
        if ((scope.eventText && name != machineColumn) || (scope.threadNames && name == "comm") ||
            (scope.spanNames && name == "name"))
            searchedColumns_.push_back(column);
    }
}

RowFilter::Condition RowFilter::compile(const FilterNode& node) const {
    Condition condition{node.kind};
    for (const FilterNode& child : node.children)
        condition.children.push_back(compile(child));
    if (node.kind == FilterNode::Kind::Words)
        condition.words.emplace(node.value.text);
    if (node.kind == FilterNode::Kind::Compare) {
        const auto column = findColumnOrShortName(columnsOf(table_), node.name.text);
        if (!column)
            failForUnknownColumn(node.name, table_);
        condition.column = *column;
        condition.comparison.emplace(node, columnsOf(table_)[*column], *trace_);
    }
    return condition;
}

bool RowFilter::matches(IntervalRef ref) const {
    thread_local TableRow row; // a new one for each interval would allocate
    row.clear();
    const auto readInterval = definitionOf(table_).readInterval;
    if (readInterval == nullptr || !readInterval(*trace_, ref, row))
        return false;
    row.add(cellOfMachine(*trace_));
    return matches(row);
}

bool RowFilter::passes(const Condition& condition, const TableRow& row) const {
    const auto childPasses = [&](const Condition& child) { return passes(child, row); };
    switch (condition.kind) {
    case FilterNode::Kind::All: return std::ranges::all_of(condition.children, childPasses);
    case FilterNode::Kind::Any: return std::ranges::any_of(condition.children, childPasses);
    case FilterNode::Kind::Not: return !passes(condition.children.front(), row);
    case FilterNode::Kind::Compare: return condition.comparison->holds(row.cells[condition.column]);
    case FilterNode::Kind::Words: break;
    }
    return std::ranges::any_of(searchedColumns_, [&](std::size_t column) {
        return condition.words->matches(row.cells[column].text);
    });
}

} // namespace wakeline
