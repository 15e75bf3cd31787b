#pragma once

#include <span>
#include <string>
#include <string_view>

namespace wakeline {

/// " Did you mean a, b or c?", or nothing if no name is similar.
std::string didYouMean(std::string_view wanted, std::span<const std::string> names);

} // namespace wakeline
