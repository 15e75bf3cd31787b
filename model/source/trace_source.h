#pragma once

#include "model/base/cell.h"
#include "model/base/string_table.h"
#include "model/base/time_text.h"
#include "model/source/facts.h"
#include "model/source/field_kind.h"
#include "model/source/recorded_stack.h"

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

// The interface that each file format implements.

namespace wakeline {

class Cut;
class Job;

/// Where events were recorded. A format may list one CPU and buffer several times, to extend its locators.
struct Origin {
    /// May be `noCpu`. Switches and interrupts from such an origin are ignored.
    std::uint32_t cpu = 0;
    std::uint32_t buffer = 0;
};

/// Events that are normally in time order already, cut into chunks that decode independently.
struct Stream {
    std::size_t chunkCount = 0;
    /// Where to show a loss that no event follows.
    OriginId origin = 0;
};

/// A loss that the recorder's own figures imply, and that no marker among the events shows.
struct CountedLoss {
    enum class Kind : std::uint8_t {
        Overwritten, ///< the buffer wrapped, so events are missing before each CPU's first
        Dropped,     ///< it filled, so they are missing after each CPU's last
    };

    Kind kind = Kind::Overwritten;
    /// Its CPU is `noCpu` if the figure may concern any.
    Origin origin;
    LossCount lost = unknownLoss;
};

struct Figure {
    std::string key;
    std::string label;
    std::uint64_t value = 0;
};

/// How many instructions a thread has run, up to and including those that start at `time`.
struct InstructionCount {
    Timestamp time = 0;
    std::uint64_t total = 0;
};

/// What a cut knows from the rest of its trace.
struct CutNotes {
    struct Gap {
        std::uint32_t cpu = 0;
        TimeRange times;
        /// Counted from the cut's first.
        EventId nextEvent = 0;
    };

    /// Those that the whole trace gave evidence of.
    std::vector<Gap> gaps;
    /// Threads whose every sleep and wait is in doubt, as under a filter on pids.
    std::unordered_set<Tid> unfollowed;
    /// This and the rest are of the cut's start.
    std::unordered_map<Tid, std::string> names;
    /// A wakeup of one of these starts no wait.
    std::unordered_set<Tid> runnable;
    /// The names of open markers, the outermost first.
    std::unordered_map<Tid, std::vector<std::string>> openSpans;
};

/// What a file says of other machines, and of how their clocks relate to its own.
struct MachineLinks {
    /// The host's thread for each of a guest's CPUs.
    using GuestCpus = std::map<std::uint32_t, Tid>;

