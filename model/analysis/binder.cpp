#include "model/analysis/binder.h"

#include "model/trace/labels.h"

#include <map>

namespace wakeline {

ThreadId peerOf(const Trace& trace, IntervalRef span) {
    const Step& end = laneOf(trace, span.lane)[span.index + 1];
    return trace.threadFinder.find(SpanEndTag(end.tag).peer(), end.event);
}

SpanEndTag::Outcome outcomeOf(const Trace& trace, IntervalRef span) {
    return SpanEndTag(laneOf(trace, span.lane)[span.index + 1].tag).outcome();
}

std::optional<IntervalRef> serviceOf(const Trace& trace, IntervalRef call) {
    const ThreadId server = peerOf(trace, call);
    if (server == noThread)
        return std::nullopt;
    const Lane& calls = laneOf(trace, call.lane);
    const EventId start = calls[call.index].event;
    const Tid caller = trace.threads[call.lane.owner].tid;
    // A server that calls back may be called again, and that service lies deeper.
    for (std::uint32_t depth = 0; depth < trace.threads[server].spans.size(); ++depth) {
        const Lane& lane = trace.threads[server].spans[depth];
        for (std::size_t at = lane.firstEndingFrom(start);
             at < lane.size() && lane[at].event <= calls[call.index + 1].event; ++at) {
            const SpanEndTag end(lane[at + 1].tag);
            if (lane[at].event > start && end.kind() == SpanKind::BinderReply && end.peer() == caller)
                return IntervalRef{LaneRef::spans(server, depth), at};
        }
    }
    return std::nullopt;
}

std::optional<IntervalRef> binderCallAt(const Trace& trace, ThreadId thread, EventId event) {
    for (const IntervalRef span : spansOpenAt(trace, thread, event)) {
        if (const SpanKind kind = spanKindAt(trace, span); kind != SpanKind::Sync)
            return kind == SpanKind::Binder ? std::optional(span) : std::nullopt;
    }
    return std::nullopt;
}

std::string sayInBinderCall(const Trace& trace, IntervalRef call) {
    // With no reply, it may have failed long before.
    return (laneOf(trace, call.lane).isDoubtful(call.index) ? "probably in a binder call to "
                                                            : "in a binder call to ") +
           nameOfProcessOf(trace, peerOf(trace, call));
}

std::vector<BinderUsage> usageByServer(const Trace& trace, TimeRange range, const TrackChoice& callers,
                                       Job& job) {
    std::map<std::uint32_t, BinderUsage> usageOfServer;
    for (const LaneRef ref : spanLanesOf(trace)) {
        if (ref.track != nullptr || !callers.hasThread(ref.owner))
            continue;
        job.setProgress(ref.owner, trace.threads.size());
        laneOf(trace, ref).forEach(trace.events, range, [&](std::size_t index, TimeRange times) {
            const IntervalRef call{ref, index};
            if (spanKindAt(trace, call) != SpanKind::Binder)
                return;
            job.throwIfCancelled();
            const ThreadId peer = peerOf(trace, call);
            const std::uint32_t server = peer == noThread ? noProcess : trace.threads[peer].process;
            BinderUsage& usage =
                usageOfServer.try_emplace(server, BinderUsage{.server = server, .longest = call})
                    .first->second;
            ++usage.count;
            if (!isComplete(trace, call, times)) {
                ++usage.incomplete;
                return;
            }
            const Duration length = times.overlap(range);
            addSaturating(usage.total, length);
            if (length > usage.max) {
                usage.max = length;
                usage.longest = call;
            }
        });
    }
    std::vector<BinderUsage> all;
    all.reserve(usageOfServer.size());
    for (const auto& [server, usage] : usageOfServer)
        all.push_back(usage);
    std::ranges::stable_sort(all, std::greater(), &BinderUsage::total);
    return all;
}

} // namespace wakeline
