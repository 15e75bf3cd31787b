#include "parsers/text/text_index.h"

#include "model/source/cut_notes.h"
#include "parsers/common/field_values.h"
#include "parsers/perf/problems.h"
#include "parsers/text/last_line.h"

#include <fmt/core.h>

namespace wakeline::text {
namespace {

constexpr ProblemWording unreadLines{
    "unread_lines", "Lines were not understood and were skipped. Those that look like events leave gaps."};
constexpr ProblemWording continuedLines{
    "continued_lines", "Lines with no time stamp were read as more of the message before them.", false};
constexpr ProblemWording unendedLine{
    "unended_line",
    "The last line has no line end. It was kept as it seems whole, but the file may be cut short."};
constexpr ProblemWording callsWithNoThread{
    "no_thread", "Lines of function_graph do not say which thread ran, so their calls are not shown as "
                 "spans. Set the trace option funcgraph-proc."};

/// Joins the scans of the chunks, in the order of the file, so that no number depends on timing.
class IndexBuilder {
public:
    explicit IndexBuilder(TextIndex& index) : index_(index), info_(index.info) {
        bufferOf("");
        info_.links.machinesInFile = index.dialect.machines;
        info_.mayHideShifts = !index.dialect.machine.empty(); // any of them may be a guest
    }

    void add(const ChunkScan& scan) {
        if (scan.start == scan.end)
            return;
        if (scan.eventCount != 0 &&
            scan.end - scan.start > TextIndex::segmentSize) // beyond a locator's reach
            throw Error("it has a stretch of more than 2 GiB with no event in it");
        TextIndex::Chunk& chunk = index_.chunks.emplace_back();
        chunk = {scan.start,
                 scan.end,
                 lineCount_,
                 scan.eventCount,
                 {scan.losses.begin(), scan.losses.end()},
                 {scan.namelessExits.begin(), scan.namelessExits.end()},
                 {}};
        for (const std::string& machine : scan.otherMachines)
            addMachine(info_.links.machinesInFile, machine);
        addKinds(scan);
        addThreads(scan, chunk);
        std::vector<OriginId> origins;
        for (const ChunkScan::Source& source : scan.sources)
            origins.push_back(addSource(source, chunk));
        for (LeafExits::Exit exit : scan.leafExits) {
            exit.origin = origins[exit.origin];
            leafExits_.add(exit);
        }
        index_.endStates.learn(scan.endStates);
        unread_.add(scan.unreadLines, lineCount_);
        leading_.add(scan.leadingLines, lineCount_);
        continued_.add(scan.continuedLines, lineCount_);
        lineCount_ += scan.lineCount;
        eventCount_ += scan.eventCount;
        eventsInTicks_ += scan.eventsInTicks;
        offCpuTotals_ += scan.offCpuTotals;
        blindLosses_ += scan.blindLosses;
        marksBufferStarts_ = marksBufferStarts_ || scan.marksBufferStarts;
    }

    void finish(LastLine lastLine) {
        if (eventCount_ == 0 && info_.links.machinesInFile.size() <= 1 &&
            (!index_.dialect.hasHeader || unread_.count != 0))
            throw Error(whyNoEvents());
        // One more chunk, with no lines, takes the exits that come after the last line.
        TextIndex::Chunk& last = index_.chunks.emplace_back();
        last.start = last.end = index_.dialect.end;
        leafExits_.releaseUntil(timeLimit, last.leafExits);
        info_.streams.push_back({index_.chunks.size(), 0});
        for (const auto& [key, cpu] : cpus_) {
            if (cpu.pendingLoss != 0) {
                info_.streams.push_back({1, cpu.origin});
                index_.finalLosses.push_back(cpu.pendingLoss);
            }
        }
        describe();
        report(lastLine);
    }

private:
    /// What one CPU of one buffer hands from chunk to chunk.
    struct CpuState {
        OriginId origin = 0;
        LossCount pendingLoss = 0;
        std::uint64_t blindLossesSeen = 0;
        Tid switchedIn = unknownTid;
    };

    void addKinds(const ChunkScan& scan) {
        for (const EventKind& found : scan.kinds) {
            const auto [place, isNew] = index_.typeOfName.try_emplace(found.name, index_.kinds.size());
            if (isNew && index_.kinds.size() == std::numeric_limits<TypeId>::max())
                throw Error("it has more than 65,535 kinds of event");
            EventKind& kind = isNew ? index_.kinds.emplace_back(found) : index_.kinds[place->second];
            kind.carriesMessage = kind.carriesMessage || found.carriesMessage;
            kind.hasFrames = kind.hasFrames || found.hasFrames;
            kind.hasTooManyFields = kind.hasTooManyFields || found.hasTooManyFields;
            if (kind.fields != found.fields) {
                for (const std::string& field : found.fields)
                    kind.addField(field);
            }
        }
    }

