#pragma once

#include "model/trace/symbols.h"

#include <optional>

// What a stack says, in few words.

namespace wakeline {

/// Where a thread slept, by its stack when it left the CPU.
struct SleepSite {
    /// The innermost function that is more than a way into the scheduler; null if none has a name.
    const Function* function = nullptr;
    /// The outermost function of the kernel's that is more than a way into it, if that is another.
    const Function* under = nullptr;
    /// The innermost function of the program's that lies outside the C library.
    const Function* caller = nullptr;
    /// Absent if the kernel's functions have no names.
    std::optional<bool> isForIo = {};

    static SleepSite of(const Stack& stack);
    /// "in io_schedule under ext4_sync_file, called from save"; empty if nothing has a name.
    [[nodiscard]] std::string phrase() const;
};

/// Appends a name that is one frame of a folded stack: it has no semicolon, and no end of a line.
void appendFoldedName(std::string& out, std::string_view name);
/// From the root, joined by semicolons.
std::string foldedText(const Stack& stack);

/// "There are no symbols for renderd and the kernel. ..."; empty if all that can have a name has one.
std::string sayMissingSymbols(const Stack& functions);

} // namespace wakeline
