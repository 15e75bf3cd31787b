#pragma once

#include "model/base/column.h"
#include "model/trace/event_table.h"

#include <array>
#include <atomic>
#include <mutex>
#include <optional>

namespace wakeline {

/// How an interval counts in summaries.
enum class Activity : std::uint8_t { None, Busy, Waiting, Stalled };

/// An interval's activity, with 29 bits whose meaning is up to the lane's owner.
class Tag {
public:
    constexpr Tag() = default;
    constexpr Tag(Activity activity, std::uint32_t value)
        : bits_(value << 3 | static_cast<unsigned>(activity)) {}

    [[nodiscard]] Activity activity() const { return static_cast<Activity>(bits_ & 3); }
    [[nodiscard]] std::uint32_t value() const { return bits_ >> 3; }

    /// Whether the interval before this one ended for lack of knowledge, or had no known start.
    [[nodiscard]] bool doubtsPrevious() const { return (bits_ & 4) != 0; }
    [[nodiscard]] Tag doubtingPrevious(bool doubt = true) const {
        Tag tag = *this;
        tag.bits_ |= doubt ? 4U : 0U;
        return tag;
    }

private:
    std::uint32_t bits_ = 0;
};

/// The start of one interval, which is also the end of the one before.
struct Step {
    EventId event = 0;
    Tag tag;
};
static_assert(sizeof(Step) == 8);

/// The totals of a run of intervals.
struct Summary {
    Timestamp start = 0;
    Duration busy = 0;
    Duration waiting = 0;
    /// The longest interval whose activity is not None; negative if there is none.
    float longest = -1;
    Tag longestTag = {};
};
static_assert(sizeof(Summary) == 32);

struct LaneTotals {
    Duration busy = 0;
    Duration waiting = 0;
};

/// Where lanes put the summaries that they build when they are first asked.
struct LateSummaries {
    std::mutex mutex;
    Arena memory;
};

/// Intervals that follow each other without overlap: a CPU's slices, a thread's states, or its spans at one
/// depth. Interval i runs from step i to step i + 1, so the last step only closes the lane.
///
/// Steps hold event ids, not times, which halves their size. A tree of summaries above them lets painting
/// and totals stop at whatever level is fine enough, so that their cost does not grow with the trace.
class Lane {
public:
    /// Loading: the steps, in event order.
    [[nodiscard]] Column<Step>& steps() { return steps_; }
    /// Ends loading. Queries by time work from now on.
    void summarize(const EventTable& events, Arena& arena);

    /// The same, but the summaries are built by the first query that needs them, on its thread. That suits a
    /// short lane, since most are never looked at.
    void summarizeLater(const EventTable& events, LateSummaries& late);
    /// Builds them now, if they were left for later. Safe on any thread.
    const Summary* summaries(const EventTable& events) const {
        const Summary* built = std::atomic_ref(summaries_).load(std::memory_order_acquire);
        return built != nullptr || empty() ? built : summarizeLate(events);
    }

    /// summarize() in three steps, for a caller that has many lanes. Blocks may be summarised in any order
    /// and on any thread. If `timeByTag` is not empty, each Busy interval is added to it under its tag's
    /// value.
    static constexpr std::size_t blockSize = Column<Step>::blockSize;
    void startSummaries(const EventTable& events, Arena& arena);
    void summarizeBlock(const EventTable& events, std::size_t block, std::span<Duration> timeByTag);
    void finishSummaries() { fillUpperLevels(summaries_); }
    [[nodiscard]] std::size_t blockCount() const { return (size() + blockSize - 1) / blockSize; }

    [[nodiscard]] std::size_t size() const { return steps_.empty() ? 0 : steps_.size() - 1; }
    [[nodiscard]] bool empty() const { return steps_.size() < 2; }
    [[nodiscard]] const Step& operator[](std::size_t index) const { return steps_[index]; }
    [[nodiscard]] TimeRange times(const EventTable& events, std::size_t index) const {
        return {events.time(steps_[index].event), events.time(steps_[index + 1].event)};
    }
    /// From the first step to the last. The lane must not be empty.
    [[nodiscard]] TimeRange extent() const { return extent_; }
    [[nodiscard]] bool isDoubtful(std::size_t index) const { return steps_[index + 1].tag.doubtsPrevious(); }

