#pragma once

#include "model/export/export.h"

namespace wakeline {

/// Whatever the case of its letters. `ending` is in lower case.
inline bool hasEnding(std::string_view path, std::string_view ending) {
    return caseFolded(path).ends_with(ending);
}

/// What the keys and columns that end in `_ns` count.
inline std::string_view timeUnitOf(const Clock& clock) {
    return clock.countsNanoseconds ? "ns" : "ticks";
}

/// The files that the traces were read from.
std::vector<std::string> inputsOf(const Machines& machines);

/// Calls `write` and puts its output at `path`, whole or not at all: if anything throws, or the process dies,
/// an old file stays as it was and no new one appears. An empty path or `-` means standard output.
/// A terminal gets it as printable() text, so no piece may end within a character. What comes from `inputs`
/// never replaces one of them, nor any other trace. Throws Error, or whatever `write` throws.
void writeOutput(const std::string& path, const std::vector<std::string>& inputs,
                 const std::function<void(const ByteSink&)>& write);

/// Calls `write` with a folder to fill, which then becomes `path`. If anything throws, it is removed. `path`
/// must not exist, or be empty.
void writeFolder(const std::string& path, const std::function<void(const std::string& staged)>& write);

} // namespace wakeline
