#pragma once

#include "model/base/types.h"
#include "model/source/diagnostics.h"

#include <string_view>
#include <vector>

// What a parser reports. It never builds a slice or a wait: the trackers in model/load do, for all formats.

namespace wakeline {

enum class FactKind : std::uint8_t {
    None,
    Switch, ///< `subject` replaces `other` on the CPU; `other` may be `unknownTid`
    /// `subject` is being woken, in the waker's context; `other` is its last CPU, if known. This and the next
    /// give `subjectPriority`, and may be isFutile().
    Waking,
    Wakeup,        ///< `subject` became runnable on CPU `other`, if known; perhaps reported from another CPU
    Unreadable,    ///< a switch or a wakeup whose fields cannot be read, which leaves a gap
    SwitchIn,      ///< `subject` gets the CPU, in formats that record the two halves of a switch apart
    SwitchOut,     ///< `other` leaves it, in the state given as for Switch
    Migrate,       ///< `subject` moves between CPUs: setMove()
    BlockedReason, ///< `subject` slept in the function `subjectName`; value() is 1 for I/O
    Fork,          ///< `subject` was created by the emitter, as a thread or a process
    NewThread,     ///< `subject` was created in the emitter's process
    NewProcess,
    Rename, ///< `subject`, which some kernels leave unknown, was called `otherName`
    Exec,   ///< `subject` runs a new program; until then its tid was `other`, if known
    Exit,
    IrqBegin, ///< the CPU enters the handler `subjectName`
    IrqEnd,
    SoftirqBegin,
    SoftirqEnd,
    Frequency, ///< CPU `subject` runs at value() kHz
    Idle,      ///< CPU `subject` enters idle state value(), or leaves idle if that is negative
    CallBegin, ///< the emitter enters `subjectName`, on its track for `spanKind`, in `context` if known
    CallEnd,   ///< names the call too, if the event does
    SpanBegin, ///< the emitter opens a span called `subjectName`; `other` is the pid that it claims
    SpanEnd,
    Instant, ///< the emitter marks a moment, with the same fields
    /// The emitter sends the transaction `other` to process `subject`, and waits for the reply.
    BinderCall,
    BinderOneWay,
    BinderReply,
    BinderReceipt, ///< the emitter takes the transaction `other`
    BinderFailure, ///< the kernel tells the emitter that no reply will come
    FlowStep,      ///< the flow value() starts at, or passes, the event that lies `subject` places back
    FlowEnd,
    /// The emitter's address space `subject` has value() bytes of the memory `subjectName`.
    OwnMemory,
    OtherMemory, ///< the same, of an address space that the emitter does not run in
    // The rest belong to process `subject`, or to none if that is `unknownTid`.
    AsyncBegin,   ///< a span `subjectName` on track `otherName`; value() tells it from others open there
    AsyncEnd,     ///< needs no `subjectName`
    AsyncInstant, ///< a moment `subjectName` on track `otherName`
    NestedBegin,  ///< a span `subjectName` on a stack that is called `otherName` and identified by value()
    NestedEnd,
    Counter,     ///< the counter `subjectName` becomes value()
    RealCounter, ///< the same, and value() holds the bits of a double
};
constexpr unsigned factKindCount = static_cast<unsigned>(FactKind::RealCounter) + 1;

/// What made a span.
enum class SpanKind : std::uint8_t {
    Sync,
    Async,
    Instant,
    Irq,
    Softirq,
    Function,
    Syscall,
    RawSyscall,
    Workqueue,
    Ext4Write,
    Ext4Sync,
    Pair,
    Binder,      ///< a synchronous call, on its caller
    BinderReply, ///< its service
    ExpectedFrame,
    ActualFrame
};

/// What a marker's name says of its span on Android.
enum class MarkerRole : std::uint8_t { None, InterfaceClient, InterfaceServer, DoFrame, DrawFrame };

/// What the CPU was doing when it emitted an event.
enum class Context : std::uint8_t { Unknown, Thread, Irq, Softirq };

/// What a thread is doing. The last four follow from the state in which it was switched out.
enum class Phase : std::uint8_t { Unknown, Running, Woken, Preempted, Sleeping, Stalled, Dead };

constexpr bool isAsleep(Phase phase) {
    return phase == Phase::Sleeping || phase == Phase::Stalled;
}

/// The phase for the kernel's state letters: `R+`, `S`, `D|K`...
Phase phaseAfterSwitch(std::string_view letters);

/// A number in the table of state letters, which holds at most `maxStateId` + 1.
using StateId = std::uint16_t;
constexpr StateId maxStateId = 0x7fff;

constexpr std::int16_t unknownPriority = std::numeric_limits<std::int16_t>::min();

/// The kernel's priorities below this are real-time.
constexpr int firstNormalPriority = 100;

struct Fact {
    FactKind kind = FactKind::None;
    Context context = Context::Unknown;
    Phase otherPhase = Phase::Unknown;
    SpanKind spanKind = SpanKind::Sync;
    StateId otherState = 0;
    std::int16_t subjectPriority = unknownPriority;
    Tid subject = unknownTid;
    NameId subjectName = noName;
    Tid other = unknownTid;
    NameId otherName = noName;

    /// Kinds that have a value have no `other`, state or priority, and keep it in their place.
    void setValue(std::int64_t value) {
        other = static_cast<Tid>(value);
        otherState = static_cast<StateId>(value >> 32);
        subjectPriority = static_cast<std::int16_t>(value >> 48);
    }
    [[nodiscard]] std::int64_t value() const {
        return std::int64_t{subjectPriority} << 48 | std::int64_t{otherState} << 32 |
               static_cast<std::uint32_t>(other);
    }

    /// Kernels before 4.3 also report the wakeup of a thread that is awake, with `success=0`.
    void setFutile(bool isFutile) { otherState = isFutile ? 1 : 0; }
    [[nodiscard]] bool isFutile() const { return otherState != 0; }

    /// perf's own record of a birth is written before the child is ready to run, so no wait starts at it.
    void setBookkeeping() { otherState = 1; }
    [[nodiscard]] bool isBookkeeping() const { return otherState != 0; }

    /// Of a CallEnd whose call was not seen to begin, or not to end.
    void setIncomplete() { otherState = 1; }
    [[nodiscard]] bool isIncomplete() const { return otherState != 0; }

    /// Of a SpanBegin.
    void setRole(MarkerRole role) { otherState = static_cast<StateId>(role); }
    [[nodiscard]] MarkerRole role() const { return static_cast<MarkerRole>(otherState); }

    /// A negative CPU is unknown.
    void setMove(std::int32_t from, std::int32_t to) {
        setValue(std::int64_t{to} << 32 | static_cast<std::uint32_t>(from));
    }
    [[nodiscard]] std::uint32_t movedFrom() const { return static_cast<std::uint32_t>(value()); }
    [[nodiscard]] std::uint32_t movedTo() const { return static_cast<std::uint32_t>(value() >> 32); }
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
