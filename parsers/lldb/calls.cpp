#include "parsers/lldb/calls.h"

namespace wakeline::lldb {
namespace {

class CallNester {
public:
    CallNester(Tid tid, std::vector<CallEvent>& events) : tid_(tid), events_(events) {}

    void take(const Stretch& stretch, TimeRange times) {
        now_ = times.start;
        if (stretch.kind == Stretch::Kind::Gap) {
            closeAll();
            events_.push_back({now_, instructions_, tid_, stretch.name, CallEvent::Kind::Gap});
        } else if (stretch.kind == Stretch::Kind::Function) {
            arriveIn(stretch);
        }
        if (stretch.kind != Stretch::Kind::Stub || stretch.exit != Stretch::Exit::Onward)
            lastExit_ = stretch.exit;
        instructions_ += stretch.instructions;
        end_ = times.end;
    }

    /// Ends what was decoded without a break.
    void closeAll() {
        const Timestamp now = std::exchange(now_, end_);
        while (!open_.empty())
            leave(false);
        now_ = std::max(now, end_);
        events_.insert(events_.end(), unseenCallers_.rbegin(), unseenCallers_.rend());
        events_.insert(events_.end(), unbroken_.begin(), unbroken_.end());
        unseenCallers_.clear();
        unbroken_.clear();
    }

    [[nodiscard]] std::uint64_t instructions() const { return instructions_; }

private:
    struct OpenCall {
        NameId name = noName;
        NameId identity = noName;
        bool wasSeenToBegin = false;
    };

    void arriveIn(const Stretch& stretch) {
        if (open_.empty() || lastExit_ == Stretch::Exit::Call)
            return enter(stretch, !open_.empty());
        if (lastExit_ == Stretch::Exit::Return)
            leave(true);
        if (timesOpen_[stretch.identity] != 0) {
            while (open_.back().identity != stretch.identity) // as after longjmp or an exception
                leave(false);
        } else if (lastExit_ == Stretch::Exit::Onward) { // a tail call
            leave(true);
            enter(stretch, true);
        } else if (!open_.empty()) {
            enter(stretch, false);
        } else { // a return to a caller that has been waiting since before the first instruction
            unseenCallers_.push_back(
                {unbroken_.front().time, unbroken_.front().instructions, tid_, stretch.name});
            push(stretch, false);
        }
    }

    void enter(const Stretch& stretch, bool isSeen) {
        unbroken_.push_back({now_, instructions_, tid_, stretch.name});
        push(stretch, isSeen);
    }
    void push(const Stretch& stretch, bool isSeen) {
        open_.push_back({stretch.name, stretch.identity, isSeen});
        ++timesOpen_[stretch.identity];
    }
    void leave(bool isSeen) {
        const OpenCall call = open_.back();
        open_.pop_back();
        --timesOpen_[call.identity];
        unbroken_.push_back(
            {now_, instructions_, tid_, call.name, CallEvent::Kind::Exit, !isSeen || !call.wasSeenToBegin});
    }

    Tid tid_;
    std::vector<CallEvent>& events_;
    /// The events since the last gap, and the entries that turn out to belong before them, the innermost
    /// first.
    std::vector<CallEvent> unbroken_;
    std::vector<CallEvent> unseenCallers_;
    std::vector<OpenCall> open_;
    std::unordered_map<NameId, std::size_t> timesOpen_;
    Stretch::Exit lastExit_ = Stretch::Exit::Onward;
    Timestamp now_ = 0;
    Timestamp end_ = -timeLimit;
    std::uint64_t instructions_ = 0;
};

} // namespace

std::vector<InstructionCount> addCalls(std::span<const Stretch> stretches, const TimesOfTsc& timesOf,
                                       std::vector<CallEvent>& events) {
    CallNester nester(stretches.front().tid, events);
    std::vector<InstructionCount> counts;
    Timestamp now = timesOf ? -timeLimit : 0;
    while (!stretches.empty()) {
        // Between two readings of the clock, an instruction takes a nanosecond, or less if there is no room
        // for that.
        const auto next = std::ranges::find_if(
            stretches, [&](const Stretch& one) { return one.tsc != stretches.front().tsc; });
        const std::span<const Stretch> group(stretches.begin(), next);
        TimeRange room = timesOf ? timesOf(group.front()) : TimeRange{now, timeLimit};
        room.start = std::max(room.start, now);
        if (timesOf && next != stretches.end())
            room.end = std::min(room.end, timesOf(*next).start);
        Duration total = 0;
        for (const Stretch& stretch : group)
            total += stretch.instructions;
        const Duration length = std::clamp<Duration>(room.length(), 0, total);
        Duration passed = 0;
        for (const Stretch& stretch : group) {
            const Timestamp start = std::max(now, room.start);
            passed += stretch.instructions;
            now = room.start +
                  static_cast<Duration>(__int128_t{passed} * length / std::max<Duration>(total, 1));
            nester.take(stretch, {start, now});
            counts.push_back({start, nester.instructions()});
        }
        stretches = stretches.subspan(group.size());
    }
    nester.closeAll();
    return counts;
}

} // namespace wakeline::lldb
