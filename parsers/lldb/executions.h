#pragma once

#include "model/source/facts.h"
#include "parsers/lldb/description.h"
#include "parsers/perf/record_walker.h"

namespace wakeline::lldb {

/// One half of a context switch.
struct SwitchRecord {
    Timestamp time = 0;
    perf::RecordHeader header;
    Tid pid = 0;
    Tid tid = 0;
    /// The task that comes next, or went before.
    Tid otherPid = 0;
    Tid otherTid = 0;
    LossCount lostBefore = 0;
};

struct CpuSwitches {
    /// In time order.
    std::vector<SwitchRecord> records;
    LossCount lostAtEnd = 0;

    /// Reads a `contextSwitchTrace`.
    static CpuSwitches read(const InputFile& file, Diagnostics& diagnostics, const Job& job);
};

/// A thread's stay on a CPU as LLDB counts it. It serves to find the owners of PSB blocks; the timeline's
/// slices come from the records themselves. Where a record is missing, the stay reaches as far as it could.
struct Execution {
    /// A block belongs to it if its TSC lies strictly between these.
    std::uint64_t startTsc = 0;
    std::uint64_t endTsc = 0;
    Tid pid = 0;
    Tid tid = 0;
    /// It lies just before the record with this index.
    std::size_t nextRecord = 0;
};

std::vector<Execution> executionsOf(const std::vector<SwitchRecord>& records,
                                    const TscConversion& conversion);

} // namespace wakeline::lldb
