#include "model/filter/search.h"

#include "model/base/text.h"
#include "model/filter/block_hits.h"
#include "model/tables/type_names.h"
#include "model/trace/rows.h"

namespace wakeline {
namespace {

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
        job.setProgress(index + 1, hits.blockCount());
    });
}

} // namespace

NameSearch::NameSearch(const Trace& trace, std::string_view text, SearchScope scope)
    : trace_(trace), nameMatches_(trace.strings.names.size()), threadMatches_(trace.threads.size()) {
    const TextMatcher matcher(text);
    for (NameId name = 0; name < nameMatches_.size(); ++name)
        nameMatches_[name] = static_cast<char>(matcher.matches(trace.strings.names[name]));

    for (ThreadId id = 0; id < trace.threads.size(); ++id) {
        const Thread& thread = trace.threads[id];
        const auto matching =
            std::ranges::count_if(thread.names, [&](auto entry) { return nameMatches_[entry.name]; });
        if (scope.threadNames && matching > 0) {
            hasThreads_ = true;
            threadMatches_[id] = matching == std::ssize(thread.names) ? Match::Always : Match::Sometimes;
            if (id != idleThread && thread.states.totals(trace.events, trace.times).busy == 0)
                firstEventsOfUnscheduled_.push_back(thread.firstEvent);
        }
    }
    for (const LaneRef lane : scope.spanNames ? spanLanesOf(trace) : std::vector<LaneRef>())
        spanLanes_.push_back(&laneOf(trace, lane));
}

HitSet::Block NameSearch::hitsIn(std::size_t index) const {
    BlockHits block(trace_, index);
    for (std::size_t cpu = 0; hasThreads_ && cpu < trace_.cpus.size(); ++cpu) {
        const Lane& slices = trace_.cpus[cpu].slices;
        block.scan(slices, [&](std::size_t at) {
            const Step& step = slices[at];
            const Match match =
                step.tag.value() == Cpu::vacant ? Match::Never : threadMatches_[step.tag.value()];
            if (match == Match::Sometimes)
                return nameMatches_[trace_.threads[step.tag.value()].nameAt(step.event)] != 0;
            return match == Match::Always;
        });
    }
    for (const Lane* lane : spanLanes_) {
        block.scan(*lane, [&](std::size_t at) {
            const Tag tag = (*lane)[at].tag;
            return tag.activity() == Activity::Busy && nameMatches_[tag.value()] != 0;
        });
    }
    for (auto event = std::ranges::lower_bound(firstEventsOfUnscheduled_, block.events().first);
         event != firstEventsOfUnscheduled_.end() && *event < block.events().last; ++event)
        block.set(*event, true);
    return block.words();
}

void search(const Trace& trace, std::string_view text, SearchScope scope, HitSet& hits, Job& job) {
    if (scope.threadNames || scope.spanNames) {
        const NameSearch names(trace, text, scope);
        parallelFor(job, hits.blockCount(),
                    [&](std::size_t block, unsigned) { hits.addToBlock(block, names.hitsIn(block)); });
    }
    if (scope.eventText)
        searchText(trace, TextMatcher(text), hits, job);
}

} // namespace wakeline
