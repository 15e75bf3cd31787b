#pragma once

#include "model/load/memory_tracker.h"

#include <map>
#include <queue>
#include <tuple>
#include <unordered_map>

namespace wakeline {

/// Builds the span tracks and counters of tracks.h.
class TrackBuilder {
public:
    explicit TrackBuilder(Trace& trace);

    void interrupt(const Fact& fact, std::uint32_t cpu, EventId event);
    void switchThreads(std::uint32_t cpu, ThreadId previous, ThreadId next, Phase phase, EventId event) {
        if (interrupts_[cpu].open != 0 || hasPreemptedSoftirqs_) [[unlikely]]
            switchSoftirqs(cpu, previous, next, phase, event);
    }
    /// A CPU that has lost events is in no interrupt that began before.
    void loseInterrupts(std::uint32_t cpu);

    void idle(const Fact& fact, EventId event) {
        if (const auto cpu = static_cast<std::uint32_t>(fact.subject); cpu < trace_.cpus.size()) {
            IdleLog& log = trace_.cpus[cpu].idle;
            log.events.append(trace_.stepMemory, event);
            log.states.append(trace_.stepMemory, static_cast<std::int8_t>(std::clamp<std::int64_t>(
                                                     fact.value(), IdleLog::awake, 127)));
        }
    }
    void frequency(const Fact& fact, EventId event);
    void count(const Fact& fact, EventId event);
    void memory(const Fact& fact, ThreadId emitter, EventId event);

    void call(const Fact& fact, ThreadId thread, std::uint32_t cpu, EventId event);
    void instant(ThreadId thread, NameId name, EventId event);
    /// For the kinds from AsyncBegin to NestedEnd.
    void processSpan(const Fact& fact, EventId event);

    /// Frames may come in any order, and overlap.
    void addMarkedFrame(Tid pid, Step start, Step end);
    /// For FlowStep and FlowEnd.
    void flow(const Fact& fact, EventId event);
    void addPendingEvents(std::vector<EventId>& events) const;

    /// Closes what is still open, and names the tracks. The processes must be known.
    void finish(EventId lastEvent);

private:
    static constexpr std::uint32_t noTrack = std::numeric_limits<std::uint32_t>::max();

    struct TrackState {
        NameId title = noName;
        /// Of a stack, its height. Of overlapping spans, the lanes that are free, lowest first.
        std::uint32_t depth = 0;
        std::priority_queue<std::uint32_t, std::vector<std::uint32_t>, std::greater<>> freeLanes = {};
        /// The kind of event that may yet report the open system call a second time.
        std::optional<SpanKind> echo = {};
    };

    struct Interrupts {
        /// Hard, then soft.
        std::array<std::uint32_t, 2> tracks{noTrack, noTrack};
        std::uint32_t open = 0;
    };

    std::uint32_t addTrack(SpanTrack track, NameId title = noName);
    std::uint32_t threadTrack(SpanKind kind, ThreadId thread, std::uint32_t cpu);
    std::uint32_t processTrack(SpanKind kind, const Fact& fact, std::optional<std::int64_t> stack);
    Column<Step>& stepsOf(std::uint32_t track, std::uint32_t depth);
    void push(std::uint32_t track, NameId name, EventId event);
    /// Returns false if nothing is open.
    bool pop(std::uint32_t track, EventId event, bool isGuess = false);
    void mark(std::uint32_t track, NameId name, EventId event);
    void overlappingSpan(const Fact& fact, EventId event);
    void abandonInterrupts(std::uint32_t cpu);
    void switchSoftirqs(std::uint32_t cpu, ThreadId previous, ThreadId next, Phase phase, EventId event);
    void beginSystemCall(const Fact& fact, std::uint32_t track, EventId event);
    NameId nameOfRawCall(const Fact& fact);
    void workItem(const Fact& fact, std::uint32_t track, std::uint32_t cpu, EventId event);
    [[nodiscard]] bool isInSoftirq(std::uint32_t cpu) const;
    [[nodiscard]] NameId innermost(std::uint32_t track) {
        return stepsOf(track, states_[track].depth - 1).back().tag.value();
    }

    Trace& trace_;
    /// In the order of the trace's span tracks.
    std::vector<TrackState> states_;
    std::vector<Interrupts> interrupts_;
    /// On PREEMPT_RT, the softirq that a thread was in when it was switched out.
    std::unordered_map<ThreadId, NameId> preemptedSoftirqs_;
    bool hasPreemptedSoftirqs_ = false;
    /// How many softirqs were seen to end, less those that were not.
    std::int64_t softirqExitBalance_ = 0;
    std::unordered_map<std::uint64_t, std::uint32_t> threadTracks_;
    std::map<std::tuple<SpanKind, Tid, NameId, std::optional<std::int64_t>>, std::uint32_t> processTracks_;
    /// The lane of each open span, by track and cookie.
    std::map<std::pair<std::uint32_t, std::int64_t>, std::uint32_t> openSpans_;
    /// By number.
    std::unordered_map<Tid, NameId> systemCallNames_;
    /// By pid and name.
    std::unordered_map<std::uint64_t, std::uint32_t> counters_;
    /// In the order of the trace's counters. The table of names is read only once the decoders are done.
    std::vector<NameId> counterNames_;
    MemoryTracker memory_{trace_};
    /// By id: the last event of each flow that has not ended.
    std::unordered_map<std::int64_t, EventId> openFlows_;
};

} // namespace wakeline
