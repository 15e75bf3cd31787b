#include "model/analysis/breakdown.h"

#include "model/analysis/binder.h"
#include "model/analysis/cpu_account.h"
#include "model/analysis/critical_path.h"

#include "model/base/text.h"
#include "model/trace/labels.h"

namespace wakeline {
namespace {

/// The Android runtime marks each wait for a lock.
bool isLockMarker(std::string_view name) {
    return name.starts_with("Lock contention on") || name.starts_with("monitor contention with");
}

std::optional<Tid> ownerInLockMarker(std::string_view name) {
    constexpr std::string_view lead = "(owner tid: ";
    const std::size_t at = name.find(lead);
    if (at == std::string_view::npos)
        return std::nullopt;
    name.remove_prefix(at + lead.size());
    const std::optional<Tid> tid = parseNumber<Tid>(takeUntil(name, ')'));
    return tid > 0 ? tid : std::nullopt;
}

class BreakdownBuilder {
public:
    using Kind = Breakdown::Kind;
    using Part = Breakdown::Part;

    BreakdownBuilder(const Trace& trace, EventProbe& probe, const Job& job)
        : trace_(trace), probe_(probe), job_(job) {}

    void addStates(const Breakdown::Leg& leg) {
        const Thread& thread = trace_.threads[leg.thread];
        const Timestamp birth = thread.wasBorn ? trace_.events.time(thread.firstEvent) : -timeLimit;
        const Duration unborn = leg.times.overlap({-timeLimit, birth});
        Duration known = 0;
        thread.states.forEach(trace_.events, leg.times, [&](std::size_t index, TimeRange whole) {
            job_.throwIfCancelled();
            const TimeRange times = whole.clampedTo(leg.times);
            if (times.length() > 0)
                known += addState({leg.thread, static_cast<std::uint32_t>(index)}, times);
        });
        const Duration unknown = leg.times.length() - known;
        add({Kind::Unknown, noThread, Breakdown::unborn, std::min(unborn, unknown)});
        add({Kind::Unknown, noThread, Breakdown::unrecorded, unknown - std::min(unborn, unknown)});
    }

    void addSpans(const Breakdown::Leg& leg) {
        const std::vector<Lane>& lanes = trace_.threads[leg.thread].spans;
        for (std::uint32_t depth = 0; depth < lanes.size(); ++depth) {
            lanes[depth].forEach(trace_.events, leg.times, [&](std::size_t index, TimeRange whole) {
                const IntervalRef span{LaneRef::spans(leg.thread, depth), index};
                if (!isRow(trace_, span) || !isComplete(trace_, span, whole))
                    return;
                job_.throwIfCancelled();
                const TimeRange times = whole.clampedTo(leg.times);
                addSpan({span, times.length() - (depth + 1 < lanes.size()
                                                     ? lanes[depth + 1].totals(trace_.events, times).busy
                                                     : 0)});
            });
        }
    }

    /// `length` is that of the part's interval.
    void add(const Part& part, Duration length = 0) {
        if (part.duration <= 0)
            return;
        const bool isByName = part.kind == Kind::Binder || part.kind == Kind::Sleep;
        auto& [sum, longest] =
            parts_.try_emplace({part.kind, isByName ? noThread : part.thread, part.name}, Part(), -1)
                .first->second;
        const Duration duration = sum.duration + part.duration;
        if (length > longest) {
            sum = part;
            longest = length;
        }
        sum.duration = duration;
    }

    void finish(Breakdown& breakdown) {
        for (auto& [key, entry] : parts_) {
            auto& [part, longest] = entry;
            if (part.kind == Kind::Sleep && longest < part.duration / 2)
                part.thread = noThread;
            breakdown.parts.push_back(std::move(part));
        }
        std::ranges::stable_sort(breakdown.parts, std::greater(), &Part::duration);
        breakdown.spans = std::move(spans_);
    }

private:
    /// Returns how much of `times` it has accounted for.
    Duration addState(StateRef state, TimeRange times) {
        const IntervalRef ref{LaneRef::states(state.thread), state.index};
        const Phase phase = StateTag(laneOf(trace_, ref.lane)[ref.index].tag).phase();
        const Duration known = knownTime(trace_, ref, times);
        if (phase == Phase::Unknown || phase == Phase::Dead)
            return 0;
        if (phase == Phase::Running) {
            add({Kind::Running, state.thread, {}, known, ref}, known);
            return known;
        }
        // A thread that is off its CPU may have run unseen, or have been woken, anywhere in such a state.
        if (trace_.scheduleGaps.overlaps(laneOf(trace_, ref.lane).times(trace_.events, ref.index)))
            return 0;
        if (phase == Phase::Sleeping || phase == Phase::Stalled) {
            Part part = partOfSleep(ref, phase);
            part.duration = times.length();
            add(part, part.kind == Kind::Binder && part.longest
                          ? intervalOf(trace_, *part.longest).times.length()
                          : times.length());
            return times.length();
        }
        CpuAccount account(trace_, probe_, job_);
        account.addWait(state, times);
        Duration shared = 0;
        for (const TimeShare& share : account.shares()) {
            add({Kind::Waiting, share.thread, share.isInterrupt() ? share.name : "", share.duration, ref},
                share.duration);
            shared += share.duration;
        }
        return shared;
    }

