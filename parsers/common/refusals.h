#pragma once

// Causes that several parsers can meet, worded to follow "Cannot open FILE: ".

namespace wakeline::refusals {

constexpr const char* lttng =
    "it is an LTTng trace (CTF, or babeltrace's text of one), which Wakeline does not "
    "read. Record with trace-cmd, perf or Perfetto";
constexpr const char* chromeJson =
    "it is a trace in Chrome's JSON format with no kernel text under \"systemTraceEvents\", so it has no "
    "schedule. If it was converted from a Perfetto trace, open that";
constexpr const char* reencoded =
    "it is binary data that was changed as if it were text, as a Windows shell or adb shell does with what "
    "is "
    "redirected to a file. Copy the trace again with adb pull, or with adb exec-out from cmd.exe";
constexpr const char* folderInArchive =
    "it is one part of a recording that is a folder. Unpack the archive, and open that folder";

} // namespace wakeline::refusals
