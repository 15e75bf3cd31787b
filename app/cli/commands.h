#pragma once

#include "app/cli/arguments.h"

// Each of these throws Error or UsageError.

namespace wakeline {

void runInfo(const Arguments& arguments);
void runExport(const Arguments& arguments);
/// Ends the process when it succeeds.
[[noreturn]] void runSnapshot(const Arguments& arguments);
/// Returns when the user quits.
void runWindow(const Arguments& arguments);

} // namespace wakeline
