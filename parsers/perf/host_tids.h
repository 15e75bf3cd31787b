#pragma once

#include "model/source/trace_source.h"

#include <unordered_map>

namespace wakeline::perf {

/// In a container, perf's own fields hold the tids of its pid namespace, and 0 for every thread outside it.
/// Tracepoints hold the host's. This relates the two, from events that give both.
class HostTids {
public:
    void learn(Tid own, Tid host);
    /// Whether any pair did.
    [[nodiscard]] bool differ() const { return differ_; }

    /// Unknown for a thread that no event relates.
    [[nodiscard]] Tid of(Tid own) const;
    /// For the fact of one of perf's own records. It becomes None if its thread is unknown.
    void translate(Fact& fact) const;
    /// Renumbers the saved names and processes, and adds a note.
    void translate(SourceInfo& info) const;

private:
    std::unordered_map<Tid, Tid> hostOf_;
    bool differ_ = false;
};

} // namespace wakeline::perf
