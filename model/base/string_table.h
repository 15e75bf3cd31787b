#pragma once

#include "model/base/types.h"

#include <array>
#include <deque>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>

namespace wakeline {

/// Gives each distinct string a number; the empty string is `noName`. Numbers depend on which thread came
/// first, so nothing that a user sees may depend on them.
class StringTable {
public:
    struct Entry {
        NameId id = noName;
        std::string_view text;
    };

    StringTable();

    /// Safe on any thread. The entry's text lives as long as the table.
    Entry intern(std::string_view text);

    /// These two take no lock, and are for after the load.
    [[nodiscard]] std::string_view operator[](NameId id) const { return strings_[id]; }
    [[nodiscard]] std::size_t size() const { return strings_.size(); }

    /// For the index cache. What is read back takes no more strings.
    template <typename Archive>
    void transfer(Archive& archive) {
        archive(strings_);
    }

private:
    std::mutex mutex_;
    std::deque<std::string> strings_;
    std::unordered_map<std::string_view, NameId> ids_;
};

/// One thread's front for a StringTable, which keeps repeated strings away from the lock.
class StringCache {
public:
    explicit StringCache(StringTable& table) : table_(table) {}

    NameId intern(std::string_view text) {
        StringTable::Entry& entry = entries_[std::hash<std::string_view>{}(text) % entries_.size()];
        if (entry.text != text)
            entry = table_.intern(text);
        return entry.id;
    }

private:
    StringTable& table_;
    std::array<StringTable::Entry, 2048> entries_{};
};

} // namespace wakeline
