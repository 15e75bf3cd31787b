#include "model/analysis/residency.h"

#include <map>

namespace wakeline {
namespace {

/// Calls `take(index, times)` for each sample that is in force in `range`, with the part of its time there.
template <typename EventAt, typename Take>
void forEachHold(const Trace& trace, std::size_t count, EventAt eventAt, TimeRange range, const Job& job,
                 Take take) {
    const auto timeAt = [&](std::size_t index) { return trace.events.time(eventAt(index)); };
    std::size_t index = partitionPoint(count, [&](std::size_t at) { return timeAt(at) < range.start; });
    if (index != 0 && (index == count || timeAt(index) != range.start))
        --index;
    for (; index < count && timeAt(index) <= range.end; ++index) {
        job.throwIfCancelled();
        take(index,
             TimeRange{timeAt(index), index + 1 < count ? timeAt(index + 1) : range.end}.clampedTo(range));
    }
}

/// Calls `take(times)` for each stretch of some length that lies between the gaps.
template <typename Take>
void forEachKnownStretch(const GapSet& gaps, TimeRange times, Take take) {
    for (const TimeRange gap : gaps.within(times)) {
        if (gap.start > times.start)
            take(TimeRange{times.start, gap.start});
        times.start = std::max(times.start, gap.end);
    }
    if (times.start < times.end)
        take(times);
}

/// Adds up the residency of one CPU.
class ResidencyTally {
public:
    ResidencyTally(std::uint32_t cpu, TimeRange range) : cpu_(cpu), range_(range) {}

    /// In time order.
    Residency& add(std::int64_t value, TimeRange times) {
        Residency& entry = entries_[value];
        const bool goesOn = latest_ == &entry && stay_.end == times.start;
        stay_ = {goesOn ? stay_.start : times.start, times.end};
        latest_ = &entry;
        entry.total += times.length();
        entry.stays += goesOn ? 0 : 1;
        if (stay_.length() > entry.longest.length())
            entry.longest = stay_;
        return entry;
    }

    void appendTo(std::vector<Residency>& all) const {
        Duration unknown = range_.length();
        for (auto [value, entry] : entries_) {
            entry.cpu = cpu_;
            entry.value = value;
            entry.share = shareOf(entry.total, range_.length());
            unknown -= entry.total;
            all.push_back(entry);
        }
        if (unknown > 0)
            all.push_back({.cpu = cpu_, .total = unknown, .share = shareOf(unknown, range_.length())});
    }

private:
    std::uint32_t cpu_;
    TimeRange range_;
    std::map<std::int64_t, Residency> entries_;
    const Residency* latest_ = nullptr;
    TimeRange stay_{0, 0};
};

Cell cellOfSample(const Series& series, std::size_t index) {
    return series.isReal() ? Cell::ofReal(series.value(index)) : Cell::ofInteger(series.whole(index));
}

} // namespace

std::vector<Residency> frequencyResidency(const Trace& trace, TimeRange range, const TrackChoice& tracks,
                                          Job& job) {
    const std::optional<TimeRange> recorded = recordedPartOf(trace, range);
    std::vector<Residency> all;
    for (std::uint32_t index = 0; recorded && index < trace.counters.size(); ++index) {
        const Counter& counter = trace.counters[index];
        if (counter.cpu == noCpu || !tracks.hasCounter(trace, index))
            continue;
        const Lane& slices = trace.cpus[counter.cpu].slices;
        ResidencyTally tally(counter.cpu, *recorded);
        // Any CPU can report another's frequency, so the gaps of all count.
        forEachHold(
            trace, counter.series.size(), [&](std::size_t at) { return counter.series.event(at); }, *recorded,
            job,
            [&](std::size_t at, TimeRange hold) {
                forEachKnownStretch(trace.scheduleGaps, hold, [&](TimeRange times) {
                    Residency& entry = tally.add(counter.series.whole(at), times);
                    if (!slices.empty())
                        entry.busy = entry.busy.value_or(0) + slices.totals(trace.events, times).busy;
                });
            });
        tally.appendTo(all);
    }
    std::ranges::stable_sort(all, {}, &Residency::cpu);
    return all;
}

std::vector<Residency> idleResidency(const Trace& trace, TimeRange range, const TrackChoice& tracks,
                                     Job& job) {
    const std::optional<TimeRange> recorded = recordedPartOf(trace, range);
    std::vector<Residency> all;
    for (std::uint32_t cpu = 0; recorded && cpu < trace.cpus.size(); ++cpu) {
        const IdleLog& log = trace.cpus[cpu].idle;
        if (log.events.empty() || !(tracks.hasCpu(cpu) || tracks.idleCpus.contains(cpu)))
            continue;
        ResidencyTally tally(cpu, *recorded);
        forEachHold(
            trace, log.events.size(), [&](std::size_t at) { return log.events[at]; }, *recorded, job,
            [&](std::size_t at, TimeRange hold) {
                forEachKnownStretch(trace.cpus[cpu].gaps, hold,
                                    [&](TimeRange times) { tally.add(log.states[at], times); });
            });
        tally.appendTo(all);
        job.setProgress(cpu, trace.cpus.size());
    }
    return all;
}

std::optional<CounterTotals> totalsOfSeries(const Trace& trace, std::string name, const Series& series,
                                            TimeRange range, const Job& job) {
    const std::optional<TimeRange> recorded = recordedPartOf(trace, range);
    if (!recorded)
        return std::nullopt;
    CounterTotals totals{std::move(name)};
    const EventId firstInside = trace.events.firstFrom(recorded->start);
    long double area = 0;
    forEachHold(
        trace, series.size(), [&](std::size_t at) { return series.event(at); }, *recorded, job,
        [&](std::size_t at, TimeRange hold) {
            const Cell value = cellOfSample(series, at);
            if (totals.lowest.isEmpty() || std::is_lt(compareNumbers(value, totals.lowest)))
                totals.lowest = value;
            if (totals.highest.isEmpty() || std::is_gt(compareNumbers(value, totals.highest))) {
                totals.highest = value;
                totals.highestEvent = series.event(at);
            }
            const Duration known = hold.length() - trace.scheduleGaps.timeWithin(hold);
            area += static_cast<long double>(series.value(at)) * static_cast<long double>(known);
            totals.known += known;
            totals.samples += series.event(at) >= firstInside ? 1 : 0;
        });
    if (totals.known > 0)
        totals.mean = static_cast<double>(area / static_cast<long double>(totals.known));
    return totals.lowest.isEmpty() ? std::nullopt : std::optional(std::move(totals));
}

std::vector<CounterTotals> counterTotals(const Trace& trace, TimeRange range, const TrackChoice& tracks,
                                         Job& job) {
    std::vector<CounterTotals> all;
    for (std::uint32_t index = 0; index < trace.counters.size(); ++index) {
        const Counter& counter = trace.counters[index];
        if (!tracks.hasCounter(trace, index))
            continue;
        if (auto totals = totalsOfSeries(trace, counter.name, counter.series, range, job))
            all.emplace_back(std::move(*totals)).counter = &counter;
        job.setProgress(index, trace.counters.size());
    }
    // Frequencies come first and by number, which their names would not give beyond CPU 9.
    std::ranges::stable_sort(all, {},
                             [](const CounterTotals& one) { return std::tie(one.counter->cpu, one.name); });
    return all;
}

} // namespace wakeline
