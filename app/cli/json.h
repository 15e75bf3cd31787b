#pragma once

#include "app/files/output_file.h"
#include "model/analysis/findings/findings.h"

#include <nlohmann/json.hpp>

namespace wakeline {

using Json = nlohmann::ordered_json;

/// Bytes that are not UTF-8 become U+FFFD.
inline std::string jsonText(const Json& json) {
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

template <typename T>
Json orNull(const std::optional<T>& value) {
    return value ? Json(*value) : Json();
}

inline Json textOrNull(std::string_view text) {
    return text.empty() ? Json() : Json(text);
}

inline Json tidOf(const Trace& trace, ThreadId thread) {
    return thread == noThread ? Json() : Json(trace.threads[thread].tid);
}

inline Json cpuOf(std::uint32_t cpu) {
    return cpu == noCpu ? Json() : Json(cpu);
}

Json jsonOf(const Trace& trace, const std::optional<Waker>& waker);
Json jsonOf(const Trace& trace, const Wait& wait);
/// Its row of the table `findings`.
Json jsonOf(const Trace& trace, const Finding& finding, std::size_t rank);

} // namespace wakeline
