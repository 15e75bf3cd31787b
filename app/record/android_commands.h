#pragma once

#include "model/base/types.h"

#include <optional>
#include <string>

namespace wakeline {

/// Shell commands that record a phone with Perfetto and fetch the trace, with the configuration that app
/// starts, jank and binder calls need.
std::string androidCommands(std::optional<Duration> length);

} // namespace wakeline
