#pragma once

#include "parsers/perfetto/event_values.h"
#include "parsers/perfetto/loss_counters.h"

#include <set>

namespace wakeline::perfetto {

/// The packets that describe the machine and its processes. Fills a SourceInfo.
class SystemFacts {
public:
    explicit SystemFacts(SourceInfo& info) : info_(info) {}

    void addSystemInfo(std::string_view message);
    void addProcessTree(std::string_view message);
    void addProcessDescriptor(std::string_view message);
    void addThreadDescriptor(std::string_view message);
    void addFtraceStats(std::string_view message, LossCounters& counters);
    void finish();

    [[nodiscard]] KernelVersion kernel() const { return kernel_; }

private:
    void addProcess(Tid pid, std::string_view name, std::unordered_map<Tid, std::string>& names);
    void addThread(Tid tid, Tid pid, std::string_view name, std::unordered_map<Tid, std::string>& names);
    void noteCpus(std::uint64_t count);

    SourceInfo& info_;
    KernelVersion kernel_;
    /// What programs call themselves, which beats the process tree.
    std::unordered_map<Tid, std::string> describedThreads_;
    std::unordered_map<Tid, std::string> describedProcesses_;
    std::set<std::string, std::less<>> notRecorded_;
};

} // namespace wakeline::perfetto
