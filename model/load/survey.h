#pragma once

#include "model/base/job.h"
#include "model/source/trace_source.h"

#include <array>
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

/// What a first pass over all chunks finds. Most loads need none: only files with several buffers, or with
/// time stamps that go far backwards, pay for it.
struct Survey {
    /// For each stream and chunk, the earliest time in it or in any later chunk of that stream.
    std::vector<std::vector<Timestamp>> earliestFrom;
    /// The buffer that provides each group of facts.
    std::array<std::uint32_t, factGroupCount> providers{};

    static Survey take(const TraceSource& source, Job& job);
};

} // namespace wakeline
