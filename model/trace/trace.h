#pragma once

#include "model/source/trace_source.h"
#include "model/trace/event_table.h"
#include "model/trace/gaps.h"
#include "model/trace/machine.h"
#include "model/trace/notes.h"
#include "model/trace/stack_index.h"
#include "model/trace/threads.h"
#include "model/trace/tracks.h"

#include <memory>
#include <string>
#include <vector>

namespace wakeline {

struct Cpu {
    static constexpr std::uint32_t vacant = (1U << 29) - 1;

    struct SliceDetail {
        std::int16_t priority = unknownPriority;
        StateId endState = 0;
    };

    /// A slice's tag holds its ThreadId, and is Busy unless that is the idle task. Between separate out and
    /// in records, it holds `vacant`.
    Lane slices;
    /// One for each slice.
    Column<SliceDetail> details;
    /// Where it is not known which thread was here.
    GapSet gaps;
    IdleLog idle;
    /// Indexes of the trace's span tracks and counters.
    std::vector<std::uint32_t> spanTracks;
    std::vector<std::uint32_t> counters;
};

/// A loaded trace. It is shared as `shared_ptr<const Trace>` and never changes, so readers take no locks.
/// The functions of rows.h turn its lanes into slices, waits, states and spans.
struct Trace {
    std::string path;
    std::shared_ptr<const TraceSource> source;
    Machine machine;
    /// If there is one, it holds the events, the steps and the summaries, perhaps in a file.
    std::shared_ptr<SlabStore> store;
    /// Null unless the index is cached.
    std::shared_ptr<const Notes> notes;
    std::shared_ptr<const Symbols> symbols = std::make_shared<Symbols>();
    StackIndex stacks{*this};
    Dictionaries strings;
    EventTable events{nullptr};
    /// Hold the lanes' steps, and their summaries.
    Arena stepMemory;
    std::vector<Arena> summaryMemory;
    LateSummaries lateSummaries;
    /// From the first event to the last.
    TimeRange times{0, 0};
    /// Set if only these times were loaded.
    std::optional<TimeRange> part;
    /// It is only the first events of a file, to show while the rest loads.
    bool isBeginning = false;

    /// By CPU number.
    std::vector<Cpu> cpus;
    /// In order of appearance, after the idle task.
    std::vector<Thread> threads;
    ThreadFinder threadFinder;
    /// Those with spans first, then the busiest.
    std::vector<Process> processes;
    /// In order of appearance.
    std::vector<SpanTrack> spanTracks;
    std::vector<Counter> counters;
    Column<Migration> migrations;
    /// In the order in which they arrive.
    Column<Flow> flows;

    /// The gaps of all buffers, ordered by the event that follows.
    std::vector<Gap> gaps;
    /// The gaps of all CPUs that can hide a switch, a wakeup or a marker.
    GapSet scheduleGaps;

    bool hasSwitches = false;
    bool hasWakeups = false;
    /// Whether sched_waking was recorded, and whether sched_wakeup was too.
    bool hasWakings = false;
    bool hasBothWakeEvents = false;
    bool hasInterrupts = false;
    Diagnostics diagnostics;

    [[nodiscard]] TimeRange loadedTimes() const { return part.value_or(times); }
    /// Where offsets such as `+200ms` count from.
    [[nodiscard]] Timestamp timelineStart() const { return machine.timelineStart.value_or(times.start); }
    [[nodiscard]] const SourceInfo& info() const { return source->info(); }
    [[nodiscard]] const Clock& clock() const { return info().clock; }
    [[nodiscard]] Origin origin(EventId event) const { return info().origins[events.origin(event)]; }
    /// The thread that was on the CPU; `noThread` if the event does not say.
    [[nodiscard]] ThreadId emitter(EventId event) const {
        return threadFinder.find(events.tid(event), event);
    }
    /// The thread's name at that event; empty if the trace never gives one.
    [[nodiscard]] std::string_view threadName(ThreadId thread, EventId event = noEvent) const {
        return thread == noThread ? std::string_view() : strings.names[threads[thread].nameAt(event)];
    }
};

} // namespace wakeline
