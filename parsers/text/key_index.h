#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>

namespace wakeline::text {

/// Numbers keys from 0 in the order in which they are first seen. Quick enough to ask for every line.
class KeyIndex {
public:
    /// A new key gets the number of keys before it.
    std::uint32_t operator[](std::uint64_t key) {
        Slot& slot = recent_[(key + (key >> 32) * 61) % recent_.size()];
        if (slot.key != key) [[unlikely]]
            slot = {key, all_.try_emplace(key, static_cast<std::uint32_t>(all_.size())).first->second};
        return slot.index;
    }

private:
    struct Slot {
        std::uint64_t key = ~std::uint64_t{0};
        std::uint32_t index = 0;
    };

    std::array<Slot, 1024> recent_{};
    std::unordered_map<std::uint64_t, std::uint32_t> all_;
};

} // namespace wakeline::text
