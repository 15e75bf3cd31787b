#include "parsers/tracedat/page_decoder.h"

namespace wakeline::tracedat {

PageDecoder::PageDecoder(const Recording& recording, Dictionaries& dictionaries)
    : recording_(recording), loader_(*recording.file, recording.compression), dictionaries_(dictionaries) {}

void PageDecoder::decode(std::size_t streamIndex, std::size_t chunkIndex, DecodedChunk& out) {
    const CpuStream& stream = recording_.streams[streamIndex];
    out.lostAfter = unknownLoss;
    if (chunkIndex == stream.list.chunks.size())
        return; // the end of a stream that is cut short
    const ChunkLocation& chunk = stream.list.chunks[chunkIndex];
    if (!loader_.load(chunk, stream.isCompressed, pages_))
        return out.diagnostics.add(stream.isCompressed ? Problem::DamagedChunk : Problem::TruncatedFile);

    ftrace::FactReader& facts =
        readers_.try_emplace(stream.catalog, *stream.catalog, dictionaries_).first->second;
    const PageFormat format = recording_.pageFormat;
    const char* const first = pages_.data();
    LossCount lost = 0;
    std::uint64_t allTimeBits = 0;
    const auto addEvent = [&](std::uint64_t time, const char* record, std::string_view payload) {
        DecodedEvent& event = out.events.emplace_back();
        event.time = static_cast<Timestamp>(time);
        allTimeBits |= time;
        event.locator = chunk.firstLocator + static_cast<std::uint32_t>(record - first) / 4;
        event.origin = chunk.origin;
        event.lostBefore = std::exchange(lost, 0);
        facts.read(payload, event, out.diagnostics);
    };
    for (std::size_t offset = 0; offset < pages_.size(); offset += stream.pageSize) {
        const std::string_view page = std::string_view(pages_).substr(offset, stream.pageSize);
        lost = addLosses(lost, format.lostBefore(page));
        const bool isCut = page.size() < stream.pageSize && stream.list.isCutShort;
        if (!format.forEachEvent(page, isCut, addEvent)) {
            lost = unknownLoss;
            if (!isCut)
                out.diagnostics.add(Problem::DamagedPage);
        }
    }
    out.lostAfter = lost;
    if (allTimeBits > timeLimit || !recording_.timeCorrection.changesNothing())
        correctTimes(stream, out);
}

void PageDecoder::correctTimes(const CpuStream& stream, DecodedChunk& out) const {
    for (DecodedEvent& event : out.events) {
        const auto time = static_cast<Timestamp>(recording_.timeCorrection.apply(
            static_cast<std::uint64_t>(event.time), stream.cpu, stream.buffer == 0));
        event.time = std::clamp(time, -timeLimit, timeLimit);
        if (event.time != time)
            out.diagnostics.add(Problem::TimeOutOfRange);
    }
}

} // namespace wakeline::tracedat
