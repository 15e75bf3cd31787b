#include "model/sql/mistakes.h"

#include "model/base/similar_names.h"
#include "model/base/text.h"

#include <fmt/format.h>

namespace wakeline {
namespace {

std::string hintForUnknownTable(std::string_view name, const Catalogs& catalogs) {
    std::vector<std::string> names;
    for (SqlTable& table : sqlTables(catalogs))
        names.push_back(std::move(table.name));
    const std::string suggestion = didYouMean(name, names);
    return suggestion.empty() ? fmt::format(" There are {}, and one for each event name.", listOfTables())
                              : suggestion;
}

std::string hintForUnknownColumn(std::string_view name, std::span<const OfferedTable* const> used) {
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

/// What a text is compared with.
struct Operand {
    /// The word that may be a column's name.
    std::size_t word = 0;
    /// SQLite turns a text into a number for a column, but not for what min() or the like makes of it.
    bool isAggregated = false;
    std::size_t comparison = 0;
};

/// Absent if the text at that place is no operand of a comparison, nor the first of a list after IN.
std::optional<Operand> operandFor(const QueryWords& words, std::size_t at) {
    const auto compares = [&](std::size_t place) {
        return words.is(place, {"=", "==", "!=", "<>", "<", "<=", ">", ">=", "is"});
    };
    if (words.is(at - 1, {"|"}) || words.is(at + 1, {"|"}))
        return std::nullopt;
    std::size_t comparison = at - 1;
    if (words.is(at - 1, {"("}) && words.is(at - 2, {"in"})) {
        comparison = at - 2;
    } else if (words.is(at - 1, {"and"}) && words.is(at - 3, {"between"})) {
        comparison = at - 3;
    } else if (!compares(at - 1) && !words.is(at - 1, {"between"})) {
        const std::size_t word = at + (words.is(at + 3, {"."}) ? 4 : 2);
        const bool isOperand =
            compares(at + 1) && word < words.all().size() && !words.is(word + 1, {"(", "|", "-"});
        return isOperand ? std::optional(Operand{word, false, at + 1}) : std::nullopt;
    }
    const std::size_t last = comparison - (words.is(comparison - 1, {"not"}) ? 2 : 1);
    const auto before = [&](std::size_t word) { return word - (words.is(word - 1, {"."}) ? 3 : 1); };
    if (words.is(last, {")"}) && words.is(before(last - 1) - 1, {"min", "max", "sum", "avg", "median"}))
        return Operand{last - 1, true, comparison};
    return words.is(before(last), {"|"}) ? std::nullopt : std::optional(Operand{last, false, comparison});
}

/// Whether a text cannot be meant for a field, whose cells alone tell its type: a number in quotes misses the
/// numbers, and any other text needs some cell that is a text.
bool missesField(const OfferedTable& table, std::size_t column, bool spellsNumber) {
    const MachineRows rows = table.rows(false);
    bool hasNumbers = false;
    for (const auto cursor = rows.open({}, table.scope.job); cursor->next();) {
        const Cell::Type type = cursor->cell(column).type;
        hasNumbers = hasNumbers || type == Cell::Type::Integer || type == Cell::Type::Real;
        if (spellsNumber ? hasNumbers : type == Cell::Type::Text || type == Cell::Type::Unsigned)
            return spellsNumber;
    }
    return hasNumbers;
}

/// Whether the operand is a number that the text will never equal.
bool isMismatch(const SqlScope& scope, const Operand& operand, const std::string& text) {
    const std::string& name = scope.words.all()[operand.word].text;
    const Cell number = Cell::ofText(text).asNumber();
    const bool spellsNumber =
        number.isNumber() && number.type != Cell::Type::Unsigned && !contains(caseFolded(text), "x");
    bool isColumn = false;
    for (const OfferedTable* table : scope.used) {
        for (std::size_t at = 0; at < table->columns.size(); ++at) {
            const ColumnInfo& column = table->columns[at];
            if (caseFolded(column.name) != name)
                continue;
            isColumn = true;
            if (column.type == ColumnInfo::Any
                    ? !missesField(*table, at, spellsNumber)
                    : !column.isNumeric() || (spellsNumber && !operand.isAggregated))
                return false;
        }
    }
    // Of an alias or a sum nothing is known, but nobody puts texts in order with `1ms`.
    return isColumn || (!number.isNumber() && TimeArgument::parse(text) &&
                        scope.words.is(operand.comparison, {"<", "<=", ">", ">=", "between"}));
}

} // namespace

std::string withHint(const std::string& message, std::optional<std::size_t> offset, const SqlScope& scope) {
    std::string_view name = message;
    const std::string_view problem = takeUntil(name, ':');
    if (problem == "no such table")
        return message + '.' + hintForUnknownTable(trimmed(name), scope.catalogs);
    if (problem == "no such column") {
        const bool isQuoted = offset && scope.request.query[*offset] == '"';
        return message + '.' + hintForUnknownColumn(trimmed(name), scope.used) +
               (isQuoted ? " A text needs single quotes." : "");
    }
    if (caseFolded(message) == R"(near "index": syntax error)")
        return message + R"(. The column's name is a keyword: write "index", with the quotes.)";
    return message;
}

void refuseTextsForNumbers(const SqlScope& scope) {
    const QueryWords& words = scope.words;
    std::set<std::string> aliases;
    for (std::size_t at = 0; at < words.all().size(); ++at) {
        if (words.is(at - 1, {"as"}))
            aliases.insert(words.all()[at].text);
    }
    std::optional<Operand> operand;
    for (std::size_t at = 0; at < words.all().size(); ++at) {
        const auto& [text, offset, isText] = words.all()[at];
        if (!isText)
            continue;
        const bool continuesList = operand && words.is(operand->comparison, {"in"}) &&
                                   words.is(at - 1, {","}) && words.all()[at - 2].isText;
        operand = continuesList ? operand : operandFor(words, at);
        const std::optional<TimeArgument> time = TimeArgument::parse(text);
        const bool hasUnit = time && text.ends_with('s');
        // `!= ''` is a common way to leave out NULL, and an alias may hide a column behind a text.
        if (!operand || (text.empty() && words.is(operand->comparison, {"!=", "<>"})) ||
            (!hasUnit && aliases.contains(words.all()[operand->word].text)) ||
            !isMismatch(scope, *operand, text))
            continue;
        const std::string advice = hasUnit
                                       ? fmt::format("Times are nanoseconds: write {}.", time->resolve({}, 0))
                                   : text.empty() ? "For an empty cell, write IS NULL."
                                                  : "Write a number, without quotes.";
        throw SqlError(fmt::format("'{}' is a text, and is compared with a number. {}", text, advice),
                       offset);
    }
}

const OfferedTable* chooseNarrowedTable(const SqlScope& scope, std::vector<std::string>& warnings) {
    const std::vector<Table> tables = tablesForFilter(scope.request.filter, scope.catalogs);
    std::vector<const OfferedTable*> fitting = scope.used;
    std::erase_if(fitting,
                  [&](const OfferedTable* one) { return std::ranges::count(tables, one->table.table) == 0; });
    std::vector<std::string> names;
    if (fitting.empty()) {
        for (const Table table : tables)
            names.emplace_back(nameOf(table));
        warnings.push_back(fmt::format("The filter narrows no table of this query. It fits only {}.",
                                       listInWords(names, "and")));
        return nullptr;
    }
    for (const OfferedTable* table : fitting)
        names.push_back(table->table.name);
    bool hasFirst = fitting.front() == scope.used.front();
    for (std::size_t at = 0; at < scope.words.all().size(); ++at)
        hasFirst = hasFirst && !scope.words.is(at, {"union", "intersect", "except"});
    const bool isTie = fitting.size() > 1 && !hasFirst;
    if (isTie || scope.words.usesOf(names.front()) > 1) {
        throw SqlError(fmt::format("It is unclear what the filter should narrow, because the query reads {}. "
                                   "Put the condition in the query.",
                                   isTie ? listInWords(names, "and") : names.front() + " more than once"));
    }
    warnings = fitting.front()->rows(true).doubts();
    if (fitting.size() > 1) {
        warnings.push_back(fmt::format("The filter narrows {}, the query's first table, and leaves {} whole.",
                                       names.front(), listInWords(std::span(names).subspan(1), "and")));
    }
    return fitting.front();
}

} // namespace wakeline
