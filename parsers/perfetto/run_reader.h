#pragma once

#include "parsers/perfetto/bundle_contents.h"
#include "parsers/perfetto/recording.h"

namespace wakeline::perfetto {

/// The thread on a CPU, as far as its switches tell.
using Current = Occupant<std::string_view>;

Current occupantAfter(const PlainEvent& schedSwitch);
inline Current occupantAfter(const CompactEvent& schedSwitch, const BundleContents& contents) {
    return {static_cast<Tid>(schedSwitch.pid), static_cast<std::int32_t>(schedSwitch.priority),
            schedSwitch.time, contents.comms[schedSwitch.comm]};
}

/// Merges the plain events, compact switches and compact wakings of a run by time, and follows which thread
/// is on the CPU, since compact events do not say. One for each thread.
class RunReader {
public:
    RunReader(const Recording& recording, BlockCache& blocks) : recording_(recording), blocks_(blocks) {}

    /// Throws Error if the file no longer holds the run.
    void load(const BundleRun& run, Diagnostics& diagnostics);
    [[nodiscard]] const BundleContents& contents() const { return contents_; }

    /// Calls `onSwitch` and `onWaking` with (event, the thread on the CPU before it, whether a loss precedes
    /// it), and `onPlain` with (event, whether a loss precedes it). Returns whether a loss follows the last
    /// event.
    template <typename OnSwitch, typename OnWaking, typename OnPlain>
    bool forEach(OnSwitch onSwitch, OnWaking onWaking, OnPlain onPlain) {
        // Each list ends with an event that never comes.
        const CompactEvent* nextSwitch = contents_.switches.data();
        const CompactEvent* waking = contents_.wakings.data();
        const PlainEvent* plain = contents_.plain.data();
        Current current = atStart_;
        while (true) {
            // Most of a compact trace needs none of the tests below.
            for (const Timestamp until = std::min(plain->time, nextDoubtTime_);;) {
                if (nextSwitch->time < std::min(waking->time, until)) {
                    onSwitch(*nextSwitch, current, false);
                    current = occupantAfter(*nextSwitch++, contents_);
                } else if (waking->time < std::min(nextSwitch->time, until)) {
                    onWaking(*waking++, current, false);
                } else {
                    break;
                }
            }
            const Timestamp time = std::min({nextSwitch->time, waking->time, plain->time});
            if (time == never)
                break;
            const bool isAfterLoss = time >= nextDoubtTime_ && passDoubts(time);
            if (isAfterLoss) [[unlikely]]
                current = {};
            // The file does not order events of one nanosecond. What the incoming thread did, and a waking of
            // the outgoing one, can only have followed a switch; anything else is taken to precede it.
            const bool switches = nextSwitch->time == time;
            if (plain->time == time && !(switches && plain->tid == static_cast<Tid>(nextSwitch->pid))) {
                if (plain->number == switchType && recording_.hasCompact)
                    current = occupantAfter(*plain);
                onPlain(*plain++, isAfterLoss);
            } else if (waking->time == time && !(switches && static_cast<Tid>(waking->pid) == current.tid)) {
                onWaking(*waking++, current, isAfterLoss);
            } else {
                onSwitch(*nextSwitch, current, isAfterLoss);
                current = occupantAfter(*nextSwitch++, contents_);
            }
        }
        return nextDoubt_ < contents_.doubts.size();
    }

private:
    static constexpr Timestamp never = std::numeric_limits<Timestamp>::max();

    /// Whether events may be missing before the one at `time`.
    bool passDoubts(Timestamp time);

    const Recording& recording_;
    BlockCache& blocks_;
    std::string bytes_;
    BundleContents contents_;
    Current atStart_;

    std::size_t nextDoubt_ = 0;
    Timestamp nextDoubtTime_ = never;
    Timestamp doubtfulUntil_ = -1;
};

} // namespace wakeline::perfetto
