#pragma once

#include "parsers/ftrace/fact_reader.h"
#include "parsers/perf/recording.h"
#include "parsers/perf/switch_facts.h"

namespace wakeline::perf {

/// Turns the pieces of one chunk into events, in time order.
class EventDecoder final : public ChunkDecoder {
public:
    EventDecoder(const Recording& recording, Dictionaries& dictionaries);

    void decode(std::size_t stream, std::size_t chunk, DecodedChunk& out) override;

private:
    void decodePiece(const Piece& piece, std::uint32_t cpu, TimeRange times, DecodedChunk& out);
    /// `running` is the thread that the last switch record brought onto the CPU.
    void readSwitch(const Record& record, Tid running, DecodedEvent& event) const;
    void readTask(const Record& record, DecodedEvent& event);
    /// For all but tracepoints with a format.
    void readOwnEvent(const Record& record, Tid running, DecodedEvent& event, Diagnostics& diagnostics);

    const Recording& recording_;
    RecordParser parser_;
    ftrace::FactReader tracepoints_;
    SwitchFacts switches_;
    SampledStates sampledStates_;
    StringCache names_;
    std::string bytes_;
};

} // namespace wakeline::perf
