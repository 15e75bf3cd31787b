#include "model/query/search.h"

#include "model/query/type_names.h"
#include "model/rows.h"
#include "model/text.h"

namespace wakeline {
namespace {

/// The hits of one block, before they are published.
class BlockHits {
public:
    BlockHits(const Trace& trace, std::size_t block)
        : block_(block), first_(static_cast<EventId>(block * HitSet::blockEvents)),
          last_(first_ + std::min(HitSet::blockEvents, trace.events.size() - first_)) {}

    [[nodiscard]] EventRange events() const { return {first_, last_}; }
    void set(EventId event, bool isHit) {
        words_[(event - first_) / 64] |= static_cast<std::uint64_t>(isHit) << event % 64;
    }
    void publish(HitSet& hits) const { hits.addToBlock(block_, words_); }

    template <typename IsHit>
    void scan(const Lane& lane, IsHit isHit) {
        if (lane.empty() || lane[0].event >= last_ || lane[lane.size()].event < first_)
            return;
        for (std::size_t at = lane.firstEndingFrom(first_); at < lane.size() && lane[at].event < last_;
             ++at) {
            if (lane[at].event >= first_)
                set(lane[at].event, isHit(lane[at]));
        }
    }

private:
    std::size_t block_;
    EventId first_;
    EventId last_;
    std::array<std::uint64_t, HitSet::blockWords> words_{};
};

enum class NameMatch : std::uint8_t { Never, Always, Sometimes };

void searchNames(const Trace& trace, const TextMatcher& matcher, SearchScope scope, HitSet& hits, Job& job) {
    std::vector<char> nameMatches(trace.strings.names.size());
    for (NameId name = 0; name < nameMatches.size(); ++name)
        nameMatches[name] = static_cast<char>(matcher.matches(trace.strings.names[name]));

    std::vector<NameMatch> threadMatches(trace.threads.size());
    std::vector<EventId> firstEventsOfUnscheduled;
    std::vector<const Lane*> spanLanes;
    for (ThreadId id = 0; id < trace.threads.size(); ++id) {
        const Thread& thread = trace.threads[id];
        const auto matching =
            std::ranges::count_if(thread.names, [&](auto entry) { return nameMatches[entry.name]; });
        if (scope.threadNames && matching > 0) {
            threadMatches[id] =
                matching == std::ssize(thread.names) ? NameMatch::Always : NameMatch::Sometimes;
            if (id != idleThread && thread.states.totals(trace.events, trace.times).busy == 0)
                firstEventsOfUnscheduled.push_back(thread.firstEvent);
        }
    }
    for (const LaneRef lane : scope.spanNames ? spanLanesOf(trace) : std::vector<LaneRef>())
        spanLanes.push_back(&laneOf(trace, lane));

    parallelFor(job, hits.blockCount(), [&](std::size_t index, unsigned) {
        BlockHits block(trace, index);
        for (std::size_t cpu = 0; scope.threadNames && cpu < trace.cpus.size(); ++cpu) {
            block.scan(trace.cpus[cpu].slices, [&](const Step& step) {
                const NameMatch match =
                    step.tag.value() == Cpu::vacant ? NameMatch::Never : threadMatches[step.tag.value()];
                if (match == NameMatch::Sometimes)
                    return nameMatches[trace.threads[step.tag.value()].nameAt(step.event)] != 0;
                return match == NameMatch::Always;
            });
        }
        for (const Lane* lane : spanLanes) {
            block.scan(*lane, [&](const Step& step) {
                return step.tag.activity() == Activity::Busy && nameMatches[step.tag.value()] != 0;
            });
        }
        for (auto event = std::ranges::lower_bound(firstEventsOfUnscheduled, block.events().first);
             event != firstEventsOfUnscheduled.end() && *event < block.events().last; ++event)
            block.set(*event, true);
        block.publish(hits);
    });
}

void searchText(const Trace& trace, const TextMatcher& matcher, HitSet& hits, Job& job) {
    constexpr EventId eventsBetweenChecks = 4096;
    std::vector<std::unique_ptr<RecordReader>> readers(job.threads());
    parallelFor(job, hits.blockCount(), [&](std::size_t index, unsigned worker) {
        if (!readers[worker])
            readers[worker] = trace.source->makeReader();
        BlockHits block(trace, index);
        TypeNames typeNames(*trace.source);
        std::string line;
        for (EventId event = block.events().first; event < block.events().last; ++event) {
            if (event % eventsBetweenChecks == 0)
                job.throwIfCancelled();
            const RecordAddress address = trace.events.address(event);
            line.assign(typeNames[address.type]).append(": ");
            readers[worker]->appendText(address, line);
            block.set(event, matcher.matches(line));
        }
        block.publish(hits);
        job.setProgress(static_cast<double>(index + 1) / static_cast<double>(hits.blockCount()));
    });
}

} // namespace

void search(const Trace& trace, std::string_view text, SearchScope scope, HitSet& hits, Job& job) {
    const TextMatcher matcher(text);
    if (scope.threadNames || scope.spanNames)
        searchNames(trace, matcher, scope, hits, job);
    if (scope.eventText)
        searchText(trace, matcher, hits, job);
}

} // namespace wakeline
