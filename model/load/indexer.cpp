#include "model/load/indexer.h"

#include "model/analysis/latency.h"

#include <tuple>

namespace wakeline {
namespace {

/// Threads are many and mostly short, and neighbours read the same part of the event table.
constexpr std::size_t threadsPerTask = 16;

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

void summarizeTracks(Trace& trace, const Job& job) {
    parallelFor(job, trace.spanTracks.size() + trace.counters.size(), [&](std::size_t task, unsigned worker) {
        if (task >= trace.spanTracks.size())
            return trace.counters[task - trace.spanTracks.size()].series.summarize();
        for (Lane& lane : trace.spanTracks[task].lanes)
            lane.summarize(trace.events, trace.summaryMemory[worker]);
    });
}

void orderProcesses(Trace& trace, const std::vector<Duration>& running) {
    for (Process& process : trace.processes) {
        for (const ThreadId thread : process.threads) {
            // Saturate: with damaged time stamps, a sum over threads can overflow.
            process.running += std::min(running[thread], timeLimit - process.running);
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
    const double progressAtStart = job.progress();
    trace.summaryMemory.resize(job.threads());

    std::vector<Duration> running(trace.threads.size());
    const std::size_t tasks =
        trace.cpus.size() + (trace.threads.size() + threadsPerTask - 1) / threadsPerTask;
    parallelFor(job, tasks, [&](std::size_t task, unsigned worker) {
        job.setProgress(progressAtStart +
                        (1 - progressAtStart) * static_cast<double>(task) / static_cast<double>(tasks));
        Arena& arena = trace.summaryMemory[worker];
        if (task < trace.cpus.size())
            return trace.cpus[task].slices.summarize(trace.events, arena);
        const std::size_t first = (task - trace.cpus.size()) * threadsPerTask;
        for (std::size_t id = first; id < std::min(trace.threads.size(), first + threadsPerTask); ++id) {
            job.throwIfCancelled();
            Thread& thread = trace.threads[id];
            thread.states.summarize(trace.events, arena);
            for (Lane& spans : thread.spans)
                spans.summarize(trace.events, arena);

            running[id] = thread.states.totals(trace.events, trace.times).busy;
        }
    });

    trace.longestWaits = worstWaits(trace, {}, Trace::rankedWaits, job);
    summarizeTracks(trace, job);
    attachTracks(trace);
    orderProcesses(trace, running);
}

} // namespace wakeline
