#include "model/base/mapping.h"

#include "model/base/memory_guard.h"

#include <sys/mman.h>

#include <atomic>
#include <chrono>

namespace wakeline {
namespace {

/// Huge pages are several times cheaper than small ones, except in a virtual machine that gives its free huge
/// pages back to the host: there they cost twice as much. So time the first, and let it decide for the rest.
void choosePageSize(std::span<std::byte> pages) {
    using Clock = std::chrono::steady_clock;
    constexpr std::chrono::microseconds costOfSmallPages{1200};
    /// While huge pages are dear, even the trial is rare.
    constexpr int mappingsBetweenTrials = 3;
    static std::atomic<int> mappingsUntilTrial = 0;
    if (mappingsUntilTrial > 0) {
        --mappingsUntilTrial;
        return;
    }
    // If the system refuses, loading is slower but no less right.
    madvise(pages.data(), pages.size(), MADV_HUGEPAGE);
    const Clock::time_point start = Clock::now();
    *static_cast<volatile std::byte*>(pages.data()) = {};
    if (Clock::now() - start > costOfSmallPages) {
        madvise(pages.data(), pages.size(), MADV_NOHUGEPAGE);
        mappingsUntilTrial = mappingsBetweenTrials;
    }
}

} // namespace

void Mapping::Unmapper::operator()(void* start) const {
    munmap(start, size);
}

Mapping::Mapping(std::size_t bytes) {
    void* const start = mmap(nullptr, bytes + hugePageBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        throw std::bad_alloc();
    pages_ = {start, Unmapper{bytes + hugePageBytes}};
    bytes_ = {static_cast<std::byte*>(start) + -reinterpret_cast<std::uintptr_t>(start) % hugePageBytes,
              bytes};
}

std::span<std::byte> Mapping::partAt(std::size_t offset, std::size_t bytes) const {
    if (offset + bytes > bytes_.size())
        throw std::bad_alloc();
    return bytes_.subspan(offset, bytes);
}

std::span<std::byte> Mapping::placeMemory(std::size_t offset, std::size_t bytes) {
    const std::span<std::byte> part = partAt(offset, bytes);
    const bool isLarge = bytes >= hugePageBytes;
    if (isLarge)
        requireMemory(bytes);
    // Not mmap(), which lets what takes the place of other pages pass the limit on a process's data.
    if (mprotect(part.data(), bytes, PROT_READ | PROT_WRITE) != 0)
        throw std::bad_alloc();
    if (isLarge)
        choosePageSize(part);
    return part;
}

std::span<std::byte> Mapping::placeFile(std::size_t offset, std::size_t bytes, int descriptor,
                                        Access access) {
    const std::span<std::byte> part = partAt(offset, bytes);
    if (mmap(part.data(), bytes, access == Access::Write ? PROT_READ | PROT_WRITE : PROT_READ,
             MAP_SHARED | MAP_FIXED, descriptor, static_cast<off_t>(offset)) == MAP_FAILED)
        throw std::bad_alloc();
    return part;
}

} // namespace wakeline
