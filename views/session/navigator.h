#pragma once

#include "model/base/types.h"

#include <QObject>
#include <vector>

namespace wakeline {

/// The range of time on screen, and the places to go back to.
class Navigator : public QObject {
    Q_OBJECT

public:
    static constexpr Duration shortest = 10;

    explicit Navigator(TimeRange trace);

    [[nodiscard]] TimeRange bounds() const { return bounds_; }
    [[nodiscard]] TimeRange visible() const { return visible_; }

    /// Shows as nearly this range as the bounds allow.
    void show(TimeRange range);
    /// Multiplies the visible length by `factor`, keeping `anchor` where it is on screen.
    void zoom(double factor, Timestamp anchor);
    void pan(Duration distance) { place(__int128_t{visible_.start} + distance, visible_.length()); }

    /// These are jumps, from which goBack() returns.
    void jumpTo(TimeRange range);
    /// Leaves some room on either side.
    void zoomAround(TimeRange times);
    void centreOn(Timestamp time);
    /// Does nothing if some of `times` is in view.
    void bringIntoView(TimeRange times);

    void goBack() { travel(history_, future_); }
    void goForward() { travel(future_, history_); }

signals:
    void moved();
    /// Follows moved(), unless that was a step of zooming or panning.
    void jumped();

private:
    void travel(std::vector<TimeRange>& from, std::vector<TimeRange>& to);
    void place(__int128_t start, __int128_t length);

    TimeRange bounds_;
    TimeRange visible_;
    std::vector<TimeRange> history_;
    std::vector<TimeRange> future_;
};

} // namespace wakeline
