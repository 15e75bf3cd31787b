#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace wakeline {

/// What the kernel's own event calls the system call of that number, such as `sys_read`. `machine` is as
/// `uname -m` prints it. Empty if either is unknown.
std::string nameOfSystemCall(std::string_view machine, std::int32_t number);

} // namespace wakeline
