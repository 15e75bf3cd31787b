#include "parsers/lldb/instruction_reader.h"

#include "model/base/memory_guard.h"

#include <fmt/core.h>

namespace wakeline::lldb {
namespace {

constexpr ProblemWording missingModules{
    "missing_modules",
    "Executables that the bundle names are missing or of another build, so their instructions are not "
    "decoded. Put them beside the description, or give their folder to --symbols.",
    false};
constexpr ProblemWording instructionGaps{
    "instruction_gaps", "Some instructions cannot be decoded. Decoding goes on at the next PSB block."};
constexpr ProblemWording tooManyCalls{
    "too_many_calls", "The bundle has more than 50,000,000 calls and returns, so none is shown."};
constexpr ProblemWording estimatedTimes{"estimated_times",
                                        "Intel PT reads the clock only now and then. In between, the times "
                                        "of functions are estimated from their instructions.",
                                        false};

} // namespace

void InstructionReader::addCpu(const InputFile& file, std::span<const PsbBlock> blocks,
                               std::span<const Execution> executions) {
    for (const Execution& execution : executions)
        departures_[execution.tid].push_back(execution.endTsc);
    add(file, blocks, [&](std::uint64_t tsc) {
        const auto owner = std::ranges::upper_bound(executions, tsc, {}, &Execution::endTsc);
        return owner != executions.end() && tsc > owner->startTsc && owner->tid >= 0
                   ? Runner{owner->tid, programs_.of(owner->pid)}
                   : Runner();
    });
}

void InstructionReader::addThread(const InputFile& file, std::span<const PsbBlock> blocks, Tid pid, Tid tid) {
    add(file, blocks, [runner = Runner{tid, programs_.of(pid)}](std::uint64_t) { return runner; });
}

void InstructionReader::add(const InputFile& file, std::span<const PsbBlock> blocks,
                            const std::function<Runner(std::uint64_t)>& runnerAt) {
    std::vector<std::vector<Stretch>> decoded(programs_.isEmpty() ? 0 : blocks.size());
    parallelFor(job_, decoded.size(), [&](std::size_t at, unsigned) {
        if (stretchCount_ > mostStretches)
            return;
        watchMemory();
        decoded[at] = decodeBlock({file, description_.processor, blocks[at],
                                   at + 1 < blocks.size() ? &blocks[at + 1] : nullptr, runnerAt},
                                  names_, job_);
        stretchCount_ += decoded[at].size();
        job_.setProgress(at, blocks.size());
    });
    for (const PsbBlock& block : blocks)
        someTsc_ = someTsc_ != 0 ? someTsc_ : block.tsc.value_or(0);
    for (std::vector<Stretch>& ofBlock : decoded) {
        for (Stretch stretch : std::exchange(ofBlock, {})) {
            std::vector<Stretch>& ofThread = stretches_[stretch.tid];
            if (stretch.tsc == 0)
                stretch.tsc = ofThread.empty() ? someTsc_ : ofThread.back().tsc;
            ofThread.push_back(stretch);
        }
    }
}

TimeRange InstructionReader::timesOf(const Stretch& stretch) const {
    const auto timeOf = [conversion = description_.conversion.value_or(TscConversion())](std::uint64_t tsc) {
        return std::clamp(static_cast<Timestamp>(conversion.toNanoseconds(tsc)), -timeLimit, timeLimit);
    };
    TimeRange times{timeOf(stretch.tsc), timeLimit};
    if (const auto found = departures_.find(stretch.tid); found != departures_.end()) {
        if (const auto next = std::ranges::upper_bound(found->second, stretch.tsc);
            next != found->second.end() && *next != ~std::uint64_t{0})
            times.end = timeOf(*next);
    }
    return times;
}

std::vector<CallEvent> InstructionReader::finish(SourceInfo& info) {
    info.otherFiles.insert(info.otherFiles.end(), programs_.foundFiles.begin(), programs_.foundFiles.end());
    if (!programs_.missingModules.empty())
        info.diagnostics.add(missingModules, programs_.missingModules.size(),
                             fmt::format("The first is {}.", programs_.missingModules.front()));
    info.diagnostics.add(tooManyCalls, stretchCount_ > mostStretches ? 1 : 0);
    if (stretches_.empty() || stretchCount_ > mostStretches)
        return {};
    TimesOfTsc clock;
    if (description_.conversion && someTsc_ != 0) {
        clock = [this](const Stretch& stretch) { return timesOf(stretch); };
        info.diagnostics.add(estimatedTimes);
    } else {
        info.clock = {"instructions", false};
    }
    for (auto& [tid, departures] : departures_)
        std::ranges::sort(departures);
    std::vector<CallEvent> events;
    std::uint64_t total = 0;
    for (auto& [tid, stretches] : stretches_) {
        job_.throwIfCancelled();
        requireMemory(4 * stretches.size() * sizeof(CallEvent));
        std::ranges::stable_sort(stretches, {}, &Stretch::tsc);
        total +=
            (info.instructions[tid] = addCalls(std::exchange(stretches, {}), clock, events)).back().total;
    }
    info.figures.push_back({"instructions", "Instructions", total});
    std::ranges::stable_sort(events, {}, &CallEvent::time);
    for (const CallEvent& event : events) {
        if (event.kind == CallEvent::Kind::Gap)
            info.diagnostics.add(instructionGaps, 1, fmt::format("At the first, {}.", names_[event.name]));
    }
    return events;
}

} // namespace wakeline::lldb
