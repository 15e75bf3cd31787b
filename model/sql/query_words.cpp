#include "model/sql/query_words.h"

#include "model/base/text.h"

#include <re2/re2.h>

#include <algorithm>

namespace wakeline {

QueryWords::QueryWords(const std::string& query) {
    static const re2::RE2 pattern(
        R"((?s)\s+|--[^\n]*|/\*.*?(?:\*/|$)|)"
        R"(('(?:[^']|'')*'|"(?:[^"]|"")*"|`(?:[^`]|``)*`|\[[^\]]*\]|[\w$\x80-\xff]+|[<>=!]+|.))",
        re2::RE2::Latin1);
    re2::StringPiece rest(query);
    for (re2::StringPiece found; re2::RE2::Consume(&rest, pattern, &found);) {
        if (found.empty())
            continue;
        const char quote = found.size() > 1 && contains("'\"`[", {found.data(), 1}) ? found[0] : '\0';
        const std::size_t margin = quote != '\0' ? 1 : 0;
        std::string text;
        for (std::size_t at = margin; at < found.size() - margin;
             at += found[at] == quote && quote != '[' ? 2 : 1)
            text += found[at];
        words_.push_back({quote == '\'' ? text : caseFolded(text),
                          static_cast<std::size_t>(found.data() - query.data()), quote == '\''});
    }
}

bool QueryWords::is(std::size_t at, std::initializer_list<std::string_view> choices) const {
    return at < words_.size() && !words_[at].isText && std::ranges::count(choices, words_[at].text) != 0;
}

std::size_t QueryWords::usesOf(std::string_view table) const {
    const std::string name = caseFolded(table);
    std::size_t uses = 0;
    std::vector<bool> isInFrom{false}; // for each open bracket
    for (std::size_t at = 0; at < words_.size(); ++at) {
        const bool isTable =
            isInFrom.back() && is(at - 1, {"from", "join", ",", "(", "."}) && !is(at + 1, {"."});
        uses += (isTable || is(at - 1, {"in"})) && caseFolded(words_[at].text) == name ? 1 : 0;
        if (is(at, {"("}))
            isInFrom.push_back(isTable);
        else if (is(at, {")"}) && isInFrom.size() > 1)
            isInFrom.pop_back();
        else if (is(at, {"from", "select", "where", "group", "order", "window", "limit"}))
            isInFrom.back() = is(at, {"from"});
    }
    return uses;
}

} // namespace wakeline
