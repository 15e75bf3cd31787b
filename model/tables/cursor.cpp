#include "model/tables/cursor.h"

#include "model/base/text.h"
#include "model/trace/labels.h"

#include <fmt/core.h>

namespace wakeline {

std::string ColumnInfo::textOf(const Cell& cell, const Clock& clock) const {
    if (type == Share && cell.isNumber())
        return fmt::format("{:.1f} %", cell.real() * 100);
    if (type == ShareChange && cell.isNumber())
        return fmt::format("{:+.1f} %", cell.real() * 100);
    if (type == Mean && cell.isNumber())
        return std::abs(cell.real()) < 1 && cell.real() != 0 ? fmt::format("{:.2g}", cell.real())
                                                             : fmt::format("{:.2f}", cell.real());
    if ((type == Frequency || type == IdleState) && cell.isEmpty())
        return readsFile ? "" : "unknown";
    const std::int64_t number = cell.integer;
    const Type shownAs = cell.type == Cell::Type::Integer ? type : Any;
    if (shownAs == Change) {
        std::string text =
            scale ? clock.scaledDuration(std::abs(number), *scale) : clock.roundedDuration(std::abs(number));
        return text.insert(0, number < 0 ? "-" : "+");
    }
    if (scale && (shownAs == Duration || shownAs == Rounded))
        return clock.scaledDuration(number, *scale);
    switch (shownAs) {
    case Count: return groupedNumber(static_cast<std::uint64_t>(number));
    case Time: return clock.time(number);
    case Duration: return clock.exactDuration(number);
    case Rounded: return clock.roundedDuration(number);
    case Frequency: // an event's field keeps every digit, because filters are made from it
        return fmt::format("{:.{}f} MHz", static_cast<double>(number) / 1000,
                           readsFile && number % 100 != 0 ? 3 : 1);
    case IdleState: return number < 0 ? "awake" : fmt::format("idle {}", number);
    default: return cell.toString();
    }
}

std::string ColumnInfo::exactTextOf(const Cell& cell, const Clock& clock) const {
    if (cell.type == Cell::Type::Integer && holdsDurations())
        return clock.exactDuration(cell.integer);
    if (cell.type == Cell::Type::Integer && type == Frequency)
        return frequencyText(cell.integer);
    return type == Mean ? cell.toString() : textOf(cell, clock);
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
