#pragma once

#include "model/trace/trace.h"

#include <unordered_map>

namespace wakeline {

/// Linux 4.14.64 to 4.14.101 and 4.15 to 4.19.8 record `prev_state` one bit too high: a runnable thread
/// leaves in S, a sleeping one in D, and an idle kernel thread in R+, as a preempted one does.
class ShiftedStates {
public:
    explicit ShiftedStates(Dictionaries& dictionaries);

    /// A switch, with the state that the kernel meant.
    [[nodiscard]] Fact corrected(Fact fact) const;
    [[nodiscard]] StateId idleLetters() const { return idle_; }

private:
    std::unordered_map<StateId, std::pair<StateId, Phase>> meant_;
    StateId idle_;
};

} // namespace wakeline
