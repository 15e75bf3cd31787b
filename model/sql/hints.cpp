#include "model/sql/hints.h"

#include "model/base/similar_names.h"
#include "model/base/text.h"
#include "model/filter/filter.h"

#include <fmt/format.h>

namespace wakeline {
namespace {

std::string hintForUnknownTable(std::string_view name, const EventCatalog& catalog) {
    std::vector<std::string> names;
    for (SqlTable& table : sqlTables(catalog))
        names.push_back(std::move(table.name));
    const std::string suggestion = didYouMean(name, names);
    return suggestion.empty() ? fmt::format(" There are {}, and one for each event name.", listOfTables())
                              : suggestion;
}

std::string hintForUnknownColumn(std::string_view name, std::span<OfferedTable* const> used) {
    std::vector<std::string> names;
    for (const OfferedTable* table : used) {
        for (const ColumnInfo& column : table->columns)
            names.push_back(column.name);
    }
    name.remove_prefix(name.rfind('.') + 1); // a table's name or alias
    // The short names of filters are the likeliest mistake, and `ts` is too short to look similar.
    if (const std::string full = std::string(name).append("_ns");
        std::ranges::find(names, full) != names.end())
        return fmt::format(" Did you mean {}?", full);
    // If another table has the very name, to suggest it would only puzzle.
    const bool isElsewhere = std::ranges::find(names, name) != names.end();
    const std::string suggestion = isElsewhere ? std::string() : didYouMean(name, names);
    return suggestion.empty() && used.size() == 1 && !isElsewhere
               ? fmt::format(" The {} table has {}.", used.front()->table.name, fmt::join(names, ", "))
               : suggestion;
}

} // namespace

std::string withHint(const std::string& message, const EventCatalog& catalog,
                     std::span<OfferedTable* const> used) {
    std::string_view name = message;
    const std::string_view problem = takeUntil(name, ':');
    if (problem == "no such table")
        return message + '.' + hintForUnknownTable(trimmed(name), catalog);
    if (problem == "no such column")
        return message + '.' + hintForUnknownColumn(trimmed(name), used);
    if (caseFolded(message) == R"(near "index": syntax error)")
        return message + R"(. The column's name is a keyword: write "index", with the quotes.)";
    return message;
}

std::vector<std::string> doubtsAboutSqlFilter(std::string_view filter, const EventCatalog& catalog,
                                              std::span<OfferedTable* const> used) {
    std::vector<std::string> fitting;
    for (const Table table : tablesForFilter(filter, catalog)) {
        if (std::ranges::any_of(used, [&](const OfferedTable* one) { return one->table.table == table; }))
            return table == Table::Events ? doubtsAbout(filter, catalog)
                                          : doubtsAbout(filter, catalog.trace(), table);
        fitting.emplace_back(nameOf(table));
    }
    return {fmt::format("The filter narrows no table of this query. It fits only {}.",
                        listInWords(fitting, "and"))};
}

} // namespace wakeline
