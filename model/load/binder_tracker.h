#pragma once

#include "model/load/span_tracker.h"

#include <unordered_map>

namespace wakeline {

/// Turns binder's transactions into flows, and the synchronous ones into a span on the caller and one on the
/// server.
///
/// The kernel does not say that a call failed, unless binder_return is recorded. It shows only when the
/// caller goes on to another transaction. Until then the caller's markers are held back: they lie inside the
/// call if the reply comes, as those of interrupt handlers do, and after it if not.
class BinderTracker {
public:
    BinderTracker(Trace& trace, SpanTracker& spans) : trace_(trace), spans_(spans) {}

    /// For the kinds from BinderCall to BinderFailure.
    void transaction(const Fact& fact, ThreadId thread, EventId event);
    /// For every SpanBegin and SpanEnd.
    void marker(const Fact& fact, ThreadId thread, EventId event) {
        const Marker marker{event, fact.subjectName, fact.role(), fact.kind == FactKind::SpanBegin};
        if (thread < threads_.size() && !threads_[thread].stack.empty())
            markerInTransaction(thread, marker);
        else
            pass(thread, marker);
    }
    /// Closes the open spans of a thread that can get no more events, its markers' too.
    void retire(ThreadId thread, EventId event);
    void addPendingEvents(std::vector<EventId>& events) const;
    /// Names the spans after the process at the other end. Call it once the processes are known.
    void finish();

private:
    using TransactionId = std::int32_t;

    struct Marker {
        EventId event = 0;
        NameId name = noName;
        MarkerRole role = MarkerRole::None;
        bool begins = false;
    };
    /// A call or a service that is under way.
    struct Open {
        SpanKind kind = SpanKind::Binder;
        TransactionId call = 0;
        std::uint32_t depth = 0;
        /// The last event that is known to lie inside it.
        EventId lastKnown = 0;
        /// The thread at the other end, once there is one, and until then the process that was called.
        ThreadId peer = noThread;
        Tid calledPid = unknownTid;
        /// The marker that names the method.
        NameId method = noName;
    };
    struct ThreadState {
        std::vector<Open> stack;
        std::vector<Marker> heldBack;
        bool hasSpans = false;
    };
    /// A transaction that nobody has taken yet.
    struct Sent {
        EventId event = 0;
        ThreadId sender = 0;
        Flow::Kind kind = Flow::Kind::Binder;
        Tid toPid = unknownTid;
        /// Of a reply, the call that it answers, if the start of the service was seen.
        std::optional<TransactionId> answers = {};
    };

    void send(const Fact& fact, ThreadId thread, EventId event);
    void receive(TransactionId id, ThreadId thread, EventId event);
    void serve(TransactionId id, const Sent& sent, ThreadId thread, EventId event);

    void markerInTransaction(ThreadId thread, const Marker& marker);
    void pass(ThreadId thread, const Marker& marker);
    void releaseMarkers(ThreadId thread);

    [[nodiscard]] std::uint32_t floorOf(ThreadId thread) const;
    /// Null unless the thread's innermost is of that kind.
    Open* innermost(ThreadId thread, SpanKind kind);
    Open* findCall(ThreadId caller, TransactionId id);
    void push(ThreadId thread, Open open);
    /// Takes the innermost off the stack, and returns the tag that closes it.
    Tag pop(ThreadId thread, bool hasFailed = false);
    void close(ThreadId thread, EventId event, bool isSeen, bool hasFailed = false);
    /// Ends the innermost where it was last known to last.
    void giveUp(ThreadId thread);

    Trace& trace_;
    SpanTracker& spans_;
    std::vector<ThreadState> threads_;
    std::unordered_map<TransactionId, Sent> sent_;
    /// Without them no call can be seen to end, so one that is open says nothing.
    bool hasReceipts_ = false;
};

} // namespace wakeline
