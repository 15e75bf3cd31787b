#pragma once

#include <string>
#include <vector>

namespace wakeline {

/// A program and its arguments.
using Words = std::vector<std::string>;

/// One word that a shell passes on as it is. That holds for fish too, which may be a remote user's shell.
std::string quotedForShell(std::string_view word);
std::string quotedForShell(const Words& words);

/// What runs `script` in `sh`: here if `host` is empty, and otherwise there.
Words shellCommand(const std::string& host, const std::string& script);

} // namespace wakeline
