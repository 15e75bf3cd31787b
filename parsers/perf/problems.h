#pragma once

#include "model/source/diagnostics.h"

// What can be wrong both with a perf.data and with the text that `perf script` makes of it.

namespace wakeline::perf {

constexpr ProblemWording offCpuTotals{
    "off_cpu_totals", "The totals that perf adds for --off-cpu have no real time, and are not listed.",
    false};
constexpr ProblemWording pidNamespace{
    "pid_namespace",
    "perf ran in a pid namespace, such as a container. Threads are shown under the host's tids, "
    "which the scheduler's events use.",
    false};

} // namespace wakeline::perf
