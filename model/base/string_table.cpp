#include "model/base/string_table.h"

#include "model/base/job.h"

namespace wakeline {
namespace {

/// A lane's Tag has 29 bits for a name.
constexpr std::size_t mostStrings = std::size_t{1} << 29;

} // namespace

StringTable::StringTable() {
    intern({});
}

StringTable::Entry StringTable::intern(std::string_view text) {
    const std::lock_guard lock(mutex_);
    auto found = ids_.find(text);
    if (found == ids_.end()) {
        if (strings_.size() == mostStrings)
            throw Error("it holds more than 536,870,911 different names");
        const auto id = static_cast<NameId>(strings_.size());
        found = ids_.emplace(strings_.emplace_back(text), id).first;
    }
    return {found->second, found->first};
}

} // namespace wakeline
