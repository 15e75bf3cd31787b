#include "model/source/diagnostics.h"

#include <algorithm>

namespace wakeline {
namespace {

ProblemWording wordingOf(Problem problem) {
    switch (problem) {
    case Problem::TruncatedFile:
        return {"truncated_file", "The file is cut short. The events before the cut were kept."};
    case Problem::RecoveredLayout:
        return {"recovered_layout", "The file's table of CPUs is missing, so CPU numbers were inferred from "
                                    "the order of the data and may be wrong."};
    case Problem::DamagedMetadata:
        return {"damaged_metadata", "Part of the file's description of itself is damaged and was skipped."};
    case Problem::DamagedStream:
        return {"damaged_stream", "The compressed data is damaged. What came before the damage was kept."};
    case Problem::DamagedChunk:
        return {"damaged_chunk", "Compressed blocks could not be unpacked. They are shown as gaps."};
    case Problem::DamagedPage:
        return {"damaged_page", "Ring-buffer pages are damaged. What could not be read is shown as gaps."};
    case Problem::ShortEvent:
        return {"short_event", "Events are shorter than their format says. They are listed, but the schedule "
                               "does not use them."};
    case Problem::UnknownEventType:
        return {"unknown_event_type",
                "Events have a type that the file does not describe. They are shown as bytes."};
    case Problem::UnreadBuffer:
        return {"unread_buffer",
                "Buffers that hold a latency tracer's text, not binary events, were skipped."};
    case Problem::LostEvents:
        return {"lost_events",
                "Events were lost, which leaves gaps. Rows that overlap a gap are marked incomplete."};
    case Problem::OverwrittenEvents:
        return {"overwritten_events",
                "The kernel overwrote events before they were read. Record with a larger buffer (-b)."};
    case Problem::DroppedEvents:
        return {"dropped_events", "The kernel refused new events because a buffer was full. "
                                  "Record with a larger buffer (-b)."};
    case Problem::OutOfOrder:
        return {"out_of_order", "Time stamps go backwards on a CPU. The events were sorted by time."};
    case Problem::TimeOutOfRange:
        return {"time_out_of_range", "Time stamps lie beyond 2^62 ns and were set to that limit."};
    case Problem::MixedClocks:
        return {"mixed_clocks", "The buffers use different clocks, so their times cannot be compared."};
    case Problem::SwitchMismatch:
        return {"switch_mismatch", "Switches name another thread than the one known to be running, so "
                                   "switches are missing. Those stretches are gaps."};
    case Problem::InferredGaps: return {"inferred_gaps", "Part of the schedule was not recorded."};
    case Problem::Contradictions:
        return {"contradictions",
                "Some events do not fit those before them, although every CPU was being recorded. The rows "
                "concerned are marked incomplete.",
                false};
    case Problem::ShiftedStates:
        return {"shifted_states",
                "This kernel records the state of a thread that is switched out one bit too high. The events "
                "show what was recorded, and the schedule uses the true states.",
                false};
    case Problem::NoCpu:
        return {"no_cpu", "Switches or interrupts do not say on which CPU they happened, so the schedule "
                          "does not use them."};
    case Problem::ClockNotTime:
        return {"clock_not_time", "The clock does not count nanoseconds. Times and durations are raw ticks."};
    case Problem::NoEvents: return {"no_events", "The trace holds no events."};
    case Problem::NoSwitches: return {"no_switch_events", "There is no schedule.", false};
    case Problem::NoWakeups: return {"no_wakeup_events", "Waits after a sleep cannot be seen.", false};
    case Problem::OtherBuffersIgnored:
        return {"other_buffers_ignored",
                "Several buffers hold the same kind of scheduling event or marker. All "
                "are listed, but the timeline takes each kind from one buffer.",
                false};
    case Problem::UnmatchedSpanEnd:
        return {"unmatched_span_end", "End markers had no open span and were ignored.", false};
    case Problem::UnfinishedSpan:
        return {"unfinished_span", "Spans were still open when their thread or the trace ended.", false};
    case Problem::RepeatedSpanStart:
        return {"repeated_span_start", "Async spans were started again while open. The first start counts.",
                false};
    case Problem::MalformedMarker:
        return {"malformed_marker",
                "Markers start like a span or a counter but lack its fields. They are shown as instants.",
                false};
    }
    return {};
}

} // namespace

void Diagnostics::Tally::add(std::uint64_t more, std::string_view firstDetail) {
    count += more;
    if (detail.empty())
        detail = firstDetail;
}

void Diagnostics::add(Problem problem, std::uint64_t count, std::string_view detail) {
    if (count != 0)
        tallies_.try_emplace(problem, Tally{0, {}, wordingOf(problem)}).first->second.add(count, detail);
}

void Diagnostics::add(const ProblemWording& problem, std::uint64_t count, std::string_view detail) {
    if (count != 0)
        formatTallies_.try_emplace(problem.code, Tally{0, {}, problem}).first->second.add(count, detail);
}

void Diagnostics::add(const Diagnostics& other) {
    for (const auto& [problem, tally] : other.tallies_)
        add(problem, tally.count, tally.detail);
    for (const auto& [code, tally] : other.formatTallies_)
        add(tally.wording, tally.count, tally.detail);
}

std::uint64_t Diagnostics::count(Problem problem) const {
    const auto found = tallies_.find(problem);
    return found == tallies_.end() ? 0 : found->second.count;
}

std::vector<Diagnostic> Diagnostics::list() const {
    std::vector<Diagnostic> all;
    const auto append = [&](const Tally& tally) {
        std::string message(tally.wording.message);
        if (!tally.detail.empty())
            message.append(" ").append(tally.detail);
        all.push_back({tally.wording.code, tally.count, std::move(message), tally.wording.isWarning});
    };
    for (const auto& [problem, tally] : tallies_)
        append(tally);
    for (const auto& [code, tally] : formatTallies_)
        append(tally);
    std::ranges::stable_sort(all, std::greater(), &Diagnostic::isWarning);
    return all;
}

} // namespace wakeline
