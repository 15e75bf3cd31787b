#include "parsers/io/spool.h"

#include "model/base/job.h"
#include "model/base/memory_guard.h"
#include "model/base/zstd_frame.h"
#include "parsers/io/decompressor.h"

#include <algorithm>
#include <array>
#include <atomic>

namespace wakeline {
namespace {

std::atomic<std::uint64_t> spoolsMade = 0;

std::string_view packBlock(std::string_view plain, Arena& memory) {
    const std::string_view packed = zstdFrameOf(plain, 1);
    char* const kept = memory.allocate<char>(packed.size()).data();
    return {kept, packed.copy(kept, packed.size())};
}

} // namespace

Spool::Spool(std::string path, std::shared_ptr<SlabStore> scratch)
    : InputFile(std::move(path), std::move(scratch)), serial_(++spoolsMade) {}

Spool::Spool(const InputFile& source, bool isMember) : Spool(source.path(), source.scratch()) {
    isMember_ = isMember || source.isMember();
    packedSize_ = source.packedSize();
}

void Spool::append(std::string_view bytes) {
    constexpr std::uint64_t alwaysAllowed = 256 << 20;
    constexpr std::uint64_t greatestRatio = 500;
    if (size() > alwaysAllowed && size() / greatestRatio > packedSize())
        throw Error(
            "it unpacks to more than 500 times its size, which no recording does; if it is one, unpack it "
            "first");
    if (size() + bytes.size() > sizeLimit)
        throw Error("it comes to more than 64 GiB, the limit for input that is piped or compressed; save it "
                    "as a plain file");
    while (!bytes.empty()) {
        const std::size_t count = std::min(bytes.size(), blockSize - tail_.size());
        tail_ += bytes.substr(0, count);
        bytes.remove_prefix(count);
        if (tail_.size() == blockSize) {
            blocks_.push_back(packBlock(tail_, memory_));
            tail_.clear();
            watchMemory();
        }
    }
}

std::string_view Spool::block(std::size_t index) const {
    struct Cached {
        std::uint64_t serial = 0;
        std::size_t index = 0;
        std::string bytes;
    };
    // Reading in time order takes turns among the CPUs, whose data may lie far apart.
    thread_local std::array<Cached, 16> cache;
    thread_local std::size_t oldest = 0;
    thread_local Decompressor decompressor(Compression::Zstd);
    if (index == blocks_.size())
        return tail_;
    for (const Cached& cached : cache) {
        if (cached.serial == serial_ && cached.index == index)
            return cached.bytes;
    }
    Cached& cached = cache[oldest++ % cache.size()];
    cached.serial = 0;
    cached.bytes.resize(blockSize);
    if (!decompressor.unpack(blocks_[index], cached.bytes))
        throw std::bad_alloc();
    cached.serial = serial_;
    cached.index = index;
    return cached.bytes;
}

std::size_t Spool::readInto(std::uint64_t offset, std::span<char> out) const {
    std::size_t done = 0;
    while (done < out.size() && offset < size()) {
        const std::size_t count =
            block(offset / blockSize).copy(out.data() + done, out.size() - done, offset % blockSize);
        done += count;
        offset += count;
    }
    return done;
}

} // namespace wakeline
