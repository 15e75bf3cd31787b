#pragma once

#include "model/source/trace_source.h"
#include "parsers/io/cursor.h"
#include "parsers/tracedat/layout.h"

// The blocks and options that both file versions have.

namespace wakeline::tracedat {

/// Version 7 gives a section the id of the option that points at it.
enum class OptionId : std::uint16_t {
    Done = 0,
    Date = 1,
    CpuStat = 2,
    Buffer = 3,
    TraceClock = 4,
    Uname = 5,
    Offset = 7,
    CpuCount = 8,
    Version = 9,
    TraceId = 11,
    TimeShift = 12,
    Guest = 13,
    TscToNanoseconds = 14,
    Strings = 15,
    HeaderInfo = 16,
    FtraceEvents = 17,
    EventFormats = 18,
    Kallsyms = 19,
    Printk = 20,
    Cmdlines = 21,
    BufferText = 22,
    LastBootInfo = 24,
};

/// In the order of version 6.
constexpr std::array<OptionId, 6> metadataBlocks{OptionId::HeaderInfo,   OptionId::FtraceEvents,
                                                 OptionId::EventFormats, OptionId::Kallsyms,
                                                 OptionId::Printk,       OptionId::Cmdlines};

void readMetadataBlock(OptionId block, Cursor& cursor, Layout& layout);

/// Gives `info` the names and processes of threads that the recorder saved.
void readSavedThreads(const Layout& layout, SourceInfo& info);

/// Reads options that describe the recording, and skips the others. Damage becomes a diagnostic.
class OptionReader {
public:
    explicit OptionReader(Layout& layout) : layout_(layout) {}

    void read(OptionId id, const std::string& payload);

private:
    void readStatistics(std::string_view text);
    void readGuest(Cursor& cursor);
    void readLastBoot(std::string_view text);

    Layout& layout_;
    /// Statistics belong to the buffer that the last heading among them named.
    std::string statisticsBuffer_;
};

/// The active clock in the text of `trace_clock`: `[local] global counter`.
std::string activeClock(std::string_view text);

} // namespace wakeline::tracedat
