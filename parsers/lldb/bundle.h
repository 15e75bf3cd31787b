#pragma once

#include "parsers/lldb/calls.h"
#include "parsers/lldb/executions.h"

namespace wakeline::lldb {

/// A PSB block that has a time.
struct PlacedBlock {
    Timestamp time = 0;
    PsbBlock block;
    /// Unknown if it lies in no execution.
    Tid pid = unknownTid;
    Tid tid = unknownTid;
    /// It comes just before the switch record with this index.
    std::size_t nextRecord = 0;
};

/// The events of one CPU, or those of all threads that were traced by themselves.
struct Timeline {
    CpuSwitches switches;
    /// In time order.
    std::vector<PlacedBlock> blocks;
};

/// All that is shown of a bundle. It is small beside the Intel PT data, so it is kept and the files are
/// closed.
struct Bundle {
    /// A description can name one file many times, so the size of the files is no bound.
    static constexpr std::uint64_t mostEvents = 100'000'000;
    /// Switch records in a chunk, which also has the blocks that come before them.
    static constexpr std::size_t chunkSize = 4096;

    SourceInfo info;
    /// Each has the origin and the stream of the same index.
    std::vector<Timeline> timelines;
    /// In time order. If there are any, they have the origin and the stream after those.
    std::vector<CallEvent> calls;
    std::unique_ptr<StringTable> names = std::make_unique<StringTable>();

    /// Without `places`, no instructions are decoded.
    static Bundle read(const InputFile& description, const symbols::SymbolPlaces* places, Job& job);
};

} // namespace wakeline::lldb
