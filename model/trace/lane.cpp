#include "model/trace/lane.h"

namespace wakeline {
namespace {

/// `times` has one more entry than `steps`.
[[gnu::always_inline]] inline Summary summaryOfSteps(std::span<const Step> steps, const Timestamp* times) {
    // Masks and no branches, because the order of activities cannot be predicted.
    static constexpr std::array<Duration, 4> ifNone{-1, 0, 0, 0};
    static constexpr std::array<Duration, 4> ifBusy{0, -1, 0, 0};
    static constexpr std::array<Duration, 4> ifWaiting{0, 0, -1, 0};
    Summary summary{times[0]};
    Duration longest = -1;
    std::size_t longestAt = 0;
    for (std::size_t at = 0; at < steps.size(); ++at) {
        const auto activity = static_cast<std::size_t>(steps[at].tag.activity());
        const Duration length = times[at + 1] - times[at];
        summary.busy += length & ifBusy[activity];
        summary.waiting += length & ifWaiting[activity];
        const Duration candidate = length | ifNone[activity];
        longestAt = candidate > longest ? at : longestAt;
        longest = std::max(longest, candidate);
    }
    summary.longest = static_cast<float>(longest);
    summary.longestTag = steps[longestAt].tag;
    return summary;
}

[[gnu::always_inline]] inline Summary summaryOfNodes(std::span<const Summary> nodes) {
    Summary sum = nodes.front();
    std::size_t longestAt = 0;
    for (std::size_t at = 1; at < nodes.size(); ++at) {
        sum.busy += nodes[at].busy;
        sum.waiting += nodes[at].waiting;
        longestAt += (at - longestAt) * static_cast<std::size_t>(nodes[at].longest > sum.longest);
        sum.longest = std::max(sum.longest, nodes[at].longest);
    }
    sum.longestTag = nodes[longestAt].longestTag;
    return sum;
}

} // namespace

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

void Lane::summarize(const EventTable& events, Arena& arena) {
    startSummaries(events, arena);
    for (std::size_t block = 0; block < blockCount(); ++block)
        summarizeBlock(events, block);
    finishSummaries();
}

void Lane::startSummaries(const EventTable& events, Arena& arena) {
    if (empty())
        return;
    end_ = events.time(steps_.back().event);
    const Levels levels(size());
    summaries_ = arena.allocate<Summary>(levels.offset[levels.count]);
}

void Lane::summarizeBlock(const EventTable& events, std::size_t block) {
    std::array<Timestamp, blockSize + 1> times;
    const std::size_t first = block * blockSize;
    const std::span<const Step> steps(&steps_[first], std::min(blockSize, size() - first));
    const Timestamp start = events.time(steps.front().event);
    const Timestamp end = events.time(steps_[first + steps.size()].event);
    if (end - start <= EventTable::nearLimit) {
        for (std::size_t at = 0; at < steps.size(); ++at)
            times[at] = events.timeNear(steps[at].event, start);
    } else {
        for (std::size_t at = 0; at < steps.size(); ++at)
            times[at] = events.time(steps[at].event);
    }
    times[steps.size()] = end;

    const std::span<Summary> leaves =
        summaries_.subspan(block * fanOut, (steps.size() + leafSize - 1) / leafSize);
    for (std::size_t leaf = 0, at = 0; leaf < leaves.size(); ++leaf, at += leafSize)
        leaves[leaf] = summaryOfSteps(steps.subspan(at, std::min(leafSize, steps.size() - at)), &times[at]);
    if (const std::size_t allLeaves = (size() + leafSize - 1) / leafSize; allLeaves > 1)
        summaries_[allLeaves + block] = summaryOfNodes(leaves);
}

void Lane::finishSummaries() {
    const Levels levels(size());
    for (unsigned level = 2; level < levels.count; ++level) {
        const std::span<const Summary> below =
            summaries_.subspan(levels.offset[level - 1], levels.size(level - 1));
        for (std::size_t child = 0; child < below.size(); child += fanOut)
            summaries_[levels.offset[level] + child / fanOut] =
                summaryOfNodes(below.subspan(child, std::min(fanOut, below.size() - child)));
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
