#include "model/string_table.h"

namespace wakeline {

StringTable::StringTable() {
    intern({});
}

StringTable::Entry StringTable::intern(std::string_view text) {
    const std::lock_guard lock(mutex_);
    auto found = ids_.find(text);
    if (found == ids_.end()) {
        const auto id = static_cast<NameId>(strings_.size());
        found = ids_.emplace(strings_.emplace_back(text), id).first;
    }
    return {found->second, found->first};
}

} // namespace wakeline
