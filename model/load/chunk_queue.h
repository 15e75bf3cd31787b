#pragma once

#include "model/load/run_merger.h"
#include "model/load/survey.h"

#include <map>
#include <memory>

namespace wakeline {

/// Thrown when a chunk holds events older than some that were passed on. The load restarts with a Survey.
class NeedsSurvey : public std::exception {};

/// A decoded chunk on its way through the queue.
struct Chunk : DecodedChunk {
    std::size_t stream = 0;
    std::size_t index = 0;
    /// The worker that decoded it.
    unsigned decoder = 0;
    /// The times of the first and last event in file order.
    Timestamp firstInFile = 0;
    Timestamp lastInFile = 0;
    /// How many events batches have taken.
    std::size_t taken = 0;

    /// Call after decoding.
    void putInTimeOrder();
};

/// All events of a stretch of time, still in their chunks.
struct Portion {
    std::vector<Run> runs;
    std::size_t size = 0;
    /// Chunks that no later cut refers to.
    std::vector<std::unique_ptr<Chunk>> exhausted;
};

/// Decides which chunk to decode next, and cuts decoded events into stretches of time. Not thread-safe.
///
/// Each stream has a frontier: no event that it has yet to deliver is earlier. Events before the lowest
/// frontier are all present and can be cut. Decoding the stream that lags keeps few events waiting.
class ChunkQueue {
public:
    /// Without a survey, streams are trusted to be in order until one proves otherwise.
    ChunkQueue(const SourceInfo& info, const Survey* survey);

    /// An empty chunk that names what to decode; null when all have been handed out.
    std::unique_ptr<Chunk> nextToDecode();
    void deliver(std::unique_ptr<Chunk> chunk);
    /// Takes every event that is known to be next in time. There may be none.
    Portion cut();

    [[nodiscard]] std::size_t deliveredSinceCut() const { return deliveredSinceCut_; }
    [[nodiscard]] bool allDelivered() const { return deliveredChunks_ == totalChunks_; }
    [[nodiscard]] double fractionDelivered() const;
    [[nodiscard]] const Diagnostics& diagnostics() const { return diagnostics_; }
    /// Events lost after a stream's last one.
    [[nodiscard]] LossCount finalLoss(std::size_t stream) const { return streams_[stream].pendingLoss; }

private:
    struct StreamState {
        std::size_t chunkCount = 0;
        std::size_t handedOut = 0;
        std::size_t accepted = 0;
        Timestamp frontier = -timeLimit;
        Duration chunkLength = 0;
        Timestamp lastInFile = -timeLimit;
        LossCount pendingLoss = 0;
        /// Delivered ahead of an earlier chunk.
        std::map<std::size_t, std::unique_ptr<Chunk>> early;
        std::vector<std::unique_ptr<Chunk>> waiting;
    };

    void accept(StreamState& stream, std::unique_ptr<Chunk> chunk);

    const Survey* survey_;
    std::vector<StreamState> streams_;

    /// Every event before this has been cut.
    Timestamp horizon_ = -timeLimit;
    std::size_t totalChunks_ = 0;
    std::size_t deliveredChunks_ = 0;
    std::size_t deliveredSinceCut_ = 0;
    Diagnostics diagnostics_;
};

} // namespace wakeline
