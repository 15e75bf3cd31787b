#include "parsers/perf/host_tids.h"

#include "parsers/perf/problems.h"

#include <utility>

namespace wakeline::perf {

void HostTids::learn(Tid own, Tid host) {
    if (own <= 0 || host <= 0) // a thread that has exited has lost its own
        return;
    differ_ = differ_ || own != host;
    hostOf_[own] = host;
}

Tid HostTids::of(Tid own) const {
    const auto found = hostOf_.find(own);
    return found == hostOf_.end() ? unknownTid : found->second;
}

void HostTids::translate(Fact& fact) const {
    Tid& tid = fact.kind == FactKind::SwitchOut ? fact.other : fact.subject;
    if (tid != 0)
        tid = of(tid);
    if (tid == unknownTid)
        fact = {};
}

void HostTids::translate(SourceInfo& info) const {
    if (!differ_)
        return;
    for (auto& [tid, name] : std::exchange(info.savedNames, {})) {
        if (of(tid) != unknownTid)
            info.savedNames[of(tid)] = std::move(name);
    }
    for (const auto& [tid, pid] : std::exchange(info.savedProcesses, {})) {
        if (of(tid) != unknownTid && of(pid) != unknownTid)
            info.savedProcesses[of(tid)] = of(pid);
    }
    info.diagnostics.add(pidNamespace);
}

} // namespace wakeline::perf
