#include "model/analysis/timers.h"

#include "model/base/text.h"

namespace wakeline {
namespace {

constexpr std::string_view expiryEvent = "hrtimer_expire_entry";
/// So that no search grows with the trace.
constexpr int mostRead = 64;

EventRange eventsBefore(EventId event, EventId most) {
    return {event - std::min(event, most), event};
}

/// The trace's clock less the timer's. An expiry's `now` is read once for all the timers of an interrupt, so
/// it is fresh only in the first.
std::optional<Duration> clockOffsetAt(const Trace& trace, EventProbe& probe, EventId expiry) {
    constexpr Duration longestPause = 100'000;
    const auto offsetOf = [&](EventId event) -> std::optional<Duration> {
        const auto now = probe.number(event, "now");
        return now && *now >= 0 && *now <= timeLimit ? std::optional(trace.events.time(event) - *now)
                                                     : std::nullopt;
    };
    EventId first = expiry;
    const EventRange range = eventsBefore(expiry, 1 << 16);
    for (;;) {
        const EventId from =
            std::max(range.first, trace.events.firstFrom(trace.events.time(first) - longestPause));
        const auto earlier = probe.lastIn({from, first}, {expiryEvent, trace.origin(expiry).cpu});
        if (!earlier)
            break;
        first = *earlier;
    }
    const auto own = offsetOf(expiry);
    const auto fresh = offsetOf(first);
    // Timers of another clock lie far outside this.
    const Duration staleness = trace.events.time(expiry) - trace.events.time(first);
    return own && fresh && *fresh < *own && *fresh >= *own - staleness - longestPause ? fresh : own;
}

std::optional<EventId> startOf(EventProbe& probe, const std::string& timer, EventRange events,
                               std::optional<Tid> starter) {
    for (int read = 0; read < mostRead; ++read) {
        const auto start = probe.lastIn(events, {.name = "hrtimer_start", .tid = starter});
        if (!start || probe.field(*start, "hrtimer") == timer)
            return start;
        events.last = *start;
    }
    return std::nullopt;
}

} // namespace

std::optional<TimerExpiry> timerBehind(const Trace& trace, EventProbe& probe, ThreadId thread, EventId sleep,
                                       EventId waking) {
    const std::uint32_t cpu = trace.origin(waking).cpu;
    const auto expiry = probe.lastIn(eventsBefore(waking, 256), {expiryEvent, cpu});
    if (!expiry || probe.lastIn({*expiry, waking}, {"hrtimer_expire_exit", cpu}))
        return std::nullopt;
    const std::string timer = probe.field(*expiry, "hrtimer");
    // A thread mostly starts its own timer on its way to sleep. A repeating one is started from anywhere.
    auto start =
        startOf(probe, timer, eventsBefore(std::min(sleep, *expiry), 1024), trace.threads[thread].tid);
    if (!start)
        start = startOf(probe, timer, eventsBefore(*expiry, 1 << 14), std::nullopt);
    const auto due = start ? probe.number(*start, "softexpires") : std::nullopt;
    const auto offset = due ? clockOffsetAt(trace, probe, *expiry) : std::nullopt;
    if (!start || !due || !offset || *due < 0 || *due > timeLimit)
        return std::nullopt;
    // One that seems due before it was started was set in the past, or is an earlier use of the same address.
    const Timestamp dueAt = std::min(*due + *offset, trace.events.time(waking));
    if (dueAt < trace.events.time(sleep))
        return std::nullopt;
    return TimerExpiry{dueAt, *start, *expiry};
}

std::optional<EventId> lastExpiryOf(const Trace& trace, EventProbe& probe, std::string_view function,
                                    TimeRange times) {
    EventRange events = trace.events.within(times);
    for (int read = 0; read < mostRead; ++read) {
        const auto expiry = probe.lastIn(events, {expiryEvent});
        if (!expiry || contains(probe.text(*expiry), function))
            return expiry;
        events.last = *expiry;
    }
    return std::nullopt;
}

std::pair<std::string, std::size_t> commonestTimer(const Trace& trace, EventProbe& probe, std::uint32_t cpu,
                                                   TimeRange times) {
    std::vector<EventId> expiries;
    for (EventRange events = trace.events.within(times);
         const auto expiry = probe.firstIn(events, {expiryEvent, cpu});) {
        expiries.push_back(*expiry);
        events.first = *expiry + 1;
    }
    std::map<std::string, int> counts;
    for (std::size_t at = 0; at < expiries.size(); at += expiries.size() / mostRead + 1) {
        const std::string function = probe.field(expiries[at], "function");
        ++counts[function.substr(0, function.find_first_of("+/"))];
    }
    const auto commonest =
        std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
    return {commonest == counts.end() ? "" : commonest->first, expiries.size()};
}

} // namespace wakeline
