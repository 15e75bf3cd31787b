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

Summary Lane::summarizeLeaf(const EventTable& events, std::size_t leaf) const {
    const std::size_t first = leaf * leafSize;
    const std::size_t last = std::min(size(), first + leafSize);
    const Timestamp leafStart = events.time(steps_[first].event);
    Duration busy = 0;
    Duration waiting = 0;
    Duration longest = -1;
    std::size_t longestIndex = first;
    Timestamp start = leafStart;
    for (std::size_t index = first; index < last; ++index) {
        events.prefetchTime(steps_[std::min(size(), index + 2 * leafSize)].event);
        const Timestamp end = events.time(steps_[index + 1].event);
        const Duration length = end - start;
        start = end;
        // Masks, not branches: the order of activities cannot be predicted.
        const Activity activity = steps_[index].tag.activity();
        busy += length & -Duration{activity == Activity::Busy};
        waiting += length & -Duration{activity == Activity::Waiting};
        const Duration candidate = length | -Duration{activity == Activity::None};
        longestIndex ^= (longestIndex ^ index) & -std::size_t{candidate > longest};
        longest = std::max(longest, candidate);
    }
    return {leafStart, busy, waiting, static_cast<float>(longest), steps_[longestIndex].tag};
}

void Lane::summarize(const EventTable& events) {
    if (empty())
        return;
    end_ = events.time(steps_.back().event);
    const Levels levels(size());
    summaries_.resizeExactly(levels.offset[levels.count]);
    for (std::size_t leaf = 0; leaf < levels.size(0); ++leaf)
        summaries_[leaf] = summarizeLeaf(events, leaf);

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
    const auto after = std::ranges::upper_bound(steps_, event, {}, &Step::event) - steps_.begin();
    return std::min(size(), static_cast<std::size_t>(after)) - 1;
}

std::size_t Lane::firstEndingFrom(EventId event) const {
    const auto step = std::ranges::lower_bound(steps_, event, {}, &Step::event) - steps_.begin();
    return step == 0 ? 0 : static_cast<std::size_t>(step) - 1;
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
