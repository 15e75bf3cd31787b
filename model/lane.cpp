#include "model/lane.h"

namespace wakeline {

Lane::Levels::Levels(std::size_t intervals) {
    for (std::size_t nodes = (intervals + leafSize - 1) / leafSize;; nodes = (nodes + fanOut - 1) / fanOut) {
        offset[count + 1] = offset[count] + nodes;
        ++count;
        if (nodes <= 1)
            break;
    }
}

std::size_t Lane::readLeaf(const EventTable& events, std::size_t leaf, TimeRange times,
                           LeafEnds& ends) const {
    const std::size_t count = std::min(leafSize, size() - leaf * leafSize);
    const Step* const steps = &steps_[leaf * leafSize];
    const bool isShort = times.length() <= EventTable::nearLimit;
    for (std::size_t at = 1; at < count; ++at)
        ends[at - 1] = isShort ? events.timeNear(steps[at].event, times.start) : events.time(steps[at].event);
    ends[count - 1] = times.end;
    return count;
}

Summary Lane::summarizeLeaf(const EventTable& events, std::size_t leaf, TimeRange times) const {
    LeafEnds ends;
    const std::size_t count = readLeaf(events, leaf, times, ends);
    const Step* const steps = &steps_[leaf * leafSize];
    // Tables and no branches, because the order of activities cannot be predicted.
    std::array<Duration, 4> timeOfActivity{};
    static constexpr std::array<Duration, 4> disqualifier{-1, 0, 0, 0};
    Duration longest = -1;
    std::size_t longestAt = 0;
    Timestamp start = times.start;
    for (std::size_t at = 0; at < count; start = ends[at++]) {
        const auto activity = static_cast<std::size_t>(steps[at].tag.activity());
        timeOfActivity[activity] += ends[at] - start;
        const Duration candidate = (ends[at] - start) | disqualifier[activity];
        longestAt = candidate > longest ? at : longestAt;
        longest = std::max(longest, candidate);
    }
    return {times.start, timeOfActivity[static_cast<std::size_t>(Activity::Busy)],
            timeOfActivity[static_cast<std::size_t>(Activity::Waiting)], static_cast<float>(longest),
            steps[longestAt].tag};
}

/// Fetches the steps of a distant leaf, and the times of a nearer one whose steps have come by now.
/// Unless it is inlined, GCC sees a function with no effect and drops the call.
[[gnu::always_inline]] inline void Lane::prefetchLeaves(const EventTable& events,
                                                        std::size_t currentLeaf) const {
    if (const std::size_t far = (currentLeaf + 6) * leafSize; far + leafSize <= size()) {
        __builtin_prefetch(&steps_[far]);
        __builtin_prefetch(&steps_[far] + leafSize / 2);
    }
    if (const std::size_t near = (currentLeaf + 2) * leafSize; near + leafSize <= size()) {
        for (const Step& step : std::span(&steps_[near], leafSize))
            events.prefetchTime(step.event);
    }
}

void Lane::summarize(const EventTable& events, Arena& arena) {
    if (empty())
        return;
    end_ = events.time(steps_.back().event);
    const Levels levels(size());
    summaries_ = arena.allocate<Summary>(levels.offset[levels.count]);
    Timestamp start = events.time(steps_[0].event);
    for (std::size_t leaf = 0; leaf < levels.size(0); ++leaf) {
        prefetchLeaves(events, leaf);
        const Timestamp end = events.time(steps_[std::min(size(), (leaf + 1) * leafSize)].event);
        summaries_[leaf] = summarizeLeaf(events, leaf, {std::exchange(start, end), end});
    }

    for (unsigned level = 1; level < levels.count; ++level) {
        for (std::size_t index = 0; index < levels.size(level - 1); ++index) {
            const Summary& child = summaries_[levels.offset[level - 1] + index];
            Summary& parent = summaries_[levels.offset[level] + index / fanOut];
            if (index % fanOut == 0) {
                parent = child;
                continue;
            }
            parent.busy += child.busy;
            parent.waiting += child.waiting;
            if (child.longest > parent.longest) {
                parent.longest = child.longest;
                parent.longestTag = child.longestTag;
            }
        }
    }
}

std::optional<std::size_t> Lane::intervalAt(EventId event) const {
    if (empty() || event < steps_[0].event || event > steps_.back().event)
        return std::nullopt;
    return std::min(size(), steps_.countWhile([&](const Step& step) { return step.event <= event; })) - 1;
}

std::size_t Lane::firstEndingFrom(EventId event) const {
    return std::max<std::size_t>(1, steps_.countWhile([&](const Step& step) { return step.event < event; })) -
           1;
}

std::optional<std::size_t> Lane::longestWithin(const EventTable& events, TimeRange range) const {
    std::optional<std::size_t> best;
    Duration bestLength = -1;
    walk(
        events, range,
        [&](const Summary& summary, TimeRange) {
            return summary.longest < 0 || summary.longest < static_cast<float>(bestLength);
        },
        [&](std::size_t index, TimeRange times) {
            if (steps_[index].tag.activity() != Activity::None && times.length() > bestLength) {
                best = index;
                bestLength = times.length();
            }
        });
    return best;
}

LaneTotals Lane::totals(const EventTable& events, TimeRange range) const {
    LaneTotals sum;
    walk(
        events, range,
        [&](const Summary& summary, TimeRange times) {
            if (!range.contains(times))
                return false;
            sum.busy += summary.busy;
            sum.waiting += summary.waiting;
            return true;
        },
        [&](std::size_t index, TimeRange times) {
            const Activity activity = steps_[index].tag.activity();
            if (activity == Activity::Busy)
                sum.busy += times.overlap(range);
            else if (activity == Activity::Waiting)
                sum.waiting += times.overlap(range);
        });
    return sum;
}

} // namespace wakeline
