#include "model/analysis/run_queues.h"
#include "views/tracks/series_track.h"
#include "views/tracks/track_kinds.h"

namespace wakeline {
namespace {

/// Which idle state a CPU was in.
class IdleTrack : public CpuSeriesTrack {
public:
    IdleTrack(Session& session, Source source)
        : CpuSeriesTrack(session, std::move(source), oneByOne<idleStatesOf>, "idle", &Theme::dimText,
                         IdleLog::awake) {}

    [[nodiscard]] Title ownTitle() const override { return {"idle state", "blank while awake"}; }
    void addContents(TrackContents& contents) const override { contents.idleCpus.insert(cpu()); }
};

} // namespace

void addIdleTracks(MachineTracks& list) {
    const auto store = std::make_shared<CpuSeriesTrack::Store>(list.session);
    for (std::uint32_t cpu = 0; cpu < list.cpus.size(); ++cpu) {
        if (!list.session.trace().cpus[cpu].idle.events.empty())
            list.add<IdleTrack>(list.cpus[cpu], std::pair(store, cpu));
    }
}

} // namespace wakeline
