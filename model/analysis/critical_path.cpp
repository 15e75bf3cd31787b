#include "model/analysis/critical_path.h"

#include "model/analysis/binder.h"

#include <algorithm>
#include <map>

namespace wakeline {
namespace {

class PathFinder {
public:
    PathFinder(const Trace& trace, const Job& job) : trace_(trace), job_(job) {}

    void follow(ThreadId thread, TimeRange range, unsigned distance) {
        const Lane& states = trace_.threads[thread].states;
        Timestamp done = range.start;
        for (std::size_t index = states.firstEndingFrom(trace_.events.firstFrom(range.start));
             index < states.size() && done < range.end && !path_.isCutShort; ++index) {
            job_.throwIfCancelled();
            const TimeRange times = states.times(trace_.events, index);
            if (times.start >= range.end)
                break;
            add(thread, std::nullopt, {done, times.start}, distance);
            done = std::max(done, times.start);
            const Timestamp end = std::min(times.end, range.end);
            if (const auto waker = distance < longestChain ? wakerToFollow(thread, index) : std::nullopt) {
                const Timestamp woken =
                    std::clamp(trace_.events.time(waker->event), done, std::max(done, end));
                follow(waker->thread, {std::exchange(done, woken), woken}, distance + 1);
                noteCall(thread, states[index].event, waker->thread);
            }
            add(thread, index, {done, end}, distance);
            done = std::max(done, end);
        }
        add(thread, std::nullopt, {done, range.end}, distance);
    }

    CriticalPath finish() {
        for (const auto& [thread, entry] : links_)
            path_.links.push_back(entry.first);
        std::ranges::stable_sort(path_.links, {}, [](const CriticalPath::Link& link) {
            return std::pair(link.distance, -link.total());
        });
        return std::move(path_);
    }

private:
    static constexpr unsigned longestChain = 200;
    static constexpr std::size_t mostSegments = 200'000;

    [[nodiscard]] std::optional<Waker> wakerToFollow(ThreadId thread, std::size_t index) const {
        const std::optional<Wait> wait = waitAfterSleep(trace_, thread, index);
        if (!wait || !wait->waker || wait->waker->thread == noThread || wait->waker->thread == idleThread ||
            wait->waker->thread == thread)
            return std::nullopt;
        return intervalOf(trace_, {LaneRef::states(thread), index}).complete ? wait->waker : std::nullopt;
    }

    void noteCall(ThreadId caller, EventId sleep, ThreadId waker) {
        if (trace_.flows.empty())
            return;
        const std::optional<IntervalRef> call = binderCallAt(trace_, caller, sleep);
        const auto link = links_.find(waker);
        if (!call || link == links_.end() || peerOf(trace_, *call) != waker)
            return;
        const auto lengthOf = [&](IntervalRef span) { return intervalOf(trace_, span).times.length(); };
        if (std::optional<IntervalRef>& longest = link->second.first.call;
            !longest || lengthOf(*call) > lengthOf(*longest))
            longest = call;
    }

    void add(ThreadId thread, std::optional<std::size_t> index, TimeRange times, unsigned distance) {
        path_.isCutShort = path_.segments.size() == mostSegments;
        if (times.length() <= 0 || path_.isCutShort)
            return;
        const Phase phase =
            index ? StateTag(trace_.threads[thread].states[*index].tag).phase() : Phase::Unknown;
        path_.segments.push_back({times, thread, phase, static_cast<std::uint32_t>(index.value_or(0))});
        auto& [link, longest] =
            links_.try_emplace(thread, CriticalPath::Link{thread, distance}, 0).first->second;
        link.distance = std::min(link.distance, distance);
        (phase == Phase::Running                              ? link.running
         : phase == Phase::Woken || phase == Phase::Preempted ? link.waiting
                                                              : link.blocked) += times.length();
        if (index && phase != Phase::Unknown && times.length() > longest) {
            longest = times.length();
            link.longest = {LaneRef::states(thread), *index};
        }
    }

    const Trace& trace_;
    const Job& job_;
    CriticalPath path_;
    /// With the length of the link's longest state.
    std::map<ThreadId, std::pair<CriticalPath::Link, Duration>> links_;
};

} // namespace

CriticalPath criticalPath(const Trace& trace, ThreadId thread, TimeRange range, const Job& job) {
    PathFinder finder(trace, job);
    finder.follow(thread, range, 0);
    return finder.finish();
}

std::optional<Wait> waitAfterSleep(const Trace& trace, ThreadId thread, std::size_t index) {
    const Lane& states = trace.threads[thread].states;
    const Phase phase = StateTag(states[index].tag).phase();
    return (phase == Phase::Sleeping || phase == Phase::Stalled) && index + 1 < states.size()
               ? waitAt(trace, thread, index + 1)
               : std::nullopt;
}

} // namespace wakeline
