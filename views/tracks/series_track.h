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

/// A series for each CPU, worked out in the background once its track is in view. The tracks of one kind
/// share one, so that a single pass serves all that are on screen.
class CpuSeries {
public:
    using Work =
        std::function<std::vector<Series>(const Trace&, const std::vector<std::uint32_t>& cpus, Job&)>;

    CpuSeries(Session& session, Work work);
    /// For work that takes the CPUs one by one.
    static Work oneByOne(Series (*work)(const Trace&, std::uint32_t cpu));

    /// If it is null, the next prepare() starts on it.
    const Series* of(std::uint32_t cpu);
    void prepare();

private:
    Session& session_;
    Work work_;
    BackgroundTask task_;
    std::map<std::uint32_t, Series> done_;
    std::set<std::uint32_t> missing_;
};

/// The base of the tracks that show one CPU of a CpuSeries.
class CpuSeriesTrack : public SeriesTrack {
public:
    using Source = std::pair<std::shared_ptr<CpuSeries>, std::uint32_t>;

    CpuSeriesTrack(Session& session, Source source, std::string_view kindName, QRgb Theme::*colour,
                   double floor = 0)
        : SeriesTrack(session, kindName, colour, floor), all_(std::move(source.first)), cpu_(source.second) {}

    [[nodiscard]] TrackName storedName() const override { return {kind(), labelOfCpu(cpu_)}; }
    void prepare() override { all_->prepare(); }

protected:
    [[nodiscard]] const Series* series() const override { return all_->of(cpu_); }

private:
    std::shared_ptr<CpuSeries> all_;
    std::uint32_t cpu_;
};

} // namespace wakeline
