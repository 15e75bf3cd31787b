#include "model/column.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>

namespace wakeline::memory {
namespace {

constexpr std::size_t hugePageBytes = std::size_t{2} << 20;

bool isMapped(std::size_t bytes) {
    return bytes >= hugePageBytes;
}

/// Whole huge pages, because the kernel aligns only such mappings.
std::size_t mappedBytes(std::size_t bytes) {
    return (bytes + hugePageBytes - 1) / hugePageBytes * hugePageBytes;
}

void* checked(void* block) {
    if (block == nullptr || block == MAP_FAILED)
        throw std::bad_alloc();
    return block;
}

void* allocate(std::size_t bytes) {
    if (!isMapped(bytes))
        return checked(std::malloc(bytes));
    void* block = checked(
        mmap(nullptr, mappedBytes(bytes), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    // Page faults are the largest single cost of a load. Without huge pages it is slower, not wrong.
    madvise(block, mappedBytes(bytes), MADV_HUGEPAGE);
    return block;
}

} // namespace

void* resize(void* block, std::size_t oldBytes, std::size_t newBytes) {
    if (newBytes == 0) {
        release(block, oldBytes);
        return nullptr;
    }
    if (isMapped(oldBytes) && isMapped(newBytes))
        return checked(mremap(block, mappedBytes(oldBytes), mappedBytes(newBytes), MREMAP_MAYMOVE));
    if (!isMapped(oldBytes) && !isMapped(newBytes))
        return checked(std::realloc(block, newBytes));
    void* moved = allocate(newBytes);
    if (block != nullptr)
        std::memcpy(moved, block, std::min(oldBytes, newBytes));
    release(block, oldBytes);
    return moved;
}

void release(void* block, std::size_t bytes) {
    if (isMapped(bytes))
        munmap(block, mappedBytes(bytes));
    else
        std::free(block);
}

} // namespace wakeline::memory
