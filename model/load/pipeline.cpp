#include "model/load/pipeline.h"

#include "model/load/chunk_queue.h"
#include "model/load/fact_dispatcher.h"

#include <condition_variable>
#include <deque>
#include <mutex>

namespace wakeline {
namespace {

constexpr std::size_t batchEvents = 16384;
/// The rest of the progress bar is for building indexes.
constexpr double progressAtEnd = 0.9;

struct Batch {
    Cut cut;
    EventId firstEvent = 0;
    std::vector<const DecodedEvent*> order;
    std::vector<EventTable::Epoch> epochs;
    bool isSorted = false;
};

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
    Pipeline(Trace& trace, const Survey* survey, Job& job)
        : trace_(trace), job_(job), progressAtStart_(job.progress()), queue_(trace.info(), survey),
          dispatcher_(trace, survey) {}

    void run() {
        runOnThreads(job_.threads(), [this](unsigned) { work(); });
        trace_.events.seal();
        trace_.diagnostics.add(queue_.diagnostics());
        const std::vector<Stream>& streams = trace_.info().streams;
        for (std::size_t stream = 0; stream < streams.size(); ++stream) {
            if (const LossCount lost = queue_.finalLoss(stream); lost != 0)
                dispatcher_.addFinalLoss(streams[stream].origin, lost);
        }
        dispatcher_.finish();
    }

private:
    using Lock = std::unique_lock<std::mutex>;

    void work() {
        const auto decoder = trace_.source->makeDecoder(trace_.strings);
        BatchSorter sorter;
        Lock lock(mutex_);
        try {
            while (!failed_ && !(allCut_ && batches_.empty())) {
                job_.throwIfCancelled();
                if (tryTrack(lock) || trySort(lock, sorter) || tryDecode(lock, *decoder))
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
        }
        queue_.recycle(batch.cut);
        spareOrders_.push_back(std::move(batch.order));
        batches_.pop_front();
        isTracking_ = false;
        return true;
    }

    bool trySort(Lock& lock, BatchSorter& sorter) {
        const bool isDue = queue_.deliveredSinceCut() >= batchEvents || (queue_.allDelivered() && !allCut_);
        if (!isDue || batches_.size() >= maxBatches())
            return false;
        allCut_ = queue_.allDelivered();
        Cut cut = queue_.cut();
        if (cut.size == 0)
            return true;

        Batch& batch = batches_.emplace_back();
        batch.firstEvent = trace_.events.grow(cut.size);
        batch.cut = std::move(cut);
        if (!spareOrders_.empty()) {
            batch.order = std::move(spareOrders_.back());
            spareOrders_.pop_back();
        }
        changed_.notify_all(); // decoding may go on
        {
            const Unlocked unlocked(lock);
            sorter.sort(batch.cut.runs, batch.order);
            batch.epochs = trace_.events.store(batch.firstEvent, batch.order);
        }
        batch.isSorted = true;
        return true;
    }

    bool tryDecode(Lock& lock, ChunkDecoder& decoder) {
        if (queue_.deliveredSinceCut() >= batchEvents)
            return false;
        std::unique_ptr<Chunk> chunk = queue_.nextToDecode();
        if (!chunk)
            return false;
        {
            const Unlocked unlocked(lock);
            decoder.decode(chunk->stream, chunk->index, *chunk);
            chunk->putInTimeOrder();
        }
        queue_.deliver(std::move(chunk));
        job_.setProgress(progressAtStart_ + (progressAtEnd - progressAtStart_) * queue_.fractionDelivered());
        return true;
    }

    /// Enough for the others to keep working while one worker is held up by page faults.
    [[nodiscard]] std::size_t maxBatches() const { return job_.threads() + 6; }

    Trace& trace_;
    Job& job_;
    const double progressAtStart_;

    std::mutex mutex_;
    std::condition_variable changed_;
    ChunkQueue queue_;
    /// Cut but not yet tracked, in time order.
    std::deque<Batch> batches_;
    std::vector<std::vector<const DecodedEvent*>> spareOrders_;
    bool isTracking_ = false;
    bool allCut_ = false;
    bool failed_ = false;

    /// Belongs to whichever worker set `isTracking_`.
    FactDispatcher dispatcher_;
};

} // namespace

void runPipeline(Trace& trace, const Survey* survey, Job& job) {
    Pipeline(trace, survey, job).run();
}

} // namespace wakeline