    [[nodiscard]] Part partOfSleep(IntervalRef sleep, Phase phase) const {
        const ThreadId thread = sleep.lane.owner;
        const EventId start = laneOf(trace_, sleep.lane)[sleep.index].event;
        const std::vector<IntervalRef> open = spansOpenAt(trace_, thread, start);
        const std::string_view span = open.empty() ? "" : spanAt(trace_, open.front()).name;
        if (const auto call = binderCallAt(trace_, thread, start)) {
            const ThreadId server = peerOf(trace_, *call);
            return {Kind::Binder, server, nameOfProcessOf(trace_, server), 0, call};
        }
        const Waker waker =
            waitAfterSleep(trace_, thread, sleep.index).value_or(Wait()).waker.value_or(Waker());
        if (isLockMarker(span)) {
            const std::optional<Tid> owner = ownerInLockMarker(span);
            return {Kind::Lock, owner ? trace_.threadFinder.find(*owner, start) : waker.thread, {}, 0, sleep};
        }
        if (phase != Phase::Stalled) {
            const bool isByThread = waker.context == Context::Thread && waker.thread != idleThread;
            return {Kind::Sleep, isByThread ? waker.thread : noThread, std::string(span), 0, sleep};
        }
        const BlockedReason* reason = blockedReasonOf(trace_, thread, sleep.index);
        if (reason != nullptr && reason->isForIo)
            return {Kind::Io, noThread, {}, 0, sleep};
        const std::string_view function = trace_.strings.names[reason != nullptr ? reason->function : noName];
        return {Kind::Uninterruptible, noThread, std::string(function.starts_with("0x") ? "" : function), 0,
                sleep};
    }

    void addSpan(Breakdown::SpanTime span) {
        constexpr std::size_t mostSpans = 5;
        if (span.self <= 0)
            return;
        spans_.insert(std::ranges::upper_bound(spans_, span.self, std::greater(), &Breakdown::SpanTime::self),
                      span);
        if (spans_.size() > mostSpans)
            spans_.pop_back();
    }

    const Trace& trace_;
    EventProbe& probe_;
    const Job& job_;
    /// With the length of the part's longest interval.
    std::map<std::tuple<Kind, ThreadId, std::string>, std::pair<Part, Duration>> parts_;
    std::vector<Breakdown::SpanTime> spans_;
};

} // namespace

Duration Breakdown::total(Kind kind) const {
    Duration sum = 0;
    for (const Part& part : parts)
        sum += part.kind == kind ? part.duration : 0;
    return sum;
}

Duration Breakdown::asleep() const {
    Duration sum = 0;
    for (const Part& part : parts)
        sum += part.isSleep() ? part.duration : 0;
    return sum;
}

const Breakdown::Part* Breakdown::largest(Kind kind) const {
    const auto found = std::ranges::find(parts, kind, &Part::kind);
    return found == parts.end() ? nullptr : &*found;
}

Breakdown breakdownOf(const Trace& trace, EventProbe& probe, TimeRange times,
                      std::vector<Breakdown::Leg> legs, const Job& job) {
    Breakdown breakdown{times, std::move(legs), {}, {}};
    BreakdownBuilder builder(trace, probe, job);
    for (const Breakdown::Leg& leg : breakdown.legs) {
        builder.addStates(leg);
        builder.addSpans(leg);
    }
    if (breakdown.legs.empty())
        builder.add({Breakdown::Kind::Unknown, noThread, Breakdown::unrecorded, times.length()});
    else
        builder.add({Breakdown::Kind::Afterwards, noThread, {}, times.end - breakdown.legs.back().times.end});
    builder.finish(breakdown);
    return breakdown;
}

Breakdown breakdownOfSpan(const Trace& trace, EventProbe& probe, IntervalRef span, const Job& job) {
    const Interval interval = intervalOf(trace, span);
    Breakdown breakdown = breakdownOf(trace, probe, interval.times, {{interval.thread, interval.times}}, job);
    std::erase_if(breakdown.spans,
                  [&](const Breakdown::SpanTime& one) { return one.span.lane.depth <= span.lane.depth; });
    return breakdown;
}

Breakdown breakdownOfFrame(const Trace& trace, EventProbe& probe, const Frame& frame, const Job& job) {
    // Whatever kept the thread from beginning is as much to blame as the frame's own work.
    const TimeRange times{std::min(frame.span.times.start, frame.due.value_or(timeLimit)),
                          frame.span.times.end};
    std::vector<Breakdown::Leg> legs;
    Timestamp end = times.start;
    for (const IntervalRef ref : spansOfFrame(trace, frame.ref)) {
        const Interval span = intervalOf(trace, ref);
        // The next thread takes over when it starts, although the last may have a little left to do.
        const Timestamp start =
            legs.empty() ? times.start : std::clamp(span.times.start, times.start, times.end);
        if (legs.empty() || legs.back().thread != span.thread) {
            if (!legs.empty())
                legs.back().times.end = start;
            legs.push_back({span.thread, {start, start}});
        }
        end = std::clamp(span.times.end, std::max(start, end), times.end);
        legs.back().times.end = std::clamp(span.times.end, start, times.end);
    }
    // A UI thread may also go on for longer than the drawing takes.
    if (!legs.empty() && legs.back().times.end < end)
        legs.push_back({legs.front().thread, {legs.back().times.end, end}});
    const ThreadId main = frame.span.thread;
    const bool isGuess = legs.empty();
    if (isGuess && main != noThread &&
        !(trace.threads[main].states.empty() && trace.threads[main].spans.empty()))
        legs.push_back({main, times});
    Breakdown breakdown = breakdownOf(trace, probe, times, std::move(legs), job);
    breakdown.isGuess = isGuess;
    return breakdown;
}

CallExplanation explainCall(const Trace& trace, EventProbe& probe, IntervalRef call, const Job& job) {
    const std::optional<IntervalRef> service = serviceOf(trace, call);
    return {call, service, service ? breakdownOfSpan(trace, probe, *service, job) : Breakdown()};
}

} // namespace wakeline
