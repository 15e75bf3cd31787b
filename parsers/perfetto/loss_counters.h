#pragma once

#include "model/source/trace_source.h"

#include <map>
#include <set>
#include <span>

namespace wakeline::perfetto {

struct Bundle;

/// What the kernel and the recorder say that they lost, which they count but do not place in time.
class LossCounters {
public:
    void addConfig(std::string_view message);
    void addTraceStats(std::string_view message);
    void addCpuStats(std::string_view message, bool isStart);

    /// Gives `info` its warnings, and the losses that no mark on `bundles` accounts for.
    void report(std::span<const Bundle> bundles, SourceInfo& info) const;

private:
    /// Running totals.
    struct Totals {
        std::uint64_t overwritten = 0;
        std::uint64_t dropped = 0;
    };

    void reportKernelBuffers(std::span<const Bundle> bundles, SourceInfo& info) const;
    void reportRecorderBuffers(std::span<const Bundle> bundles, SourceInfo& info) const;

    /// Of events, by CPU.
    std::map<std::uint64_t, Totals> atStart_;
    std::map<std::uint64_t, Totals> atEnd_;
    /// Of chunks, by the recorder's buffer.
    std::map<std::uint64_t, Totals> chunks_;
    /// Empty if the file does not say which buffers take the kernel's events.
    std::set<std::uint64_t> ftraceBuffers_;
    bool wasReadWhileRunning_ = false;
};

} // namespace wakeline::perfetto
