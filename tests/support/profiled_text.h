#pragma once

#include "tests/support/fixtures.h"

#include <fmt/format.h>

namespace wakeline::testing {

/// Writes what `perf script` prints of a recording with call chains, on one CPU.
class ProfiledText {
public:
    /// A stack is folded. Names that start with `k:` are the kernel's.
    ProfiledText& sample(Timestamp time, Tid tid, const QString& stack,
                         std::string_view event = "cpu-clock/freq=99/") {
        return add(time, tid, fmt::format("1000 {}: ", event), stack);
    }
    ProfiledText& switchTo(Timestamp time, Tid tid, Tid next, std::string_view state,
                           const QString& stack = {}) {
        return add(
            time, tid,
            fmt::format("sched:sched_switch: prev_comm=t{0} prev_pid={0} prev_prio=120 prev_state={1} ==> "
                        "next_comm=t{2} next_pid={2} next_prio=120",
                        tid, state, next),
            stack);
    }
    ProfiledText& waking(Timestamp time, Tid tid, Tid woken, const QString& stack) {
        return add(time, tid,
                   fmt::format("sched:sched_waking: comm=t{0} pid={0} prio=120 target_cpu=000", woken),
                   stack);
    }
    [[nodiscard]] QString path() const { return saved(text_); }

private:
    ProfiledText& add(Timestamp time, Tid tid, std::string_view body, const QString& stack) {
        text_ += fmt::format("t{0} {0} [000] {1}.{2:09}: {3}\n", tid, time / 1'000'000'000,
                             time % 1'000'000'000, body);
        for (QStringList names = stack.split(';', Qt::SkipEmptyParts); !names.isEmpty(); names.removeLast()) {
            const std::string name = names.last().toStdString();
            text_ += name.starts_with("k:")
                         ? fmt::format("\tffffffff81000010 {}+0x10 ([kernel.kallsyms])\n", name.substr(2))
                         : fmt::format("\t1230 {}+0x30 (/usr/bin/app)\n", name);
        }
        text_ += '\n';
        return *this;
    }

    std::string text_;
};

/// Thread 5 draws, sleeps on the disk from 2 to 6 ms, and draws again from 7 ms. Thread 6 runs meanwhile.
inline ProfiledText drawingAndSaving() {
    constexpr Duration us = 1000;
    ProfiledText text;
    text.switchTo(1000 * us, 0, 5, "R")
        .sample(1100 * us, 5, "main;draw;shade")
        .sample(1200 * us, 5, "main;draw;shade")
        .sample(1300 * us, 5, "main;draw");
    text.switchTo(2000 * us, 5, 6, "D",
                  "main;save;k:do_syscall_64;k:ext4_sync_file;k:io_schedule;k:schedule;k:__schedule");
    text.sample(3000 * us, 6, "main;pack<a&b>;shade").sample(3500 * us, 6, "main", "page-faults");
    text.waking(6000 * us, 6, 5, "main;k:end_io;k:try_to_wake_up")
        .switchTo(7000 * us, 6, 5, "R", "main;k:preempt_schedule");
    return text.sample(7500 * us, 5, "main;draw;shade")
        .sample(7600 * us, 5, "")
        .switchTo(8000 * us, 5, 6, "R");
}

} // namespace wakeline::testing
