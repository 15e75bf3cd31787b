#pragma once

#include "model/source/facts.h"

#include <vector>

// perf empties one buffer after another, so a CPU's records lie in pieces all over the file. Pieces can
// overlap in time: an interrupt can get between a record's time stamp and its writing, and a buffer may
// belong to a thread, or run backwards. A chunk is therefore a range of time, with every piece that reaches
// into it.

namespace wakeline::perf {

/// A range of whole records. Those of other CPUs may be among them.
struct Piece {
    static constexpr std::uint32_t usualSize = 128 << 10;

    std::uint64_t offset = 0;
    Timestamp earliest = 0;
    Timestamp latest = 0;
    std::uint32_t size = 0;
    /// Events lost before the first record.
    LossCount lostBefore = 0;
    /// The thread that the switch records before the piece left on the CPU.
    Tid running = unknownTid;
    OriginId origin = 0;
};

struct PlannedChunk {
    /// Only events of these times belong to it.
    TimeRange times;
    /// Indexes, in file order.
    std::vector<std::uint32_t> pieces;
};

/// The events of one CPU, or all those that have none.
struct CpuRecords {
    std::uint32_t cpu = noCpu;
    /// In file order.
    std::vector<Piece> pieces;
    std::vector<PlannedChunk> chunks;
    LossCount lostAtEnd = 0;
    OriginId lastOrigin = 0;
};

/// At least one chunk, in time order. However the pieces overlap, the chunks read each three times at most,
/// on average.
std::vector<PlannedChunk> planChunks(const std::vector<Piece>& pieces);

} // namespace wakeline::perf
