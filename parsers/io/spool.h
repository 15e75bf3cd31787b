#pragma once

#include "parsers/io/input_file.h"

#include <optional>
#include <string_view>
#include <vector>

namespace wakeline {

/// Bytes that cannot be read again where they came from: a pipe, or what a decompressor or an unescaper
/// gives. They are kept in zstd blocks, at about a tenth of their size, in the source's scratch store or else
/// in memory.
///
/// One thread appends. After that, any may read. Each thread keeps the last few blocks that it unpacked.
class Spool final : public InputFile {
public:
    /// The most that a spool takes, which bounds what a small compressed file can cost.
    static constexpr std::uint64_t sizeLimit = std::uint64_t{64} << 30;

    /// For a pipe.
    explicit Spool(std::string path, std::shared_ptr<SlabStore> scratch = nullptr);
    /// For what is made from `source`, or is one of its members.
    explicit Spool(const InputFile& source, bool isMember = false);

    /// Throws Error beyond `sizeLimit`, and for far more than any trace of the source's size unpacks to.
    void append(std::string_view bytes);

    [[nodiscard]] std::uint64_t size() const override { return blocks_.size() * blockSize + tail_.size(); }
    [[nodiscard]] std::uint64_t packedSize() const override { return packedSize_.value_or(size()); }
    [[nodiscard]] bool isMember() const override { return isMember_; }
    std::size_t readInto(std::uint64_t offset, std::span<char> out) const override;

private:
    static constexpr std::size_t blockSize = 128 << 10;

    [[nodiscard]] std::string_view block(std::size_t index) const;

    /// Unlike its address, it is never that of another spool.
    std::uint64_t serial_;
    std::optional<std::uint64_t> packedSize_;
    bool isMember_ = false;
    Arena memory_{scratch().get()};
    std::vector<std::string_view> blocks_;
    std::string tail_;
};

} // namespace wakeline
