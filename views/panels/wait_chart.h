#pragma once

#include "model/analysis/latency.h"
#include "views/panels/chart.h"

namespace wakeline {

/// Shows the lengths of waits, or of other things that are counted in the same bins, on a logarithmic axis.
class WaitChart : public Chart {
    Q_OBJECT

public:
    struct Histogram {
        QString name;
        WaitHistogram bins;
    };

    WaitChart(const Clock& clock, const QString& name) : Chart(name), clock_(clock) {}

    /// One or two. `noun` says what they count.
    void showHistograms(const std::vector<Histogram>& histograms, const std::string& noun = "wait");
    /// A point for each wait, at its start.
    void showWaits(const std::vector<TimeRange>& waits, TimeRange range);

private:
    [[nodiscard]] Axis axisOfLengths(double from, double to, double mostLabels) const;

    Clock clock_;
};

} // namespace wakeline
