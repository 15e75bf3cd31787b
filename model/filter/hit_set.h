#pragma once

#include "model/base/types.h"

#include <array>
#include <atomic>
#include <cstdlib>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace wakeline {

/// A set of events that can be read while a search still fills it. One bit an event, counted by blocks.
class HitSet {
public:
    static constexpr EventId blockEvents = 1 << 17;
    static constexpr std::size_t blockWords = blockEvents / 64;
    using Block = std::array<std::uint64_t, blockWords>;

    explicit HitSet(EventId eventCount);

    /// Adds a block's worth of bits. Only one thread at a time may add to the same block.
    void addToBlock(std::size_t block, std::span<const std::uint64_t> words);

    [[nodiscard]] std::size_t blockCount() const { return counts_.size(); }
    [[nodiscard]] std::size_t count() const;
    [[nodiscard]] bool contains(EventId event) const { return (word(event / 64) >> event % 64 & 1) != 0; }
    [[nodiscard]] std::size_t countBefore(EventId event) const;
    /// The first hit in `range`, and the last.
    [[nodiscard]] std::optional<EventId> firstIn(EventRange range) const;
    [[nodiscard]] std::optional<EventId> lastIn(EventRange range) const;

private:
    [[nodiscard]] std::uint64_t word(std::size_t index) const {
        return std::atomic_ref(words_[index]).load(std::memory_order_relaxed);
    }

    std::vector<std::atomic<std::uint32_t>> counts_;
    /// From calloc(), which touches no page until a hit lands in it.
    std::unique_ptr<std::uint64_t[], decltype(&std::free)> words_;
};

} // namespace wakeline
