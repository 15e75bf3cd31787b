#pragma once

#include "model/trace/trace.h"

#include <set>

namespace wakeline {

/// The texts that a column or field such as `comm`, `state` or `kind` can hold in this trace. Empty for names
/// whose values only a scan would tell.
std::set<std::string_view> knownValuesOf(std::string_view name, const Trace& trace);

} // namespace wakeline
