#pragma once

#include "model/trace/lane.h"
#include "model/trace/tracks.h"

#include <vector>

namespace wakeline {

/// What the tag of a thread's state interval holds.
class StateTag {
public:
    explicit StateTag(Tag tag) : value_(tag.value()) {}

    static Tag running(std::int16_t priority) {
        return pack(Phase::Running, static_cast<std::uint16_t>(priority));
    }
    /// `cpu` is where the thread was queued or, unless `isQueued`, only where it last ran: a sched_waking
    /// comes before the CPU is chosen.
    static Tag woken(Context waker, ShortCpu cpu, bool isQueued) {
        return pack(Phase::Woken,
                    std::uint32_t{cpu} << 3 | (isQueued ? 4U : 0U) | static_cast<unsigned>(waker));
    }
    static Tag switchedOut(Phase phase, StateId letters) { return pack(phase, letters); }
    static Tag unknown() { return pack(Phase::Unknown, 0); }
    /// Closes a wait that still lasts when the trace ends, on a CPU that is seen to be busy.
    static Tag starved(ShortCpu cpu, std::int16_t priority) {
        const bool fits = priority >= -1 && priority < 254;
        return pack(Phase::Unknown, std::uint32_t{cpu} << 9 | (fits ? priority + 2U : 0U) << 1 | 1U);
    }

    [[nodiscard]] Phase phase() const { return static_cast<Phase>(value_ & 7); }
    /// Each of these belongs to the phases of the function above that takes it.
    [[nodiscard]] std::int16_t priority() const { return static_cast<std::int16_t>(value_ >> 3); }
    [[nodiscard]] Context wakerContext() const { return static_cast<Context>(value_ >> 3 & 3); }
    [[nodiscard]] std::uint32_t likelyCpu() const { return cpuOrNone(static_cast<ShortCpu>(value_ >> 6)); }
    [[nodiscard]] std::uint32_t targetCpu() const { return (value_ >> 5 & 1) != 0 ? likelyCpu() : noCpu; }
    [[nodiscard]] StateId letters() const { return static_cast<StateId>(value_ >> 3); }
    [[nodiscard]] bool isStarved() const { return (value_ & 15) == 8; }
    [[nodiscard]] std::uint32_t starvedCpu() const { return value_ >> 12; }
    [[nodiscard]] std::int16_t starvedPriority() const {
        const auto code = static_cast<std::int16_t>(value_ >> 4 & 0xff);
        return code == 0 ? unknownPriority : static_cast<std::int16_t>(code - 2);
    }

private:
    static Tag pack(Phase phase, std::uint32_t detail) {
        using enum Activity;
        static constexpr Activity activityOfPhase[] = {None, Busy, Waiting, Waiting, None, Stalled, None};
        return {activityOfPhase[static_cast<unsigned>(phase)], detail << 3 | static_cast<unsigned>(phase)};
    }

    std::uint32_t value_;
};

/// An interval of a thread's states.
struct StateRef {
    ThreadId thread = 0;
    std::uint32_t index = 0;

    bool operator==(const StateRef&) const = default;
};

/// One life of a tid.
struct Thread {
    struct Name {
        EventId from = 0;
        NameId name = noName;
    };

    /// Tagged with StateTag.
    Lane states;
    /// One event for each time that something woke the thread, whether or not a wait followed.
    Column<EventId> wakeups;
    /// One lane for each depth. A span's tag is Busy and holds its NameId.
    std::vector<Lane> spans;
    /// Indexes of the trace's span tracks.
    std::vector<std::uint32_t> spanTracks;
    std::vector<BlockedReason> blockedReasons;
    /// In order. The first name also stands for the time before it was seen.
    std::vector<Name> names;

    Tid tid = 0;
    Tid pid = unknownTid;
    /// The pid in the thread's markers. It differs from `pid` inside a pid namespace.
    Tid claimedPid = unknownTid;
    std::uint32_t process = 0;
    /// The first event that names it, and whether that was its creation.
    EventId firstEvent = 0;
    bool wasBorn = false;
    /// Its tid came back after an exit, with no event to say how.
    bool followsDeadThread = false;
    EventId exitEvent = noEvent;
    /// Where the tid is reused, or the trace ends.
    EventId lastEvent = noEvent;
    /// The switch that took it off for good or, with no switches, its exit; else `lastEvent`.
    EventId endOfLife = noEvent;

    /// A thread whose creation the trace does not show is taken to have been there from the start.
    [[nodiscard]] bool existsDuring(EventRange events) const {
        return (!wasBorn || firstEvent < events.last) && endOfLife >= events.first;
    }
    [[nodiscard]] NameId nameAt(EventId event) const;
    [[nodiscard]] NameId lastName() const { return names.empty() ? noName : names.back().name; }
};

/// Threads that are known to belong together. A thread of no known process has one to itself.
struct Process {
    Tid pid = unknownTid;
    /// The main thread if it was seen, else the first. It comes first in `threads`.
    ThreadId leader = 0;
    std::vector<ThreadId> threads;
    Duration running = 0;
    bool hasSpans = false;
    /// Empty unless the file names the process apart from its main thread.
    std::string name = {};
    /// Indexes of the trace's span tracks and counters.
    std::vector<std::uint32_t> spanTracks = {};
    std::vector<std::uint32_t> counters = {};
};

/// Finds the thread that a tid meant at some point of the trace.
class ThreadFinder {
public:
    ThreadFinder() = default;
    explicit ThreadFinder(const std::vector<Thread>& threads);

    /// `noThread` for a tid that the trace never names.
    [[nodiscard]] ThreadId find(Tid tid, EventId event) const;

    template <typename Archive>
    void transfer(Archive& archive) {
        archive(lives_);
    }

private:
    struct Life {
        Tid tid;
        EventId firstEvent;
        ThreadId thread;
    };
    std::vector<Life> lives_;
};

} // namespace wakeline