    /// The interval that is under way just after `event`.
    [[nodiscard]] std::optional<std::size_t> intervalAt(EventId event) const;
    /// The first interval that ends at or after `event`; size() if there is none.
    [[nodiscard]] std::size_t firstEndingFrom(EventId event) const;
    /// The longest interval that touches `range` and whose activity is not None.
    [[nodiscard]] std::optional<std::size_t> longestWithin(const EventTable& events, TimeRange range) const;
    /// The time inside `range` alone.
    [[nodiscard]] LaneTotals totals(const EventTable& events, TimeRange range) const;

    /// Visits what touches `range`, in time order. `takeSummary(summary, times)` returns true to stand in for
    /// all that is below it; `takeInterval(index, times)` gets the rest.
    template <typename TakeSummary, typename TakeInterval>
    void walk(const EventTable& events, TimeRange range, TakeSummary takeSummary,
              TakeInterval takeInterval) const {
        if (empty())
            return;
        const Summary* const tree = summaries(events);
        const Levels levels(size());
        const auto visit = [&](const auto& self, unsigned level, std::size_t index, TimeRange times) -> void {
            if (!times.touches(range) || takeSummary(tree[levels.offset[level] + index], times))
                return;
            if (level == 0)
                return walkLeaf(events, range, index, times, takeInterval);
            const Summary* row = &tree[levels.offset[level - 1]];
            const std::size_t last = std::min(levels.size(level - 1), (index + 1) * fanOut);
            for (std::size_t child = index * fanOut; child < last; ++child)
                self(self, level - 1, child,
                     {row[child].start, child + 1 < last ? row[child + 1].start : times.end});
        };
        visit(visit, levels.count - 1, 0, extent());
    }

    /// Calls `take(index, times)` for every interval that touches `range`, in time order.
    template <typename Take>
    void forEach(const EventTable& events, TimeRange range, Take take) const {
        if (!empty() && range.contains(extent_))
            return forAll(events, take);
        walk(
            events, range, [](const Summary&, TimeRange) { return false; }, take);
    }
    /// The same for the whole lane, which needs no summaries.
    template <typename Take>
    void forAll(const EventTable& events, Take take) const {
        BlockTimes times;
        for (std::size_t block = 0; block < blockCount(); ++block) {
            const std::size_t count = readBlock(events, block, times);
            for (std::size_t at = 0; at < count; ++at)
                take(block * blockSize + at, TimeRange{times[at], times[at + 1]});
        }
    }

    template <typename Archive>
    void transfer(Archive& archive) {
        archive(steps_, summaries_, extent_);
    }

private:
    static constexpr std::size_t leafSize = 16;
    static constexpr std::size_t fanOut = 4;
    static_assert(blockSize == leafSize * fanOut, "a block is one node above the leaves");

    /// Where each level of the tree lies in `summaries_`: leaves first, the root last.
    struct Levels {
        explicit Levels(std::size_t intervals);
        [[nodiscard]] std::size_t size(unsigned level) const { return offset[level + 1] - offset[level]; }

        std::array<std::size_t, 18> offset{};
        unsigned count = 0;
    };

    using BlockTimes = std::array<Timestamp, blockSize + 1>;
    /// Fills in when a block's intervals start and when the last ends, and returns their number.
    std::size_t readBlock(const EventTable& events, std::size_t block, BlockTimes& times) const;
    /// A block's leaves, and the node above them.
    void fillBlock(Summary* tree, std::size_t block, std::size_t count, const BlockTimes& times) const;
    void fillUpperLevels(Summary* tree) const;
    [[nodiscard]] Summary* allocateTree(Arena& arena) const;
    void fillTree(const EventTable& events, Summary* tree) const;
    const Summary* summarizeLate(const EventTable& events) const;

    using LeafEnds = std::array<Timestamp, leafSize>;

    /// Fills in when the intervals of a leaf end, and returns their number. Times are scattered over the
    /// event table, and fetching them together overlaps the cache misses.
    std::size_t readLeaf(const EventTable& events, std::size_t leaf, TimeRange times, LeafEnds& ends) const;

    template <typename TakeInterval>
    void walkLeaf(const EventTable& events, TimeRange range, std::size_t leaf, TimeRange leafTimes,
                  TakeInterval& takeInterval) const {
        LeafEnds ends;
        const std::size_t count = readLeaf(events, leaf, leafTimes, ends);
        Timestamp start = leafTimes.start;
        for (std::size_t at = 0; at < count; start = ends[at++]) {
            if (const TimeRange times{start, ends[at]}; times.touches(range))
                takeInterval(leaf * leafSize + at, times);
        }
    }

    Column<Step> steps_;
    mutable Summary* summaries_ = nullptr;
    LateSummaries* late_ = nullptr;
    TimeRange extent_{0, 0};
};

} // namespace wakeline
