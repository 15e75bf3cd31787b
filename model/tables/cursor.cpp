#include "model/tables/cursor.h"

#include "model/base/text.h"
#include "model/trace/labels.h"

#include <fmt/core.h>

namespace wakeline {

std::string ColumnInfo::textOf(const Cell& cell, const Clock& clock) const {
    if (type == Share && cell.isNumber())
        return fmt::format("{:.1f} %", cell.real() * 100);
    const std::int64_t number = cell.integer;
    switch (cell.type == Cell::Type::Integer ? type : Any) {
    case Count: return groupedNumber(static_cast<std::uint64_t>(number));
    case Time: return clock.time(number);
    case Duration: return clock.exactDuration(number);
    case Rounded: return clock.roundedDuration(number);
    case Change: return fmt::format("{}{}", number < 0 ? '-' : '+', clock.roundedDuration(std::abs(number)));
    default: return cell.toString();
    }
}

std::string_view signOfBound(const Cell& bound) {
    return signOfBound(bound.text == boundName(Bound::AtLeast)  ? Bound::AtLeast
                       : bound.text == boundName(Bound::AtMost) ? Bound::AtMost
                                                                : Bound::None);
}

std::size_t countShown(std::span<const ColumnInfo> columns) {
    return static_cast<std::size_t>(std::ranges::count_if(columns, &ColumnInfo::isShown));
}

std::vector<ColumnInfo> columnsCalled(std::string_view names) {
    std::vector<ColumnInfo> columns;
    while (!names.empty()) {
        std::string_view type = takeUntil(names, ' ');
        const std::string_view name = takeUntil(type, ':');
        columns.push_back({std::string(name), type == "text"          ? ColumnInfo::Text
                                              : type == "number"      ? ColumnInfo::Number
                                              : name == "ts_ns"       ? ColumnInfo::Time
                                              : name.ends_with("_ns") ? ColumnInfo::Duration
                                                                      : ColumnInfo::Integer});
    }
    return columns;
}

std::optional<std::size_t> findColumn(std::span<const ColumnInfo> columns, std::string_view name) {
    for (std::size_t index = 0; index < columns.size(); ++index) {
        if (columns[index].name == name)
            return index;
    }
    return std::nullopt;
}

std::optional<std::size_t> findColumnOrShortName(std::span<const ColumnInfo> columns, std::string_view name) {
    if (const auto column = findColumn(columns, name))
        return column;
    return findColumn(columns, name == "pid" ? std::string("tid") : std::string(name).append("_ns"));
}

} // namespace wakeline
