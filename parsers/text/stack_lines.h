#pragma once

#include "model/source/recorded_stack.h"

#include <map>

namespace wakeline::text {

/// Reads the frames that the kernel, trace-cmd and `perf script` print. Their functions point into the text.
class StackLines {
public:
    /// Lines such as ` => schedule+0x5a/0xd0 (ffffffff81a5b59a)`, or ` => /lib/libc.so.6[+0xcf545]`.
    static void readFtrace(std::string_view text, bool isKernel, RecordedStack& out);
    /// An event's text, and lines such as `ee137 sched_setaffinity+0x7 (/lib/libc.so.6)`. A sample with no
    /// such lines has one frame in its text.
    void readPerf(std::string_view text, bool isSample, RecordedStack& out);

private:
    const Module* moduleAt(std::string_view path);
    void addPerfFrame(std::string_view line, bool hasOffsets, RecordedStack& out);

    std::map<std::string, Module, std::less<>> modules_;
};

} // namespace wakeline::text
