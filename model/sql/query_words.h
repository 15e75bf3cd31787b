#pragma once

#include <string>
#include <vector>

namespace wakeline {

/// A query's names, keywords, texts and symbols, without its comments. SQLite shows nothing of its own parse.
class QueryWords {
public:
    struct Word {
        /// Without quotes, and in lower case unless it is a text.
        std::string text;
        std::size_t offset = 0;
        /// It stands in single quotes.
        bool isText = false;
    };

    explicit QueryWords(const std::string& query);

    [[nodiscard]] const std::vector<Word>& all() const { return words_; }
    /// Whether that word exists, is no text, and is one of these. `at` may have gone below zero.
    [[nodiscard]] bool is(std::size_t at, std::initializer_list<std::string_view> choices) const;
    /// How many FROM and JOIN clauses name the table.
    [[nodiscard]] std::size_t usesOf(std::string_view table) const;

private:
    std::vector<Word> words_;
};

} // namespace wakeline
