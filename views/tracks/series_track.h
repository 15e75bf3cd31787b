#pragma once

#include "views/tracks/track.h"

namespace wakeline {

/// The base of the tracks that show a Series. It paints steps, where each column shows the lowest and the
/// highest value that it covers, so no peak is lost.
class SeriesTrack : public Track {
public:
    /// The scale always includes `floor`, which is drawn as nothing unless values lie below it.
    SeriesTrack(Session& session, std::string_view kindName, QRgb Theme::*colour, double floor = 0)
        : Track(session, kindName, Style::TwoLines), colour_(colour), floor_(floor) {}

    [[nodiscard]] QString note(const TrackList& /*list*/) const override {
        return series() == nullptr ? QStringLiteral("Working it out…") : QString();
    }
    [[nodiscard]] int height(const TrackMetrics& metrics) const override { return metrics.series; }
    void paint(TrackPainter& painter, const TrackArea& area) const override {
        if (const Series* samples = series())
            paintSeries(painter, *samples, area.band(3, area.height - 4));
    }
    [[nodiscard]] Pointed hitTest(const Probe& probe) const override;

protected:
    /// Null until it has been worked out.
    [[nodiscard]] virtual const Series* series() const = 0;
    /// With every digit.
    [[nodiscard]] virtual std::string sampleText(const Series& samples, std::size_t index) const {
        return samples.text(index);
    }
    virtual void paintSeries(TrackPainter& painter, const Series& series, const Band& band) const;
    /// "0 to 1.5 M", or nothing if there are no samples.
    [[nodiscard]] QString extremesText(const char* unit = "") const;

    /// Calls `take(x, first, last)` for each column, with the samples that lie in it.
    template <typename Take>
    void forEachColumn(const Series& series, const Band& band, Take take) const {
        const TimeRange visible = band.scale.visible();
        std::size_t first = series.countBefore(trace_.events.firstFrom(visible.start));
        for (int x = 0; x < band.canvas.width(); ++x) {
            const Timestamp end = x + 1 == band.canvas.width() ? visible.end + 1 : band.scale.time(x + 1);
            const auto isBefore = [&](std::size_t offset) {
                return first + offset < series.size() &&
                       trace_.events.time(series.event(first + offset)) < end;
            };
            // Most columns hold few samples, so look near before looking far.
            std::size_t reach = 0;
            while (isBefore(reach))
                reach = 4 * reach + 1;
            const std::size_t last = first + partitionPoint(reach, isBefore);
            take(x, std::exchange(first, last), last);
        }
    }

private:
    QRgb Theme::*colour_;
    double floor_;
};

/// The base of the tracks that show a series of one CPU, which is worked out once the track is in view.
class CpuSeriesTrack : public SeriesTrack {
public:
    /// The tracks of one kind share one, so that a single pass can serve all that are on screen.
    using Store = OnDemand<std::uint32_t, Series>;
    using Source = std::pair<std::shared_ptr<Store>, std::uint32_t>;
    using Cpus = std::vector<std::uint32_t>;
    using Work = std::vector<Series>(const Trace&, const Cpus&, Job&);

    CpuSeriesTrack(Session& session, Source source, Work* work, std::string_view kindName,
                   QRgb Theme::*colour, double floor = 0)
        : SeriesTrack(session, kindName, colour, floor), store_(std::move(source.first)), cpu_(source.second),
          work_(work) {}

    [[nodiscard]] TrackName storedName() const override { return {kind(), labelOfCpu(cpu_)}; }
    void prepare() override {
        store_->prepare([trace = session_.sharedTrace(), work = work_](const Cpus& cpus, Job& job) {
            return work(*trace, cpus, job);
        });
    }

protected:
    /// For work that takes the CPUs one by one.
    template <Series (*workOnOne)(const Trace&, std::uint32_t cpu)>
    static std::vector<Series> oneByOne(const Trace& trace, const Cpus& cpus, Job& /*job*/) {
        std::vector<Series> all(cpus.size());
        std::ranges::transform(cpus, all.begin(), [&](std::uint32_t cpu) { return workOnOne(trace, cpu); });
        return all;
    }
    [[nodiscard]] const Series* series() const override { return store_->find(cpu_); }
    [[nodiscard]] std::uint32_t cpu() const { return cpu_; }

private:
    std::shared_ptr<Store> store_;
    std::uint32_t cpu_;
    Work* work_;
};

} // namespace wakeline
