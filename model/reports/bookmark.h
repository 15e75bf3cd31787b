#pragma once

#include "model/base/types.h"

#include <string>

namespace wakeline {

/// A named moment or range.
struct Bookmark {
    TimeRange times{0, 0};
    std::string name;
    std::string note = {};

    [[nodiscard]] bool isRange() const { return times.length() != 0; }
    bool operator==(const Bookmark&) const = default;
};

} // namespace wakeline
