#include "views/tracks/series_track.h"
#include "views/tracks/track_kinds.h"

namespace wakeline {
namespace {

/// A marker's counter, a clock's rate, or a CPU's frequency, whose samples are kilohertz.
class CounterTrack : public SeriesTrack {
public:
    CounterTrack(Session& session, const Counter& counter)
        : SeriesTrack(session, "counter", &Theme::accent), counter_(counter) {}

    [[nodiscard]] Title title() const override {
        if (counter_.cpu == noCpu)
            return {oneLine(qt(counter_.name)), extremesText()};
        const Series::Extremes kilohertz = counter_.series.extremes(0, counter_.series.size());
        return {qt(counter_.name), QStringLiteral("%1 to %2 MHz")
                                       .arg(qRound64(kilohertz.lowest / 1000))
                                       .arg(qRound64(kilohertz.highest / 1000))};
    }
    [[nodiscard]] TrackName storedName() const override { return storedNameOf(counter_.name, counter_); }
    void addContents(TrackContents& contents) const override {
        contents.counters.insert(static_cast<std::uint32_t>(&counter_ - trace_.counters.data()));
    }

private:
    [[nodiscard]] const Series* series() const override { return &counter_.series; }
    [[nodiscard]] std::string sampleText(const Series& samples, std::size_t index) const override {
        return counter_.cpu == noCpu
                   ? samples.text(index)
                   : QString::number(samples.value(index) / 1000, 'g', 15).toStdString() + " MHz";
    }

    const Counter& counter_;
};

} // namespace

void addCounterTracks(TrackList& list) {
    for (const Counter& counter : list.session.trace().counters)
        list.add<CounterTrack>(list.ownerOf(counter.cpu, counter.process), counter);
}

} // namespace wakeline
