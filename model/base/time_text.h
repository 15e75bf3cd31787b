#pragma once

#include "model/base/types.h"

#include <optional>
#include <string>
#include <string_view>

namespace wakeline {

/// One unit and one count of decimals for all the durations of a column, so that the eye can compare them.
struct DurationScale {
    Duration unit = 1;
    int decimals = 0;

    /// Three decimals of the unit that suits the largest of them.
    static DurationScale upTo(Duration largest);
    /// The same unit, down to the nanosecond.
    [[nodiscard]] DurationScale exact() const;
};

/// A trace's clock, and how its values are written for people.
struct Clock {
    std::string name;
    /// False for clocks such as `counter`, whose values are ticks of no known length.
    bool countsNanoseconds = true;

    /// "9.035372018", or the bare tick count.
    [[nodiscard]] std::string time(Timestamp time) const;
    /// "9.035372018 s", or "1234 ticks".
    [[nodiscard]] std::string timeWithUnit(Timestamp value) const;
    /// Three digits and a unit: "6.74 ms".
    [[nodiscard]] std::string roundedDuration(Duration duration) const;
    /// Every digit that is not a trailing zero: "6.737653 ms".
    [[nodiscard]] std::string exactDuration(Duration duration) const;
    /// "1,234.568 ms", or "<0.001 ms" for what would round to nothing.
    [[nodiscard]] std::string scaledDuration(Duration duration, DurationScale scale) const;
};

/// "850 MHz" or "1.8048 GHz", with every digit.
std::string frequencyText(std::int64_t kilohertz);

/// A TIME of the command line: `164.689822`, `164689822643ns` or `+200ms`.
class TimeArgument {
public:
    static std::optional<TimeArgument> parse(std::string_view text);

    /// A number with no unit is read as the trace prints its times: seconds, or ticks.
    [[nodiscard]] Timestamp resolve(const Clock& clock, Timestamp firstEvent) const;

private:
    /// The number as typed, times 10^9, so that no digit is rounded away.
    __int128_t billionths_ = 0;
    std::optional<Duration> unit_;
    bool fromFirstEvent_ = false;
};

/// A length of time with or without a sign. A number with no unit is seconds.
inline std::optional<Duration> parseDuration(std::string_view text) {
    const std::optional<TimeArgument> time = TimeArgument::parse(text);
    return time ? std::optional(time->resolve({}, 0)) : std::nullopt;
}

} // namespace wakeline
