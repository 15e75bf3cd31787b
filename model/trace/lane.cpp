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

std::size_t Lane::readBlock(const EventTable& events, std::size_t block, BlockTimes& times) const {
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
    return steps.size();
}

void Lane::fillBlock(Summary* tree, std::size_t block, std::size_t count, const BlockTimes& times) const {
    const std::span<const Step> steps(&steps_[block * blockSize], count);
    const std::span<Summary> leaves(tree + block * fanOut, (count + leafSize - 1) / leafSize);
    for (std::size_t leaf = 0, at = 0; leaf < leaves.size(); ++leaf, at += leafSize)
        leaves[leaf] = summaryOfSteps(steps.subspan(at, std::min(leafSize, count - at)), &times[at]);
    if (const std::size_t allLeaves = (size() + leafSize - 1) / leafSize; allLeaves > 1)
        tree[allLeaves + block] = summaryOfNodes(leaves);
}

void Lane::fillUpperLevels(Summary* tree) const {
    const Levels levels(size());
    for (unsigned level = 2; level < levels.count; ++level) {
        const std::span<const Summary> below(tree + levels.offset[level - 1], levels.size(level - 1));
        for (std::size_t child = 0; child < below.size(); child += fanOut)
            tree[levels.offset[level] + child / fanOut] =
                summaryOfNodes(below.subspan(child, std::min(fanOut, below.size() - child)));
    }
}

Summary* Lane::allocateTree(Arena& arena) const {
    const Levels levels(size());
    return arena.allocate<Summary>(levels.offset[levels.count]).data();
}

void Lane::fillTree(const EventTable& events, Summary* tree) const {
    BlockTimes times;
    for (std::size_t block = 0; block < blockCount(); ++block)
        fillBlock(tree, block, readBlock(events, block, times), times);
    fillUpperLevels(tree);
}

void Lane::summarize(const EventTable& events, Arena& arena) {
    startSummaries(events, arena);
    if (!empty())
        fillTree(events, summaries_);
}

void Lane::summarizeLater(const EventTable& events, LateSummaries& late) {
    late_ = &late;
    if (!empty())
        extent_ = {events.time(steps_[0].event), events.time(steps_.back().event)};
}

const Summary* Lane::summarizeLate(const EventTable& events) const {
    Summary* tree = nullptr;
    {
        const std::lock_guard lock(late_->mutex);
        tree = allocateTree(late_->memory);
    }
    fillTree(events, tree);
    // If two threads have both built it, the first one's stays.
    Summary* built = nullptr;
    return std::atomic_ref(summaries_).compare_exchange_strong(built, tree) ? tree : built;
}

void Lane::startSummaries(const EventTable& events, Arena& arena) {
    if (empty())
        return;
    extent_ = {events.time(steps_[0].event), events.time(steps_.back().event)};
    summaries_ = allocateTree(arena);
}

void Lane::summarizeBlock(const EventTable& events, std::size_t block, std::span<Duration> timeByTag) {
    BlockTimes times;
    const std::size_t count = readBlock(events, block, times);
    fillBlock(summaries_, block, count, times);
    const Step* const steps = &steps_[block * blockSize];
    for (std::size_t at = 0; !timeByTag.empty() && at < count; ++at) {
        if (steps[at].tag.activity() == Activity::Busy) {
            Duration& sum = timeByTag[steps[at].tag.value()];
            sum += std::min(times[at + 1] - times[at], timeLimit - sum); // damaged times could overflow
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
