#include "parsers/lldb/bundle.h"

#include "model/base/text.h"
#include "parsers/io/disk_file.h"
#include "parsers/lldb/instruction_reader.h"

#include <fmt/core.h>

#include <filesystem>
#include <unordered_set>

namespace wakeline::lldb {
namespace {

constexpr ProblemWording missingFile{"missing_file", "Files that the bundle names could not be read."};
constexpr ProblemWording perThreadBundle{
    "per_thread_bundle", "This bundle traces each thread by itself, so it has no scheduling data. Record "
                         "with `process trace start --per-cpu-tracing`."};
constexpr ProblemWording noLibipt{
    "no_libipt", "This build of Wakeline lacks libipt, so the Intel PT data is not split into PSB blocks."};
constexpr ProblemWording untimedPsb{
    "untimed_psb",
    "PSB blocks have no TSC, or the bundle has no TSC conversion. They are counted, but not shown."};

class BundleReader {
public:
    BundleReader(const InputFile& file, const symbols::SymbolPlaces* places, Job& job)
        : description_(Description::read(file)), folder_(std::filesystem::path(file.path()).parent_path()),
          job_(job) {
        if (places != nullptr && canFindPsbBlocks())
            instructions_.emplace(description_, Programs(description_, folder_, *places), *bundle_.names,
                                  job);
    }

    Bundle read() {
        const ProgressStage stage(job_, 0.5);
        describe();
        for (const Description::Cpu& cpu : description_.cpus) {
            const ProgressStage share(
                job_, 1 / static_cast<double>(description_.cpus.size() - bundle_.timelines.size()));
            addTimeline(cpu.id, readCpu(cpu));
        }
        if (description_.cpus.empty())
            addTimeline(noCpu, readThreads());
        if (openedFiles_ == 0 && !firstFailure_.empty())
            throw Error("none of the LLDB bundle's files can be read; the first is " + firstFailure_);

        info_.figures.push_back({"executions", "Executions", executions_});
        if (canFindPsbBlocks()) {
            info_.figures.push_back({"psb_blocks", "PSB blocks", blocks_});
            info_.figures.push_back({"unattributed_psb_blocks", "Unattributed", unattributed_});
        } else {
            info_.diagnostics.add(noLibipt);
        }
        info_.figures.push_back({"discovered_threads", "Discovered", discoveredThreads_});
        if (instructions_)
            bundle_.calls = instructions_->finish(info_);
        if (!bundle_.calls.empty()) {
            info_.streams.push_back({(bundle_.calls.size() - 1) / Bundle::chunkSize + 1,
                                     static_cast<OriginId>(info_.origins.size())});
            info_.origins.push_back({noCpu, 0});
        }
        if (info_.clock.countsNanoseconds)
            info_.diagnostics.add(untimedPsb, untimed_);
        return std::move(bundle_);
    }

private:
    void describe() {
        info_.format = "LLDB Intel PT bundle";
        info_.recorder = Recorder::Lldb;
        info_.clock.name = "perf";
        info_.buffers = {""};
        info_.cpuCount = description_.cpus.empty() ? 0 : description_.cpus.back().id + 1;
        const Description::Processor& processor = description_.processor;
        info_.properties = {
            {"Mode", description_.cpus.empty() ? "per thread" : "per CPU"},
            {"Processor", fmt::format("{}, family {}, model {}, stepping {}", processor.vendor,
                                      processor.family, processor.model, processor.stepping)}};
        if (const auto& kernel = description_.kernel)
            info_.properties.emplace_back("Kernel",
                                          fmt::format("{} at {:#x}", kernel->path, kernel->loadAddress));
        for (const Description::Process& process : description_.processes) {
            describedPids_.insert(process.pid);
            if (!process.modules.empty()) // LLDB lists the executable first
                info_.processNames[process.pid] =
                    std::filesystem::path(process.modules.front().path).filename().string();
            for (const Description::Thread& thread : process.threads)
                noteThread(process.pid, thread.tid);
        }
    }

    /// Returns whether it is new.
    bool noteThread(Tid pid, Tid tid) {
        if (pid <= 0 || tid <= 0 || !info_.savedProcesses.insert_or_assign(tid, pid).second)
            return false;
        // A bundle has no names of threads, and the program's says more than none.
        if (const auto name = info_.processNames.find(pid); name != info_.processNames.end())
            info_.savedNames[tid] = name->second;
        return true;
    }

    /// Null, with a diagnostic, if it cannot be opened.
    std::unique_ptr<InputFile> open(const NamedFile& named) {
        job_.throwIfCancelled();
        try {
            auto file = std::make_unique<DiskFile>((folder_ / named.path).string());
            ++openedFiles_;
            info_.otherFiles.push_back(file->path());
            return file;
        } catch (const Error& error) {
            if (firstFailure_.empty())
                firstFailure_ = fmt::format("{} at {}: {}", named.path, named.field, error.what());
            info_.diagnostics.add(missingFile, 1, fmt::format("The first is {}.", firstFailure_));
            return nullptr;
        }
    }

