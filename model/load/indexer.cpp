#include "model/load/indexer.h"

#include "model/load/lane_sweep.h"

#include <tuple>

namespace wakeline {
namespace {

/// Tells each CPU, thread and process which span tracks and counters are its own.
void attachTracks(Trace& trace) {
    // Markers give the pid as the writer sees it, which inside a pid namespace is not the kernel's.
    std::unordered_map<Tid, std::uint32_t> processOfPid;
    for (const auto pid : {&Thread::claimedPid, &Thread::pid, &Thread::tid}) {
        for (std::uint32_t process = 0; process < trace.processes.size(); ++process) {
            for (const ThreadId thread : trace.processes[process].threads) {
                if (trace.threads[thread].*pid > 0)
                    processOfPid.try_emplace(trace.threads[thread].*pid, process);
            }
        }
    }
    const auto attach = [&](auto& track, std::uint32_t index, auto ofCpu, auto ofProcess) {
        if (track.cpu != noCpu) {
            (trace.cpus[track.cpu].*ofCpu).push_back(index);
        } else if (const auto process = processOfPid.find(track.pid); process != processOfPid.end()) {
            (trace.processes[process->second].*ofProcess).push_back(index);
            trace.processes[process->second].hasSpans = true;
        }
    };
    for (std::uint32_t index = 0; index < trace.spanTracks.size(); ++index) {
        const SpanTrack& track = trace.spanTracks[index];
        trace.hasInterrupts =
            trace.hasInterrupts || track.kind == SpanKind::Irq || track.kind == SpanKind::Softirq;
        if (track.thread != noThread && track.cpu == noCpu)
            trace.threads[track.thread].spanTracks.push_back(index);
        else
            attach(track, index, &Cpu::spanTracks, &Process::spanTracks);
    }
    for (std::uint32_t index = 0; index < trace.counters.size(); ++index)
        attach(trace.counters[index], index, &Cpu::counters, &Process::counters);
}

void orderProcesses(Trace& trace, const std::vector<Duration>& running) {
    for (Process& process : trace.processes) {
        for (const ThreadId thread : process.threads) {
            // Saturate: with damaged time stamps, a sum over threads can overflow.
            process.running = std::min(timeLimit, process.running + running[thread]);
            process.hasSpans = process.hasSpans || !trace.threads[thread].spans.empty();
        }
    }
    std::ranges::stable_sort(trace.processes, std::greater(), [](const Process& process) {
        return std::pair(process.hasSpans, process.running);
    });
    for (std::uint32_t index = 0; index < trace.processes.size(); ++index) {
        for (const ThreadId thread : trace.processes[index].threads)
            trace.threads[thread].process = index;
        for (const std::uint32_t track : trace.processes[index].spanTracks)
            trace.spanTracks[track].process = index;
        for (const std::uint32_t counter : trace.processes[index].counters)
            trace.counters[counter].process = index;
    }
}

} // namespace

void buildIndexes(Trace& trace, Job& job) {
    const std::vector<Duration> running = sweepLanes(trace, job);
    parallelFor(job, trace.counters.size(),
                [&](std::size_t counter, unsigned) { trace.counters[counter].series.summarize(); });
    attachTracks(trace);
    orderProcesses(trace, running);
}

} // namespace wakeline
