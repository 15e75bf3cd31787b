#pragma once

#include "model/base/text.h"

#include <vector>

namespace wakeline::text {

/// A count of lines, and the numbers of the first few.
struct LineTally {
    static constexpr std::size_t mostListed = 10;

    std::uint64_t count = 0;
    std::vector<std::uint64_t> numbers;

    void add(std::uint64_t number) {
        if (count++ < mostListed)
            numbers.push_back(number);
    }
    /// `later` counts its lines from `linesBefore`.
    void add(const LineTally& later, std::uint64_t linesBefore) {
        for (const std::uint64_t number : later.numbers)
            add(linesBefore + number);
        count += later.count - later.numbers.size();
    }

    /// "Lines 3, 7 and 20 more." `where` says of what, if not of the user's file.
    [[nodiscard]] std::string sentence(std::string_view where) const {
        std::string text = count == 1 ? "Line " : "Lines ";
        for (const std::uint64_t number : numbers)
            appendNumber(text.append(number == numbers.front() ? "" : ", "), number);
        if (count > numbers.size())
            text.append(" and ").append(groupedNumber(count - numbers.size())).append(" more");
        return text.append(where).append(".");
    }
};

} // namespace wakeline::text
