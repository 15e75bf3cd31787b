#pragma once

#include "model/trace/trace.h"

namespace wakeline {

/// Reads the stacks of single events from the trace's file, and may throw Error. Each thread needs its own.
/// A stack is empty if none was recorded, and valid until the next call.
class StackReader {
public:
    explicit StackReader(const Trace& trace) : trace_(trace), roles_(trace.stacks.roles()) {}

    /// The stack of whoever emitted the event, whether the event holds it or those that follow do.
    const Stack& ofEvent(EventId event);
    /// The same, for the event at which a thread left its CPU.
    const Stack& ofSwitch(EventId event);
    /// Where the last sample was taken, if its stack said; else `noCpu`.
    [[nodiscard]] std::uint32_t cpu() const { return recorded_.cpu; }

private:
    struct CachedFrame {
        const Module* module = nullptr;
        std::uint64_t address = 0;
        bool isKernel = false;
        bool isReturn = false;
        std::string function = {};
        Stack functions = {};
    };

    [[nodiscard]] StackRole roleOf(EventId event) const { return roles_.of(trace_.events.type(event)); }
    /// The next event or the one before, of the same CPU and thread. `noEvent` if another came between.
    [[nodiscard]] EventId neighbourOf(EventId event, int direction) const;
    /// Adds the event's own frames, as the callers of those that are there.
    void addCallers(EventId event);
    std::uint32_t& slotOf(const StackFrame& frame);
    const Stack& functionsAt(const StackFrame& frame);

    const Trace& trace_;
    const StackIndex::Roles& roles_;
    std::unique_ptr<RecordReader> reader_;
    RecordedStack recorded_;
    std::vector<CachedFrame> cache_;
    /// A hash table of places in `cache_`, counted from 1. To find a frame's functions again takes a lock.
    std::vector<std::uint32_t> slots_;
    Stack stack_;
};

} // namespace wakeline
