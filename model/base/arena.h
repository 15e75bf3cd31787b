#pragma once

#include "model/base/mapping.h"

#include <type_traits>
#include <vector>

namespace wakeline {

/// Supplies the slabs of several arenas, and owns them. Wherever they are mapped, they keep their distances.
/// Safe on any thread.
class SlabStore {
public:
    virtual ~SlabStore() = default;
    /// `bytes` is a whole number of mebibytes.
    virtual std::span<std::byte> takeSlab(std::size_t bytes) = 0;
    /// Whether they have outgrown what it keeps in memory.
    [[nodiscard]] virtual bool isLarge() const = 0;
};

/// Memory for a trace's big arrays, handed out in order and freed all at once.
///
/// It is mapped in huge pages where the system allows. With malloc(), page faults and the copies of growing
/// arrays took a quarter of a load. One thread at a time.
class Arena {
public:
    Arena() = default;
    /// With a store, which must outlive the values, the arena owns nothing.
    explicit Arena(SlabStore* store) : store_(store) {}

    /// The values are not initialised.
    template <typename T>
    std::span<T> allocate(std::size_t count) {
        const std::span<T> values = reserve<T>(count);
        if (free_.data() > touchedEnd_) [[unlikely]]
            touchAhead();
        return values;
    }

    /// For an array that fills slowly, or never. Its owner may call touch() on each part before writing it.
    template <typename T>
    std::span<T> reserve(std::size_t count) {
        static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= alignment);
        const std::size_t bytes = (count * sizeof(T) + alignment - 1) / alignment * alignment;
        if (bytes > free_.size()) [[unlikely]]
            addSlab(bytes);
        void* const start = free_.data();
        free_ = free_.subspan(bytes);
        return {static_cast<T*>(start), count};
    }

    /// Has the kernel supply the pages in one call, which costs a third less than a fault for each.
    static void touch(std::span<const std::byte> bytes);

private:
    static constexpr std::size_t alignment = 32;

    void addSlab(std::size_t minimumBytes);
    void touchAhead();

    SlabStore* store_ = nullptr;
    std::vector<Mapping> ownSlabs_;
    std::span<std::byte> free_;
    /// How far into the last slab the pages have been asked for.
    const std::byte* touchedEnd_ = nullptr;
};

} // namespace wakeline
