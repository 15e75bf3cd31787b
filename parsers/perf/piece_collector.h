#pragma once

#include "parsers/perf/scanner.h"

namespace wakeline::perf {

/// Gathers event records, as they come in the file, into the pieces of each CPU.
///
/// A loss goes to the CPU's next event in the file. The time of a LOST record would not do: the kernel may
/// take it after that of the event that follows.
class PieceCollector {
public:
    PieceCollector(Contents& contents, SourceInfo& info) : contents_(contents), info_(info) {}

    /// Records from here on are not contiguous with the earlier ones.
    void restart(const InputFile& file) {
        file_ = &file;
        ++stretch_;
    }
    void add(const Record& record, std::uint64_t offset) {
        const Timestamp time = record.time();
        const std::size_t index = indexOf(record.cpu);
        CpuState& state = index < states_.size() && continuesPiece(states_[index], offset)
                              ? states_[index]
                              : startPiece(record.cpu, time, offset);
        Piece& piece = state.records.pieces.back();
        piece.size = static_cast<std::uint32_t>(offset - piece.offset + record.header.size);
        piece.earliest = std::min(piece.earliest, time);
        piece.latest = std::max(piece.latest, time);
        if (record.header.isSwitch())
            state.running = record.header.isSwitchOut() ? unknownTid : record.tid;
    }
    void lose(std::uint32_t cpu, std::uint64_t count);
    /// Events of any CPU may be missing here.
    void loseUnknown() {
        ++unknownLosses_;
        ++stretch_;
    }
    void finish();

private:
    struct CpuState {
        CpuRecords records;
        bool isUsed = false;
        LossCount pendingLoss = 0;
        Tid running = unknownTid;
        // The collector's counters, as they were when the last piece began.
        std::uint64_t stretch = 0;
        std::uint64_t unknownLosses = 0;
    };

    static std::size_t indexOf(std::uint32_t cpu) { return cpu == noCpu ? 0 : cpu + 1; }
    [[nodiscard]] bool continuesPiece(const CpuState& state, std::uint64_t offset) const {
        // Passing over this much of other records costs about as much as another read.
        constexpr std::uint64_t widestHole = 2048;
        if (state.stretch != stretch_ || state.pendingLoss != 0)
            return false;
        const Piece& last = state.records.pieces.back();
        return last.size < Piece::usualSize && offset - last.offset - last.size <= widestHole &&
               offset / Segment::size == last.offset / Segment::size;
    }
    CpuState& startPiece(std::uint32_t cpu, Timestamp time, std::uint64_t offset);
    CpuState& stateOf(std::uint32_t cpu);
    LossCount takeLoss(CpuState& state) const;
    OriginId originOf(CpuState& state, std::uint64_t offset);

    Contents& contents_;
    SourceInfo& info_;
    const InputFile* file_ = nullptr;
    /// The first is for records with no CPU.
    std::vector<CpuState> states_;
    /// Counts runs of contiguous records, from 1, so that a CPU with no piece is in none.
    std::uint64_t stretch_ = 1;
    std::uint64_t unknownLosses_ = 0;
};

} // namespace wakeline::perf
