#pragma once

#include "tests/support/fixtures.h"

#include <fmt/format.h>

namespace wakeline::testing {

/// Writes kernel ftrace text with nanosecond times: the shortest way to a trace with any event in it.
class TextTrace {
public:
    TextTrace& event(At at, std::string_view body, std::string_view flags = "....") {
        text_ += fmt::format("t{0}-{0} [{1:03}] {2} {3}.{4:09}: {5}\n", at.tid, at.cpu, flags,
                             at.time / 1'000'000'000, at.time % 1'000'000'000, body);
        return *this;
    }
    TextTrace& switchTo(At at, Tid next, std::string_view state = "S", int priority = 120) {
        return event(at, fmt::format("sched_switch: prev_comm=t{0} prev_pid={0} prev_prio=120 prev_state={1} "
                                     "==> next_comm=t{2} next_pid={2} next_prio={3}",
                                     at.tid, at.tid == 0 ? "R" : state, next, priority));
    }
    TextTrace& wakeup(At at, Tid woken, std::uint32_t target, std::string_view flags = "....") {
        return event(at,
                     fmt::format("sched_wakeup: comm=t{0} pid={0} prio=120 target_cpu={1:03}", woken, target),
                     flags);
    }
    TextTrace& waking(At at, Tid woken, std::uint32_t lastCpu, int priority = 120) {
        return event(at, fmt::format("sched_waking: comm=t{0} pid={0} prio={1} target_cpu={2:03}", woken,
                                     priority, lastCpu));
    }
    TextTrace& migrate(At at, Tid moved, std::uint32_t from, std::uint32_t to) {
        return event(at,
                     fmt::format("sched_migrate_task: comm=t{0} pid={0} prio=120 orig_cpu={1} dest_cpu={2}",
                                 moved, from, to));
    }
    TextTrace& marker(At at, std::string_view text) {
        return event(at, fmt::format("tracing_mark_write: {}", text));
    }
    TextTrace& lose(std::uint32_t cpu) {
        text_ += fmt::format("CPU:{} [LOST 9 EVENTS]\n", cpu);
        return *this;
    }

    [[nodiscard]] QString path() const { return saved(text_); }
    [[nodiscard]] std::shared_ptr<const Trace> loaded(unsigned threads = 2) const {
        return load(path(), threads);
    }

private:
    std::string text_;
};

/// Thread 3 wakes 2 at 300, which wakes 1 at 400.
inline TextTrace chainOfWakers() {
    TextTrace text;
    text.switchTo({50, 0, 0}, 1)
        .switchTo({50, 1, 0}, 2)
        .switchTo({60, 1, 2}, 0)
        .switchTo({60, 2, 0}, 3)
        .switchTo({100, 0, 1}, 0);
    text.wakeup({300, 2, 3}, 2, 1)
        .switchTo({320, 1, 0}, 2)
        .wakeup({400, 1, 2}, 1, 0)
        .switchTo({410, 0, 0}, 1)
        .switchTo({500, 0, 1}, 0);
    return text;
}

} // namespace wakeline::testing
