#pragma once

#include "model/base/types.h"

#include <vector>

namespace wakeline {

/// The stretch of time on screen, and the places to go back to.
class Viewport {
public:
    static constexpr Duration shortest = 10;

    explicit Viewport(TimeRange trace);

    [[nodiscard]] TimeRange bounds() const { return bounds_; }
    [[nodiscard]] TimeRange visible() const { return visible_; }

    /// Shows as nearly this range as the bounds allow.
    void show(TimeRange range);
    /// Multiplies the visible length by `factor`, keeping `anchor` where it is on screen.
    void zoom(double factor, Timestamp anchor);
    void pan(Duration distance);

    /// Call before a jump, so that goBack() can undo it.
    void remember();
    bool goBack() { return travel(history_, future_); }
    bool goForward() { return travel(future_, history_); }

private:
    bool travel(std::vector<TimeRange>& from, std::vector<TimeRange>& to);
    void place(__int128_t start, __int128_t length);

    TimeRange bounds_;
    TimeRange visible_;
    std::vector<TimeRange> history_;
    std::vector<TimeRange> future_;
};

/// Converts between time and pixels. Differences are taken in integers first, so it is exact at any zoom.
class TimeScale {
public:
    /// Pixel edges lie on a grid that starts at `origin`, so that panning does not make dense tracks shimmer.
    TimeScale(TimeRange visible, Timestamp origin, double width);

    [[nodiscard]] TimeRange visible() const { return visible_; }
    [[nodiscard]] double width() const { return width_; }
    [[nodiscard]] double pixelsPerTick() const { return pixelsPerTick_; }

    /// Clamped to a little beyond both edges, because Qt paints nothing for huge coordinates.
    [[nodiscard]] double x(Timestamp time) const {
        return std::clamp(static_cast<double>(time - visible_.start) * pixelsPerTick_ + phase_, -margin,
                          width_ + margin);
    }
    /// The nearest time, within the visible range.
    [[nodiscard]] Timestamp time(double x) const;
    [[nodiscard]] Duration duration(double pixels) const;

private:
    static constexpr double margin = 64;

    TimeRange visible_;
    double width_;
    double pixelsPerTick_;
    double phase_;
};

} // namespace wakeline