    /// Those that have a time. `decode(file, blocks)` gets all. A CPU's TSC was near `nearbyTsc`, unless that
    /// is 0.
    template <typename Decode>
    std::vector<PsbBlock> blocksOf(const NamedFile& named, std::uint64_t nearbyTsc, Decode decode) {
        const std::unique_ptr<InputFile> file = open(named);
        std::vector<PsbBlock> blocks =
            file ? findPsbBlocks(*file, info_.diagnostics, job_) : std::vector<PsbBlock>();
        blocks_ += blocks.size();
        countEvents(blocks.size());
        for (PsbBlock& block : blocks) {
            if (block.tsc && nearbyTsc != 0)
                block.tsc = wholeTsc(*block.tsc, nearbyTsc);
        }
        if (file && instructions_)
            decode(*file, blocks);
        const std::size_t untimed = std::erase_if(
            blocks, [&](const PsbBlock& block) { return !block.tsc || !description_.conversion; });
        untimed_ += untimed;
        unattributed_ += description_.cpus.empty() ? 0 : untimed;
        return blocks;
    }

    void countEvents(std::size_t count) {
        if ((events_ += count) > Bundle::mostEvents)
            throw Error("the LLDB bundle has more than 100,000,000 switch records and PSB blocks");
    }

    Timestamp timeOf(const PsbBlock& block) {
        const auto time = static_cast<Timestamp>(description_.conversion->toNanoseconds(*block.tsc));
        info_.diagnostics.add(Problem::TimeOutOfRange, time < -timeLimit || time > timeLimit ? 1 : 0);
        return std::clamp(time, -timeLimit, timeLimit);
    }

    Timeline readCpu(const Description::Cpu& cpu) {
        Timeline timeline;
        if (const std::unique_ptr<InputFile> file = open(cpu.switches))
            timeline.switches = CpuSwitches::read(*file, info_.diagnostics, job_);
        const std::vector<SwitchRecord>& records = timeline.switches.records;
        countEvents(records.size());
        for (const SwitchRecord& record : records)
            discoveredThreads_ +=
                noteThread(record.pid, record.tid) && describedPids_.contains(record.pid) ? 1U : 0U;
        const std::vector<Execution> executions = executionsOf(records, *description_.conversion);
        executions_ += executions.size();

        const std::uint64_t nearby =
            records.empty()
                ? 0
                : description_.conversion->toTsc(static_cast<std::uint64_t>(records.front().time));
        std::vector<PsbBlock> blocks =
            blocksOf(cpu.trace, nearby, [&](const InputFile& file, const auto& all) {
                instructions_->addCpu(file, all, executions);
            });
        std::ranges::stable_sort(blocks, {}, &PsbBlock::tsc);
        auto execution = executions.begin();
        for (const PsbBlock& block : blocks) {
            while (execution != executions.end() && *block.tsc >= execution->endTsc)
                ++execution;
            const bool isOwned = execution != executions.end() && *block.tsc > execution->startTsc;
            timeline.blocks.push_back(place(block, isOwned ? &*execution : nullptr, records));
        }
        return timeline;
    }

    PlacedBlock place(const PsbBlock& block, const Execution* owner,
                      const std::vector<SwitchRecord>& records) {
        PlacedBlock placed{timeOf(block), block};
        if (owner == nullptr) {
            ++unattributed_;
            placed.nextRecord = static_cast<std::size_t>(
                std::ranges::upper_bound(records, placed.time, {}, &SwitchRecord::time) - records.begin());
            return placed;
        }
        placed.pid = owner->pid;
        placed.tid = owner->tid;
        placed.nextRecord = owner->nextRecord;
        // Rounding must not push a block out of its execution.
        if (owner->nextRecord > 0)
            placed.time = std::max(placed.time, records[owner->nextRecord - 1].time);
        if (owner->nextRecord < records.size())
            placed.time = std::min(placed.time, records[owner->nextRecord].time);
        return placed;
    }

    Timeline readThreads() {
        info_.diagnostics.add(perThreadBundle);
        Timeline timeline;
        for (const Description::Process& process : description_.processes) {
            for (const Description::Thread& thread : process.threads) {
                if (!thread.trace)
                    continue;
                const ProgressStage share(job_, 1 / static_cast<double>(process.threads.size()));
                const auto decode = [&](const InputFile& file, const auto& all) {
                    instructions_->addThread(file, all, process.pid, thread.tid);
                };
                for (const PsbBlock& block : blocksOf(*thread.trace, 0, decode))
                    timeline.blocks.push_back({timeOf(block), block, process.pid, thread.tid});
            }
        }
        return timeline;
    }

    void addTimeline(std::uint32_t cpu, Timeline timeline) {
        std::ranges::stable_sort(timeline.blocks, {}, [](const PlacedBlock& block) {
            return std::pair(block.nextRecord, block.time);
        });
        info_.streams.push_back({timeline.switches.records.size() / Bundle::chunkSize + 1,
                                 static_cast<OriginId>(info_.origins.size())});
        info_.origins.push_back({cpu, 0});
        bundle_.timelines.push_back(std::move(timeline));
    }

    Description description_;
    std::filesystem::path folder_;
    Job& job_;
    Bundle bundle_;
    SourceInfo& info_ = bundle_.info;
    std::optional<InstructionReader> instructions_;
    std::unordered_set<Tid> describedPids_;
    std::string firstFailure_;
    std::uint64_t openedFiles_ = 0;
    std::uint64_t events_ = 0;
    std::uint64_t executions_ = 0;
    std::uint64_t blocks_ = 0;
    std::uint64_t untimed_ = 0;
    std::uint64_t unattributed_ = 0;
    std::uint64_t discoveredThreads_ = 0;
};

} // namespace

Bundle Bundle::read(const InputFile& description, const symbols::SymbolPlaces* places, Job& job) {
    return BundleReader(description, places, job).read();
}

} // namespace wakeline::lldb
