#pragma once

#include "model/base/job.h"
#include "model/base/types.h"
#include "parsers/io/input_file.h"

#include <map>
#include <vector>

namespace wakeline::text {

/// What must be known of a whole text before any one of its lines can be read alone.
struct Dialect {
    enum class Family : std::uint8_t { Ftrace, Graph, Perf };

    /// From this offset on, a CPU runs this thread.
    struct Tenure {
        std::uint64_t offset = 0;
        Tid tid = unknownTid;
    };

    Family family = Family::Ftrace;
    /// Whether lines end in `\n\`, as they do in the JavaScript string of an old systrace.
    bool hasEscapedLineEnds = false;
    bool hasHeader = false;
    /// Whether the header is that of `trace-cmd report`.
    bool isReport = false;
    /// A report of several files starts each line with the name of its file. These are the names that the
    /// header gives, and the one whose lines are read. Both are empty for any other text.
    std::vector<std::string> machines;
    std::string machine;
    std::string tracer;
    std::string kernel;
    std::string cutNotes;
    std::uint32_t cpuCount = 0;
    std::uint64_t overwrittenEvents = 0;
    /// Whether perf's header shows `--overwrite`, which keeps only each CPU's latest events.
    bool isWrittenBackward = false;
    /// Where the header or the first event starts. What comes before is somebody's note.
    std::uint64_t start = 0;
    /// The size of the text, less a last line that is cut short.
    std::uint64_t end = 0;
    /// By CPU, for function_graph text that has no column for the thread.
    std::map<std::uint32_t, std::vector<Tenure>> tenures;

    /// Reads up to the first event. Throws Error for function_graph text that has no times.
    /// An empty `machine` stands for the first.
    static Dialect of(const InputFile& file, const std::string& machine, const Job& job);

    [[nodiscard]] Tid threadAt(std::uint32_t cpu, std::uint64_t offset) const;
    /// A line without its byte order mark or escaped line end.
    [[nodiscard]] std::string_view bare(std::string_view line) const {
        if (line.starts_with("\xef\xbb\xbf")) [[unlikely]]
            line.remove_prefix(3);
        if (hasEscapedLineEnds) [[unlikely]]
            line.remove_suffix(line.ends_with(R"(\n\)") ? 3 : line.ends_with(R"(\n";)") ? 4 : 0);
        return line;
    }
};

/// Adds it if it is new. Throws Error if that makes too many.
void addMachine(std::vector<std::string>& machines, std::string_view name);

} // namespace wakeline::text
