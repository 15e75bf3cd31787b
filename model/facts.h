#pragma once

#include "model/diagnostics.h"
#include "model/types.h"

#include <string_view>
#include <vector>

// What a parser reports. It never builds a slice or a wait: the trackers in model/load do, for all formats.

namespace wakeline {

enum class FactKind : std::uint8_t {
    None,
    Switch,    ///< `subject` replaces `other` on the CPU
    Waking,    ///< `subject` is being woken, in the waker's context
    Wakeup,    ///< `subject` became runnable, perhaps reported from another CPU
    Fork,      ///< `subject` was created by the emitter, as a thread or a process
    NewThread, ///< `subject` was created in the emitter's process
    NewProcess,
    Rename, ///< `subject` was called `otherName`
    Exec,
    Exit,
    SpanBegin, ///< the emitter opens a span called `subjectName`; `other` is the pid that it claims
    SpanEnd,
};
constexpr unsigned factKindCount = static_cast<unsigned>(FactKind::SpanEnd) + 1;

/// What the CPU was doing when it emitted an event.
enum class Context : std::uint8_t { Unknown, Thread, Irq, Softirq };

/// What a thread is doing. The last four follow from the state in which it was switched out.
enum class Phase : std::uint8_t { Unknown, Running, Woken, Preempted, Sleeping, Stalled, Dead };

/// The phase for the kernel's state letters: `R+`, `S`, `D|K`...
Phase phaseAfterSwitch(std::string_view letters);

/// A number in the table of state letters, which holds at most `maxStateId` + 1.
using StateId = std::uint16_t;
constexpr StateId maxStateId = 0x7fff;

constexpr std::int16_t unknownPriority = std::numeric_limits<std::int16_t>::min();

struct Fact {
    FactKind kind = FactKind::None;
    Context context = Context::Unknown;
    Phase otherPhase = Phase::Unknown;
    StateId otherState = 0;
    std::int16_t subjectPriority = unknownPriority;
    Tid subject = unknownTid;
    NameId subjectName = noName;
    Tid other = unknownTid;
    NameId otherName = noName;
};

/// A number of lost events: 0 for none, or `unknownLoss` when some were lost but nobody counted.
using LossCount = std::uint32_t;
constexpr LossCount unknownLoss = std::numeric_limits<LossCount>::max();

constexpr LossCount addLosses(LossCount first, std::uint64_t second) {
    return second >= unknownLoss - first ? unknownLoss : static_cast<LossCount>(first + second);
}

struct DecodedEvent {
    Timestamp time = 0;
    /// With `origin`, lets the parser find the record again.
    std::uint32_t locator = 0;
    /// The thread that was on the CPU.
    Tid tid = unknownTid;
    TypeId type = 0;
    OriginId origin = 0;
    /// Events lost on this CPU just before this one.
    LossCount lostBefore = 0;
    Fact fact;
};
static_assert(sizeof(DecodedEvent) == 48);

/// In time order, events come from many chunks in turn: more than the processor's own prefetching follows.
[[gnu::always_inline]] inline void prefetchAfter(const DecodedEvent* event) {
    constexpr std::size_t distance = 8 * sizeof(DecodedEvent);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the address may lie past the chunk, where no pointer may
    __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(event) + distance));
}

/// The events of one piece of a stream, in file order.
struct DecodedChunk {
    std::vector<DecodedEvent> events;
    /// Events lost after the last one here.
    LossCount lostAfter = 0;
    Diagnostics diagnostics;
};

} // namespace wakeline
