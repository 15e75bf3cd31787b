#include "app/record/android_commands.h"

#include <fmt/core.h>

namespace wakeline {

std::string androidCommands(std::optional<Duration> length) {
    constexpr Duration millisecond = 1'000'000;
    constexpr const char* sources = R"(write_into_file: true
buffers { size_kb: 131072 }
buffers { size_kb: 8192 }
data_sources { config {
  name: "linux.ftrace"
  ftrace_config {
    buffer_size_kb: 16384
    symbolize_ksyms: true
    compact_sched { enabled: true }
    ftrace_events: "sched/sched_switch"
    ftrace_events: "sched/sched_waking"
    ftrace_events: "sched/sched_wakeup_new"
    ftrace_events: "sched/sched_blocked_reason"
    ftrace_events: "sched/sched_process_exit"
    ftrace_events: "task/task_newtask"
    ftrace_events: "task/task_rename"
    ftrace_events: "power/cpu_idle"
    ftrace_events: "power/cpu_frequency"
    ftrace_events: "power/suspend_resume"
    atrace_categories: "am"
    atrace_categories: "wm"
    atrace_categories: "gfx"
    atrace_categories: "view"
    atrace_categories: "dalvik"
    atrace_categories: "binder_driver"
    atrace_categories: "aidl"
    atrace_apps: "*"
  }
} }
data_sources { config {
  name: "linux.process_stats"
  target_buffer: 1
  process_stats_config { scan_all_processes_on_start: true }
} }
data_sources { config { name: "android.surfaceflinger.frametimeline" } }
)";
    return fmt::format(
        "adb shell perfetto --txt -c - -o {0} <<'END'\nduration_ms: {1}\n{2}END\nadb pull {0}\n",
        "/data/misc/perfetto-traces/wakeline.pftrace",
        length ? (*length + millisecond - 1) / millisecond : 10'000, sources);
}

} // namespace wakeline
