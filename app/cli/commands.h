#pragma once

#include "app/cli/command_job.h"

namespace wakeline {

enum class ExitStatus : std::uint8_t { Done = 0, CannotReadOrWrite = 1, WrongUsage = 2, OverLimit = 3 };

// Each of these throws Error or UsageError.

ExitStatus runInfo(const Arguments& arguments);
ExitStatus runExport(const Arguments& arguments);
ExitStatus runDiagnose(const Arguments& arguments);
ExitStatus runLatency(const Arguments& arguments);
ExitStatus runExplain(const Arguments& arguments);
ExitStatus runCompare(const Arguments& arguments);
ExitStatus runProfile(const Arguments& arguments);
ExitStatus runSql(const Arguments& arguments);
ExitStatus runCut(const Arguments& arguments);
ExitStatus runReport(const Arguments& arguments);
ExitStatus runRecord(const Arguments& arguments);
/// Ends the process when it succeeds.
[[noreturn]] void runSnapshot(const Arguments& arguments);
/// Returns when the user quits. `recorded` is how the trace has just been made, if it has.
ExitStatus runWindow(const Arguments& arguments, const std::optional<RecordRequest>& recorded = {});
bool hasDisplay();

} // namespace wakeline
