#include "model/filter/filter.h"

#include "model/base/text.h"
#include "model/filter/event_filter.h"
#include "model/filter/row_filter.h"

namespace wakeline {

std::optional<std::string> bareWordsOf(std::string_view text) {
    try {
        const FilterNode node = parseFilter(text);
        return node.kind == FilterNode::Kind::Words ? std::optional(node.value.text) : std::nullopt;
    } catch (const FilterError&) {
        return std::nullopt;
    }
}

std::vector<Table> tablesForFilter(std::string_view text, const Catalogs& catalogs) {
    const EventCatalog& catalog = *catalogs.front();
    std::vector<Table> tables;
    std::optional<FilterError> best;
    // The table that got furthest, or has a suggestion, is likely the one that the user meant.
    const auto merit = [](const FilterError& error) {
        return std::pair(error.offset, contains(error.what(), "Did you mean"));
    };
    for (const Table table : allTables()) {
        try {
            if (table == Table::Events) [[maybe_unused]]
                const EventFilter checked(text, catalog, {}, catalogs);
            else [[maybe_unused]]
                const RowFilter checked(text, catalog.trace(), table);
            tables.push_back(table);
        } catch (const FilterError& error) {
            if (!best || merit(error) > merit(*best))
                best = error;
        }
    }
    if (tables.empty())
        throw FilterError(*best);
    return tables;
}

std::string bothFilters(std::string_view first, std::string_view second) {
    std::string both;
    for (const std::string_view text : {trimmed(first), trimmed(second)}) {
        if (text.empty())
            continue;
        const FilterNode node = parseFilter(text);
        both.append(both.empty() ? "" : " && ");
        if (node.kind == FilterNode::Kind::Words)
            both.append(quotedForFilter(node.value.text));
        else if (node.kind == FilterNode::Kind::Any) // a bare value that opens a bracket would take ours
            both.append("(").append(text).append(contains(text.substr(text.rfind(' ') + 1), "(") ? " )"
                                                                                                 : ")");
        else
            both.append(text);
    }
    return both;
}

std::string quotedForFilter(std::string_view value) {
    if (!value.empty() && std::ranges::all_of(value, isWordCharacter) && !isDigit(value.front()) &&
        tokenizeFilter(value).front().kind == FilterToken::Kind::Word)
        return std::string(value);
    std::string text(1, '"');
    for (const char c : value)
        text.append(c == '"' || c == '\\' ? 1 : 0, '\\').append(1, c);
    return text += '"';
}

} // namespace wakeline
