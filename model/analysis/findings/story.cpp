#include "model/analysis/findings/story.h"

namespace wakeline {
namespace {

CriticalPath pathOfEpisode(const Trace& trace, const Episode& episode, const Job& job) {
    const Activation& cycle = episode.harm.activation;
    if (!episode.work)
        return criticalPath(trace, cycle.thread, {cycle.wokenAt(), cycle.times.end}, job);
    CriticalPath whole;
    for (const Breakdown::Leg& leg : episode.work->breakdown.legs) {
        const CriticalPath path = criticalPath(trace, leg.thread, leg.times, job);
        whole.segments.insert(whole.segments.end(), path.segments.begin(), path.segments.end());
        whole.links.insert(whole.links.end(), path.links.begin(), path.links.end());
    }
    return whole;
}

} // namespace

std::vector<LaneRef> castOf(const Finding& finding) {
    const Diagnosis& diagnosis = finding.diagnosis;
    std::vector<ThreadId> threads{finding.thread};
    threads.insert(threads.end(), diagnosis.bystanders.begin(), diagnosis.bystanders.end());
    threads.push_back(diagnosis.culprit);
    std::vector<LaneRef> lanes = finding.appTracks;
    for (const ThreadId thread : threads) {
        if (thread != noThread && std::ranges::find(lanes, LaneRef::states(thread)) == lanes.end())
            lanes.push_back(LaneRef::states(thread));
    }
    if (diagnosis.cpu != noCpu)
        lanes.push_back(LaneRef::slices(diagnosis.cpu));
    return lanes;
}

CriticalPath chainOf(const Trace& trace, const Episode& episode, const Job& job) {
    CriticalPath chain = pathOfEpisode(trace, episode, job);
    for (const CriticalPath::Segment& segment : std::exchange(chain.segments, {})) {
        Timestamp done = segment.times.start;
        const auto addHolders = [&](std::uint32_t cpu, TimeRange times) {
            const Lane& slices = trace.cpus[cpu].slices;
            slices.forEach(trace.events, times, [&](std::size_t index, TimeRange held) {
                job.throwIfCancelled();
                if (slices[index].tag.activity() != Activity::Busy || held.overlap(times) == 0)
                    return;
                const ThreadId holder = slices[index].tag.value();
                if (held.start > done)
                    chain.segments.push_back(
                        {{done, held.start}, segment.thread, segment.phase, segment.index});
                chain.segments.push_back({held.clampedTo(times), holder});
                done = chain.segments.back().times.end;
                if (std::ranges::find(chain.links, holder, &CriticalPath::Link::thread) == chain.links.end())
                    chain.links.push_back({holder});
            });
        };
        const bool isLongWait = segment.isWait() && segment.times.length() >= episode.times.length() / 20;
        for (const Stay& stay :
             isLongWait ? staysOf(trace, {segment.thread, segment.index}) : std::vector<Stay>()) {
            const TimeRange times{trace.events.time(stay.start), trace.events.time(stay.end)};
            if (stay.cpu != noCpu && times.touches(segment.times))
                addHolders(stay.cpu, times.clampedTo(segment.times));
        }
        if (done < segment.times.end)
            chain.segments.push_back(
                {{done, segment.times.end}, segment.thread, segment.phase, segment.index});
    }
    return chain;
}

} // namespace wakeline
