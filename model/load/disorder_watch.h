#pragma once

#include "model/base/types.h"

#include <optional>
#include <unordered_map>

namespace wakeline {

/// Tells which waits may be made up, where CPUs are shifted apart. The event that starts a wait can then be
/// sorted after the run that ended it, and the thread's next sleep looks like a wait.
///
/// A wait is doubted if its start may belong before an earlier run: it is within reach of that run, and
/// nearer to it than to the wait's end. Only threads that were given to sawDisorder() are concerned. They go
/// by tid, since a fork that is sorted late makes two threads of one.
class DisorderWatch {
public:
    /// `reach` is the most by which two CPUs may differ.
    explicit DisorderWatch(Duration reach) : reach_(reach) {}

    [[nodiscard]] bool hasSeenDisorder() const { return !threads_.empty(); }
    /// The thread is switched in or queued, and nothing has led up to that.
    void sawDisorder(Tid tid, Timestamp time) { threads_[tid].strangeAt = time; }
    void sawRun(Tid tid, std::uint32_t cpu, Timestamp time);
    void sawWakeup(Tid tid, std::uint32_t cpu, Timestamp time);

    /// Both take the time from the thread's last switch to the end of its wait.
    [[nodiscard]] bool doubtsWakeup(Tid tid, TimeRange offCpu) const;
    [[nodiscard]] bool doubtsPreemption(Tid tid, TimeRange offCpu) const;

private:
    struct Signs {
        Timestamp strangeAt = -timeLimit;
        /// Its last switch in.
        Timestamp ranAt = -timeLimit;
        std::uint32_t cpu = noCpu;
        /// The latest wakeup since, if that is from another CPU.
        std::optional<Timestamp> wokenAt = {};
    };

    Duration reach_;
    std::unordered_map<Tid, Signs> threads_;
};

} // namespace wakeline
