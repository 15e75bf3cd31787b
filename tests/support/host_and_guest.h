#pragma once

#include "tests/support/fixtures.h"

namespace wakeline::testing {

/// Two files as `trace-cmd record -A` writes them. The guest's `mixer` wakes every 2 ms. Once, 1 us after it
/// has woken, the host gives the guest's only CPU to `hog` for 7 ms. Both of those have the tid 10.
struct HostAndGuest {
    static constexpr Timestamp start = 20'000'000'000;
    static constexpr Timestamp woken = start + 100'000'000;
    static constexpr Duration stolen = 7'000'000;
    static constexpr Duration guestBehind = 5'000'000'000;
    static constexpr Tid virtualCpu = 5000;

    explicit HostAndGuest(bool hasTimeShift = true, bool hostHasId = true) {
        constexpr unsigned traceIdOption = 11;
        constexpr unsigned timeShiftOption = 12;
        constexpr unsigned guestOption = 13;
        TraceWriter onHost;
        const auto u32 = [&](std::uint64_t value) { return onHost.number(value, 4); };
        const auto u64 = [&](std::uint64_t value) { return onHost.number(value, 8); };
        if (hostHasId)
            onHost.addOption(traceIdOption, u64(111));
        onHost.addOption(guestOption,
                         std::string("vm") + '\0' + u64(222) + u32(1) + u32(0) + u32(virtualCpu));
        onHost.setName(virtualCpu, "CPU 0/KVM");
        onHost.setName(10, "hog");
        onHost.waking({start - 2000, 0, 0}, virtualCpu);
        onHost.switchTo({start - 1000, 0, 0}, virtualCpu);
        onHost.waking({woken + 500, 0, virtualCpu}, 10);
        onHost.switchTo({woken + 1000, 0, virtualCpu}, 10, Preempted);
        onHost.switchTo({woken + 1000 + stolen, 0, 10}, virtualCpu);
        onHost.switchTo({start + 300'000'000, 0, virtualCpu}, 0);
        host = saved(onHost.bytes(), "host.dat");

        TraceWriter inGuest;
        inGuest.addOption(traceIdOption, u64(222));
        if (hasTimeShift)
            inGuest.addOption(timeShiftOption,
                              u64(111) + u32(0) + u32(1) + u32(1) + u64(0) + u64(guestBehind) + u64(1));
        inGuest.setName(10, "mixer");
        for (Timestamp time = start; time < start + 200'000'000; time += 2'000'000) {
            if (time > woken && time < woken + stolen)
                continue;
            const Timestamp runs = time + 5000 + (time == woken ? stolen : 0) - guestBehind;
            inGuest.waking({time - guestBehind, 0, 0}, 10, InIrq);
            inGuest.switchTo({runs, 0, 0}, 10);
            inGuest.switchTo({runs + 100'000, 0, 10}, 0);
        }
        guest = saved(inGuest.bytes(), "guest.dat");
    }

    QString host;
    QString guest;
};

} // namespace wakeline::testing
