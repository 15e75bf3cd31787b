#pragma once

#include "views/common/theme.h"

#include <QWidget>
#include <functional>
#include <optional>

class QChartView;

namespace wakeline {

/// Wakeline's only use of Qt Charts: a histogram, or some points.
class Chart : public QWidget {
    Q_OBJECT

public:
    struct Axis {
        double from = 0;
        double to = 1;
        std::vector<std::pair<double, QString>> labels = {};

        /// For values that are placed by their logarithm, plus `offset`. It labels a few powers of ten.
        static Axis ofDecades(double from, double to, double mostLabels,
                              const std::function<std::string(std::int64_t)>& label, double offset = 0);
        /// From 0 to 1. placeOfTime() places a time on it.
        static Axis ofTime(const Clock& clock, TimeRange range);
        static double placeOfTime(Timestamp time, TimeRange range);
    };
    struct Bars {
        QString name;
        std::vector<std::uint64_t> counts;
    };
    struct Picture {
        QString title = {};
        Axis x = {};
        /// One histogram, or two on top of each other. Counts are logarithmic, so that a lone outlier is a
        /// bar.
        std::vector<Bars> histograms = {};
        /// Where the first bin starts on the axis, and how wide each is.
        double firstEdge = 0;
        double binWidth = 1;
        /// A line across the histogram.
        std::optional<double> mark = {};
        /// Or else points. Keep them to hundreds: each is an item of a scene.
        QList<QPointF> points = {};
        Axis y = {};
        /// The plain text for a bin or a point.
        std::function<QString(std::size_t)> toolTip = {};
    };

    explicit Chart(const QString& name);

    void draw(Picture picture);

    /// Where a bin's bar, or a point, is in this widget.
    [[nodiscard]] QPoint placeOfBin(std::size_t bin) const;
    [[nodiscard]] QPoint placeOfPoint(std::size_t index) const;

signals:
    void binClicked(std::size_t bin);
    void pointClicked(std::size_t index);

protected:
    bool event(QEvent* event) override;

private:
    void rebuild();
    void addHistograms(const Theme& theme);
    void addPoints(const Theme& theme);
    /// The bin or the point.
    [[nodiscard]] std::optional<std::size_t> itemAt(QPointF point) const;

    QChartView* view_ = nullptr;
    Picture picture_;
};

} // namespace wakeline
