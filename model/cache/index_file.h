#pragma once

#include "model/cache/cache_folder.h"
#include "model/trace/trace.h"

#include <mutex>

// An index file is a trace's slabs just as they were in memory, then all else that the trace holds
// (index_archive.h), and last the offset of that.

namespace wakeline {

/// The slabs of a trace that is being built. The first lie in memory. Past the policy's limit they are mapped
/// from a file, which costs about the same, lets the kernel page them out, and leaves little to write at the
/// end. If the file cannot grow, they lie in memory again.
class GrowingIndex final : public SlabStore {
public:
    /// One that is never to be kept has a file with no name. Null if the address space is too small.
    static std::shared_ptr<GrowingIndex> make(const CacheFolder& folder, bool mayBeKept);
    GrowingIndex(CacheFolder folder, bool mayBeKept) : folder_(std::move(folder)), mayBeKept_(mayBeKept) {}
    GrowingIndex(const GrowingIndex&) = delete;
    GrowingIndex& operator=(const GrowingIndex&) = delete;
    ~GrowingIndex() override { abandon(); }

    std::span<std::byte> takeSlab(std::size_t bytes) override;
    [[nodiscard]] bool isLarge() const override { return size_ > folder_.policy().memoryLimit; }

    // These two are for after the load.
    /// Completes the file and has the folder seal it. It may fail, and says nothing then.
    void keep(const Trace& trace, const std::string& name, const std::string& identity);
    /// The file goes when the trace does.
    void abandon() {
        const std::lock_guard lock(mutex_);
        closeFile();
    }

private:
    /// Enough for the most events that a trace can have.
    static constexpr std::uint64_t mostBytes = std::uint64_t{160} << 30;

    class Writer;

    [[nodiscard]] bool reserve(std::uint64_t offset, std::uint64_t bytes);
    [[nodiscard]] std::uint64_t offsetOf(const void* address) const;
    void closeFile();
    void write(std::uint64_t offset, std::span<const std::byte> bytes);

    CacheFolder folder_;
    bool mayBeKept_;
    std::mutex mutex_;
    CacheFolder::Partial partial_;
    bool hasFailed_ = false;
    Mapping pages_{mostBytes};
    std::vector<std::span<const std::byte>> slabsInMemory_;
    std::atomic<std::uint64_t> size_ = 0;
};

/// Maps a sealed file into an empty trace. Throws Error if it makes no sense.
void readIndex(const Descriptor& file, Trace& trace);

} // namespace wakeline
