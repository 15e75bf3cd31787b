#include "model/trace/machine.h"

#include "model/trace/trace.h"

#include <fmt/core.h>

#include <span>

namespace wakeline {

std::string_view alignmentName(Machine::Alignment alignment) {
    constexpr std::array<std::string_view, 7> names{
        "", "as_recorded", "same_file", "guest_time_shift", "clock_snapshots", "offset", "events"};
    return names[static_cast<std::size_t>(alignment)];
}

std::string sayAlignment(const Trace& trace) {
    const std::string moved = "moved by " + trace.clock().exactDuration(trace.machine.offset);
    switch (trace.machine.alignment) {
    case Machine::Alignment::First: break;
    case Machine::Alignment::AsRecorded: return "as recorded, not lined up";
    case Machine::Alignment::SameFile:
        return trace.machine.offset == 0 ? "as its file has them" : moved + ", with its file";
    case Machine::Alignment::GuestShift: return "lined up by trace-cmd's time shift for guests";
    case Machine::Alignment::Snapshots: return moved + ", from the clock snapshots";
    case Machine::Alignment::Offset: return moved + ", the offset that you gave";
    case Machine::Alignment::Events: return moved + ", from the two events that you picked";
    }
    return "those of the timeline";
}

std::string titleOfTrace(const Trace& trace) {
    const bool sharesFile = !trace.machine.name.empty() && trace.info().links.machinesInFile.size() > 1;
    return sharesFile ? fmt::format("{} ({})", trace.path, trace.machine.name) : trace.path;
}

std::string sayIfApart(const Machines& machines) {
    for (const std::shared_ptr<const Trace>& trace : std::span(machines).subspan(1)) {
        const auto meets = [&](const std::shared_ptr<const Trace>& other) {
            return other != trace && other->times.touches(trace->times);
        };
        if (!trace->events.empty() && std::ranges::none_of(machines, meets))
            return fmt::format("{} shares no time with the rest of the timeline. Its times are {}.",
                               trace->machine.name, sayAlignment(*trace));
    }
    return {};
}

TimeRange timesOfAll(const Machines& machines) {
    std::optional<TimeRange> all;
    for (const std::shared_ptr<const Trace>& trace : machines) {
        if (!trace->events.empty())
            all = trace->loadedTimes().joinedWith(all.value_or(trace->loadedTimes()));
    }
    return all.value_or(machines.front()->loadedTimes());
}

} // namespace wakeline
