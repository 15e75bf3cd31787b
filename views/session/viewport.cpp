#include "views/session/viewport.h"

#include <cmath>

namespace wakeline {

Viewport::Viewport(TimeRange trace)
    : bounds_{std::min(trace.start, timeLimit - shortest),
              std::max(trace.end, std::min(timeLimit, trace.start + shortest))},
      visible_(bounds_) {}

void Viewport::place(__int128_t start, __int128_t length) {
    const auto allowed = static_cast<Duration>(std::clamp<__int128_t>(length, shortest, bounds_.length()));
    visible_.start =
        static_cast<Timestamp>(std::clamp<__int128_t>(start, bounds_.start, bounds_.end - allowed));
    visible_.end = visible_.start + allowed;
}

void Viewport::show(TimeRange range) {
    const Duration length = std::max(range.length(), shortest);
    place(range.start - (length - range.length()) / 2, length);
}

void Viewport::zoom(double factor, Timestamp anchor) {
    const auto before = static_cast<double>(visible_.length());
    // Rounding away from the old length keeps small steps from getting stuck at a few nanoseconds.
    const double wanted = factor > 1 ? std::ceil(before * factor) : std::floor(before * factor);
    const double length = std::clamp(wanted, double{shortest}, static_cast<double>(bounds_.length()));
    const double share = static_cast<double>(anchor - visible_.start) / before;
    place(anchor - static_cast<__int128_t>(std::round(share * length)), static_cast<__int128_t>(length));
}

void Viewport::pan(Duration distance) {
    place(__int128_t{visible_.start} + distance, visible_.length());
}

void Viewport::remember() {
    future_.clear();
    if (history_.empty() || history_.back() != visible_)
        history_.push_back(visible_);
}

bool Viewport::travel(std::vector<TimeRange>& from, std::vector<TimeRange>& to) {
    while (!from.empty()) {
        const TimeRange left = std::exchange(visible_, from.back());
        from.pop_back();
        if (left != visible_) {
            to.push_back(left);
            return true;
        }
    }
    return false;
}

TimeScale::TimeScale(TimeRange visible, Timestamp origin, double width)
    : visible_(visible), width_(std::max(1.0, width)),
      pixelsPerTick_(width_ / static_cast<double>(visible.length())),
      phase_(
          static_cast<double>(__int128_t{visible.start - origin} * std::llround(width_) % visible.length()) /
          static_cast<double>(visible.length())) {}

Timestamp TimeScale::time(double x) const {
    return visible_.start + std::clamp<Duration>(duration(x - phase_), 0, visible_.length());
}

Duration TimeScale::duration(double pixels) const {
    return std::llround(std::clamp(pixels / pixelsPerTick_, -0x1p62, 0x1p62));
}

} // namespace wakeline