    void addThreads(const ChunkScan& scan, TextIndex::Chunk& chunk) {
        if (scan.eventCount != 0)
            leafExits_.releaseUntil(scan.latestTime, chunk.leafExits);
        for (const ChunkScan::Thread& thread : scan.threads) {
            if (thread.hasEvents)
                leafExits_.releaseRunner(thread.runner, chunk.leafExits);
            hasUnknownThreads_ = hasUnknownThreads_ || (thread.hasEvents && thread.tid == unknownTid);
            if (thread.hostTid)
                index_.hostTids.learn(thread.tid, *thread.hostTid);
            if (thread.tid <= 0)
                continue;
            if (const std::string_view name = trimmed(thread.comm); !name.empty())
                info_.savedNames[thread.tid] = name;
            if (thread.pid > 0)
                info_.savedProcesses[thread.tid] = thread.pid;
        }
    }

    std::uint32_t bufferOf(const std::string& instance) {
        const auto [place, isNew] = buffers_.try_emplace(instance, info_.buffers.size());
        if (isNew)
            info_.buffers.push_back(instance);
        return place->second;
    }

    OriginId originOf(const TextIndex::OriginKey& key) {
        const auto [place, isNew] = index_.originOfKey.try_emplace(key, info_.origins.size());
        if (isNew) {
            if (info_.origins.size() > std::numeric_limits<OriginId>::max())
                throw Error("it has more than 65,536 per-CPU buffers");
            info_.origins.push_back({key.cpu, bufferOf(key.instance)});
            index_.bases.push_back(key.base);
            info_.cpuCount = std::max(info_.cpuCount, key.cpu == noCpu ? 0 : key.cpu + 1);
        }
        return place->second;
    }

    OriginId addSource(const ChunkScan::Source& source, TextIndex::Chunk& chunk) {
        CpuState& cpu = cpus_[{source.instance, source.cpu}];
        cpu.origin = originOf({source.instance, source.cpu, TextIndex::baseOf(chunk.start)});
        if (source.firstEvent) {
            if (cpu.blindLossesSeen != blindLosses_)
                cpu.pendingLoss = unknownLoss;
            cpu.blindLossesSeen = blindLosses_ + source.blindLossesSeen;
            if (cpu.pendingLoss != 0) {
                LossCount& loss = chunk.losses[*source.firstEvent];
                loss = addLosses(loss, std::exchange(cpu.pendingLoss, 0));
            }
        }
        cpu.pendingLoss = addLosses(cpu.pendingLoss, source.pendingLoss);
        if (source.firstNamelessExit)
            chunk.namelessExits[*source.firstNamelessExit] = cpu.switchedIn;
        cpu.switchedIn = source.switchedIn.value_or(cpu.switchedIn);
        return cpu.origin;
    }

    [[nodiscard]] std::string whyNoEvents() const {
        const std::string where =
            unread_.count == 0
                ? "of it"
                : fmt::format("from line {}{} on", unread_.numbers.front(), index_.whereLinesAre);
        return fmt::format("it is not a trace: no line {} is an event. Text from ftrace, trace-cmd report, "
                           "systrace or perf script was expected, with lines such as "
                           "\"bash-1994 [002] 82.063030: sched_waking: comm=sh pid=77\"",
                           where);
    }

    void describe() {
        const Dialect& dialect = index_.dialect;
        if (info_.format.empty())
            info_.format = dialect.family == Dialect::Family::Perf ? "perf script"
                           : dialect.isReport                      ? "trace-cmd report"
                                                                   : "ftrace text";
        if (dialect.family == Dialect::Family::Perf)
            info_.recorder = Recorder::Perf;
        if (!dialect.tracer.empty())
            info_.properties.emplace_back("Tracer", validUtf8(dialect.tracer));
        if (!dialect.kernel.empty())
            info_.properties.emplace_back("Kernel", validUtf8(dialect.kernel));
        info_.cpuCount = std::max(info_.cpuCount, dialect.cpuCount);
        if (dialect.overwrittenEvents != 0 && !marksBufferStarts_)
            info_.countedLosses.push_back(
                {CountedLoss::Kind::Overwritten, {noCpu, 0}, addLosses(0, dialect.overwrittenEvents)});
        else if (dialect.isWrittenBackward)
            info_.countedLosses.push_back({CountedLoss::Kind::Overwritten, {noCpu, 0}, unknownLoss});
        index_.hostTids.translate(info_);
        info_.switchesLackCpu =
            !index_.scheduleEvent().empty() &&
            std::ranges::all_of(info_.origins, [](Origin one) { return one.cpu == noCpu; });
        if (eventCount_ != 0 && eventsInTicks_ == eventCount_)
            info_.clock = {info_.clock.name.empty() ? "unnamed" : info_.clock.name, false};
    }

