#include "views/tracks/counter_groups.h"
#include "views/tracks/series_track.h"
#include "views/tracks/track_kinds.h"

namespace wakeline {
namespace {

/// A marker's counter, a clock's rate, or a CPU's frequency, whose samples are kilohertz.
class CounterTrack : public SeriesTrack {
public:
    CounterTrack(Session& session, const Counter& counter)
        : SeriesTrack(session, "counter", &Theme::accent), counter_(counter) {
        if (counter.series.empty())
            return;
        const std::string event(trace_.source->typeName(trace_.events.type(counter.series.event(0))));
        hertzPerUnit_ =
            counter.cpu != noCpu ? 1000 : std::max(hertzPerUnit(event, "state"), hertzPerUnit(event, "rate"));
    }

    [[nodiscard]] QString owner() const override {
        return counter_.cpu == noCpu ? Track::owner() : QString();
    }
    [[nodiscard]] TrackName ownName() const override { return storedNameOf(counter_.name, counter_); }
    void addContents(TrackContents& contents) const override {
        contents.counters.insert(static_cast<std::uint32_t>(&counter_ - trace_.counters.data()));
    }

private:
    [[nodiscard]] const Series* series() const override { return &counter_.series; }
    [[nodiscard]] Title ownTitle() const override { return {oneLine(qt(counter_.name)), extremesText()}; }

    const Counter& counter_;
};

} // namespace

void addCounterTracks(MachineTracks& list) {
    CounterGroups groups(list);
    for (const Counter& counter : list.session.trace().counters)
        list.add<CounterTrack>(groups.parentOf(counter), counter);
}

} // namespace wakeline
