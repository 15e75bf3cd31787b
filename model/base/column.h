#pragma once

#include "model/base/arena.h"

#include <algorithm>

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
template <typename T>
class Column {
public:
    static constexpr std::size_t blockSize = 64;

    [[gnu::always_inline]] void append(Arena& arena, const T& value) {
        if (size_ == blockEnd_) [[unlikely]]
            enterBlock(arena);
        lastBlock_[size_++ % blockSize] = value;
    }
    void removeLast() {
        if (--size_ % blockSize == 0 && size_ != 0) {
            lastBlock_ = blocks_[size_ / blockSize - 1];
            blockEnd_ = size_;
        }
    }

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    [[nodiscard]] const T& operator[](std::size_t index) const {
        return blocks_[index / blockSize][index % blockSize];
    }
    [[nodiscard]] T& operator[](std::size_t index) { return blocks_[index / blockSize][index % blockSize]; }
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
        archive(size_, lastBlock_, blocks_);
    }

private:
    [[gnu::noinline]] void enterBlock(Arena& arena) {
        if (size_ < blockSize) {
            const std::size_t room = size_ == 0 ? blockSize / 16 : size_ * 4;
            T* const block = arena.allocate<T>(room).data();
            std::copy_n(lastBlock_, size_, block);
            blocks_.assign(1, block);
            lastBlock_ = block;
            blockEnd_ = room;
            return;
        }
        blockEnd_ = size_ + blockSize;
        if (size_ / blockSize == blocks_.size())
            blocks_.push_back(arena.allocate<T>(blockSize).data());
        lastBlock_ = blocks_[size_ / blockSize];
        constexpr std::size_t cacheLine = 64;
        for (std::size_t at = 0; at < blockSize; at += cacheLine / sizeof(T))
            __builtin_prefetch(lastBlock_ + at, 1);
    }

    T* lastBlock_ = nullptr;
    std::size_t size_ = 0;
    /// The size at which `lastBlock_` is full.
    std::size_t blockEnd_ = 0;
    std::vector<T*> blocks_;
};

} // namespace wakeline
