#pragma once

#include "parsers/lldb/calls.h"
#include "parsers/lldb/executions.h"

namespace wakeline::lldb {

/// Decodes the Intel PT files of a bundle one after another, and the blocks of each in parallel.
class InstructionReader {
public:
    InstructionReader(const Description& description, Programs programs, StringTable& names, Job& job)
        : description_(description), programs_(std::move(programs)), names_(names), job_(job) {}

    /// The blocks are in the order of the file.
    void addCpu(const InputFile& file, std::span<const PsbBlock> blocks,
                std::span<const Execution> executions);
    void addThread(const InputFile& file, std::span<const PsbBlock> blocks, Tid pid, Tid tid);
    /// Returns the events in time order, and gives `info` its counts, its warnings and perhaps its clock.
    std::vector<CallEvent> finish(SourceInfo& info);

private:
    static constexpr std::size_t mostStretches = 50'000'000;

    void add(const InputFile& file, std::span<const PsbBlock> blocks,
             const std::function<Runner(std::uint64_t)>& runnerAt);
    [[nodiscard]] TimeRange timesOf(const Stretch& stretch) const;

    const Description& description_;
    Programs programs_;
    StringTable& names_;
    Job& job_;
    std::map<Tid, std::vector<Stretch>> stretches_;
    /// The TSCs at which each thread left a CPU.
    std::map<Tid, std::vector<std::uint64_t>> departures_;
    std::atomic<std::size_t> stretchCount_ = 0;
    /// 0 if no block has one.
    std::uint64_t someTsc_ = 0;
};

} // namespace wakeline::lldb
