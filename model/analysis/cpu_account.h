#pragma once

#include "model/analysis/event_probe.h"
#include "model/analysis/run_queues.h"

#include <map>
#include <string>

namespace wakeline {

/// What took some of a stretch of time.
struct TimeShare {
    enum class Cause : std::uint8_t { Thread, Irq, Softirq, Idle, Throttled, Suspend, Host, Unknown };

    Cause cause = Cause::Unknown;
    std::uint32_t cpu = noCpu;
    /// For Thread.
    ThreadId thread = noThread;
    std::optional<int> priority = {};
    /// The thread's or the handler's; for Idle the state being left, and for Unknown the reason.
    std::string name = {};
    Duration duration = 0;
    /// For Host: what the host's CPU did in place of the virtual one, in the host's own threads and CPUs.
    std::shared_ptr<const TimeShare> onHost = {};

    [[nodiscard]] bool isInterrupt() const { return cause == Cause::Irq || cause == Cause::Softirq; }
};

/// As JSON spells it.
std::string_view causeName(TimeShare::Cause cause);

/// Shares out stretches of CPUs' time. Each moment goes to the first layer that covers it: gaps, a suspend,
/// the host, hard interrupts from the innermost out, soft interrupts, and last the slices.
class CpuAccount {
public:
    CpuAccount(const Trace& trace, EventProbe& probe, const Job& job)
        : trace_(trace), probe_(probe), job_(job) {}

    void addCpu(std::uint32_t cpu, TimeRange range);
    /// What the CPUs that the thread was queued on did, in as much of the wait as lies in `range`.
    void addWait(StateRef wait, TimeRange range = {});
    void addUnknown(std::string_view reason, Duration duration);

    /// Longest first.
    [[nodiscard]] std::vector<TimeShare> shares() const;

private:
    using Cause = TimeShare::Cause;
    using Key = std::tuple<Cause, std::uint32_t, ThreadId, std::optional<int>, std::string>;

    /// The wait being accounted for, while its thread is known to be queued on `cpu_`.
    struct Queued {
        StateRef wait;
        Stay stay;
    };

    void credit(Cause cause, std::string_view name, Duration duration, ThreadId thread = noThread,
                std::optional<int> priority = {});
    void coverAroundSuspends(TimeRange range);
    void coverAroundHost(TimeRange range);
    void cover(std::size_t layer, TimeRange range);
    void coverWithSlices(TimeRange range);
    [[nodiscard]] std::pair<Cause, std::string> judgeIdle(const Slice& idle);
    [[nodiscard]] bool isThrottledDuring(const Queued& queued, const Slice& idle);
    [[nodiscard]] std::string idleStateDuring(TimeRange range) const;

    const Trace& trace_;
    EventProbe& probe_;
    const Job& job_;
    std::uint32_t cpu_ = noCpu;
    TimeRange range_;
    std::optional<Queued> queued_;
    std::vector<std::pair<Cause, const Lane*>> layers_;
    /// Interrupts cut one idle slice into many pieces, which all have the same answer.
    std::optional<std::size_t> lastIdleSlice_;
    std::pair<Cause, std::string> lastIdleAnswer_;
    std::map<Key, Duration> durations_;
    /// Made on first use: a reader of the host's file, and an account there for each virtual CPU.
    std::unique_ptr<EventProbe> hostProbe_;
    std::map<std::uint32_t, std::unique_ptr<CpuAccount>> hostAccounts_;
};

/// The host's thread that is this CPU of a guest at that time; `noThread` if that is not known.
ThreadId hostThreadOf(const Trace& guest, std::uint32_t cpu, Timestamp time);

/// The stretches of `range` in which the machine was suspended.
std::vector<TimeRange> suspendsDuring(const Trace& trace, EventProbe& probe, TimeRange range);

/// How long the CPU is known to have run no thread and no interrupt.
Duration idleTimeOf(const Trace& trace, std::uint32_t cpu, TimeRange range);
/// How long it ran interrupt handlers, hard or soft.
Duration interruptTimeOf(const Trace& trace, std::uint32_t cpu, TimeRange range);

} // namespace wakeline
