#include "model/load/chunk_queue.h"

namespace wakeline {
namespace {

constexpr Timestamp afterAllEvents = timeLimit + 1;

} // namespace

void Chunk::putInTimeOrder() {
    if (events.empty())
        return;
    firstInFile = events.front().time;
    lastInFile = events.back().time;
    std::uint64_t stepsBack = 0;
    for (std::size_t at = 1; at < events.size(); ++at)
        stepsBack += events[at].time < events[at - 1].time ? 1U : 0U;
    if (stepsBack != 0) {
        diagnostics.add(Problem::OutOfOrder, stepsBack);
        std::ranges::stable_sort(events, {}, &DecodedEvent::time);
    }
}

ChunkQueue::ChunkQueue(const SourceInfo& info, const Survey* survey)
    : survey_(survey), streams_(info.streams.size()) {
    for (std::size_t index = 0; index < streams_.size(); ++index) {
        streams_[index].chunkCount = info.streams[index].chunkCount;
        totalChunks_ += streams_[index].chunkCount;
        if (streams_[index].chunkCount == 0)
            streams_[index].frontier = afterAllEvents;
    }
}

std::unique_ptr<Chunk> ChunkQueue::nextToDecode() {
    StreamState* lagging = nullptr;
    __int128_t laggingTime = 0;
    for (StreamState& stream : streams_) {
        // Count chunks that are being decoded, so that one busy CPU can occupy several workers.
        const __int128_t expected =
            stream.frontier + __int128_t{stream.chunkLength + 1} * (stream.handedOut - stream.accepted);
        if (stream.handedOut < stream.chunkCount && (lagging == nullptr || expected < laggingTime)) {
            lagging = &stream;
            laggingTime = expected;
        }
    }
    if (lagging == nullptr)
        return nullptr;

    auto chunk = std::make_unique<Chunk>();

    chunk->stream = static_cast<std::size_t>(lagging - streams_.data());
    chunk->index = lagging->handedOut++;
    return chunk;
}

void ChunkQueue::deliver(std::unique_ptr<Chunk> chunk) {
    ++deliveredChunks_;
    deliveredSinceCut_ += chunk->events.size();
    StreamState& stream = streams_[chunk->stream];
    const std::size_t index = chunk->index;
    stream.early.emplace(index, std::move(chunk));
    while (auto next = stream.early.extract(stream.accepted))
        accept(stream, std::move(next.mapped()));
}

void ChunkQueue::accept(StreamState& stream, std::unique_ptr<Chunk> chunk) {
    diagnostics_.add(chunk->diagnostics);
    if (!chunk->events.empty()) {
        DecodedEvent& first = chunk->events.front();
        if (first.time < horizon_)
            throw NeedsSurvey();
        if (chunk->firstInFile < std::exchange(stream.lastInFile, chunk->lastInFile))
            diagnostics_.add(Problem::OutOfOrder);
        first.lostBefore = addLosses(first.lostBefore, std::exchange(stream.pendingLoss, 0));
        stream.frontier = chunk->events.back().time;
        stream.chunkLength = stream.frontier - first.time;
    }
    stream.pendingLoss = addLosses(stream.pendingLoss, chunk->lostAfter);

    if (++stream.accepted == stream.chunkCount)
        stream.frontier = afterAllEvents;
    else if (survey_ != nullptr)
        stream.frontier = survey_->earliestFrom[chunk->stream][stream.accepted];
    if (!chunk->events.empty())
        stream.waiting.push_back(std::move(chunk));
}

Portion ChunkQueue::cut() {
    deliveredSinceCut_ = 0;
    Timestamp lowestFrontier = afterAllEvents;
    for (const StreamState& stream : streams_)
        lowestFrontier = std::min(lowestFrontier, stream.frontier);
    horizon_ = std::max(horizon_, lowestFrontier);

    Portion result;
    for (StreamState& stream : streams_) {
        for (std::unique_ptr<Chunk>& chunk : stream.waiting) {
            const Run rest = Run(chunk->events).subspan(chunk->taken);
            if (rest.front().time >= horizon_)
                continue;
            const Run ready =
                rest.back().time < horizon_
                    ? rest
                    : Run(rest.begin(), std::ranges::lower_bound(rest, horizon_, {}, &DecodedEvent::time));
            result.runs.push_back(ready);
            result.size += ready.size();
            chunk->taken += ready.size();
            if (ready.size() == rest.size())
                result.exhausted.push_back(std::move(chunk));
        }
        std::erase(stream.waiting, nullptr);
    }
    return result;
}

double ChunkQueue::fractionDelivered() const {
    return allDelivered() ? 1 : static_cast<double>(deliveredChunks_) / static_cast<double>(totalChunks_);
}

} // namespace wakeline
