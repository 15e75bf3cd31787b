#include "model/trace/gaps.h"

namespace wakeline {

GapSet::GapSet(std::vector<TimeRange> gaps) {
    std::ranges::sort(gaps, {}, [](TimeRange gap) { return std::pair(gap.start, gap.end); });
    for (const TimeRange gap : gaps) {
        // Gaps that only touch stay apart: nothing is missing at the instant between them.
        if (!stretches_.empty() && gap.start < stretches_.back().end)
            stretches_.back().end = std::max(stretches_.back().end, gap.end);
        else
            stretches_.push_back(gap);
    }
    Duration sum = 0;
    for (const TimeRange stretch : stretches_)
        timeBefore_.push_back(std::exchange(sum, sum + stretch.length()));
}

bool GapSet::overlaps(TimeRange interval) const {
    const auto gap = std::ranges::upper_bound(stretches_, interval.start, {}, &TimeRange::end);
    return gap != stretches_.end() && gap->start < interval.end;
}

std::span<const TimeRange> GapSet::within(TimeRange range) const {
    const auto first = std::ranges::lower_bound(stretches_, range.start, {}, &TimeRange::end);
    return {first, std::ranges::upper_bound(first, stretches_.end(), range.end, {}, &TimeRange::start)};
}

Duration GapSet::timeWithin(TimeRange range) const {
    const std::span<const TimeRange> gaps = within(range);
    if (gaps.size() < 2)
        return gaps.empty() ? 0 : gaps.front().overlap(range);
    const auto first = static_cast<std::size_t>(gaps.data() - stretches_.data());
    return gaps.front().overlap(range) + (timeBefore_[first + gaps.size() - 1] - timeBefore_[first + 1]) +
           gaps.back().overlap(range);
}

} // namespace wakeline
