#pragma once

#include "parsers/ftrace/fact_rules.h"
#include "parsers/perf/record_header.h"

#include <unordered_map>

namespace wakeline::perf {

/// Makes the facts of switch records, which say whether a thread was preempted but not how it blocked.
class SwitchFacts {
public:
    explicit SwitchFacts(Dictionaries& dictionaries) { setEndState("R+", dictionaries, preempted_); }

    [[nodiscard]] Fact of(RecordHeader header, Tid tid) const {
        if (!header.isSwitchOut())
            return {.kind = FactKind::SwitchIn, .subject = tid};
        Fact fact = header.isPreemption() ? preempted_ : Fact{.otherPhase = Phase::Sleeping};
        fact.kind = FactKind::SwitchOut;
        fact.other = tid;
        return fact;
    }

private:
    Fact preempted_;
};

/// In a recording of chosen tasks, `sched_switch` is sampled only when one of them leaves a CPU, so the
/// switch records hold the schedule. The sample just before each record of a going has the state that the
/// record lacks.
class SampledStates {
public:
    /// Takes every fact in turn. `isSample` if it is that of a `sched_switch`.
    void apply(Fact& fact, bool isSample) {
        if (isSample) {
            if (fact.kind == FactKind::Switch)
                latest_[fact.other] = fact;
            fact = {};
        } else if (fact.kind == FactKind::SwitchOut) {
            if (const auto sample = latest_.extract(fact.other)) {
                fact.otherState = sample.mapped().otherState;
                fact.otherPhase = sample.mapped().otherPhase;
                fact.otherName = sample.mapped().otherName;
            }
        }
    }

private:
    std::unordered_map<Tid, Fact> latest_;
};

} // namespace wakeline::perf
