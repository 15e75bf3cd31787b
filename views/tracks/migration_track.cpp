#include "model/analysis/run_queues.h"
#include "views/tracks/series_track.h"
#include "views/tracks/track_kinds.h"

namespace wakeline {
namespace {

/// The moments at which threads came to a CPU, and left it.
class MigrationTrack : public CpuSeriesTrack {
public:
    MigrationTrack(Session& session, Source source)
        : CpuSeriesTrack(session, std::move(source), oneByOne<migrationsOf>, "migrations", &Theme::accent) {}

    [[nodiscard]] Title ownTitle() const override { return {"migrations", "out above, in below"}; }
    [[nodiscard]] Pointed hitTest(const Probe& probe) const override {
        const Pointed last =
            SeriesTrack::hitTest({probe.near.end, probe.near, probe.y, {}, probe.height, probe.metrics});
        return last.event && probe.near.contains(trace_.events.time(*last.event)) ? last : Pointed();
    }

private:
    [[nodiscard]] std::string sampleText(const Series& samples, std::size_t index) const override {
        return samples.value(index) > 0 ? "a thread arrives" : "a thread leaves";
    }
    void paintSeries(TrackPainter& painter, const Series& series, const Band& band) const override {
        const int half = band.height / 2;
        forEachColumn(series, band, [&](int x, std::size_t first, std::size_t last) {
            const Series::Extremes here = series.extremes(first, last);
            if (here.highest > 0)
                band.canvas.fill({x, band.top + half, painter.pixels(2), band.height - half},
                                 painter.theme().accent);
            if (here.lowest < 0)
                band.canvas.fill({x, band.top, painter.pixels(2), half}, painter.theme().dimText);
        });
    }
};

} // namespace

void addMigrationTracks(MachineTracks& list) {
    const auto store = std::make_shared<CpuSeriesTrack::Store>(list.session);
    for (std::uint32_t cpu = 0; cpu < list.cpus.size(); ++cpu) {
        if (list.cpus[cpu] != nullptr && !list.session.trace().migrations.empty())
            list.add<MigrationTrack>(list.cpus[cpu], std::pair(store, cpu));
    }
}

} // namespace wakeline
