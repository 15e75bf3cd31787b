#include "model/analysis/run_queues.h"
#include "views/tracks/series_track.h"
#include "views/tracks/track_kinds.h"

namespace wakeline {
namespace {

/// How many threads were waiting for a CPU.
class RunnableTrack : public CpuSeriesTrack {
public:
    RunnableTrack(Session& session, Source source)
        : CpuSeriesTrack(session, std::move(source), "runnable", &Theme::waiting) {}

    [[nodiscard]] Title title() const override { return {"runnable threads", extremesText(" waiting")}; }
};

} // namespace

void addRunnableTracks(TrackList& list) {
    const auto all = std::make_shared<CpuSeries>(list.session, runnableCounts);
    for (std::uint32_t cpu = 0; cpu < list.cpus.size(); ++cpu) {
        if (!list.session.trace().cpus[cpu].slices.empty())
            list.add<RunnableTrack>(list.cpus[cpu], std::pair(all, cpu));
    }
}

} // namespace wakeline
