#include "model/source/advice.h"

#include <fmt/core.h>

namespace wakeline {
namespace {

struct Advice {
    /// Also for the kernel's own text, whose events have the same names.
    std::string_view traceCmd;
    std::string_view perf;
    std::string_view perfetto;
    std::string_view atrace;
    std::string_view lldb = "LLDB does not record that, but trace-cmd and perf do";
};

Advice adviceOnLosses(Lack lack) {
    switch (lack) {
    case Lack::AllCpus:
        return {"record all CPUs (no -M or tracing_cpumask)", "record all CPUs (-a, and no -C)",
                "record all CPUs, into a larger buffer (size_kb in buffers)",
                "record all CPUs, into a larger buffer (-b 32768)"};
    case Lack::AllThreads:
        return {"record all threads (no -P, -F or filter on the scheduler's events)",
                "record all threads (-a)", "record all threads, into a larger buffer (size_kb in buffers)",
                "record with a larger buffer (-b 32768)"};
    default: break;
    }
    return {"record with a larger buffer (-b 50000)", "record with a larger buffer (-m 32M)",
            "raise buffer_size_kb in ftrace_config, or size_kb in buffers",
            "record with a larger buffer (-b 32768)", "record a shorter run"};
}

Advice adviceForEveryTool(Lack lack) {
    switch (lack) {
    case Lack::Switches:
        return {
            "add -e sched_switch -e sched_waking -e sched_wakeup_new",
            "record with sudo perf sched record, then make the file yours with sudo chown $USER perf.data",
            "add sched/sched_switch, sched/sched_waking and sched/sched_wakeup_new to ftrace_events",
            "add the atrace category sched", "record with process trace start --per-cpu-tracing"};
    case Lack::Wakeups:
        return {"add -e sched_waking -e sched_wakeup_new",
                "add -e sched:sched_waking -e sched:sched_wakeup_new",
                "add sched/sched_waking and sched/sched_wakeup_new to ftrace_events",
                "add the atrace category sched"};
    case Lack::Priorities:
        return {"add -e sched_switch", "add -e sched:sched_switch", "add sched/sched_switch to ftrace_events",
                "add the atrace category sched"};
    case Lack::Queues:
        return {
            "add -e sched_wakeup -e sched_wakeup_new -e sched_migrate_task",
            "add -e sched:sched_wakeup -e sched:sched_wakeup_new -e sched:sched_migrate_task",
            "add sched/sched_wakeup, sched/sched_wakeup_new and sched/sched_migrate_task to ftrace_events",
            "record sched/sched_wakeup, sched/sched_wakeup_new and sched/sched_migrate_task with Perfetto"};
    case Lack::Interrupts:
        return {"add -e irq, and on x86 -e irq_vectors", "add -e 'irq:*', and on x86 -e 'irq_vectors:*'",
                "add irq/*, and on x86 irq_vectors/*, to ftrace_events",
                "add the atrace category irq, which needs a rooted phone"};
    case Lack::InterruptVectors:
        return {"add -e irq_vectors", "add -e 'irq_vectors:*'", "add irq_vectors/* to ftrace_events",
                "record irq_vectors/* with Perfetto"};
    case Lack::IdleStates:
        return {"add -e cpu_idle", "add -e power:cpu_idle", "add power/cpu_idle to ftrace_events",
                "add the atrace category idle"};
    case Lack::Frequencies:
        return {"add -e cpu_frequency", "add -e power:cpu_frequency",
                "add power/cpu_frequency to ftrace_events", "add the atrace category freq"};
    case Lack::Timers:
        return {"add -e 'timer:hrtimer_*'", "add -e 'timer:hrtimer_*'",
                "add timer/hrtimer_start, timer/hrtimer_expire_entry and timer/hrtimer_expire_exit to "
                "ftrace_events",
                "record the timer/hrtimer events with Perfetto"};
    case Lack::Futexes:
        return {"add -e sys_enter_futex -e sys_exit_futex",
                "add -e syscalls:sys_enter_futex -e syscalls:sys_exit_futex",
                "add syscalls/sys_enter_futex and syscalls/sys_exit_futex to ftrace_events",
                "record syscalls/sys_enter_futex with Perfetto"};
    case Lack::Disks:
        return {"add -e block", "add -e 'block:*'", "add block/* to ftrace_events",
                "add the atrace category disk, which needs a rooted phone"};
    case Lack::Stacks:
        return {"add -e sched_switch -R 'stacktrace if prev_pid != 0'", "add -g",
                "add sched/sched_blocked_reason to ftrace_events",
                "record sched/sched_blocked_reason with Perfetto"};
    case Lack::SwitchStacks:
        return {"add -e sched_switch -R 'stacktrace if prev_pid != 0'", "add -g -e sched:sched_switch",
                "use simpleperf record --trace-offcpu -g", "use simpleperf record --trace-offcpu -g"};
    case Lack::Samples:
        return {"use perf record -g -e cpu-clock", "add -g -e cpu-clock", "add the data source linux.perf",
                "use simpleperf record -g"};
    case Lack::SystemCalls:
        return {"add -e syscalls", "add -e 'raw_syscalls:*'", "add raw_syscalls/* to ftrace_events",
                "record raw_syscalls/* with Perfetto"};
    case Lack::AppMarkers:
        return {"record with Perfetto or atrace, and the categories am, gfx and view",
                "record with Perfetto or atrace, and the categories am, gfx and view",
                "add am, gfx and view to atrace_categories, and the app to atrace_apps",
                "add the atrace categories am, gfx and view"};
    case Lack::Binder:
        return {"add -e binder_transaction -e binder_transaction_received",
                "add -e binder:binder_transaction -e binder:binder_transaction_received",
                "add binder_driver and aidl to atrace_categories",
                "add the atrace categories binder_driver and aidl"};
    case Lack::AllCpus:
    case Lack::AllThreads:
    case Lack::BufferSpace: break;
    }
    return adviceOnLosses(lack);
}

} // namespace

std::string_view adviceOn(Lack lack, const SourceInfo& source) {
    const Advice advice = adviceForEveryTool(lack);
    switch (source.recorder) {
    case Recorder::Perf: return advice.perf;
    case Recorder::Perfetto: return advice.perfetto;
    case Recorder::Atrace: return advice.atrace;
    case Recorder::Lldb: return advice.lldb;
    case Recorder::TraceCmd: break;
    }
    return advice.traceCmd;
}

std::string sayNotRecorded(std::string_view what, Lack lack, const SourceInfo& source) {
    if (source.lacksFormats)
        return fmt::format("No {} can be read, because the file lacks their formats.", what);
    if (lack == Lack::Switches && source.switchesLackCpu)
        return "The switch events do not say on which CPU they happened: record with --sample-cpu, and keep "
               "cpu among the fields of perf script.";
    return fmt::format("No {} were recorded: {}.", what, adviceOn(lack, source));
}

} // namespace wakeline
