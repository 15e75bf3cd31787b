#include "model/base/text.h"
#include "model/filter/filter.h"
#include "model/filter/known_values.h"
#include "model/filter/tokens.h"

#include <set>

namespace wakeline {
namespace {

using Candidates = std::set<std::string_view>;

Candidates eventNameCandidates(const EventCatalog& catalog) {
    Candidates names;
    for (const EventCatalog::Name& entry : catalog.names())
        names.insert(entry.name);
    return names;
}

Candidates nameCandidates(const EventCatalog& catalog) {
    Candidates names = eventNameCandidates(catalog);
    names.insert(catalog.fieldNames().begin(), catalog.fieldNames().end());
    for (const Table table : allTables()) {
        for (const ColumnInfo& column : columnsOf(table))
            names.insert(column.name);
    }
    return names;
}

} // namespace

FilterCompletions completeFilter(std::string_view text, std::size_t cursor, const EventCatalog& catalog) {
    using Kind = FilterToken::Kind;
    constexpr std::size_t most = 200;
    cursor = std::min(cursor, text.size());
    const std::vector<FilterToken> tokens = tokenizeFilter(text);
    const auto isWordLike = [](const FilterToken& token) {
        return token.isText() || token.kind == Kind::UnclosedQuote ||
               (!token.text.empty() && isLetter(token.text.front()));
    };
    std::size_t at = 0;
    while (tokens[at].kind != Kind::End && tokens[at].end() + (isWordLike(tokens[at]) ? 1 : 0) <= cursor)
        ++at;

    FilterCompletions result{cursor, 0, {}};
    std::string typed;
    if (isWordLike(tokens[at]) && tokens[at].offset <= cursor) {
        result = {tokens[at].offset, tokens[at].length, {}};
        typed = caseFolded(tokenizeFilter(text.substr(result.offset, cursor - result.offset)).front().text);
        if (tokens[at].kind == Kind::Word)
            typed = caseFolded(text.substr(result.offset, cursor - result.offset));
    }
    const bool isValue = at >= 2 && tokens[at - 1].kind == Kind::Operator;
    const Candidates candidates = !isValue ? nameCandidates(catalog)
                                  : tokens[at - 2].text == "event"
                                      ? eventNameCandidates(catalog)
                                      : knownValuesOf(tokens[at - 2].text, catalog.trace());
    for (const bool wantsPrefix : {true, false}) {
        for (const std::string_view candidate : candidates) {
            const std::size_t place = caseFolded(candidate).find(typed);
            if (place != std::string::npos && (place == 0) == wantsPrefix && result.candidates.size() < most)
                result.candidates.push_back(quotedForFilter(candidate));
        }
    }
    return result;
}

} // namespace wakeline
