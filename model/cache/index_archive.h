#pragma once

#include "model/trace/trace.h"

#include <deque>
#include <map>

// The one description of what an index file holds besides its slabs, for writing and for reading alike. A
// file is read only by the build that wrote it, so plain data goes as it lies in memory.

namespace wakeline {

/// `Stream` has `isReading`, and moves `bytes()`, a `pointer()` into the slabs, a `count()` of elements and a
/// `constant()` text.
template <typename Stream>
class IndexArchive {
public:
    explicit IndexArchive(Stream& stream) : stream_(stream) {}

    template <typename... Values>
    void operator()(Values&... values) {
        (move(values), ...);
    }

private:
    // Naming every member makes a new one a compiler error until it is listed here.

    void move(Trace& trace) {
        [[maybe_unused]] auto& [path, source, machine, store, notes, symbols, stacks, strings, events,
                                stepMemory, summaryMemory, lateSummaries, times, part, isBeginning, cpus,
                                threads, threadFinder, processes, spanTracks, counters, migrations, flows,
                                gaps, scheduleGaps, hasSwitches, hasWakeups, hasWakings, hasBothWakeEvents,
                                hasInterrupts, diagnostics] = trace;
        (*this)(strings.names, strings.states, events, times, cpus, threads, threadFinder, processes,
                spanTracks, counters, migrations, flows, gaps, scheduleGaps, hasSwitches, hasWakeups,
                hasWakings, hasBothWakeEvents, hasInterrupts, diagnostics);
    }
    void move(Cpu& cpu) {
        auto& [slices, details, gaps, idle, spanTracks, counters] = cpu;
        auto& [idleEvents, idleStates] = idle;
        (*this)(slices, details, gaps, idleEvents, idleStates, spanTracks, counters);
    }
    void move(Thread& thread) {
        auto& [states, wakeups, spans, spanTracks, blockedReasons, names, tid, pid, claimedPid, process,
               firstEvent, wasBorn, followsDeadThread, exitEvent, lastEvent, endOfLife] = thread;
        (*this)(states, wakeups, spans, spanTracks, blockedReasons, names, tid, pid, claimedPid, process,
                firstEvent, wasBorn, followsDeadThread, exitEvent, lastEvent, endOfLife);
    }
    void move(Process& process) {
        auto& [pid, leader, threads, running, hasSpans, name, spanTracks, counters] = process;
        (*this)(pid, leader, threads, running, hasSpans, name, spanTracks, counters);
    }
    void move(SpanTrack& track) {
        auto& [kind, title, thread, cpu, pid, process, lanes, nests] = track;
        (*this)(kind, title, thread, cpu, pid, process, lanes, nests);
    }
    void move(Counter& counter) {
        auto& [name, cpu, pid, process, series] = counter;
        (*this)(name, cpu, pid, process, series);
    }

    template <typename T>
    static constexpr bool isPlain = std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>;

    template <typename T>
    void move(T& value) {
        if constexpr (isPlain<T>)
            stream_.bytes(&value, sizeof value);
        else if constexpr (std::is_pointer_v<T>)
            stream_.pointer(value);
        else
            value.transfer(*this);
    }
    void move(std::string_view& text) { stream_.constant(text); }
    void move(std::string& text) { moveSequence(text); }
    template <typename T>
    void move(std::vector<T>& values) {
        moveSequence(values);
    }
    template <typename T>
    void move(std::deque<T>& values) {
        moveSequence(values);
    }
    template <typename Key, typename Value>
    void move(std::map<Key, Value>& map) {
        std::vector<Key> keys;
        keys.reserve(map.size());
        for (const auto& entry : map)
            keys.push_back(entry.first);
        for (std::size_t left = stream_.count(keys.size()), at = 0; left > 0; --left, ++at) {
            Key key = Stream::isReading ? Key() : keys[at];
            move(key);
            move(map[key]);
        }
    }

    template <typename Sequence>
    void moveSequence(Sequence& values) {
        using Value = typename Sequence::value_type;
        if (const std::size_t size = stream_.count(values.size()); Stream::isReading)
            values.resize(size);
        if constexpr (isPlain<Value>) {
            if (!values.empty())
                stream_.bytes(values.data(), values.size() * sizeof(Value));
        } else {
            for (Value& value : values)
                move(value);
        }
    }

    Stream& stream_;
};

} // namespace wakeline
