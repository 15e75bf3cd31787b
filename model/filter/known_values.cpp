#include "model/filter/known_values.h"

#include "model/trace/rows.h"

namespace wakeline {

std::set<std::string_view> knownValuesOf(std::string_view name, const Trace& trace) {
    std::set<std::string_view> values;
    if (name.ends_with("comm")) {
        for (const Thread& thread : trace.threads) {
            for (const Thread::Name& entry : thread.names)
                values.insert(trace.strings.names[entry.name]);
        }
    } else if (name == "state" || name == "end_state" || name == "prev_state") {
        for (NameId state = 0; state < trace.strings.states.size(); ++state)
            values.insert(trace.strings.states[state]);
        if (name == "state")
            values.insert({"Running", "R"});
    } else if (name == "instance") {
        values.insert(trace.info().buffers.begin(), trace.info().buffers.end());
    } else if (name == "machine") {
        values.insert(trace.machine.name);
    } else if (name == "waker_context") {
        values = {contextName(Context::Thread), contextName(Context::Irq), contextName(Context::Softirq)};
    } else if (name == "kind") {
        values = {"wakeup", "preempt", spanKindName(SpanKind::Sync)};
        if (!trace.flows.empty())
            values.insert({"binder", "binder_reply", "binder_async", "track_event"});
        for (const SpanTrack& track : trace.spanTracks)
            values.insert(spanKindName(track.kind));
    } else if (name == "track") {
        for (const SpanTrack& track : trace.spanTracks)
            values.insert(track.title);
        for (const Counter& counter : trace.counters)
            values.insert(counter.name);
    }
    values.erase("");
    return values;
}

} // namespace wakeline
