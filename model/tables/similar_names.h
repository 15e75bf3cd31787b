#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace wakeline {

/// The few of `names` that `wanted` may be a mistake for, the nearest first.
std::vector<std::string> similarNames(std::string_view wanted, std::span<const std::string> names);

/// " Did you mean a, b or c?", or nothing if no name is similar.
std::string didYouMean(std::string_view wanted, std::span<const std::string> names);

/// With its ASCII letters in lower case.
std::string caseFolded(std::string_view text);

} // namespace wakeline
