#include "model/load/binder_tracker.h"

#include "model/source/android_names.h"
#include "model/trace/labels.h"

#include <fmt/core.h>

#include <map>

namespace wakeline {

std::uint32_t BinderTracker::floorOf(ThreadId thread) const {
    return thread >= threads_.size() || threads_[thread].stack.empty()
               ? 0
               : threads_[thread].stack.back().depth + 1;
}

BinderTracker::Open* BinderTracker::innermost(ThreadId thread, SpanKind kind) {
    std::vector<Open>& stack = threads_[thread].stack;
    return !stack.empty() && stack.back().kind == kind ? &stack.back() : nullptr;
}

/// While its server is at work, and not in a call of its own, a call is its caller's innermost.
BinderTracker::Open* BinderTracker::findCall(ThreadId caller, TransactionId id) {
    Open* call = innermost(caller, SpanKind::Binder);
    return call != nullptr && call->call == id ? call : nullptr;
}

void BinderTracker::pass(ThreadId thread, const Marker& marker) {
    if (marker.begins)
        spans_.begin(thread, marker.name, marker.role, marker.event, floorOf(thread));
    else
        spans_.end(thread, marker.event);
}

void BinderTracker::releaseMarkers(ThreadId thread) {
    std::vector<Marker>& markers = threads_[thread].heldBack;
    for (const Marker& marker : markers)
        pass(thread, marker);
    markers.clear();
}

void BinderTracker::markerInTransaction(ThreadId thread, const Marker& marker) {
    constexpr std::size_t mostInACall = 64;
    if (Open* service = innermost(thread, SpanKind::BinderReply)) {
        service->lastKnown = marker.event;
        if (marker.begins && marker.role == MarkerRole::InterfaceServer && service->method == noName) {
            service->method = marker.name;
            if (Open* call = findCall(service->peer, service->call))
                call->method = marker.name;
        }
        return pass(thread, marker);
    }
    threads_[thread].heldBack.push_back(marker);
    if (threads_[thread].heldBack.size() > mostInACall)
        giveUp(thread);
}

void BinderTracker::push(ThreadId thread, Open open) {
    open.depth = spans_.open(thread, noName, open.lastKnown, floorOf(thread));
    threads_[thread].stack.push_back(open);
    threads_[thread].hasSpans = true;
}

Tag BinderTracker::pop(ThreadId thread, bool hasFailed) {
    using enum SpanEndTag::Outcome;
    const Open open = threads_[thread].stack.back();
    threads_[thread].stack.pop_back();
    // Until finish(), a span has the name of its method's marker.
    trace_.threads[thread].spans[open.depth].steps().back().tag = Tag(Activity::Busy, open.method);
    const bool isServed = open.peer != noThread;
    return SpanEndTag::binder(open.kind,
                              hasFailed  ? Failed
                              : isServed ? Served
                                         : Unserved,
                              isServed ? trace_.threads[open.peer].tid : open.calledPid);
}

void BinderTracker::close(ThreadId thread, EventId event, bool isSeen, bool hasFailed) {
    releaseMarkers(thread);
    const std::uint32_t depth = threads_[thread].stack.back().depth;
    spans_.close(thread, depth, {event, pop(thread, hasFailed).doubtingPrevious(!isSeen)});
    if (!threads_[thread].stack.empty())
        threads_[thread].stack.back().lastKnown = event;
}

void BinderTracker::giveUp(ThreadId thread) {
    const ThreadState& state = threads_[thread];
    const Open open = state.stack.back();
    EventId end = open.lastKnown;
    // A server that dies keeps its caller waiting until then.
    if (open.kind == SpanKind::Binder && open.peer != noThread &&
        trace_.threads[open.peer].exitEvent != noEvent)
        end = std::max(end, trace_.threads[open.peer].exitEvent);
    if (!state.heldBack.empty())
        end = std::min(end, state.heldBack.front().event);
    spans_.close(thread, open.depth, {end, pop(thread).doubtingPrevious()});
    releaseMarkers(thread);
}

void BinderTracker::transaction(const Fact& fact, ThreadId thread, EventId event) {
    if (thread >= threads_.size())
        threads_.resize(trace_.threads.size());
    if (fact.kind == FactKind::BinderReceipt)
        receive(fact.other, thread, event);
    else if (fact.kind != FactKind::BinderFailure)
        send(fact, thread, event);
    else if (innermost(thread, SpanKind::Binder) != nullptr)
        close(thread, event, true, true);
}

void BinderTracker::send(const Fact& fact, ThreadId thread, EventId event) {
    if (innermost(thread, SpanKind::Binder) != nullptr) // a thread that waits for a reply sends nothing
        giveUp(thread);
    Sent sent{event, thread, Flow::Kind::BinderAsync, fact.subject};
    if (fact.kind == FactKind::BinderCall) {
        sent.kind = Flow::Kind::Binder;
        push(thread, {.call = fact.other,
                      .lastKnown = event,
                      .calledPid = fact.subject,
                      .method = spans_.clientMarkerOf(thread, floorOf(thread))});
    } else if (fact.kind == FactKind::BinderReply) {
        sent.kind = Flow::Kind::BinderReply;
        if (const Open* service = innermost(thread, SpanKind::BinderReply)) {
            sent.answers = service->call;
            if (Open* call = findCall(service->peer, service->call))
                call->lastKnown = event;
            close(thread, event, true);
        }
    }
    sent_[fact.other] = sent;
}

void BinderTracker::receive(TransactionId id, ThreadId thread, EventId event) {
    hasReceipts_ = true;
    const auto entry = sent_.extract(id);
    if (!entry) { // most likely it is the reply, whose sending was lost
        if (innermost(thread, SpanKind::Binder) != nullptr)
            close(thread, event, false);
        return;
    }
    const Sent& sent = entry.mapped();
    trace_.flows.append(trace_.stepMemory, {sent.event, event, sent.kind});
    // For a thread that writes no marker, nothing else in a text trace may say whose it is.
    if (Thread& receiver = trace_.threads[thread];
        receiver.claimedPid == unknownTid && sent.toPid > 0 && thread != idleThread)
        receiver.claimedPid = sent.toPid;
    if (sent.kind == Flow::Kind::Binder) {
        serve(id, sent, thread, event);
    } else if (sent.kind == Flow::Kind::BinderAsync) {
        while (!threads_[thread].stack.empty()) // only a thread with nothing in hand gets these
            giveUp(thread);
    } else {
        if (innermost(thread, SpanKind::BinderReply) != nullptr)
            giveUp(thread);
        if (const Open* call = innermost(thread, SpanKind::Binder))
            close(thread, event, sent.answers == call->call);
    }
}

void BinderTracker::serve(TransactionId id, const Sent& sent, ThreadId thread, EventId event) {
    // A thread serves in the middle of something only if that is a call, whose server calls back.
    const std::vector<Open>& stack = threads_[thread].stack;
    while (!stack.empty() && (stack.back().kind != SpanKind::Binder || stack.back().peer == noThread))
        giveUp(thread);
    releaseMarkers(thread);
    NameId method = noName;
    if (Open* call = findCall(sent.sender, id)) {
        call->peer = thread;
        call->lastKnown = event;
        method = call->method;
    }
    push(thread, {SpanKind::BinderReply, id, 0, event, sent.sender, unknownTid, method});
}

void BinderTracker::retire(ThreadId thread, EventId event) {
    while (thread < threads_.size() && !threads_[thread].stack.empty()) {
        const Open open = threads_[thread].stack.back();
        const bool hasDeadServer = open.kind == SpanKind::Binder && open.peer != noThread &&
                                   trace_.threads[open.peer].exitEvent != noEvent;
        if (hasDeadServer || !threads_[thread].heldBack.empty() || !hasReceipts_)
            giveUp(thread);
        else
            spans_.abandon(thread, open.depth, {event, pop(thread)});
    }
    spans_.retire(thread, event);
}

void BinderTracker::addPendingEvents(std::vector<EventId>& events) const {
    for (const ThreadState& thread : threads_) {
        for (const Open& open : thread.stack)
            events.push_back(open.lastKnown);
        for (const Marker& marker : thread.heldBack)
            events.push_back(marker.event);
    }
    for (const auto& [id, sent] : sent_)
        events.push_back(sent.event);
}

void BinderTracker::finish() {
    if (threads_.empty())
        return;
    std::vector<const Process*> processOf(trace_.threads.size());
    for (const Process& process : trace_.processes) {
        for (const ThreadId thread : process.threads)
            processOf[thread] = &process;
    }
    std::map<std::tuple<SpanKind, const Process*, NameId>, NameId> names;
    const auto nameOf = [&](SpanKind kind, const Process* peer, NameId marker) {
        const auto [entry, isNew] = names.try_emplace({kind, peer, marker});
        if (isNew) {
            const std::string name = fmt::format(
                "{}{}binder {}{}{}", methodOfMarker(trace_.strings.names[marker]),
                marker == noName ? "" : ", ", kind == SpanKind::Binder ? "call" : "reply",
                peer == nullptr ? "" : " to ", peer == nullptr ? "" : shortNameOfProcess(trace_, *peer));
            entry->second = trace_.strings.names.intern(name).id;
        }
        return entry->second;
    };
    for (ThreadId thread = 0; thread < threads_.size(); ++thread) {
        if (!threads_[thread].hasSpans)
            continue;
        for (Lane& lane : trace_.threads[thread].spans) {
            Column<Step>& steps = lane.steps();
            for (std::size_t at = 0; at < lane.size(); ++at) {
                const SpanEndTag end(steps[at + 1].tag);
                if (steps[at].tag.activity() != Activity::Busy || end.kind() == SpanKind::Sync)
                    continue;
                const ThreadId peer = trace_.threadFinder.find(end.peer(), steps[at + 1].event);
                steps[at].tag =
                    Tag(Activity::Busy, nameOf(end.kind(), peer == noThread ? nullptr : processOf[peer],
                                               steps[at].tag.value()));
            }
        }
    }
}

} // namespace wakeline
