#pragma once

#include "model/analysis/latency.h"
#include "views/common/theme.h"

#include <QWidget>

class QChartView;

namespace wakeline {

/// Wakeline's only use of Qt Charts. Both kinds of chart show the length of waits on a logarithmic axis.
class WaitChart : public QWidget {
    Q_OBJECT

public:
    struct Histogram {
        QString name;
        WaitHistogram bins;
    };

    WaitChart(const Clock& clock, const QString& name);

    /// One, or two on top of each other. Counts are logarithmic too, so that a lone outlier is a bar.
    void showHistograms(std::vector<Histogram> histograms);
    /// A point for each wait, at its start. Keep them to hundreds: each is an item of a scene.
    void showWaits(std::vector<TimeRange> waits, TimeRange range);

    /// Where a bin's bar, or a wait's point, is in this widget.
    [[nodiscard]] QPoint placeOfBin(std::size_t bin) const;
    [[nodiscard]] QPoint placeOfWait(std::size_t index) const;

signals:
    void binClicked(std::size_t bin);
    void waitClicked(std::size_t index);

protected:
    bool event(QEvent* event) override;

private:
    void rebuild();
    void addHistograms(const Theme& theme);
    void addWaits(const Theme& theme);
    [[nodiscard]] QPointF valueOf(TimeRange wait) const;
    /// The bin or the wait.
    [[nodiscard]] std::optional<std::size_t> itemAt(QPointF point) const;
    [[nodiscard]] QString toolTipOf(std::size_t item) const;

    Clock clock_;
    QChartView* view_ = nullptr;
    std::vector<Histogram> histograms_;
    std::vector<TimeRange> waits_;
    TimeRange range_;
};

} // namespace wakeline
