#include "model/trace/stack_index.h"

#include "model/base/memory_guard.h"
#include "model/trace/event_pieces.h"
#include "model/trace/stack_reader.h"

namespace wakeline {
namespace {

/// Adds nodes to a tree, each once.
class StackTreeBuilder {
public:
    explicit StackTreeBuilder(std::vector<StackSet::Node>& nodes) : nodes_(nodes) {}

    std::uint32_t childOf(std::uint32_t parent, const Function* function) {
        if (2 * nodes_.size() > slots_.size())
            grow();
        std::uint32_t& slot = slotOf({parent, function});
        if (slot == StackSet::none) {
            slot = static_cast<std::uint32_t>(nodes_.size());
            nodes_.push_back({parent, function});
        }
        return slot;
    }

private:
    /// A profile asks once for each frame of each sample, which is too often for std::unordered_map.
    std::uint32_t& slotOf(StackSet::Node wanted) {
        constexpr std::uint64_t scatter = 0x9e3779b97f4a7c15;
        const std::uint64_t key = reinterpret_cast<std::uintptr_t>(wanted.function) * scatter + wanted.parent;
        for (std::uint64_t at = key * scatter >> 32;; ++at) {
            std::uint32_t& slot = slots_[at & (slots_.size() - 1)];
            if (slot == StackSet::none ||
                (nodes_[slot].parent == wanted.parent && nodes_[slot].function == wanted.function))
                return slot;
        }
    }
    void grow() {
        const std::size_t size = std::max<std::size_t>(64, 2 * slots_.size());
        requireMemory(size * sizeof(StackSet::Node));
        slots_.assign(size, StackSet::none);
        for (std::uint32_t node = 1; node < nodes_.size(); ++node)
            slotOf(nodes_[node]) = node;
    }

    std::vector<StackSet::Node>& nodes_;
    std::vector<std::uint32_t> slots_;
};

/// Each worker grows a tree of its own, and they are joined at the end.
StackSet readStacks(const Trace& trace, std::vector<StackSet::Entry> entries,
                    const Stack& (StackReader::*read)(EventId), Job& job) {
    struct Worker {
        explicit Worker(const Trace& trace) : reader(trace) {}

        StackReader reader;
        std::vector<StackSet::Node> nodes{StackSet::Node()};
        StackTreeBuilder tree{nodes};
        std::vector<EventRange> pieces;
    };
    std::vector<std::optional<Worker>> workers(job.threads());
    const EventPieces pieces({0, static_cast<EventId>(entries.size())}, 1 << 14);
    parallelFor(job, pieces.count(), [&](std::size_t piece, unsigned number) {
        Worker& worker = workers[number] ? *workers[number] : workers[number].emplace(trace);
        const EventRange places = worker.pieces.emplace_back(pieces[piece]);
        for (StackSet::Entry& entry : std::span(entries).subspan(places.first, places.size())) {
            job.throwIfCancelled();
            for (const Function* function : (worker.reader.*read)(entry.event))
                entry.node = worker.tree.childOf(entry.node, function);
            entry.cpu = entry.cpu == noCpu ? worker.reader.cpu() : entry.cpu;
        }
        job.setProgress(pieces.progressAfter(piece));
    });

    StackSet set;
    StackTreeBuilder joined(set.nodes);
    for (const std::optional<Worker>& worker : workers) {
        if (!worker)
            continue;
        std::vector<std::uint32_t> numbers{StackSet::none};
        for (const StackSet::Node& node : std::span(worker->nodes).subspan(1))
            numbers.push_back(joined.childOf(numbers[node.parent], node.function));
        for (const EventRange places : worker->pieces) {
            for (StackSet::Entry& entry : std::span(entries).subspan(places.first, places.size()))
                entry.node = numbers[entry.node];
        }
    }
    set.entries = std::move(entries);
    return set;
}

std::vector<StackSet::Entry> listSleeps(const Trace& trace, const Job& job) {
    std::vector<StackSet::Entry> entries;
    for (ThreadId thread = idleThread + 1; thread < trace.threads.size(); ++thread) {
        job.throwIfCancelled();
        watchMemory();
        const Lane& states = trace.threads[thread].states;
        for (std::size_t index = 0; index < states.size(); ++index) {
            if (const Step& step = states[index]; isAsleep(StateTag(step.tag).phase()))
                entries.push_back({step.event, StackSet::none, thread, trace.origin(step.event).cpu});
        }
    }
    std::ranges::stable_sort(entries, {}, &StackSet::Entry::event);
    return entries;
}

} // namespace

std::vector<StackSet::Entry> listSamples(const Trace& trace, const Job& job) {
    const StackIndex::Roles& roles = trace.stacks.roles();
    const EventPieces pieces({0, roles.hasSamples ? trace.events.size() : 0});
    std::vector<std::vector<StackSet::Entry>> found(pieces.count());
    parallelFor(job, pieces.count(), [&](std::size_t piece, unsigned) {
        watchMemory();
        for (EventId event = pieces[piece].first, last = pieces[piece].last; event < last; ++event) {
            if (roles.of(trace.events.type(event)) == StackRole::Sample)
                found[piece].push_back(
                    {event, StackSet::none, trace.emitter(event), trace.origin(event).cpu});
        }
    });
    std::vector<StackSet::Entry> entries;
    for (std::vector<StackSet::Entry>& some : found) {
        entries.insert(entries.end(), some.begin(), some.end());
        some = {};
    }
    return entries;
}

std::span<const StackSet::Entry> StackSet::within(EventRange events) const {
    return {std::ranges::lower_bound(entries, events.first, {}, &Entry::event),
            std::ranges::lower_bound(entries, events.last, {}, &Entry::event)};
}

Stack StackSet::stackAt(std::uint32_t node) const {
    Stack stack;
    for (; node != none; node = nodes[node].parent)
        stack.push_back(nodes[node].function);
    std::reverse(stack.begin(), stack.end());
    return stack;
}

Stack StackSet::stackOf(EventId event) const {
    const std::span<const Entry> found = within({event, event + 1});
    return stackAt(found.empty() ? none : found.front().node);
}

const StackIndex::Roles& StackIndex::roles() const {
    return roles_.get([this] {
        Roles roles;
        for (const TypeId type : trace_.source->types()) {
            const StackRole role = trace_.source->stackRole(type);
            if (role == StackRole::None || !trace_.events.mayHave(type))
                continue;
            roles.ofType.resize(std::max<std::size_t>(roles.ofType.size(), type + 1));
            roles.ofType[type] = role;
            (role == StackRole::Sample    ? roles.hasSamples
             : role == StackRole::Carrier ? roles.hasCarriers
                                          : roles.hasSequels) = true;
        }
        return roles;
    });
}

const StackSet& StackIndex::samples(Job& job) const {
    return samples_.get(
        [&] { return readStacks(trace_, listSamples(trace_, job), &StackReader::ofEvent, job); });
}

const StackSet& StackIndex::sleeps(Job& job) const {
    return sleeps_.get([&] {
        return roles().hasEventStacks()
                   ? readStacks(trace_, listSleeps(trace_, job), &StackReader::ofSwitch, job)
                   : StackSet();
    });
}

} // namespace wakeline
