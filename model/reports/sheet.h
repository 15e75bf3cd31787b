#pragma once

#include "model/base/job.h"
#include "model/base/time_text.h"
#include "model/base/types.h"

#include <functional>
#include <string>
#include <variant>
#include <vector>

namespace wakeline {

/// A result as a table, which the window sorts, copies and exports and the command line prints. Cells are
/// made when asked for, on any thread, so `cell` must own what it reads.
struct Sheet {
    /// Empty where unknown.
    using Cell = std::variant<std::monostate, std::int64_t, double, std::string>;

    struct Column {
        enum class Format : std::uint8_t { Text, Number, Count, Time, Duration, Rounded, Change, Share };

        std::string title;
        /// In CSV, where times are nanoseconds.
        std::string key;
        Format format = Format::Text;
        /// In characters; 0 for what suits the format.
        int width = 0;
    };

    std::vector<Column> columns;
    std::size_t rows = 0;
    std::function<Cell(std::size_t row, std::size_t column)> cell;
    Clock clock;

    /// For people.
    [[nodiscard]] std::string text(std::size_t row, std::size_t column) const;
    /// The rows in the order of a column. Empty cells come last either way.
    [[nodiscard]] std::vector<std::uint32_t> sorted(std::size_t column, bool descending,
                                                    const Job& job) const;
    /// `order` may be empty, for the rows as they are.
    void writeCsv(const std::vector<std::uint32_t>& order, const std::function<void(std::string_view)>& sink,
                  Job& job) const;
};

template <typename T>
Sheet::Cell cellOf(std::optional<T> number) {
    return number ? Sheet::Cell(static_cast<std::int64_t>(*number)) : Sheet::Cell();
}

} // namespace wakeline
