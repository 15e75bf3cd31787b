#pragma once

#include "model/source/trace_source.h"
#include "parsers/ftrace/catalog.h"
#include "parsers/io/decompressor.h"
#include "parsers/io/input_file.h"
#include "parsers/tracedat/time_correction.h"

#include <map>
#include <optional>

namespace wakeline::tracedat {

constexpr std::string_view magic = "\x17\x08\x44tracing";

/// Where one CPU's ring-buffer pages lie in the file.
struct CpuData {
    std::uint32_t cpu = 0;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
};

/// The top buffer or an instance.
struct Buffer {
    std::string name;
    std::string clock;
    std::uint32_t pageSize = 0;
    bool isCompressed = false;
    std::vector<CpuData> cpus;
};

/// The kernel's counts for one CPU of one buffer at the end of the recording.
struct CpuStatistics {
    std::string buffer;
    std::uint32_t cpu = 0;
    std::uint64_t overwritten = 0;
    std::uint64_t dropped = 0;
    bool hadEvents = false;
};

/// What a latency tracer stores in place of binary events.
struct LatencyText {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    bool isCompressed = false;
};

/// All of a trace.dat but its events, in one shape for both file versions.
struct Layout {
    int version = 0;
    ByteOrder order;
    std::uint32_t pageSize = 0;
    Compression compression = Compression::None;
    std::string compressionName;

    std::string pageHeader;
    /// Its constants have never changed, so it is only kept for cuts.
    std::string eventHeader;
    std::vector<ftrace::FormatFile> formats;
    std::string kallsyms;
    std::string printkFormats;
    std::string savedNames;
    std::string savedProcesses;

    /// The top buffer comes first, even if it is empty.
    std::vector<Buffer> buffers;
    /// Only if no buffer has binary events.
    std::optional<LatencyText> latencyText;
    std::uint32_t cpuCount = 0;
    std::vector<CpuStatistics> statistics;
    /// By the name of a buffer that outlived a reboot.
    std::map<std::string, ftrace::Kernel::EarlierBoot> earlierBoots;
    TimeCorrection timeCorrection;
    MachineLinks links;
    std::string uname;
    std::string recorderVersion;
    /// By their ids: the options that hold for any part of the recording.
    std::vector<std::pair<std::uint16_t, std::string>> lastingOptions;
    std::string cutNotes;
    Diagnostics diagnostics;

    /// Throws Error if too little can be read to find any events.
    static Layout read(const InputFile& file);
};

} // namespace wakeline::tracedat
