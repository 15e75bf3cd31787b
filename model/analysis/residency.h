#pragma once

#include "model/analysis/track_choice.h"
#include "model/base/job.h"

namespace wakeline {

// What values were in force in a range. A sample holds until the next, or until the trace ends. Time before
// the first sample, and time in a gap, is unknown.

/// The time that a CPU spent at one frequency, or in one idle state.
struct Residency {
    std::uint32_t cpu = 0;
    /// In kHz, or the state as IdleLog has it. Absent for the time that is unknown.
    std::optional<std::int64_t> value = {};
    Duration total = 0;
    /// Of the range.
    std::optional<double> share = {};
    /// At a frequency, how much of the total a thread ran.
    std::optional<Duration> busy = {};
    /// How many stretches make up the total, and the longest. A sample that repeats the value starts none.
    std::int64_t stays = 0;
    TimeRange longest = {0, 0};
};
/// These two are by CPU and then by value, with the unknown time last.
std::vector<Residency> frequencyResidency(const Trace& trace, TimeRange range, const TrackChoice& tracks,
                                          Job& job);
std::vector<Residency> idleResidency(const Trace& trace, TimeRange range, const TrackChoice& tracks,
                                     Job& job);

struct CounterTotals {
    std::string name;
    /// Null for a series that is not one of the trace's own.
    const Counter* counter = nullptr;
    /// Those inside the range. The figures also cover the one that is in force at its start.
    std::int64_t samples = 0;
    Cell lowest = {};
    Cell highest = {};
    EventId highestEvent = 0;
    /// Weighted by time, over `known`.
    std::optional<double> mean = {};
    Duration known = 0;
};
/// Absent if no sample is in force in the range.
std::optional<CounterTotals> totalsOfSeries(const Trace& trace, std::string name, const Series& series,
                                            TimeRange range, const Job& job);
/// The frequencies, and then the others by name.
std::vector<CounterTotals> counterTotals(const Trace& trace, TimeRange range, const TrackChoice& tracks,
                                         Job& job);

} // namespace wakeline
