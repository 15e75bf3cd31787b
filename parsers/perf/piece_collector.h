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
    void add(const Record& record, std::uint64_t offset);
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

    CpuState& stateOf(std::uint32_t cpu);
    LossCount takeLoss(CpuState& state) const;
    OriginId originOf(CpuState& state, std::uint64_t offset);

    Contents& contents_;
    SourceInfo& info_;
    const InputFile* file_ = nullptr;
    /// The first is for records with no CPU.
    std::vector<CpuState> states_;
    std::uint64_t stretch_ = 0;
    std::uint64_t unknownLosses_ = 0;
};

} // namespace wakeline::perf
