#include "views/tracks/group_activity.h"

#include "views/tracks/lane_sampler.h"

namespace wakeline {
namespace {

std::vector<LaneRef> lanesUnder(const TrackNode& group, const Trace& trace) {
    std::vector<LaneRef> lanes;
    for (const TrackNode* child : group.children()) {
        // With no schedule, a thread's outermost spans tell when it was at work.
        if (const auto lane = child->lane(trace.hasSwitches ? 0 : 1);
            lane && lane->kind != LaneRef::Kind::Track)
            lanes.push_back(*lane);
    }
    return lanes;
}

std::vector<float> sharesOfLoad(const Trace& trace, std::span<const LaneRef> lanes, const TimeScale& scale,
                                const Job& job) {
    std::vector<float> load(static_cast<std::size_t>(std::ceil(scale.width())));
    LaneSampler sampler;
    for (const LaneRef ref : lanes) {
        job.throwIfCancelled();
        const Lane& lane = laneOf(trace, ref);
        if (lane.empty() || !lane.extent().touches(scale.visible()))
            continue;
        sampler.sample(lane, trace.events, scale);
        std::ranges::transform(load, sampler.columns(), load.begin(), std::plus(), {},
                               &LaneSampler::Column::busy);
        for (const LaneSampler::Bar& bar : sampler.bars()) {
            if (bar.tag.activity() != Activity::Busy)
                continue;
            // The columns have a bar's two ends already.
            const auto first = static_cast<int>(std::max(0.0, std::floor(scale.x(bar.times.start)) + 1));
            const auto last = static_cast<int>(std::min(scale.width(), scale.x(bar.times.end)));
            for (int x = first; x < last; ++x)
                load[static_cast<std::size_t>(x)] += 1;
        }
    }
    const float peak = std::max(1.0F, std::ranges::max(load));
    for (float& column : load)
        column /= peak;
    return load;
}

} // namespace

std::vector<float> GroupActivity::columns(const TrackNode& group, const TimeScale& scale) {
    const auto found = done_.find(&group);
    if (found != done_.end() && found->second.isFor(scale))
        return found->second.columns;
    missing_.insert(&group);
    wanted_ = scale;
    std::vector<float> stretched(found == done_.end() ? 0 : static_cast<std::size_t>(scale.width()));
    for (std::size_t x = 0; x < stretched.size(); ++x) {
        const Profile& old = found->second;
        if (const double at = old.scale.x(scale.time(static_cast<double>(x) + 0.5));
            at >= 0 && at < old.scale.width())
            stretched[x] = old.columns[static_cast<std::size_t>(at)];
    }
    return stretched;
}

void GroupActivity::prepare() {
    const std::set<const TrackNode*> missing = std::exchange(missing_, {});
    if (missing.empty() || !wanted_ || task_.isRunning())
        return;
    std::map<const TrackNode*, std::vector<LaneRef>> groups;
    for (const TrackNode* group : missing)
        groups[group] = lanesUnder(*group, session_.trace());
    task_.start(
        [trace = session_.sharedTrace(), groups, scale = *wanted_](Job& job) {
            std::map<const TrackNode*, Profile> profiles;
            for (const auto& [group, lanes] : groups)
                profiles.emplace(group, Profile{scale, sharesOfLoad(*trace, lanes, scale, job)});
            return profiles;
        },
        [this, scale = *wanted_](std::map<const TrackNode*, Profile> profiles) {
            std::erase_if(done_, [&](const auto& entry) { return !entry.second.isFor(scale); });
            done_.merge(profiles);
            emit session_.tracks.repaintRequested();
        });
}

} // namespace wakeline