    /// If the file holds several machines: their names, with the one that opens by default first.
    std::vector<std::string> machinesInFile;
    /// Added to a time, these give that of the file's first machine, and the time of day.
    std::optional<Duration> toFileClock;
    std::optional<Duration> toWallClock;
    /// trace-cmd's number for this recording, or 0.
    std::uint64_t traceId = 0;
    /// Of the recording to whose clock the times have been shifted already, or 0.
    std::uint64_t hostTraceId = 0;
    /// By the guest's `traceId`.
    std::map<std::uint64_t, GuestCpus> guests;
};

/// Each costs a pass over its file.
constexpr std::size_t mostMachines = 64;

/// The tool that wrote a file, for advice on its options. The kernel's own text counts as trace-cmd's.
enum class Recorder : std::uint8_t { TraceCmd, Perf, Perfetto, Atrace, Lldb };

/// The clocks of any two CPUs may differ by this much, which can put their events in the wrong order.
constexpr Duration usualClockSkew = 50'000;
/// A recorder's shifts that differ by more are no error of measurement: the CPUs' own counters differ.
constexpr Duration worstShift = 10'000'000;

/// What is known of a trace before its events are decoded.
struct SourceInfo {
    std::string format;
    Recorder recorder = Recorder::TraceCmd;
    /// How the name of a cut of it should end. Empty if it cannot be cut.
    std::string cutEnding;
    /// The description of its tracepoints is missing, so switches may be there and yet be unreadable.
    bool lacksFormats = false;
    /// It has switches, but none says on which CPU it happened.
    bool switchesLackCpu = false;
    /// Labelled facts for people: the kernel's version, the compression...
    std::vector<std::pair<std::string, std::string>> properties;
    /// What was read besides the file that was opened, and so must never be overwritten.
    std::vector<std::string> otherFiles;
    /// Counts that only this format has, for people and under their keys in `info --json`.
    std::vector<Figure> figures;
    Clock clock;
    /// More than the usual where the recorder has shifted each CPU's times by an estimate of its own.
    Duration clockSkew = usualClockSkew;
    /// The recorder may have done so, and the file does not say.
    bool mayHideShifts = false;
    MachineLinks links;
    /// As `uname -m` prints it; empty if the file does not say.
    std::string architecture;
    /// Above every origin's CPU, and at most `maxCpus`.
    std::uint32_t cpuCount = 0;
    /// The top buffer comes first, and its name is empty.
    std::vector<std::string> buffers;
    std::vector<Origin> origins;
    /// Events with equal times are ordered by stream, then by their place in it.
    std::vector<Stream> streams;
    std::vector<CountedLoss> countedLosses;
    /// Snapshots from the end of the recording, used when the events say nothing better.
    std::unordered_map<Tid, std::string> savedNames;
    std::unordered_map<Tid, Tid> savedProcesses;
    /// Set if the trace was cut out of a longer one.
    std::optional<CutNotes> cutNotes;
    /// By pid. They can be longer than the name of the main thread.
    std::unordered_map<Tid, std::string> processNames;
    /// For the threads whose instructions were decoded, in time order.
    std::unordered_map<Tid, std::vector<InstructionCount>> instructions;
    Diagnostics diagnostics;
};

/// The strings that facts refer to by number.
struct Dictionaries {
    StringTable names;
    StringTable states;
};

/// Turns chunks into events. Each loading thread has its own.
class ChunkDecoder {
public:
    virtual ~ChunkDecoder() = default;
    /// Fills the empty `out`. Damage goes to its diagnostics; only a failing disk throws.
    virtual void decode(std::size_t stream, std::size_t chunk, DecodedChunk& out) = 0;
};

/// All that the model keeps of a record, and all that a parser needs to find it again.
struct RecordAddress {
    OriginId origin = 0;
    TypeId type = 0;
    std::uint32_t locator = 0;
    Tid tid = 0;
};

struct FieldValue {
    std::string name;
    std::string text;
    bool isNumber = false;
};

/// Reads single records from the file, with a cache that favours time order. Each thread needs its own.
/// Throws Error if the file no longer holds the record.
class RecordReader {
public:
    virtual ~RecordReader() = default;
    /// Appends the event's text, as the kernel would print it.
    virtual void appendText(RecordAddress record, std::string& out) = 0;
    /// The event's own fields, in the order of TraceSource::fieldNames().
    virtual std::vector<FieldValue> fields(RecordAddress record) = 0;
    /// A quicker way to one of fields(), by its place in TraceSource::fieldNames(). The cell's text is valid
    /// until the next call. Returns false if the format has no such way, and callers then use fields().
    virtual bool readField(RecordAddress /*record*/, std::size_t /*index*/, Cell& /*out*/) { return false; }
    /// Fields that every event has and the model does not keep, such as interrupt flags. Their names start
    /// with `common_` or `sample_`.
    virtual std::vector<FieldValue> commonFields(RecordAddress record) = 0;
    /// What a program wrote, for types of which TraceSource::carriesMessage() is true.
    virtual std::string message(RecordAddress record) = 0;
    /// Adds to `out`, for types that have a StackRole.
    virtual void readStack(RecordAddress /*record*/, RecordedStack& /*out*/) {}
};

/// An open trace file. Every function is safe on any thread.
class TraceSource {
public:
    virtual ~TraceSource() = default;
    [[nodiscard]] virtual const SourceInfo& info() const = 0;
    [[nodiscard]] virtual std::unique_ptr<ChunkDecoder> makeDecoder(Dictionaries& dictionaries) const = 0;
    [[nodiscard]] virtual std::unique_ptr<RecordReader> makeReader() const = 0;

    /// The types that the file describes, whether or not any event has them.
    [[nodiscard]] virtual std::vector<TypeId> types() const = 0;
    [[nodiscard]] virtual std::string typeName(TypeId type) const = 0;
    [[nodiscard]] virtual std::vector<std::string> fieldNames(TypeId type) const = 0;
    /// By the field's place in fieldNames().
    [[nodiscard]] virtual FieldKind fieldKind(TypeId /*type*/, std::size_t /*index*/) const {
        return FieldKind::Unknown;
    }
    [[nodiscard]] virtual bool carriesMessage(TypeId type) const = 0;
    [[nodiscard]] virtual StackRole stackRole(TypeId /*type*/) const { return StackRole::None; }
    /// For a format that has a SourceInfo::cutEnding.
    virtual void writeCut(const Cut& /*cut*/, Job& /*job*/) const {}
};

} // namespace wakeline
