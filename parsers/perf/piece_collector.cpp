#include "parsers/perf/piece_collector.h"

namespace wakeline::perf {

PieceCollector::CpuState& PieceCollector::stateOf(std::uint32_t cpu) {
    const std::size_t index = indexOf(cpu);
    if (index >= states_.size())
        states_.resize(index + 1);
    CpuState& state = states_[index];
    state.records.cpu = cpu;
    state.isUsed = true;
    return state;
}

LossCount PieceCollector::takeLoss(CpuState& state) const {
    const LossCount counted = std::exchange(state.pendingLoss, 0);
    return std::exchange(state.unknownLosses, unknownLosses_) != unknownLosses_ ? unknownLoss : counted;
}

OriginId PieceCollector::originOf(CpuState& state, std::uint64_t offset) {
    CpuRecords& records = state.records;
    const Segment wanted{file_, offset - offset % Segment::size};
    if (!records.pieces.empty()) {
        const Segment& last = contents_.segments[records.lastOrigin];
        if (last.file == wanted.file && last.start == wanted.start)
            return records.lastOrigin;
    }
    if (info_.origins.size() > std::numeric_limits<OriginId>::max())
        throw Error("its CPUs, times its size in units of 4 GiB, come to more than 65,536");
    records.lastOrigin = static_cast<OriginId>(info_.origins.size());
    info_.origins.push_back({records.cpu, 0});
    contents_.segments.push_back(wanted);
    return records.lastOrigin;
}

PieceCollector::CpuState& PieceCollector::startPiece(std::uint32_t cpu, Timestamp time,
                                                     std::uint64_t offset) {
    CpuState& state = stateOf(cpu);
    const LossCount lost = takeLoss(state);
    if (lost != 0)
        state.running = unknownTid;
    state.stretch = stretch_;
    state.records.pieces.push_back({offset, time, time, 0, lost, state.running, originOf(state, offset)});
    return state;
}

void PieceCollector::lose(std::uint32_t cpu, std::uint64_t count) {
    CpuState& state = stateOf(cpu);
    state.pendingLoss = addLosses(state.pendingLoss, count);
}

void PieceCollector::finish() {
    for (CpuState& state : states_) {
        if (!state.isUsed)
            continue;
        if (state.records.pieces.empty())
            originOf(state, 0);
        state.records.lostAtEnd = takeLoss(state);
        state.records.chunks = planChunks(state.records.pieces);
        contents_.cpus.push_back(std::move(state.records));
    }
    std::ranges::sort(contents_.cpus, {}, &CpuRecords::cpu);
}

} // namespace wakeline::perf
