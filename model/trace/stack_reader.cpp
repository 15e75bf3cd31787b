#include "model/trace/stack_reader.h"

namespace wakeline {
namespace {

/// The code that records an event is on its stack, and says nothing of the thread.
bool isTracersOwn(const Function* function) {
    for (const char* start :
         {"trace_event_", "__traceiter_", "perf_trace_", "trace_buffer_", "__ftrace_trace_stack",
          "event_triggers_", "stacktrace_trigger", "stacktrace_count_trigger"}) {
        if (function->isKernel && function->name.starts_with(start))
            return true;
    }
    return false;
}

} // namespace

EventId StackReader::neighbourOf(EventId event, int direction) const {
    constexpr int furthest = 4096;
    constexpr Duration latest = 10'000'000;
    const EventTable& events = trace_.events;
    const Origin origin = trace_.origin(event);
    EventId other = event + direction;
    for (int steps = 0; steps < furthest && other < events.size(); ++steps, other += direction) {
        const Origin there = trace_.origin(other);
        // Older kernels write a trigger's stack to the top buffer.
        if (there.cpu != origin.cpu || (there.buffer != origin.buffer && roleOf(other) != StackRole::Sequel))
            continue;
        const bool isClose = std::abs(events.time(other) - events.time(event)) <= latest;
        return isClose && events.tid(other) == events.tid(event) ? other : noEvent;
    }
    return noEvent;
}

std::uint32_t& StackReader::slotOf(const StackFrame& frame) {
    const std::uint64_t key = frame.address + reinterpret_cast<std::uintptr_t>(frame.module) +
                              (frame.function.empty() ? 0 : std::hash<std::string_view>{}(frame.function));
    for (std::uint64_t at = key * 0x9e3779b97f4a7c15 >> 32;; ++at) {
        std::uint32_t& slot = slots_[at & (slots_.size() - 1)];
        if (slot == 0)
            return slot;
        if (const CachedFrame& cached = cache_[slot - 1];
            cached.address == frame.address && cached.module == frame.module &&
            cached.isKernel == frame.isKernel && cached.isReturn == frame.isReturn &&
            cached.function == frame.function)
            return slot;
    }
}

const Stack& StackReader::functionsAt(const StackFrame& frame) {
    constexpr std::size_t largestCache = 1 << 19;
    if (2 * cache_.size() >= slots_.size()) [[unlikely]] {
        if (cache_.size() >= largestCache)
            cache_.clear();
        slots_.assign(std::max<std::size_t>(256, 4 * cache_.size()), 0);
        for (std::uint32_t number = 0; const CachedFrame& old : cache_)
            slotOf({old.module, old.address, old.function, old.isKernel, old.isReturn}) = ++number;
    }
    std::uint32_t& slot = slotOf(frame);
    if (slot == 0) [[unlikely]] {
        cache_.push_back({frame.module, frame.address, frame.isKernel, frame.isReturn,
                          std::string(frame.function), trace_.symbols->functionsAt(frame)});
        slot = static_cast<std::uint32_t>(cache_.size());
    }
    return cache_[slot - 1].functions;
}

void StackReader::addCallers(EventId event) {
    if (!reader_)
        reader_ = trace_.source->makeReader();
    recorded_.frames.clear();
    reader_->readStack(trace_.events.address(event), recorded_);
    const auto known = static_cast<std::ptrdiff_t>(stack_.size());
    for (auto frame = recorded_.frames.size(); frame-- > 0;) {
        for (const Function* function : functionsAt(recorded_.frames[frame]))
            stack_.push_back(function);
    }
    std::rotate(stack_.begin(), stack_.begin() + known, stack_.end());
}

const Stack& StackReader::ofEvent(EventId event) {
    stack_.clear();
    recorded_.cpu = noCpu;
    const StackRole role = roleOf(event);
    if (role != StackRole::None) {
        addCallers(event);
    } else if (roles_.hasSequels) {
        // The kernel's stack, and then the program's.
        const EventId first = neighbourOf(event, 1);
        if (first == noEvent || roleOf(first) != StackRole::Sequel)
            return stack_;
        addCallers(first);
        if (const EventId second = neighbourOf(first, 1);
            second != noEvent && roleOf(second) == StackRole::Sequel &&
            trace_.events.type(second) != trace_.events.type(first))
            addCallers(second);
    }
    while (role != StackRole::Sample && !stack_.empty() && isTracersOwn(stack_.back()))
        stack_.pop_back();
    return stack_;
}

const Stack& StackReader::ofSwitch(EventId event) {
    // Where the schedule comes from perf's own records, the sample of sched_switch comes just before each.
    if (roles_.hasCarriers && roleOf(event) == StackRole::None) {
        if (const EventId sample = neighbourOf(event, -1);
            sample != noEvent && roleOf(sample) == StackRole::Carrier &&
            trace_.source->typeName(trace_.events.type(sample)) == "sched_switch")
            return ofEvent(sample);
    }
    return ofEvent(event);
}

} // namespace wakeline
