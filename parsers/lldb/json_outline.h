#pragma once

#include <cstddef>
#include <string_view>

namespace wakeline::lldb {

/// What a glance at JSON tells. Unlike a parser, it also takes text that is cut short or has a mistake.
struct JsonOutline {
    std::size_t depth = 0;
    /// It is an object with keys that only a bundle's description has, and none that mark a Chrome trace.
    bool isBundle = false;

    static JsonOutline of(std::string_view text);
};

} // namespace wakeline::lldb
