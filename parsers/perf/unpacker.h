#pragma once

#include "parsers/io/spool.h"
#include "parsers/io/stream_decompressor.h"
#include "parsers/perf/record_header.h"

namespace wakeline::perf {

/// Unpacks a file's compressed records into a spool. Together they are one zstd stream that never ends, and
/// an ordinary record may span two of them.
class Unpacker {
public:
    Unpacker(const InputFile& file, ByteOrder order, const Job& job)
        : order_(order), job_(job), spool_(std::make_unique<Spool>(file)) {}

    /// Takes any record, also one that is cut short, and ignores those that are not compressed.
    void add(std::string_view record);
    [[nodiscard]] std::unique_ptr<InputFile> finish() { return std::move(spool_); }
    [[nodiscard]] bool isDamaged() const { return isDamaged_; }

private:
    ByteOrder order_;
    const Job& job_;
    StreamDecompressor decompressor_{Compression::Zstd};
    bool isDamaged_ = false;
    std::unique_ptr<Spool> spool_;
};

} // namespace wakeline::perf
