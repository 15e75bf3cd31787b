#pragma once

#include "model/base/job.h"
#include "model/source/trace_source.h"

#include <array>
#include <optional>
#include <vector>

namespace wakeline {

/// Kinds of fact that must come from one buffer. Buffers may repeat each other's events on different clocks,
/// and mixing them would invent waits.
enum class FactGroup : std::uint8_t {
    None,
    Switches,
    Wakeups,
    Births,
    Renames,
    Execs,
    Exits,
    Markers,
    Migrations,
    BlockedReasons,
    Interrupts,
    Softirqs,
    Frequencies,
    IdleStates,
    Calls,
    Counters
};
constexpr std::size_t factGroupCount = static_cast<std::size_t>(FactGroup::Counters) + 1;

FactGroup groupOf(FactKind kind);

/// The buffer from which each CPU's facts of each group are taken.
class Providers {
public:
    Providers() = default;
    /// All come from one buffer.
    explicit Providers(std::uint32_t buffer) : onlyBuffer_(buffer) {}
    /// Takes a bit for each group that occurs in each of the source's origins.
    Providers(const SourceInfo& info, const std::vector<unsigned>& groupsOfOrigin);

    [[nodiscard]] std::uint32_t bufferOf(FactGroup group, std::uint32_t cpu) const {
        return buffers_.empty() ? onlyBuffer_
                                : buffers_[std::min<std::size_t>(cpu, buffers_.size() - 1)]
                                          [static_cast<std::size_t>(group)];
    }
    [[nodiscard]] bool provides(Origin origin, FactGroup group) const {
        return bufferOf(group, origin.cpu) == origin.buffer;
    }
    /// Whether a gap there can hide a switch, a wakeup or a marker.
    [[nodiscard]] bool shapesTimeline(Origin origin) const {
        return provides(origin, FactGroup::Switches) || provides(origin, FactGroup::Wakeups) ||
               provides(origin, FactGroup::Markers);
    }

private:
    std::uint32_t onlyBuffer_ = 0;
    /// By CPU, and last for events that name none.
    std::vector<std::array<std::uint32_t, factGroupCount>> buffers_;
};

/// Absent if several buffers have events.
std::optional<std::uint32_t> onlyBufferInUse(const SourceInfo& info);

/// What a first pass over all chunks finds. Most loads need none: only files with events in several buffers,
/// or with time stamps that go far backwards, pay for it.
struct Survey {
    /// For each stream and chunk, the earliest time in it or in any later chunk of that stream.
    std::vector<std::vector<Timestamp>> earliestFrom;
    Providers providers;

    static Survey take(const TraceSource& source, Job& job);
};

} // namespace wakeline
