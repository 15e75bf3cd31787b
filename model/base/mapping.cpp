#include "model/base/mapping.h"

#include "model/base/memory_guard.h"

#include <sys/mman.h>

#include <atomic>
#include <chrono>

namespace wakeline {
namespace {

constexpr std::size_t hugePageBytes = std::size_t{2} << 20;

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

Mapping::Mapping(void* start, std::size_t size) {
    if (start == MAP_FAILED)
        throw std::bad_alloc();
    pages_ = {start, Unmapper{size}};
    bytes_ = {static_cast<std::byte*>(start), size};
}

Mapping Mapping::ofMemory(std::size_t bytes) {
    const auto map = [](std::size_t size) {
        return Mapping(mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), size);
    };
    if (bytes < hugePageBytes)
        return map(bytes);
    requireMemory(bytes + hugePageBytes);
    Mapping mapping = map(bytes + hugePageBytes);
    const std::size_t padding = -reinterpret_cast<std::uintptr_t>(mapping.bytes_.data()) % hugePageBytes;
    mapping.bytes_ = mapping.bytes_.subspan(padding, bytes);
    choosePageSize(mapping.bytes_);
    return mapping;
}

Mapping Mapping::ofFile(int descriptor, std::uint64_t offset, std::size_t bytes, Access access) {
    const int protection = access == Access::Write ? PROT_READ | PROT_WRITE : PROT_READ;
    return {mmap(nullptr, bytes, protection, MAP_SHARED, descriptor, static_cast<off_t>(offset)), bytes};
}

} // namespace wakeline
