#pragma once

#include "tests/support/text_trace.h"

namespace wakeline::testing {

enum class Transaction : std::uint8_t { Call, OneWay, Reply };

inline std::string sending(int id, Tid toPid, Transaction kind = Transaction::Call) {
    return fmt::format("binder_transaction: transaction={} dest_node=9 dest_proc={} dest_thread=0 reply={} "
                       "flags={:#x} code=0x3",
                       id, toPid, kind == Transaction::Reply ? 1 : 0,
                       kind == Transaction::OneWay ? 0x11 : 0x10);
}

inline std::string receiving(int id) {
    return fmt::format("binder_transaction_received: transaction={}", id);
}

constexpr Duration ms = 1'000'000;

/// The app `t20` starts from 10 ms to 110 ms. Its main thread 20 runs on CPU 0, its render thread 21 on CPU
/// 1, and the threads 10 and 11 of the server `t10` on CPU 2. The main thread
///   sleeps until 12, and waits behind thread 30 until 15;
///   is in a call to thread 11 from 20 to 60, where 11 waits from 25 to 55 for a lock of thread 10;
///   waits for I/O from 65 to 70, for a lock of thread 21 from 75 to 78, and in the span `nap` from 80 to
///   100.
/// Then it makes three frames with a period of 10 ms. The second takes 25 ms, most of them in `bind`.
inline TextTrace appStartAndFrames() {
    TextTrace text;
    const auto at = [](Duration time, std::uint32_t cpu, Tid tid) { return At{time * ms, cpu, tid}; };
    const auto wake = [&](Duration time, std::uint32_t cpu, Tid waker, Tid tid, std::uint32_t target) {
        text.wakeup(at(time, cpu, waker), tid, target, waker == 0 ? "d.h." : "d...");
        text.switchTo(at(time, target, 0), tid);
    };
    const auto vsync = [&](Duration time) {
        text.marker(at(time, 3, 40), fmt::format("C|40|VSYNC-app|{}", time / 10 % 2));
    };
    text.switchTo(at(1, 0, 0), 20)
        .switchTo(at(1, 1, 0), 21)
        .switchTo(at(1, 2, 0), 11)
        .switchTo(at(1, 3, 0), 40);
    text.switchTo(at(2, 0, 20), 30).switchTo(at(2, 2, 11), 10);
    text.marker(at(10, 2, 10), "S|10|launchingActivity#1|0").marker(at(11, 2, 10), "S|10|launching: t20|0");
    text.wakeup(at(12, 2, 10), 20, 0, "d...").switchTo(at(13, 2, 10), 0).switchTo(at(15, 0, 30), 20);
    text.marker(at(15, 0, 20), "B|20|activityStart").event(at(20, 0, 20), sending(1, 10));
    wake(20, 0, 20, 11, 2);
    text.switchTo(at(20, 0, 20), 0).event(at(21, 2, 11), receiving(1));
    text.marker(at(22, 2, 11), "B|10|AIDL::java::IPower::hold::server");
    text.marker(at(25, 2, 11), "B|10|Lock contention on a monitor lock (owner tid: 10)")
        .switchTo(at(25, 2, 11), 0);
    wake(26, 2, 0, 10, 2);
    text.wakeup(at(55, 2, 10), 11, 2, "d...").switchTo(at(55, 2, 10), 11);
    text.marker(at(55, 2, 11), "E")
        .marker(at(59, 2, 11), "E")
        .event(at(60, 2, 11), sending(2, 20, Transaction::Reply));
    wake(60, 2, 11, 20, 0);
    text.event(at(60, 0, 20), receiving(2)).switchTo(at(61, 2, 11), 0).switchTo(at(65, 0, 20), 0, "D");
    text.event(at(70, 0, 0), "sched_blocked_reason: pid=20 iowait=1 caller=read_page+0x1/0x2");
    wake(70, 0, 0, 20, 0);
    text.marker(at(75, 0, 20), "B|20|Lock contention on a monitor lock (owner tid: 21)")
        .switchTo(at(75, 0, 20), 0);
    wake(78, 1, 21, 20, 0);
    text.marker(at(78, 0, 20), "E").marker(at(80, 0, 20), "B|20|nap").switchTo(at(80, 0, 20), 0);
    wake(100, 0, 0, 20, 0);
    text.marker(at(100, 0, 20), "E").marker(at(105, 0, 20), "E");
    wake(109, 2, 0, 10, 2);
    text.marker(at(110, 2, 10), "F|10|launching: t20|0").marker(at(110, 2, 10), "F|10|launchingActivity#1|0");
    for (const Duration time : {120, 130, 140})
        vsync(time);
    Duration start = 150;
    for (const Duration work : {1, 21, 1}) {
        vsync(start);
        text.marker(at(start, 0, 20), "B|20|Choreographer#doFrame").marker(at(start, 0, 20), "B|20|bind");
        text.marker(at(start + work, 0, 20), "E").marker(at(start + work + 1, 1, 21), "B|20|DrawFrame");
        text.marker(at(start + work + 2, 0, 20), "E").marker(at(start + work + 4, 1, 21), "E");
        start += work == 1 ? 10 : 30;
    }
    text.switchTo(at(200, 0, 20), 0);
    return text;
}

} // namespace wakeline::testing
