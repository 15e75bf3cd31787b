#pragma once

#include "parsers/perf/chunk_plan.h"
#include "parsers/perf/header.h"
#include "parsers/perf/host_tids.h"
#include "parsers/perf/task_history.h"

namespace wakeline::perf {

/// What the locators of one origin count from.
struct Segment {
    static constexpr std::uint64_t size = std::uint64_t{1} << 32;

    const InputFile* file = nullptr;
    std::uint64_t start = 0;
};

/// What one pass over all records finds.
struct Contents {
    /// The file itself, those beside it, and what their compressed records unpack to.
    std::vector<std::unique_ptr<InputFile>> files;
    /// By origin.
    std::vector<Segment> segments;
    /// By rising CPU.
    std::vector<CpuRecords> cpus;
    TaskHistory tasks;
    HostTids hostTids;
    /// By attribute.
    std::vector<std::uint64_t> sampleCounts;
    bool hasTaskSwitches = false;
    bool hasCpuWideSwitches = false;
    bool isCompressed = false;
};

/// Finds where each CPU's events lie, without decoding their payloads. Completes `header` in pipe mode, and
/// gives `info` its origins, processes and diagnostics. Of each file it takes `mostBytes` of records, as if
/// the rest were cut off.
Contents scanRecords(std::unique_ptr<InputFile> file, std::uint64_t mostBytes, Header& header,
                     SourceInfo& info, Job& job);

} // namespace wakeline::perf
