#pragma once

#include "parsers/io/spool.h"

namespace wakeline::perfetto {

/// Where a payload can be read again.
struct Extent {
    std::uint64_t offset = 0;
    std::uint32_t size = 0;
    /// It came out of a compressed packet.
    bool isSpooled = false;
};

/// The file, and the payloads that were unpacked from it.
class Storage {
public:
    explicit Storage(std::unique_ptr<InputFile> file) : file_(std::move(file)), spool_(*file_) {}

    [[nodiscard]] const InputFile& file() const { return *file_; }
    [[nodiscard]] const InputFile& holderOf(Extent extent) const {
        return extent.isSpooled ? static_cast<const InputFile&>(spool_) : *file_;
    }

    Extent spool(std::string_view payload);

private:
    std::unique_ptr<InputFile> file_;
    Spool spool_;
};

/// Reads small payloads without a system call for each. One for each thread.
class BlockCache {
public:
    /// One block is enough to read in file order.
    explicit BlockCache(const Storage& storage, std::size_t blocks = 31)
        : storage_(storage), blocks_(blocks) {}

    /// Valid until the next call. Throws Error if the file has changed.
    std::string_view read(Extent extent);

private:
    struct Block {
        Extent extent;
        std::string bytes;
    };

    const Storage& storage_;
    std::vector<Block> blocks_;
    std::string large_;
};

} // namespace wakeline::perfetto
