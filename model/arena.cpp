#include "model/arena.h"

#include <sys/mman.h>

namespace wakeline {
namespace {

/// Small traces never leave the first slab, and are not charged for a huge page.
constexpr std::size_t firstSlabBytes = std::size_t{1} << 20;
/// Whole huge pages. What is never written costs nothing.
constexpr std::size_t slabBytes = std::size_t{32} << 20;

} // namespace

void Arena::Unmapper::operator()(void* slab) const {
    munmap(slab, bytes);
}

void Arena::addSlab(std::size_t minimumBytes) {
    const bool isSmall = slabs_.empty() && minimumBytes <= firstSlabBytes;
    const std::size_t bytes =
        isSmall ? firstSlabBytes : (minimumBytes + slabBytes - 1) / slabBytes * slabBytes;
    void* const slab = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (slab == MAP_FAILED)
        throw std::bad_alloc();
    slabs_.emplace_back(slab, Unmapper{bytes});
    if (!isSmall) // if the system refuses, loading is slower but no less right
        madvise(slab, bytes, MADV_HUGEPAGE);
    free_ = {static_cast<std::byte*>(slab), bytes};
}

} // namespace wakeline
