#pragma once

#include "model/base/job.h"
#include "model/source/trace_source.h"
#include "parsers/io/input_file.h"

namespace wakeline::text {

constexpr ProblemWording leadingLines{"leading_lines", "Lines before the start of the trace were skipped.",
                                      false};
constexpr ProblemWording skippedJson{
    "skipped_json", "The file also holds events in Chrome's JSON format, which are not read.", false};

/// A trace's lines, out of whatever they came in, and what that had to say.
struct PlainText {
    std::unique_ptr<InputFile> file;
    /// Its format stays empty if the lines are to decide.
    SourceInfo info;
    /// Follows a line number that is not one of the user's file: " of the unpacked text".
    std::string_view whereLinesAre;
};

// Each of these replaces `text.file` with what is inside it.
void unwrapHtml(PlainText& text, const Job& job);
void unwrapJson(PlainText& text, std::uint64_t start, const Job& job);

/// Takes off UTF-16, systrace's HTML and JSON, the compression of `atrace -z`, and what pasting adds.
PlainText unwrap(std::unique_ptr<InputFile> file, const Job& job);

} // namespace wakeline::text
