#pragma once

#include "model/source/trace_source.h"

// What a cut trace says of the time before it. Every format carries these lines where other tools skip them.
// Users keep cuts, so the lines must stay readable as they are.

namespace wakeline {

/// Starts each line, which makes it a comment in a text.
constexpr std::string_view cutNotePrefix = "# wakeline: ";

/// `cut`, which comes first.
std::string noteOfCut();
/// `gap CPU START END NEXT_EVENT`, for one that the recorder did not count.
std::string noteOfGap(const CutNotes::Gap& gap);
/// `thread TID PID NAME`. The pid is -1 if unknown. In a name, a space, `%` and all but ASCII are `%XX`.
std::string noteOfThread(Tid tid, Tid pid, std::string_view name);
/// `runnable TID`, for a thread that runs or waits when the cut starts.
std::string noteOfRunnable(Tid tid);
/// `unfollowed TID`
std::string noteOfUnfollowed(Tid tid);
/// `span TID NAME`, for a marker that is open when the cut starts. Outer ones come first.
std::string noteOfOpenSpan(Tid tid, std::string_view name);

/// Lines of other kinds are skipped.
void readCutNotes(std::string_view notes, SourceInfo& info);

} // namespace wakeline
