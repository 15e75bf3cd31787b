#pragma once

#include "parsers/perf/switch_facts.h"
#include "parsers/text/key_index.h"
#include "parsers/text/line_facts.h"

namespace wakeline::text {

/// The second pass: a chunk's lines become events.
class LineDecoder final : public ChunkDecoder {
public:
    LineDecoder(const TextIndex& index, Dictionaries& dictionaries);

    void decode(std::size_t stream, std::size_t chunk, DecodedChunk& out) override;

private:
    OriginId originOf(const EventLine& line, std::uint64_t base);
    void addEvent(const TextIndex::Chunk& chunk, DecodedChunk& out);
    /// For a chunk with losses, or with the quirks of perf. Returns what LineFacts::read() does.
    bool readWithCare(const TextIndex::Chunk& chunk, const LineFacts::Plan& plan, DecodedEvent& event,
                      Diagnostics& diagnostics);
    void moveToHost(const LineFacts::Plan& plan, DecodedEvent& event);
    void addLeafExits(Timestamp latest, DecodedChunk& out);
    void finishMarker(DecodedChunk& out);

    const TextIndex& index_;
    LineWalker walker_;
    LineFacts facts_;
    StringTable instanceTable_;
    NameCache instances_{instanceTable_};
    KeyIndex originPlaces_;
    std::vector<OriginId> origins_;
    bool isPerTask_;
    /// Whether no event of this chunk needs readWithCare().
    bool isRoutine_ = false;
    perf::SampledStates sampledStates_;
    /// By CPU, the thread that its last switch in this chunk brought in.
    std::unordered_map<std::uint32_t, Tid> running_;
    LeafExits leafExits_;
    std::vector<LeafExits::Exit> released_;
    /// The text of the last event, if that is a marker which may go on.
    std::string marker_;
    bool isInMarker_ = false;
    bool hasMoreText_ = false;
};

} // namespace wakeline::text
