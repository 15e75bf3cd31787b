#pragma once

#include "model/base/time_text.h"

#include <nlohmann/json.hpp>

namespace wakeline {

using Json = nlohmann::ordered_json;

/// Bytes that are not UTF-8 become U+FFFD.
inline std::string jsonText(const Json& json) {
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

/// What the keys that end in `_ns` count.
inline std::string_view timeUnitOf(const Clock& clock) {
    return clock.countsNanoseconds ? "ns" : "ticks";
}

} // namespace wakeline
