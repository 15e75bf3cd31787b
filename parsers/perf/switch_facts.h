#pragma once

#include "parsers/ftrace/fact_rules.h"
#include "parsers/perf/record_header.h"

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

} // namespace wakeline::perf
