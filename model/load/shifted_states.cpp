#include "model/load/shifted_states.h"

namespace wakeline {

ShiftedStates::ShiftedStates(Dictionaries& dictionaries) {
    constexpr std::string_view letters = "RSDTtXZPI";
    const auto idOf = [&](std::size_t at) {
        return static_cast<StateId>(dictionaries.states.intern(letters.substr(at, 1)).id);
    };
    for (std::size_t at = 1; at < letters.size(); ++at)
        meant_[idOf(at)] = {idOf(at - 1), phaseAfterSwitch(letters.substr(at - 1, 1))};
    idle_ = idOf(letters.size() - 1);
}

Fact ShiftedStates::corrected(Fact fact) const {
    if (const auto meant = meant_.find(fact.otherState); meant != meant_.end()) {
        std::tie(fact.otherState, fact.otherPhase) = meant->second;
    } else if (fact.otherPhase == Phase::Preempted && fact.subject == 0) { // the idle task preempts nobody
        fact.otherState = idle_;
        fact.otherPhase = Phase::Sleeping;
    }
    return fact;
}

} // namespace wakeline
