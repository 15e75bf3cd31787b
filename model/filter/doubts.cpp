#include "model/base/similar_names.h"
#include "model/base/text.h"
#include "model/filter/event_filter.h"
#include "model/filter/filter.h"
#include "model/filter/known_values.h"
#include "model/filter/row_filter.h"

#include <fmt/core.h>

namespace wakeline {
namespace {

/// Each of these returns an empty text if it has no doubt.
std::string doubtAboutName(const FilterNode& node, std::string_view column, const Trace& trace) {
    constexpr std::array<std::string_view, 7> fullyKnown{
        machineColumn, "comm", "state", "end_state", "kind", "waker_context", "instance"};
    const std::string& value = node.value.text;
    const bool isEquality = node.op == FilterOperator::Equal || node.op == FilterOperator::NotEqual;
    if (!isEquality || value.empty() || std::ranges::find(fullyKnown, column) == fullyKnown.end())
        return {};
    const std::set<std::string_view> known = knownValuesOf(column, trace);
    if (known.contains(value))
        return {};
    return fmt::format("{} is never {} in this trace.{}", column, quotedForFilter(value),
                       didYouMean(value, std::vector<std::string>(known.begin(), known.end())));
}

std::string doubtAboutUnit(const FilterNode& node, std::string_view column, const Trace& trace) {
    constexpr Duration nanosecondsInSecond = 1'000'000'000;
    const std::string& value = node.value.text;
    const bool isPattern = node.op == FilterOperator::Match || node.op == FilterOperator::NoMatch;
    if (isPattern || !column.ends_with("_ns") || !trace.clock().countsNanoseconds)
        return {};
    bool isMeantInAnotherUnit =
        contains(value, ".") && value.find_first_not_of("0123456789.") == std::string::npos;
    if (column == "ts_ns") { // a point means seconds here, and it is whole seconds that mislead
        const Timestamp time = parseNumber<Timestamp>(value).value_or(0);
        isMeantInAnotherUnit =
            0 < time && time < trace.times.start && time <= trace.times.end / nanosecondsInSecond + 1;
    }
    if (!isMeantInAnotherUnit)
        return {};
    return fmt::format("{0} is compared with {1} nanoseconds. For another unit, write {1}s, {1}ms or {1}us.",
                       node.name.text, value);
}

void collectDoubts(const FilterNode& node, const Trace& trace, Table table,
                   std::vector<std::string>& doubts) {
    for (const FilterNode& child : node.children)
        collectDoubts(child, trace, table, doubts);
    const auto column = node.kind == FilterNode::Kind::Compare
                            ? findColumnOrShortName(columnsOf(table), node.name.text)
                            : std::nullopt;
    if (!column)
        return;
    for (const auto doubtAbout : {doubtAboutName, doubtAboutUnit}) {
        if (std::string doubt = doubtAbout(node, columnsOf(table)[*column].name, trace); !doubt.empty())
            doubts.push_back(std::move(doubt));
    }
}

} // namespace

std::vector<std::string> doubtsAbout(std::string_view text, const Trace& trace, Table table) {
    [[maybe_unused]] const RowFilter checked(text, trace, table);
    std::vector<std::string> doubts;
    collectDoubts(parseFilter(text), trace, table, doubts);
    return doubts;
}

std::vector<std::string> doubtsAbout(std::string_view text, const EventCatalog& catalog) {
    std::vector<std::string> doubts = EventFilter(text, catalog).warnings();
    collectDoubts(parseFilter(text), catalog.trace(), Table::Events, doubts);
    return doubts;
}

} // namespace wakeline
