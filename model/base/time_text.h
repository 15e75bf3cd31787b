#pragma once

#include "model/base/types.h"

#include <optional>
#include <string>
#include <string_view>

namespace wakeline {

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
};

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

} // namespace wakeline
