#pragma once

#include "model/base/job.h"
#include "model/trace/symbols.h"

#include <optional>
#include <span>

namespace wakeline {

struct Trace;

/// The stacks of many events, as one tree in which they share their beginnings.
struct StackSet {
    /// The root, which stands for no stack. The other numbers depend on timing.
    static constexpr std::uint32_t none = 0;

    struct Node {
        std::uint32_t parent = none;
        const Function* function = nullptr;
    };
    struct Entry {
        EventId event = 0;
        std::uint32_t node = none;
        ThreadId thread = noThread;
        std::uint32_t cpu = noCpu;
    };

    std::vector<Node> nodes{Node()};
    /// In event order.
    std::vector<Entry> entries;

    [[nodiscard]] std::span<const Entry> within(EventRange events) const;
    [[nodiscard]] Stack stackAt(std::uint32_t node) const;
    /// Empty if the event has no entry, or no stack.
    [[nodiscard]] Stack stackOf(EventId event) const;
};

/// What a trace knows of its stacks. Each part is built when it is first asked for, so a load pays nothing.
/// Safe on any thread.
class StackIndex {
public:
    struct Roles {
        /// By TypeId, as far as the last type that has one.
        std::vector<StackRole> ofType;
        bool hasSamples = false;
        bool hasCarriers = false;
        bool hasSequels = false;

        [[nodiscard]] StackRole of(TypeId type) const {
            return type < ofType.size() ? ofType[type] : StackRole::None;
        }
        /// Whether a switch or a wakeup may have one.
        [[nodiscard]] bool hasEventStacks() const { return hasCarriers || hasSequels; }
    };

    explicit StackIndex(const Trace& trace) : trace_(trace) {}

    /// It reads no file.
    [[nodiscard]] const Roles& roles() const;
    /// The first call of these two reads the file, and may throw Error or Cancelled.
    const StackSet& samples(Job& job) const;
    /// Under the events that start them.
    const StackSet& sleeps(Job& job) const;

private:
    template <typename Value>
    class Late {
    public:
        template <typename Build>
        const Value& get(Build build) const {
            if (const Value* built = built_.load(std::memory_order_acquire))
                return *built;
            const std::lock_guard lock(mutex_);
            if (!value_)
                built_.store(&value_.emplace(build()), std::memory_order_release);
            return *value_;
        }

    private:
        mutable std::mutex mutex_;
        mutable std::optional<Value> value_;
        mutable std::atomic<const Value*> built_ = nullptr;
    };

    const Trace& trace_;
    Late<Roles> roles_;
    Late<StackSet> samples_;
    Late<StackSet> sleeps_;
};

/// The events that are samples, and their threads. It reads no file.
std::vector<StackSet::Entry> listSamples(const Trace& trace, const Job& job);

} // namespace wakeline
