#include "views/session/navigator.h"

#include <cmath>

namespace wakeline {

Navigator::Navigator(TimeRange trace)
    : bounds_{std::min(trace.start, timeLimit - shortest),
              std::max(trace.end, std::min(timeLimit, trace.start + shortest))},
      visible_(bounds_) {}

void Navigator::place(__int128_t start, __int128_t length) {
    const auto allowed = static_cast<Duration>(std::clamp<__int128_t>(length, shortest, bounds_.length()));
    visible_.start =
        static_cast<Timestamp>(std::clamp<__int128_t>(start, bounds_.start, bounds_.end - allowed));
    visible_.end = visible_.start + allowed;
    emit moved();
}

void Navigator::show(TimeRange range) {
    const Duration length = std::max(range.length(), shortest);
    place(range.start - (length - range.length()) / 2, length);
    emit jumped();
}

void Navigator::zoom(double factor, Timestamp anchor) {
    const auto before = static_cast<double>(visible_.length());
    // Rounding away from the old length keeps small steps from getting stuck at a few nanoseconds.
    const double wanted = factor > 1 ? std::ceil(before * factor) : std::floor(before * factor);
    const double length = std::clamp(wanted, double{shortest}, static_cast<double>(bounds_.length()));
    const double share = static_cast<double>(anchor - visible_.start) / before;
    place(anchor - static_cast<__int128_t>(std::round(share * length)), static_cast<__int128_t>(length));
}

void Navigator::jumpTo(TimeRange range) {
    future_.clear();
    if (history_.empty() || history_.back() != visible_)
        history_.push_back(visible_);
    show(range);
}

void Navigator::zoomAround(TimeRange times) {
    times = {std::clamp(times.start, bounds_.start, bounds_.end),
             std::clamp(times.end, bounds_.start, bounds_.end)};
    const Duration margin = times.length() / 2;
    jumpTo({times.start - std::min(margin, times.start - bounds_.start),
            times.end + std::min(margin, bounds_.end - times.end)});
}

void Navigator::centreOn(Timestamp time) {
    const Timestamp start =
        std::clamp(time - visible_.length() / 2, bounds_.start, bounds_.end - visible_.length());
    jumpTo({start, start + visible_.length()});
}

void Navigator::bringIntoView(TimeRange times) {
    if (!visible_.touches(times))
        centreOn(times.start);
}

void Navigator::travel(std::vector<TimeRange>& from, std::vector<TimeRange>& to) {
    while (!from.empty()) {
        const TimeRange left = std::exchange(visible_, from.back());
        from.pop_back();
        if (left != visible_) {
            to.push_back(left);
            emit moved();
            emit jumped();
            return;
        }
    }
}

} // namespace wakeline
