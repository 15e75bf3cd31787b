#include "model/base/arena.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

namespace wakeline {

void Arena::addSlab(std::size_t minimumBytes) {
    constexpr std::size_t mebibyte = std::size_t{1} << 20;
    // Whole huge pages. What is never written costs nothing.
    constexpr std::size_t usualBytes = 14 * mebibyte;
    // Small traces never leave the first slab, and are not charged for a huge page.
    const bool isSmall = free_.data() == nullptr && minimumBytes <= mebibyte;
    const std::size_t bytes =
        isSmall ? mebibyte : std::max((minimumBytes + mebibyte - 1) / mebibyte * mebibyte, usualBytes);
    free_ = store_ != nullptr ? store_->takeSlab(bytes) : ownSlabs_.emplace_back(bytes).placeMemory(0, bytes);
    touchedEnd_ = isSmall ? free_.data() + free_.size() : free_.data();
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
