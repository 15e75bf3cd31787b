#pragma once

#include "model/base/string_table.h"
#include "parsers/io/byte_order.h"

namespace wakeline::text {

/// A StringCache for the short names that every line has, which it hashes and compares as two words.
class NameCache {
public:
    explicit NameCache(StringTable& table) : table_(table) {}

    [[gnu::always_inline]] NameId intern(std::string_view name) {
        const std::size_t size = name.size();
        std::uint64_t head = 0;
        std::uint64_t tail = 0;
        if (size >= 8) {
            head = loadNative<std::uint64_t>(name.data());
            tail = loadNative<std::uint64_t>(name.data() + size - 8);
        } else if (size >= 4) {
            head = loadNative<std::uint32_t>(name.data());
            tail = loadNative<std::uint32_t>(name.data() + size - 4);
        } else {
            for (const char c : name)
                head = head << 8 | static_cast<unsigned char>(c);
        }
        Slot& slot = slots_[(head * 0x9e3779b97f4a7c15 + (tail + size) * 0xc2b2ae3d27d4eb4f) >> (64 - bits)];
        if (slot.head != head || slot.tail != tail || slot.entry.text.size() != size ||
            (size > 16 && slot.entry.text != name)) [[unlikely]]
            slot = {head, tail, table_.intern(name)};
        return slot.entry.id;
    }

private:
    static constexpr unsigned bits = 10;

    struct Slot {
        std::uint64_t head = 0;
        std::uint64_t tail = 0;
        StringTable::Entry entry;
    };

    StringTable& table_;
    std::array<Slot, std::size_t{1} << bits> slots_{};
};

} // namespace wakeline::text
