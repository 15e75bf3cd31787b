#include "model/analysis/run_queues.h"
#include "views/tracks/series_track.h"
#include "views/tracks/track_kinds.h"

namespace wakeline {
namespace {

/// How many threads were waiting for a CPU.
class RunnableTrack : public CpuSeriesTrack {
public:
    RunnableTrack(Session& session, Source source)
        : CpuSeriesTrack(session, std::move(source), runnableCounts, "runnable", &Theme::waiting, 0) {}

    [[nodiscard]] Title ownTitle() const override { return {"runnable threads", extremesText(" waiting")}; }
};

} // namespace

void addRunnableTracks(MachineTracks& list) {
    const auto store = std::make_shared<CpuSeriesTrack::Store>(list.session);
    for (std::uint32_t cpu = 0; cpu < list.cpus.size(); ++cpu) {
        if (!list.session.trace().cpus[cpu].slices.empty())
            list.add<RunnableTrack>(list.cpus[cpu], std::pair(store, cpu));
    }
}

} // namespace wakeline
