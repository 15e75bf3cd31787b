#include "model/base/arena.h"

#include "model/base/memory_guard.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <utility>

namespace wakeline {
namespace {

/// Small traces never leave the first slab, and are not charged for a huge page.
constexpr std::size_t firstSlabBytes = std::size_t{1} << 20;
/// Whole huge pages. What is never written costs nothing.
constexpr std::size_t slabBytes = std::size_t{14} << 20;
constexpr std::size_t hugePageBytes = std::size_t{2} << 20;

/// Huge pages are several times cheaper than small ones, except in a virtual machine that gives its free huge
/// pages back to the host: there they cost twice as much. So time the first, and let it decide for the slab.
void choosePageSize(std::span<std::byte> slab) {
    using Clock = std::chrono::steady_clock;
    constexpr std::chrono::microseconds costOfSmallPages{1200};
    /// While huge pages are dear, even the trial is rare.
    constexpr int slabsBetweenTrials = 3;
    static std::atomic<int> slabsUntilTrial = 0;
    if (slabsUntilTrial > 0) {
        --slabsUntilTrial;
        return;
    }
    madvise(slab.data(), slab.size(),
            MADV_HUGEPAGE); // if the system refuses, loading is slower but no less right
    const Clock::time_point start = Clock::now();
    *static_cast<volatile std::byte*>(slab.data()) = {};
    if (Clock::now() - start > costOfSmallPages) {
        madvise(slab.data(), slab.size(), MADV_NOHUGEPAGE);
        slabsUntilTrial = slabsBetweenTrials;
    }
}

} // namespace

void Arena::Unmapper::operator()(void* slab) const {
    munmap(slab, bytes);
}

void Arena::addSlab(std::size_t minimumBytes) {
    const bool isSmall = slabs_.empty() && minimumBytes <= firstSlabBytes;
    const std::size_t bytes = isSmall ? firstSlabBytes : std::max(minimumBytes, slabBytes) + hugePageBytes;
    if (!isSmall)
        requireMemory(bytes);
    void* const slab = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (slab == MAP_FAILED)
        throw std::bad_alloc();
    slabs_.push_back(std::unique_ptr<void, Unmapper>(slab, Unmapper{bytes}));
    const std::size_t padding = isSmall ? 0 : -reinterpret_cast<std::uintptr_t>(slab) % hugePageBytes;
    free_ = {static_cast<std::byte*>(slab) + padding, isSmall ? bytes : bytes - hugePageBytes};
    touchedEnd_ = isSmall ? free_.data() + free_.size() : free_.data();
    if (!isSmall)
        choosePageSize(free_);
}

void Arena::touchAhead() {
    constexpr std::size_t distance = 256 << 10;
    const std::byte* const end = free_.data() + std::min(distance, free_.size());
    touch({std::exchange(touchedEnd_, end), end});
}

void Arena::touch(std::span<const std::byte> bytes) {
    static const auto pageBytes = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    const std::size_t intoPage = reinterpret_cast<std::uintptr_t>(bytes.data()) % pageBytes;
    // Kernels before 5.14 refuse, and then the pages come one by one.
    if (bytes.size() > pageBytes)
        madvise(const_cast<std::byte*>(bytes.data()) - intoPage, intoPage + bytes.size(),
                MADV_POPULATE_WRITE);
}

} // namespace wakeline
