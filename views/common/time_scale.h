#pragma once

#include "model/base/types.h"

#include <cmath>

namespace wakeline {

/// Converts between time and pixels. Differences are taken in integers first, so it is exact at any zoom.
class TimeScale {
public:
    /// Pixel edges lie on a grid that starts at `origin`, so that panning does not make dense tracks shimmer.
    TimeScale(TimeRange visible, Timestamp origin, double width)
        : visible_(visible), width_(std::max(1.0, width)),
          pixelsPerTick_(width_ / static_cast<double>(visible.length())),
          phase_(static_cast<double>(__int128_t{visible.start - origin} * std::llround(width_) %
                                     visible.length()) /
                 static_cast<double>(visible.length())) {}

    [[nodiscard]] TimeRange visible() const { return visible_; }
    [[nodiscard]] double width() const { return width_; }
    [[nodiscard]] double pixelsPerTick() const { return pixelsPerTick_; }

    /// Clamped to a little beyond both edges, because Qt paints nothing for huge coordinates.
    [[nodiscard]] double x(Timestamp time) const {
        return std::clamp(static_cast<double>(time - visible_.start) * pixelsPerTick_ + phase_, -margin,
                          width_ + margin);
    }
    /// The nearest time, within the visible range.
    [[nodiscard]] Timestamp time(double x) const {
        return visible_.start + std::clamp<Duration>(duration(x - phase_), 0, visible_.length());
    }
    [[nodiscard]] Duration duration(double pixels) const {
        return std::llround(std::clamp(pixels / pixelsPerTick_, -0x1p62, 0x1p62));
    }

private:
    static constexpr double margin = 64;

    TimeRange visible_;
    double width_;
    double pixelsPerTick_;
    double phase_;
};

} // namespace wakeline
