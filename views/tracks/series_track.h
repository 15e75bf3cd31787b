#pragma once

#include "views/tracks/track.h"

namespace wakeline {

/// How many hertz a unit of that field is, or 0 if it is no frequency.
double hertzPerUnit(std::string_view eventName, std::string_view field);

/// The base of the tracks that show a Series. It paints steps, where each column shows the lowest and the
/// highest value that it covers, so no peak is lost. Several can share a scale, or one row.
class SeriesTrack : public Track {
public:
    /// The scale always includes `blank`, which is drawn as nothing, or else 0.
    SeriesTrack(Session& session, std::string_view kindName, QRgb Theme::*colour,
                std::optional<double> blank = {})
        : Track(session, kindName, Style::TwoLines), colour_(colour), blank_(blank) {}

    [[nodiscard]] Title title() const final;
    [[nodiscard]] Description details() const override;
    [[nodiscard]] bool matches(const TextMatcher& filter) const override;
    [[nodiscard]] QString note(const TrackList& /*list*/) const override;
    [[nodiscard]] int height(const TrackMetrics& metrics) const override;
    void paint(TrackPainter& painter, const TrackArea& area) const override;
    [[nodiscard]] Pointed hitTest(const Probe& probe) const override;
    [[nodiscard]] bool canShareScale() const override { return true; }
    [[nodiscard]] bool sharesScale() const override;

protected:
    /// The title that it has by itself.
    [[nodiscard]] virtual Title ownTitle() const = 0;
    /// Where its values come from, for a line above them. Most have none.
    [[nodiscard]] virtual QString caption() const { return {}; }
    /// Null until it has been worked out.
    [[nodiscard]] virtual const Series* series() const = 0;
    /// With every digit.
    [[nodiscard]] virtual std::string sampleText(const Series& samples, std::size_t index) const;
    virtual void paintSeries(TrackPainter& painter, const Series& series, const Band& band) const;
    /// "0 to 1.5 M", or nothing if there are no samples.
    [[nodiscard]] QString extremesText(const char* unit = "") const;
    [[nodiscard]] Timestamp timeOf(const Series& series, std::size_t index) const {
        return times_.empty() ? trace_.events.time(series.event(index)) : times_[index];
    }
    [[nodiscard]] std::size_t countBefore(const Series& series, Timestamp time) const {
        return partitionPoint(series.size(), [&](std::size_t index) { return timeOf(series, index) < time; });
    }

    /// Calls `take(x, first, last)` for each column, with the samples that lie in it.
    template <typename Take>
    void forEachColumn(const Series& series, const Band& band, Take take) const {
        const TimeRange visible = band.scale.visible();
        std::size_t first = countBefore(series, visible.start);
        for (int x = 0; x < band.canvas.width(); ++x) {
            const Timestamp end = x + 1 == band.canvas.width() ? visible.end + 1 : band.scale.time(x + 1);
            const auto isBefore = [&](std::size_t offset) {
                return first + offset < series.size() && timeOf(series, first + offset) < end;
            };
            // Most columns hold few samples, so look near before looking far.
            std::size_t reach = 0;
            while (isBefore(reach))
                reach = 4 * reach + 1;
            const std::size_t last = first + partitionPoint(reach, isBefore);
            take(x, std::exchange(first, last), last);
        }
    }

    /// Unless 0, its values are frequencies.
    double hertzPerUnit_ = 0;
    /// Of all lines of its plot, which start on one scale.
    Series::Extremes familyExtremes_;
    /// The samples' times, if they are not those of events.
    std::span<const Timestamp> times_;

private:
    struct ValueAxis;

    [[nodiscard]] Series::Extremes ownExtremes() const;
    [[nodiscard]] Series::Extremes sharedExtremes() const;
    [[nodiscard]] QString rangeText(Series::Extremes range) const;
    /// The tracks that its row shows, which is only itself unless it is overlaid.
    [[nodiscard]] std::vector<const SeriesTrack*> lines() const;
    [[nodiscard]] QString captionOfRow() const;
    /// Their names, with their sources if the names alone are alike.
    static QStringList legendOf(std::span<const SeriesTrack* const> lines);
    /// Of the values, in a row of that height.
    [[nodiscard]] int topOfValues(const TrackMetrics& metrics, int rowHeight) const;
    void paintLine(const Band& band, const ValueAxis& axis, QRgb colour) const;
    void paintValues(TrackPainter& painter, const Series& series, const Band& band,
                     const ValueAxis& axis) const;
    static void paintZero(TrackPainter& painter, const Band& band, const ValueAxis& axis);

    QRgb Theme::*colour_;
    std::optional<double> blank_;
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
                   QRgb Theme::*colour, std::optional<double> blank = {})
        : SeriesTrack(session, kindName, colour, blank), store_(std::move(source.first)), cpu_(source.second),
          work_(work) {}

    [[nodiscard]] TrackName ownName() const override { return {kind(), labelOfCpu(cpu_)}; }
    /// Its values may not be there yet, and are mostly no quantity.
    [[nodiscard]] bool canShareScale() const override { return false; }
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
