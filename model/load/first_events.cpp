#include "model/load/first_events.h"

#include "model/source/wrapped_source.h"

#include <queue>

namespace wakeline {
namespace {

constexpr std::size_t eventsForFirstPicture = 100'000;

class DecoderUntil final : public ChunkDecoder {
public:
    DecoderUntil(std::unique_ptr<ChunkDecoder> decoder, Timestamp end)
        : decoder_(std::move(decoder)), end_(end) {}

    void decode(std::size_t stream, std::size_t chunk, DecodedChunk& out) override {
        decoder_->decode(stream, chunk, out);
        if (std::erase_if(out.events, [&](const DecodedEvent& event) { return event.time > end_; }) != 0)
            out.lostAfter = 0;
    }

private:
    std::unique_ptr<ChunkDecoder> decoder_;
    Timestamp end_;
};

class FirstEvents final : public WrappedSource {
public:
    FirstEvents(std::shared_ptr<const TraceSource> whole, Job& job) : WrappedSource(std::move(whole)) {
        chooseEnd(job);
        std::erase_if(info_.countedLosses, // those come at the end of the whole
                      [](const CountedLoss& loss) { return loss.kind == CountedLoss::Kind::Dropped; });
    }

    [[nodiscard]] std::unique_ptr<ChunkDecoder> makeDecoder(Dictionaries& dictionaries) const override {
        return std::make_unique<DecoderUntil>(inner_->makeDecoder(dictionaries), end_);
    }

private:
    /// Takes a chunk of every stream, and then more of whichever lags, until there are enough events.
    void chooseEnd(Job& job) {
        using Frontier = std::pair<Timestamp, std::size_t>;
        std::priority_queue<Frontier, std::vector<Frontier>, std::greater<>> unfinished;
        const std::vector<Stream>& streams = inner_->info().streams;
        for (std::size_t stream = 0; stream < streams.size(); ++stream) {
            if (std::exchange(info_.streams[stream].chunkCount, 0) != 0)
                unfinished.emplace(-timeLimit, stream);
        }
        Dictionaries dictionaries;
        const std::unique_ptr<ChunkDecoder> decoder = inner_->makeDecoder(dictionaries);
        DecodedChunk chunk;
        for (std::size_t events = 0; !unfinished.empty() && events < eventsForFirstPicture;) {
            job.throwIfCancelled();
            const auto [time, stream] = unfinished.top();
            unfinished.pop();
            std::size_t& taken = info_.streams[stream].chunkCount;
            chunk.events.clear();
            decoder->decode(stream, taken++, chunk);
            events += time == -timeLimit ? 0 : chunk.events.size();
            if (taken < streams[stream].chunkCount)
                unfinished.emplace(chunk.events.empty() ? time : chunk.events.back().time, stream);
        }
        end_ = unfinished.empty() ? timeLimit : unfinished.top().first;
    }

    Timestamp end_ = timeLimit;
};

} // namespace

std::shared_ptr<const TraceSource> firstEventsOf(const std::shared_ptr<const TraceSource>& whole, Job& job) {
    return std::make_shared<FirstEvents>(whole, job);
}

} // namespace wakeline
