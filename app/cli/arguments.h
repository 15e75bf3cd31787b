#pragma once

#include "app/files/trace_request.h"
#include "app/record/recording_plan.h"
#include "model/analysis/latency.h"
#include "model/export/export.h"
#include "model/reports/profile.h"

#include <span>

namespace wakeline {

/// The command line makes no sense. The exit status is 2.
class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

enum class Command : std::uint8_t {
    Window,
    Info,
    Export,
    Snapshot,
    Diagnose,
    Latency,
    Explain,
    Compare,
    Profile,
    Sql,
    Cut,
    Report,
    Record
};

struct Arguments {
    Command command = Command::Window;
    bool help = false;
    bool version = false;
    /// The traces, and for `sql` then its query.
    std::vector<std::string> files;
    std::string filter;
    std::string workspace;
    std::string symbols;
    /// The trace to take from an archive, in `file` and in the second trace of `compare`.
    std::array<std::string, 2> members;
    /// Further traces for the timeline, and the one machine of it to look at.
    std::vector<TraceFile> with;
    std::string machine;
    TimeArguments range;
    bool isPart = false;
    bool usesCache = true;
    unsigned threads = 0;

    bool json = false;
    std::string output;
    Table table = Table::Events;
    std::string event;
    bool all = false;
    bool verbatim = false;
    std::set<std::uint32_t> cpus;
    std::set<Tid> tids;
    WaitKind kind = WaitKind::Wakeup;
    /// Absent for the one that the trace has.
    std::optional<ProfileKind> profileKind;
    bool invert = false;
    bool realTime = false;
    bool failOnFinding = false;
    std::optional<std::size_t> top;
    std::optional<TimeArgument> failOver;
    std::optional<TimeArgument> at;
    int width = 1600;
    int height = 1000;

    /// Its output is `output`.
    RecordRequest recording;
    bool isDryRun = false;
    bool isForAndroid = false;
    bool opensResult = true;

    /// `which` is 1 for the second trace of `compare`.
    [[nodiscard]] TraceRequest trace(std::size_t which = 0) const {
        return {files.at(which), range, isPart, members[which], cache(), symbols, with};
    }
    [[nodiscard]] CachePolicy cache() const { return usesCache ? CachePolicy::standard() : CachePolicy(); }

    /// `words` leaves out the program's name. Throws UsageError, and prints any warnings.
    static Arguments parse(std::span<const std::string_view> words);
};

std::string helpText(Command command);

} // namespace wakeline
