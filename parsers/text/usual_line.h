#pragma once

#include "parsers/io/byte_order.h"
#include "parsers/text/event_line.h"

#include <array>

namespace wakeline::text {

/// A short cut for the line that looks like the one before: the same columns and the same second. With the
/// places known, the processor reads the parts side by side and not each after the other.
///
/// It gives exactly what readFtraceHeader() gives.
class UsualLayout {
public:
    /// From a line that readFtraceHeader() has just read into `event`.
    void learn(std::string_view line, const EventLine& event);

    [[gnu::always_inline]] bool read(std::string_view line, EventLine& event) const {
        if (line.size() < shortestLine_)
            return false;
        const char* const start = line.data();
        const auto from = [&](std::size_t column) { return Scan({start + column, line.size() - column}); };

        Scan thread = from(dashColumn);
        Tid tid = 0;
        Tid pid = unknownTid;
        if (!thread.take('-') || !thread.takeBelow(tidBound, tid) || !thread.skipSpaces() ||
            (thread.take('(') && !takeProcess(thread, pid)) || thread.position() != start + bracket_)
            return false;

        const char* const column = start + bracket_;
        if (column[0] != '[' || !isDigit(column[1]) || !isDigit(column[2]) || !isDigit(column[3]) ||
            column[4] != ']' || column[5] != ' ')
            return false;
        const std::string_view flags(start + bracket_ + cpuWidth, flagsWidth_);
        if (!flags.empty() && (isDigit(flags.front()) || flags.front() == '(' ||
                               from(bracket_ + cpuWidth).takeLabel().size() != flagsWidth_))
            return false;

        std::uint64_t fraction = 0;
        const std::size_t secondsColumn = bracket_ + cpuWidth + flagsWidth_;
        if (((wordAt(start + secondsColumn) ^ seconds_[0]) & secondsMask_[0]) != 0 ||
            ((wordAt(start + secondsColumn + 8) ^ seconds_[1]) & secondsMask_[1]) != 0 ||
            from(fraction_).takeDigits(fraction) != fractionDigits_ || start[body_ - 2] != ':' ||
            start[body_ - 1] != ' ' || start[body_] == ' ' || start[body_] == '(')
            return false;
        event.instance = {};
        event.comm = {start, dashColumn};
        event.flags = flags;
        event.tid = tid;
        event.pid = pid;
        event.cpu =
            static_cast<std::uint32_t>((column[1] - '0') * 100 + (column[2] - '0') * 10 + (column[3] - '0'));
        event.context = flags.empty() ? Context::Unknown : contextOfLetters(flags);
        event.isInTicks = false;
        event.time = wholeSeconds_ + static_cast<Timestamp>(fraction) * unit_;
        event.text = {start + body_, line.size() - body_};
        return true;
    }

private:
    static constexpr std::size_t dashColumn = 16;
    /// `[000] `
    static constexpr std::size_t cpuWidth = 6;

    static std::uint64_t wordAt(const char* at) { return loadNative<std::uint64_t>(at); }

    std::size_t shortestLine_ = std::string_view::npos;
    // Columns.
    std::size_t bracket_ = 0;
    std::size_t fraction_ = 0;
    std::size_t body_ = 0;
    std::size_t flagsWidth_ = 0;
    std::size_t fractionDigits_ = 0;
    /// The characters between the flags and the fraction.
    std::array<std::uint64_t, 2> seconds_{};
    std::array<std::uint64_t, 2> secondsMask_{};
    Timestamp wholeSeconds_ = 0;
    Duration unit_ = 0;
};

/// Names the events that make up most of a scheduling trace, as nameEvent() would. Returns false for others.
[[gnu::always_inline]] inline bool nameUsualEvent(EventLine& event) {
    const auto tryName = [&](std::string_view label, UsualEvent usual) __attribute__((always_inline)) {
        Scan scan(event.text);
        if (!scan.take(label))
            return false;
        scan.skipSpaces();
        if (scan.peek() == '[')
            return false;
        event.name = label.substr(0, label.size() - 2);
        event.usual = usual;
        event.text = scan.rest();
        return true;
    };
    return tryName("sched_switch: ", UsualEvent::Switch) || tryName("sched_waking: ", UsualEvent::Waking) ||
           tryName("sched_wakeup: ", UsualEvent::Wakeup) || tryName("cpu_idle: ", UsualEvent::Idle);
}

} // namespace wakeline::text
