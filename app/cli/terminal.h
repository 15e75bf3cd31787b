#pragma once

#include "app/files/time_arguments.h"
#include "model/base/text.h"
#include "model/tables/rows.h"

#include <set>

namespace wakeline {

/// Writes to standard output. Throws Error.
void print(std::string_view text);

/// These write a line to standard error.
void printError(std::string_view sentence);
void printWarning(std::string_view sentence);
/// After the trace's path. An empty sentence prints nothing.
void printWarning(const Trace& trace, std::string_view sentence);
void printWarnings(const Trace& trace, std::span<const std::string> sentences);
/// The line of `text` that holds those bytes, with a mark under them.
void printPlace(std::string_view text, std::size_t offset, std::size_t length);

/// The first rows, in aligned columns.
std::string tableText(Rows rows, std::size_t mostRows);

/// Those that have a thread with one of the tids or, if none has, all.
Machines machinesWithTids(const Machines& machines, const std::set<Tid>& tids);
/// Every thread that has one of the tids. Warns of those that the trace lacks.
std::set<ThreadId> threadsWithTids(const Trace& trace, const std::set<Tid>& tids);

/// For an empty result: warns if `--filter` was taken as text, which is what a comparison with a typing error
/// can become.
void warnIfOnlyWords(const std::string& filter);

/// Prints the trace's warnings, and returns the range. Throws UsageError if it ends before it starts.
TimeRange checkTrace(const Trace& trace, const TimeArguments& asked);
TimeRange checkTraces(const Machines& machines, const TimeArguments& asked);

} // namespace wakeline
