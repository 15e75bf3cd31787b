#pragma once

#include "parsers/ftrace/event_type.h"

namespace wakeline::ftrace {

/// The kernel's letters for a `prev_state`, such as `R+` or `D|K`.
///
/// The bits have moved several times and vendors backport, so the letters come from the file: its print
/// format is run on a record that holds only this state. Tables by kernel version are the fallback.
std::string taskStateLetters(const EventType& schedSwitch, std::uint64_t state, const Kernel& kernel);

/// Those tables. `version` is 100 * major + minor.
std::string stateLettersByVersion(std::uint64_t state, int version);

} // namespace wakeline::ftrace
