#pragma once

#include "parsers/io/cursor.h"

#include <vector>

namespace wakeline::tracedat {

/// The options that turn ring-buffer time into the time that `trace-cmd report -t` prints.
class TimeCorrection {
public:
    /// TIME_SHIFT: from a guest's clock to its host's. Returns the host's trace id.
    std::uint64_t readGuestShift(Cursor& option);
    /// TSC2NSEC: from cycles to nanoseconds.
    void readCycleScale(Cursor& option);
    /// DATE and OFFSET. It wraps, so a negative number subtracts.
    void addOffset(std::uint64_t nanoseconds) { offset_ += nanoseconds; }

    [[nodiscard]] bool scalesCycles() const { return multiplier_ != 0; }
    [[nodiscard]] bool changesNothing() const {
        return samplesOfCpu_.empty() && multiplier_ == 0 && offset_ == 0;
    }
    /// Like trace-cmd, this shifts only the top buffer to the host's clock.
    [[nodiscard]] std::uint64_t apply(std::uint64_t time, std::uint32_t cpu, bool isTopBuffer) const;
    /// About the most that apply() moves two CPUs' events of one moment apart.
    [[nodiscard]] std::uint64_t spreadOfCpus() const;

private:
    struct Sample {
        std::uint64_t time = 0;
        std::int64_t offset = 0;
        std::uint64_t scaling = 1;
        std::uint64_t fractionBits = 0;
    };

    [[nodiscard]] std::uint64_t shiftToHost(std::uint64_t time, const std::vector<Sample>& samples) const;

    std::vector<std::vector<Sample>> samplesOfCpu_;
    bool interpolates_ = false;
    std::uint32_t multiplier_ = 0;
    std::uint32_t shift_ = 0;
    std::uint64_t offset_ = 0;
};

} // namespace wakeline::tracedat
