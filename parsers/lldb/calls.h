#pragma once

#include "model/source/trace_source.h"
#include "parsers/lldb/instructions.h"

namespace wakeline::lldb {

/// A function's entry or exit, or a gap in the instructions.
struct CallEvent {
    enum class Kind : std::uint8_t { Entry, Exit, Gap };

    Timestamp time = 0;
    /// How many its thread had run.
    std::uint64_t instructions = 0;
    Tid tid = unknownTid;
    /// Of the function, or the reason for a gap.
    NameId name = noName;
    Kind kind = Kind::Entry;
    /// Of an exit: the call or its return was not seen.
    bool isIncomplete = false;
};

/// When a reading of the TSC was made, and by when its thread had stopped running. Null for a clock that
/// counts instructions.
using TimesOfTsc = std::function<TimeRange(const Stretch&)>;

/// Nests one thread's stretches, which are in time order, into calls. Adds their events in time order, and
/// returns its count of instructions over time.
std::vector<InstructionCount> addCalls(std::span<const Stretch> stretches, const TimesOfTsc& timesOf,
                                       std::vector<CallEvent>& events);

} // namespace wakeline::lldb