    void report(LastLine lastLine) {
        Diagnostics& diagnostics = info_.diagnostics;
        const std::string_view where = index_.whereLinesAre;
        diagnostics.add(unreadLines, unread_.count, unread_.sentence(where));
        diagnostics.add(leadingLines, leading_.count, leading_.sentence(where));
        diagnostics.add(continuedLines, continued_.count, continued_.sentence(where));
        if (lastLine == LastLine::Cut)
            diagnostics.add(Problem::TruncatedFile, 1,
                            fmt::format("Line {}{} is not whole and was skipped.", lineCount_ + 1, where));
        else if (lastLine == LastLine::SeemsWhole)
            diagnostics.add(unendedLine, 1, fmt::format("It is line {}{}.", lineCount_, where));
        if (eventsInTicks_ != 0 && eventsInTicks_ != eventCount_)
            diagnostics.add(Problem::MixedClocks, 1, "Some times are seconds, and others bare integers.");
        if (hasUnknownThreads_ && index_.dialect.family == Dialect::Family::Graph)
            diagnostics.add(callsWithNoThread);
        diagnostics.add(Problem::OverwrittenEvents, index_.dialect.overwrittenEvents);
        diagnostics.add(perf::offCpuTotals, offCpuTotals_);
        for (const EventKind& kind : index_.kinds) {
            if (kind.hasTooManyFields)
                diagnostics.add(tooManyFields, 1, fmt::format("The first is {}.", validUtf8(kind.name)));
        }
        index_.endStates.report(diagnostics);
    }

    TextIndex& index_;
    SourceInfo& info_;
    std::map<std::string, std::uint32_t> buffers_;
    std::map<std::pair<std::string, std::uint32_t>, CpuState> cpus_;
    LeafExits leafExits_;
    LineTally unread_;
    LineTally leading_;
    LineTally continued_;
    std::uint64_t lineCount_ = 0;
    std::uint64_t eventCount_ = 0;
    std::uint64_t eventsInTicks_ = 0;
    std::uint64_t blindLosses_ = 0;
    std::uint64_t offCpuTotals_ = 0;
    bool hasUnknownThreads_ = false;
    bool marksBufferStarts_ = false;
};

} // namespace

std::string_view TextIndex::scheduleEvent() const {
    // perf samples only the switches out of a chosen task, and then has records for those tasks alone.
    const bool isPerTask =
        typeOfName.contains("PERF_RECORD_SWITCH") && !typeOfName.contains("PERF_RECORD_SWITCH_CPU_WIDE");
    if (isPerTask)
        return "PERF_RECORD_SWITCH";
    for (const std::string_view name : {"sched_switch", "PERF_RECORD_SWITCH_CPU_WIDE", "context_switch"}) {
        if (typeOfName.contains(name))
            return name;
    }
    return {};
}

TextIndex::TextIndex(PlainText text, const std::string& machine, Job& job)
    : file(std::move(text.file)), info(std::move(text.info)), whereLinesAre(text.whereLinesAre),
      dialect(Dialect::of(*file, machine, job)) {
    const ProgressStage stage(job, 0.45);
    const LastLine lastLine = examineLastLine(*file, dialect);
    const std::uint64_t chunkCount = (dialect.end + chunkSize - 1) / chunkSize;
    IndexBuilder builder(*this);
    // In waves, so that the scans of a large file are never all in memory.
    const std::uint64_t wave = std::uint64_t{32} * job.threads();
    for (std::uint64_t first = 0; first < chunkCount; first += wave) {
        std::vector<ChunkScan> scans(std::min(wave, chunkCount - first));
        parallelFor(job, scans.size(), [&](std::size_t item, unsigned) {
            LineWalker walker(*file, dialect);
            const std::uint64_t from = (first + item) * chunkSize;
            scans[item] = ChunkScan::of(walker, dialect, from, from + chunkSize, job);
        });
        for (const ChunkScan& scan : scans)
            builder.add(scan);
        job.setProgress(first + scans.size(), chunkCount);
    }
    builder.finish(lastLine);
    info.cutEnding = ".txt";
    readCutNotes(dialect.cutNotes, info);
}

} // namespace wakeline::text
