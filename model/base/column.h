#pragma once

#include "model/base/arena.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>

namespace wakeline {

/// The first index below `size` for which `isBefore(index)` is false. It must be true for all below that.
template <typename IsBefore>
std::size_t partitionPoint(std::size_t size, IsBefore isBefore) {
    std::size_t low = 0;
    for (std::size_t high = size; low < high;) {
        const std::size_t middle = low + (high - low) / 2;
        if (isBefore(middle))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/// An append-only array in small blocks of an Arena. Tens of thousands can grow side by side with no copying
/// and little waste. The first block starts smaller still, for traces with a million short lanes.
///
/// The table of blocks lies in the arena too. It holds distances and not addresses, so it stays true when the
/// arena's file is mapped elsewhere.
template <typename T>
class Column {
public:
    static constexpr std::size_t blockSize = 64;

    Column() = default;
    Column(Column&& other) noexcept { *this = std::move(other); }
    Column& operator=(Column&& other) noexcept {
        lastBlock_ = std::exchange(other.lastBlock_, nullptr);
        table_ = std::exchange(other.table_, nullptr);
        size_ = std::exchange(other.size_, 0);
        blockEnd_ = std::exchange(other.blockEnd_, 0);
        fullBlocks_ = std::exchange(other.fullBlocks_, 0);
        return *this;
    }
    ~Column() = default;

    [[gnu::always_inline]] void append(Arena& arena, const T& value) {
        if (size_ == blockEnd_) [[unlikely]]
            enterBlock(arena);
        lastBlock_[size_++ % blockSize] = value;
    }
    void removeLast() {
        if (--size_ % blockSize == 0 && size_ != 0) {
            lastBlock_ = blockAt(size_ / blockSize - 1);
            blockEnd_ = size_;
        }
    }

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    [[nodiscard]] const T& operator[](std::size_t index) const {
        return blockAt(index / blockSize)[index % blockSize];
    }
    [[nodiscard]] T& operator[](std::size_t index) { return blockAt(index / blockSize)[index % blockSize]; }
    [[nodiscard]] const T& back() const { return lastBlock_[(size_ - 1) % blockSize]; }
    [[nodiscard]] T& back() { return lastBlock_[(size_ - 1) % blockSize]; }

    /// How many values there are before the first for which `isBefore` is false.
    template <typename IsBefore>
    [[nodiscard]] std::size_t countWhile(IsBefore isBefore) const {
        return partitionPoint(size_, [&](std::size_t index) { return isBefore((*this)[index]); });
    }

    /// For the index cache. What is read back cannot be appended to.
    template <typename Archive>
    void transfer(Archive& archive) {
        archive(size_, lastBlock_, table_);
    }

private:
    [[nodiscard]] T* blockAt(std::size_t number) const {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the two may lie in different slabs
        return reinterpret_cast<T*>(addressOf(table_) + table_[number]);
    }
    static std::uintptr_t addressOf(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

    /// The table's room is a power of two, so it need not be stored.
    void setLastBlock(Arena& arena, std::size_t number, T* block) {
        constexpr std::size_t leastRoom = 4;
        if (table_ == nullptr || (number >= leastRoom && std::has_single_bit(number))) {
            std::uintptr_t* const larger =
                arena.allocate<std::uintptr_t>(std::max(leastRoom, 2 * number)).data();
            for (std::size_t earlier = 0; earlier < number; ++earlier)
                larger[earlier] = addressOf(blockAt(earlier)) - addressOf(larger);
            table_ = larger;
        }
        table_[number] = addressOf(block) - addressOf(table_);
        lastBlock_ = block;
    }

    [[gnu::noinline]] void enterBlock(Arena& arena) {
        if (size_ < blockSize) {
            blockEnd_ = size_ == 0 ? blockSize / 16 : size_ * 4;
            T* const block = arena.allocate<T>(blockEnd_).data();
            std::copy_n(lastBlock_, size_, block);
            return setLastBlock(arena, 0, block);
        }
        blockEnd_ = size_ + blockSize;
        if (size_ / blockSize > fullBlocks_)
            setLastBlock(arena, ++fullBlocks_, arena.allocate<T>(blockSize).data());
        lastBlock_ = blockAt(size_ / blockSize);
        constexpr std::size_t cacheLine = 64;
        for (std::size_t at = 0; at < blockSize; at += cacheLine / sizeof(T))
            __builtin_prefetch(lastBlock_ + at, 1);
    }

    T* lastBlock_ = nullptr;
    std::size_t size_ = 0;
    /// The size at which `lastBlock_` is full.
    std::size_t blockEnd_ = 0;
    /// The most that have ever been full. After removeLast(), the next may be there already.
    std::size_t fullBlocks_ = 0;
    std::uintptr_t* table_ = nullptr;
};

} // namespace wakeline
