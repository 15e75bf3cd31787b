#include "model/base/time_text.h"

#include "model/base/text.h"

#include <fmt/core.h>

#include <array>
#include <cstdlib>

namespace wakeline {
namespace {

constexpr Duration second = 1'000'000'000;

struct Unit {
    std::string_view name;
    Duration length;
    int decimals;
};
/// The first of each length is the one that is written. Keyboards give either a micro sign or a Greek mu.
constexpr std::array<Unit, 6> units{{{"s", second, 9},
                                     {"ms", 1'000'000, 6},
                                     {"µs", 1'000, 3},
                                     {"us", 1'000, 3},
                                     {"\u03bcs", 1'000, 3},
                                     {"ns", 1, 0}}};

const Unit& unitFor(Duration duration) {
    for (const Unit& unit : units) {
        if (std::abs(duration) >= unit.length)
            return unit;
    }
    return units.back();
}

std::string decimal(std::int64_t value, const Unit& unit) {
    return fmt::format("{}{}.{:0{}}", value < 0 ? "-" : "", std::abs(value) / unit.length,
                       std::abs(value) % unit.length, unit.decimals);
}

} // namespace

std::string Clock::time(Timestamp time) const {
    return countsNanoseconds ? decimal(time, units.front()) : std::to_string(time);
}

std::string Clock::timeWithUnit(Timestamp value) const {
    return time(value) + (countsNanoseconds ? " s" : " ticks");
}

std::string Clock::roundedDuration(Duration duration) const {
    if (!countsNanoseconds || unitFor(duration).length == 1)
        return exactDuration(duration);
    // What rounds up to a power of ten is written as that power is: 999.6 µs as 1.00 ms.
    const Unit& unit = unitFor(std::min(std::abs(duration), second) * 10'000 / 9'995);
    const double value = static_cast<double>(duration) / static_cast<double>(unit.length);
    const double size = std::abs(value);
    return fmt::format("{:.{}f} {}", value, size >= 99.95 ? 0 : size >= 9.995 ? 1 : 2, unit.name);
}

std::string Clock::exactDuration(Duration duration) const {
    if (!countsNanoseconds)
        return fmt::format("{}{}", duration < 0 ? "-" : "",
                           counted(static_cast<std::uint64_t>(std::abs(duration)), "tick"));
    const Unit& unit = unitFor(duration);
    std::string number = decimal(duration, unit);
    number.erase(number.find_last_not_of('0') + 1);
    if (number.back() == '.')
        number.pop_back();
    return fmt::format("{} {}", number, unit.name);
}

DurationScale DurationScale::upTo(Duration largest) {
    // Three decimals of a second would hide most of what shares a column with a few seconds.
    const Unit& unit = unitFor(largest >= 100 * second ? second : std::min(largest, second - 1));
    return {unit.length, std::min(unit.decimals, 3)};
}

DurationScale DurationScale::exact() const {
    return {unit, unitFor(unit).decimals};
}

std::string Clock::scaledDuration(Duration duration, DurationScale scale) const {
    if (!countsNanoseconds)
        return exactDuration(duration);
    std::uint64_t perUnit = 1;
    for (int decimal = 0; decimal < scale.decimals; ++decimal)
        perUnit *= 10;
    const std::uint64_t step = static_cast<std::uint64_t>(scale.unit) / perUnit;
    const std::uint64_t steps = (static_cast<std::uint64_t>(std::abs(duration)) + step / 2) / step;
    const bool isTiny = steps == 0 && duration > 0;
    std::string text = isTiny ? "<" : duration < 0 ? "-" : "";
    text += groupedNumber(steps / perUnit);
    if (scale.decimals != 0)
        text += fmt::format(".{:0{}}", isTiny ? 1 : steps % perUnit, scale.decimals);
    return text.append(" ").append(unitFor(scale.unit).name);
}

std::string frequencyText(std::int64_t kilohertz) {
    const auto value = static_cast<double>(kilohertz);
    return value >= 1e6 ? fmt::format("{} GHz", value / 1e6) : fmt::format("{} MHz", value / 1e3);
}

std::optional<TimeArgument> TimeArgument::parse(std::string_view text) {
    TimeArgument result;
    text = trimmed(text);
    result.fromFirstEvent_ = text.starts_with('+');
    const bool negative = text.starts_with('-');
    if (result.fromFirstEvent_ || negative)
        text.remove_prefix(1);

    std::string_view fraction = text.substr(0, text.find_first_not_of("0123456789."));
    if (const std::string_view suffix = trimmed(text.substr(fraction.size())); !suffix.empty()) {
        const auto* unit = std::ranges::find(units, suffix, &Unit::name);
        if (unit == units.end())
            return std::nullopt;
        result.unit_ = unit->length;
    }
    const std::string_view whole = takeUntil(fraction, '.');
    const auto wholeValue = whole.empty() ? std::uint64_t{0} : parseNumber<std::uint64_t>(whole);
    if (!wholeValue || (whole.empty() && fraction.empty()) || contains(fraction, "."))
        return std::nullopt;

    result.billionths_ = *wholeValue;
    for (std::size_t place = 0; place < 9; ++place)
        result.billionths_ = result.billionths_ * 10 + (place < fraction.size() ? fraction[place] - '0' : 0);
    if (negative)
        result.billionths_ = -result.billionths_;
    return result;
}

Timestamp TimeArgument::resolve(const Clock& clock, Timestamp firstEvent) const {
    const Duration unit = unit_.value_or(clock.countsNanoseconds ? second : 1);
    const __int128_t time = billionths_ * unit / second + (fromFirstEvent_ ? firstEvent : 0);
    return static_cast<Timestamp>(std::clamp<__int128_t>(time, -timeLimit, timeLimit));
}

} // namespace wakeline
