#pragma once

#include "model/base/job.h"
#include "model/source/diagnostics.h"
#include "parsers/io/input_file.h"
#include "parsers/perf/record_header.h"

namespace wakeline::perf {

constexpr ProblemWording damagedRecord{
    "damaged_record", "Records are damaged and were skipped. What may be missing is shown as gaps."};

/// Steps through perf records that lie back to back, and finds the next sound one after damage.
class RecordWalker {
public:
    enum class Step : std::uint8_t { Record, Damage, Cut, End };

    /// `end` may lie beyond the file, which is then cut short.
    RecordWalker(const InputFile& file, std::uint64_t start, std::uint64_t end, ByteOrder order,
                 const Job& job);

    /// Cut and End are final.
    Step next() {
        offset_ = nextOffset_;
        if (offset_ + lookAhead > bufferEnd_) [[unlikely]]
            return nextNearEdge();
        header_ = RecordHeader::load(at(offset_), order_);
        nextOffset_ += header_.size;
        return header_.isPlausible() ? Step::Record : skipDamage();
    }

    // These describe the record that next() found.
    [[nodiscard]] std::uint64_t offset() const { return offset_; }
    [[nodiscard]] RecordHeader header() const { return header_; }
    [[nodiscard]] std::string_view bytes() const { return {at(offset_), header_.size}; }
    /// After Cut, what there is of the last record.
    [[nodiscard]] std::string_view remainder() const;

    /// Passes over bytes that follow the record outside its size.
    void skip(std::uint64_t count) { nextOffset_ += std::min(count, end_ - nextOffset_ + 1); }

private:
    /// So many plausible headers in a row are taken for the end of damage.
    static constexpr int convincingChain = 4;
    static constexpr std::size_t lookAhead = RecordHeader::largestRecord + 1;

    [[nodiscard]] const char* at(std::uint64_t offset) const {
        return buffer_.data() + (offset - bufferStart_);
    }
    /// Makes `size` bytes from `offset_` on available, or all that there are.
    void fill(std::size_t size);
    Step nextNearEdge();
    Step skipDamage();
    [[nodiscard]] bool startsChain() const;

    const InputFile& file_;
    const Job& job_;
    ByteOrder order_;
    std::uint64_t end_;
    bool isCut_;
    std::uint64_t offset_;
    std::uint64_t nextOffset_;
    RecordHeader header_;
    std::string buffer_;
    std::uint64_t bufferStart_;
    std::uint64_t bufferEnd_;
};

} // namespace wakeline::perf
