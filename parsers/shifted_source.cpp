#include "parsers/shifted_source.h"

#include "model/export/cut.h"
#include "model/load/loader.h"
#include "model/source/wrapped_source.h"

namespace wakeline {
namespace {

class ShiftingDecoder final : public ChunkDecoder {
public:
    ShiftingDecoder(std::unique_ptr<ChunkDecoder> decoder, Duration offset)
        : decoder_(std::move(decoder)), offset_(offset) {}

    void decode(std::size_t stream, std::size_t chunk, DecodedChunk& out) override {
        decoder_->decode(stream, chunk, out);
        for (DecodedEvent& event : out.events) {
            const Timestamp time = shifted(event.time, offset_);
            if (time - offset_ != std::exchange(event.time, time)) [[unlikely]]
                out.diagnostics.add(Problem::TimeOutOfRange);
        }
    }

private:
    std::unique_ptr<ChunkDecoder> decoder_;
    Duration offset_;
};

class ShiftedSource final : public WrappedSource {
public:
    ShiftedSource(std::shared_ptr<const TraceSource> source, Duration offset)
        : WrappedSource(std::move(source)), offset_(offset) {
        for (auto& [tid, counts] : info_.instructions) {
            for (InstructionCount& count : counts)
                count.time = shifted(count.time, offset);
        }
        if (!info_.cutNotes)
            return;
        for (CutNotes::Gap& gap : info_.cutNotes->gaps)
            gap.times = gap.times.shiftedBy(offset);
    }

    [[nodiscard]] std::unique_ptr<ChunkDecoder> makeDecoder(Dictionaries& dictionaries) const override {
        return std::make_unique<ShiftingDecoder>(inner_->makeDecoder(dictionaries), offset_);
    }

    /// A cut copies records, so it is on its file's own clock.
    void writeCut(const Cut& cut, Job& job) const override {
        const auto& part = cut.trace.part;
        const std::shared_ptr<Trace> recorded = inStage(job, 0.5, [&] {
            return buildTrace(cut.trace.path, inner_, {},
                              part ? PartRequest::of(part->shiftedBy(-offset_)) : PartRequest(), job);
        });
        recorded->symbols = cut.trace.symbols;
        inner_->writeCut(Cut(*recorded, cut.times.shiftedBy(-offset_), cut.write), job);
    }

private:
    Duration offset_;
};

} // namespace

std::shared_ptr<const TraceSource> shiftedSource(std::shared_ptr<const TraceSource> source, Duration offset) {
    return offset == 0 ? source : std::make_shared<ShiftedSource>(std::move(source), offset);
}

} // namespace wakeline
