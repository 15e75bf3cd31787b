#include "model/load/lane_sweep.h"

#include "model/trace/trace_columns.h"

#include <numeric>

namespace wakeline {
namespace {

/// The times of so many events fit in a core's cache.
constexpr EventId eventsPerStretch = 1 << 14;
constexpr std::size_t stretchesPerTask = 16;
/// Lanes are many and mostly short.
constexpr std::size_t lanesPerTask = 16;
/// Summarising so many takes some tens of microseconds, which no frame notices.
constexpr std::size_t mostIntervalsForLater = 4096;

class LaneSweep {
public:
    LaneSweep(Trace& trace, Job& job) : trace_(trace), job_(job) {
        // An index that is going to a file needs them all, and they cost least here.
        const bool wantsAll = trace.store != nullptr && trace.store->isLarge();
        forEachLaneOf(trace, [&](Lane& lane, bool isOfCpu) {
            if (isOfCpu || wantsAll || lane.size() > mostIntervalsForLater)
                enlist(lane, isOfCpu);
            else
                lane.summarizeLater(trace.events, trace.lateSummaries);
        });
    }

    std::vector<Duration> run() {
        while (trace_.summaryMemory.size() < job_.threads())
            trace_.summaryMemory.emplace_back(trace_.store.get());
        std::vector<std::uint32_t> stretchOfBlock(blockCount_);
        forEachLane([&](const Entry& entry, unsigned worker) {
            entry.lane->startSummaries(trace_.events, trace_.summaryMemory[worker]);
            for (std::size_t block = 0; block < entry.lane->blockCount(); ++block)
                stretchOfBlock[entry.firstBlock + block] =
                    (*entry.lane)[block * Lane::blockSize].event / eventsPerStretch;
        });
        sortBlocks(stretchOfBlock);

        std::vector<std::vector<Duration>> running(job_.threads());
        const std::size_t stretches = stretchStarts_.size() - 1;
        parallelFor(job_, (stretches + stretchesPerTask - 1) / stretchesPerTask,
                    [&](std::size_t task, unsigned worker) {
                        running[worker].resize(trace_.threads.size());
                        const std::size_t first = task * stretchesPerTask;
                        job_.setProgress(first, stretches);
                        for (std::size_t stretch = first;
                             stretch < std::min(stretches, first + stretchesPerTask); ++stretch)
                            summarize(stretch, running[worker]);
                    });
        forEachLane([](const Entry& entry, unsigned) { entry.lane->finishSummaries(); });

        std::vector<Duration> sums(trace_.threads.size());
        for (const std::vector<Duration>& share : running) {
            for (std::size_t thread = 0; thread < share.size(); ++thread)
                sums[thread] = std::min(timeLimit, sums[thread] + share[thread]);
        }
        return sums;
    }

private:
    struct Entry {
        Lane* lane;
        /// How many blocks the lanes before it have.
        std::size_t firstBlock;
        bool isOfCpu;
    };

    struct Block {
        std::uint32_t entry;
        std::uint32_t index;
    };

    void enlist(Lane& lane, bool isOfCpu) {
        if (!lane.empty())
            entries_.push_back({&lane, std::exchange(blockCount_, blockCount_ + lane.blockCount()), isOfCpu});
    }

    template <typename Work>
    void forEachLane(Work work) {
        parallelFor(job_, (entries_.size() + lanesPerTask - 1) / lanesPerTask,
                    [&](std::size_t task, unsigned worker) {
                        for (std::size_t at = task * lanesPerTask;
                             at < std::min(entries_.size(), (task + 1) * lanesPerTask); ++at)
                            work(entries_[at], worker);
                    });
    }

    /// A counting sort.
    void sortBlocks(const std::vector<std::uint32_t>& stretchOfBlock) {
        stretchStarts_.assign(trace_.events.size() / eventsPerStretch + 2, 0);
        for (const std::uint32_t stretch : stretchOfBlock)
            ++stretchStarts_[stretch + 1];
        std::partial_sum(stretchStarts_.begin(), stretchStarts_.end(), stretchStarts_.begin());
        std::vector<std::size_t> next = stretchStarts_;
        blocks_.resize(blockCount_);
        for (std::uint32_t entry = 0; entry < entries_.size(); ++entry) {
            for (std::uint32_t index = 0; index < entries_[entry].lane->blockCount(); ++index)
                blocks_[next[stretchOfBlock[entries_[entry].firstBlock + index]]++] = {entry, index};
        }
    }

    /// Unless it is inlined, GCC sees a function with no effect and drops the call.
    [[gnu::always_inline]] void prefetchSteps(Block block) const {
        constexpr std::size_t stepsInCacheLine = 8;
        const Lane& lane = *entries_[block.entry].lane;
        const std::size_t first = block.index * Lane::blockSize;
        const std::size_t last = std::min(lane.size(), first + Lane::blockSize);
        for (std::size_t at = first; at < last; at += stepsInCacheLine)
            __builtin_prefetch(&lane[at]);
        __builtin_prefetch(&lane[last - 1]);
        __builtin_prefetch(&lane[last]);
    }

    void summarize(std::size_t stretch, std::span<Duration> running) const {
        constexpr std::size_t timesInCacheLine = 16;
        constexpr std::size_t blocksAhead = 4;
        const std::size_t end = std::min<std::size_t>(trace_.events.size(), (stretch + 3) * eventsPerStretch);
        for (std::size_t event = (stretch + 2) * eventsPerStretch; event < end; event += timesInCacheLine)
            trace_.events.prefetchTime(static_cast<EventId>(event));

        for (std::size_t at = stretchStarts_[stretch]; at < stretchStarts_[stretch + 1]; ++at) {
            prefetchSteps(blocks_[std::min(at + blocksAhead, blocks_.size() - 1)]);
            const Entry& entry = entries_[blocks_[at].entry];
            entry.lane->summarizeBlock(trace_.events, blocks_[at].index,
                                       entry.isOfCpu ? running : std::span<Duration>());
        }
    }

    Trace& trace_;
    Job& job_;
    std::vector<Entry> entries_;
    std::size_t blockCount_ = 0;
    /// Ordered by the stretch of events in which they start, and where each stretch begins among them.
    std::vector<Block> blocks_;
    std::vector<std::size_t> stretchStarts_;
};

} // namespace

std::vector<Duration> sweepLanes(Trace& trace, Job& job) {
    return LaneSweep(trace, job).run();
}

} // namespace wakeline
