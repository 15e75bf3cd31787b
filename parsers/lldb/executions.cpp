#include "parsers/lldb/executions.h"

namespace wakeline::lldb {

CpuSwitches CpuSwitches::read(const InputFile& file, Diagnostics& diagnostics, const Job& job) {
    using Step = perf::RecordWalker::Step;
    constexpr ByteOrder order;
    constexpr std::size_t switchSize = 32;
    constexpr std::size_t lossSize = 24;
    CpuSwitches switches;
    LossCount& lost = switches.lostAtEnd;
    std::uint64_t stepsBack = 0;
    perf::RecordWalker walker(file, 0, file.size(), order, job);
    for (Step step = walker.next(); step != Step::End; step = walker.next()) {
        if (step == Step::Cut) {
            diagnostics.add(Problem::TruncatedFile, 1, "It is " + file.path() + ".");
            lost = unknownLoss;
            break;
        }
        const perf::RecordHeader header = walker.header();
        const bool isSwitch = header.type == perf::RecordType::SwitchCpuWide;
        if (step == Step::Damage || (isSwitch && header.size < switchSize)) {
            diagnostics.add(perf::damagedRecord, 1, "The first is in " + file.path() + ".");
            lost = unknownLoss;
            continue;
        }
        const char* bytes = walker.bytes().data();
        if (header.type == perf::RecordType::Lost && header.size >= lossSize)
            lost = addLosses(lost, order.load<std::uint64_t>(bytes + 16));
        if (!isSwitch)
            continue;
        const auto rawTime = order.load<std::uint64_t>(bytes + 24);
        const auto time = static_cast<Timestamp>(std::min<std::uint64_t>(rawTime, timeLimit));
        diagnostics.add(Problem::TimeOutOfRange, rawTime > timeLimit ? 1 : 0);
        stepsBack += !switches.records.empty() && time < switches.records.back().time ? 1U : 0U;
        const auto tidAt = [&](std::size_t offset) { return perf::loadTid(bytes + offset, order); };
        switches.records.push_back(
            {time, header, tidAt(16), tidAt(20), tidAt(8), tidAt(12), std::exchange(lost, 0)});
    }
    if (stepsBack != 0) {
        diagnostics.add(Problem::OutOfOrder, stepsBack);
        std::ranges::stable_sort(switches.records, {}, &SwitchRecord::time);
    }
    return switches;
}

std::vector<Execution> executionsOf(const std::vector<SwitchRecord>& records,
                                    const TscConversion& conversion) {
    std::vector<Execution> executions;
    std::uint64_t previousTsc = 0;
    const SwitchRecord* entered = nullptr;
    for (std::size_t index = 0; index < records.size(); ++index) {
        const SwitchRecord& record = records[index];
        const std::uint64_t tsc = conversion.toTsc(static_cast<std::uint64_t>(record.time));
        const bool isOut = record.header.isSwitchOut();
        if (isOut && entered != nullptr && entered->pid == record.pid && entered->tid == record.tid) {
            executions.push_back({previousTsc, tsc, record.pid, record.tid, index});
        } else {
            if (entered != nullptr) // its going is missing
                executions.push_back(
                    {previousTsc, std::max<std::uint64_t>(tsc, 1) - 1, entered->pid, entered->tid, index});
            if (isOut) // its coming is missing
                executions.push_back({index == 0 ? 0 : previousTsc + 1, tsc, record.pid, record.tid, index});
        }
        entered = isOut ? nullptr : &record;
        previousTsc = tsc;
    }
    if (entered != nullptr)
        executions.push_back({previousTsc, ~std::uint64_t{0}, entered->pid, entered->tid, records.size()});
    return executions;
}

} // namespace wakeline::lldb
