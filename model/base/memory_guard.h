#pragma once

#include <cstdint>
#include <optional>
#include <string>

// Linux grants memory that it does not have, and kills the process that uses it. So a load asks first.

namespace wakeline {

/// The bytes that the process can still use, swap and droppable caches included: the least of what the
/// machine and its control groups allow. Absent if the system does not say. `root` holds `proc` and `sys`.
std::optional<std::uint64_t> availableMemory(const std::string& root = "/");

/// Throws std::bad_alloc, as a refused allocation would, unless that much more can be used with some to
/// spare.
void requireMemory(std::uint64_t bytes);

/// For loops whose memory grows in small steps. It looks only every few milliseconds, and is cheap otherwise.
void watchMemory();

} // namespace wakeline
