#pragma once

#include "model/trace/rows.h"

namespace wakeline {

/// Names one row of the timeline.
struct TrackId {
    enum class Kind : std::uint8_t {
        // Headings. A Process's index is among the trace's processes.
        CpuGroup,
        Process,
        OtherGroup,
        AddedGroup,
        // By CPU number.
        Cpu,
        Runnable,
        IdleState,
        Migrations,
        /// By ThreadId.
        Thread,
        /// By index among the trace's span tracks, which those that the user added follow.
        Spans,
        Counter,
        /// By index among the tracks that the user added.
        Plot,
    };

    Kind kind = Kind::CpuGroup;
    std::uint32_t index = 0;

    static TrackId of(LaneRef lane) {
        using Lanes = LaneRef::Kind;
        return {lane.kind == Lanes::Slices  ? Kind::Cpu
                : lane.kind == Lanes::Track ? Kind::Spans
                                            : Kind::Thread,
                lane.owner};
    }

    [[nodiscard]] bool isGroup() const { return kind <= Kind::AddedGroup; }
    [[nodiscard]] bool isCpuSeries() const { return kind >= Kind::Runnable && kind <= Kind::Migrations; }
    [[nodiscard]] bool isSeries() const { return isCpuSeries() || kind >= Kind::Counter; }
    // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the 0 that an ordering is compared with
    auto operator<=>(const TrackId&) const = default;
};

} // namespace wakeline
