#include "model/reports/sheet.h"

#include "model/base/text.h"
#include "model/export/csv_stream.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace wakeline {

std::string Sheet::text(std::size_t row, std::size_t column) const {
    using enum Column::Format;
    const Cell value = cell(row, column);
    const Column::Format format = columns[column].format;
    if (const auto* words = std::get_if<std::string>(&value))
        return *words;
    if (const auto* real = std::get_if<double>(&value))
        return format == Share ? fmt::format("{:.1f} %", *real * 100) : fmt::format("{}", *real);
    const auto* number = std::get_if<std::int64_t>(&value);
    if (number == nullptr)
        return {};
    switch (format) {
    case Count: return groupedNumber(static_cast<std::uint64_t>(*number));
    case Time: return clock.time(*number);
    case Duration: return clock.exactDuration(*number);
    case Rounded: return clock.roundedDuration(*number);
    case Change:
        return fmt::format("{}{}", *number < 0 ? '-' : '+', clock.roundedDuration(std::abs(*number)));
    default: return std::to_string(*number);
    }
}

std::vector<std::uint32_t> Sheet::sorted(std::size_t column, bool descending, const Job& job) const {
    std::vector<Cell> keys;
    keys.reserve(rows);
    for (std::size_t row = 0; row < rows; ++row) {
        job.throwIfCancelled();
        keys.push_back(cell(row, column));
    }
    const auto isLess = [](const Cell& one, const Cell& other) {
        const auto* whole = std::get_if<std::int64_t>(&one);
        const auto* real = std::get_if<double>(&one);
        if (whole != nullptr && std::holds_alternative<double>(other))
            return static_cast<double>(*whole) < std::get<double>(other);
        if (real != nullptr && std::holds_alternative<std::int64_t>(other))
            return *real < static_cast<double>(std::get<std::int64_t>(other));
        return one < other;
    };
    std::vector<std::uint32_t> order(rows);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, [&](std::uint32_t first, std::uint32_t second) {
        if (keys[first].index() == 0 || keys[second].index() == 0)
            return keys[first].index() != 0;
        return descending ? isLess(keys[second], keys[first]) : isLess(keys[first], keys[second]);
    });
    return order;
}

void Sheet::writeCsv(const std::vector<std::uint32_t>& order,
                     const std::function<void(std::string_view)>& sink, Job& job) const {
    CsvStream csv(sink, false);
    for (const Column& column : columns)
        csv.text(column.key);
    csv.endRow();
    for (std::size_t row = 0; row < rows; ++row) {
        for (std::size_t column = 0; column < columns.size(); ++column) {
            const Cell value = cell(order.empty() ? row : order[row], column);
            if (const auto* words = std::get_if<std::string>(&value))
                csv.text(*words);
            else if (const auto* real = std::get_if<double>(&value))
                csv.digits(fmt::format("{}", *real));
            else
                value.index() == 0 ? csv.empty() : csv.number(std::get<std::int64_t>(value));
        }
        csv.endRow();
        job.throwIfCancelled();
        job.setProgress(row, rows);
    }
    csv.flush();
}

} // namespace wakeline
