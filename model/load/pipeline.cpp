#include "model/load/pipeline.h"

#include "model/base/memory_guard.h"
#include "model/load/chunk_queue.h"
#include "model/load/part_keeper.h"

#include <condition_variable>
#include <deque>
#include <mutex>

namespace wakeline {
namespace {

/// Smaller batches fit a cache better, but lose as much by waking the other workers more often.
constexpr std::size_t batchEvents = 49152;
/// Enough for the others to keep working while one worker is held up by page faults.
constexpr std::size_t maxBatches = 8;

struct Batch {
    Portion cut;
    EventId firstEvent = 0;
    std::vector<const DecodedEvent*> order;
    std::vector<EventTable::Epoch> epochs;
    unsigned sorter = 0;
    bool isSorted = false;
};

struct Worker {
    unsigned id;
    std::unique_ptr<ChunkDecoder> decoder;
};

template <typename Buffer>
Buffer takeSpare(std::vector<Buffer>& spares) {
    if (spares.empty())
        return {};
    Buffer buffer = std::move(spares.back());
    spares.pop_back();
    return buffer;
}

/// Drops a lock for the length of a scope.
class Unlocked {
public:
    explicit Unlocked(std::unique_lock<std::mutex>& lock) : lock_(lock) { lock_.unlock(); }
    Unlocked(const Unlocked&) = delete;
    Unlocked& operator=(const Unlocked&) = delete;
    ~Unlocked() { lock_.lock(); }

private:
    std::unique_lock<std::mutex>& lock_;
};

class Pipeline {
public:
    Pipeline(Trace& trace, const Reading& reading, const PartRequest& request, Job& job)
        : trace_(trace), job_(job), queue_(trace.info(), reading.survey), dispatcher_(trace, reading) {
        if (!request.isWhole())
            part_ = std::make_unique<PartKeeper>(trace, dispatcher_, request);
    }

    void run() {
        runOnThreads(job_.threads(), [this](unsigned worker) { work(worker); });
        trace_.diagnostics.add(queue_.diagnostics());
        const std::vector<Stream>& streams = trace_.info().streams;
        for (std::size_t stream = 0; stream < streams.size(); ++stream) {
            if (const LossCount lost = queue_.finalLoss(stream); lost != 0)
                dispatcher_.addFinalLoss(streams[stream].origin, lost);
        }
        dispatcher_.finish();
        if (part_)
            part_->finish();
        trace_.events.seal();
    }

private:
    using Lock = std::unique_lock<std::mutex>;

    void work(unsigned id) {
        Worker worker{id, trace_.source->makeDecoder(trace_.strings)};
        Lock lock(mutex_);
        try {
            while (!failed_ && !(allCut_ && batches_.empty())) {
                job_.throwIfCancelled();
                if ((isOwnNext(worker) && tryTrack(lock)) || tryCollect(lock, worker) || tryTrack(lock) ||
                    tryDecode(lock, worker))
                    changed_.notify_all();
                else
                    changed_.wait(lock);
            }
        } catch (...) {
            failed_ = true;
            changed_.notify_all();
            throw;
        }
    }

    bool tryTrack(Lock& lock) {
        if (isTracking_ || batches_.empty() || !batches_.front().isSorted)
            return false;
        isTracking_ = true;
        Batch& batch = batches_.front();
        {
            const Unlocked unlocked(lock);
            trace_.events.addEpochs(batch.epochs);
            dispatcher_.dispatch(batch.firstEvent, batch.order);
            if (part_)
                part_->add(batch.firstEvent, batch.order);
            watchMemory();
        }
        for (std::unique_ptr<Chunk>& chunk : batch.cut.exhausted)
            spareEvents_[chunk->decoder].push_back(std::move(chunk->events));
        spareOrders_[batch.sorter].push_back(std::move(batch.order));
        batches_.pop_front();
        isTracking_ = false;
        return true;
    }

    /// Decodes until there is enough for a batch, and sorts it.
    bool tryCollect(Lock& lock, Worker& worker) {
        if (isCollecting_ || allCut_ || batches_.size() >= maxBatches)
            return false;
        isCollecting_ = true;
        bool hasWorked = false;
        while (!failed_ && tryDecode(lock, worker))
            hasWorked = true;
        isCollecting_ = false;
        if (queue_.deliveredSinceCut() < batchEvents && !queue_.allDelivered())
            return hasWorked; // others still hold the last chunks

        allCut_ = queue_.allDelivered();
        job_.setProgress(queue_.fractionDelivered());
        if (Portion cut = queue_.cut(); cut.size != 0)
            sort(lock, worker, std::move(cut));
        return true;
    }

    void sort(Lock& lock, Worker& worker, Portion cut) {
        Batch& batch = batches_.emplace_back();
        EventTable::checkRoom(nextEvent_, cut.size);
        batch.firstEvent = std::exchange(nextEvent_, nextEvent_ + static_cast<EventId>(cut.size));
        if (!part_)
            trace_.events.grow(cut.size);
        batch.cut = std::move(cut);
        batch.sorter = worker.id;
        batch.order = takeSpare(spareOrders_[worker.id]);
        changed_.notify_all(); // the next batch may be collected
        {
            const Unlocked unlocked(lock);
            mergeRuns(batch.cut.runs, batch.order);
            if (!part_)
                batch.epochs = trace_.events.store(batch.firstEvent, batch.order);
        }
        batch.isSorted = true;
    }

    bool tryDecode(Lock& lock, Worker& worker) {
        job_.throwIfCancelled();
        std::unique_ptr<Chunk> chunk =
            queue_.deliveredSinceCut() < batchEvents ? queue_.nextToDecode() : nullptr;
        if (!chunk)
            return false;
        chunk->decoder = worker.id;
        chunk->events = takeSpare(spareEvents_[worker.id]);
        {
            const Unlocked unlocked(lock);
            chunk->events.clear();
            worker.decoder->decode(chunk->stream, chunk->index, *chunk);
            chunk->putInTimeOrder();
            watchMemory();
        }
        queue_.deliver(std::move(chunk));
        return true;
    }

    [[nodiscard]] bool isOwnNext(const Worker& worker) const {
        return !batches_.empty() && batches_.front().sorter == worker.id;
    }

    Trace& trace_;
    Job& job_;

    std::mutex mutex_;
    std::condition_variable changed_;
    ChunkQueue queue_;
    /// Cut but not yet tracked, in time order.
    std::deque<Batch> batches_;
    /// Used buffers go back to the worker whose cache holds them.
    std::vector<std::vector<std::vector<DecodedEvent>>> spareEvents_{job_.threads()};
    std::vector<std::vector<std::vector<const DecodedEvent*>>> spareOrders_{job_.threads()};
    EventId nextEvent_ = 0;
    bool isCollecting_ = false;
    bool isTracking_ = false;
    bool allCut_ = false;
    bool failed_ = false;

    /// Belongs to whichever worker set `isTracking_`.
    alignas(64) FactDispatcher dispatcher_;
    /// So does this. It is null in a full load.
    std::unique_ptr<PartKeeper> part_;
};

} // namespace

void runPipeline(Trace& trace, const Reading& reading, const PartRequest& request, Job& job) {
    Pipeline(trace, reading, request, job).run();
}

} // namespace wakeline
