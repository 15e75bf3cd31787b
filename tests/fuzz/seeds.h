#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace wakeline::fuzzing {

/// Small, sound inputs for a target.
std::vector<std::string> seedsOf(std::string_view target);

/// One schedule of about that many events in each format that is a single file.
std::vector<std::string> scheduleInEachFormat(int events);

std::string fileBytes(const std::filesystem::path& path);

} // namespace wakeline::fuzzing
