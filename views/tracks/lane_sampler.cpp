#include "views/tracks/lane_sampler.h"

#include <cmath>

namespace wakeline {
namespace {

constexpr double narrowestBar = 2;

/// For TimeScale's coordinates, which are never far below 0. std::floor() is a call on plain x86-64.
int floorOf(double x) {
    constexpr int bias = 1024;
    return static_cast<int>(x + bias) - bias;
}

} // namespace

inline LaneSampler::Column& LaneSampler::columnAt(int x) {
    return columns_[static_cast<std::size_t>(std::clamp(x + 1, 0, static_cast<int>(columns_.size()) - 1))];
}

/// Shares `content`, whose times are in pixels, among the few columns that it touches.
inline void LaneSampler::spread(double left, double right, const Column& content) {
    // What starts at the view's last moment belongs to the last column, not to the one after it.
    if (const auto width = static_cast<double>(columns_.size() - 2); left >= width) [[unlikely]]
        left = right = width - 1;
    const int first = floorOf(left);
    const int last = floorOf(right);
    for (int x = first; x <= last; ++x) {
        const auto share =
            first == last
                ? 1.0F
                : static_cast<float>((std::min(right, x + 1.0) - std::max<double>(left, x)) / (right - left));
        Column& column = columnAt(x);
        column.busy += content.busy * share;
        column.waiting += content.waiting * share;
        if (content.longest > column.longest && share > 0) {
            column.longest = content.longest;
            column.tag = content.tag;
        }
    }
}

void LaneSampler::sample(const Lane& lane, const EventTable& events, const TimeScale& scale) {
    columns_.assign(static_cast<std::size_t>(std::ceil(scale.width())) + 2, Column());
    bars_.clear();
    const Duration pixel = scale.duration(1);
    const auto inPixels = [perTick = static_cast<float>(scale.pixelsPerTick())](Duration length) {
        return static_cast<float>(length) * perTick;
    };
    const auto takeSummary = [&](const Summary& summary, TimeRange times) {
        if (times.length() > pixel)
            return false;
        spread(scale.x(times.start), scale.x(times.end),
               {inPixels(summary.busy), inPixels(summary.waiting), summary.longest, summary.longestTag});
        return true;
    };
    const auto takeInterval = [&](std::size_t index, TimeRange times) {
        const Tag tag = lane[index].tag;
        const float length = inPixels(times.length());
        if (length < narrowestBar && tag.activity() == Activity::None)
            return;
        const double left = scale.x(times.start);
        const double right = scale.x(times.end);
        const float busy = tag.activity() == Activity::Busy ? 1 : 0;
        const float waiting = tag.activity() == Activity::Waiting ? 1 : 0;
        if (length < narrowestBar)
            return spread(left, right,
                          {busy * length, waiting * length, static_cast<float>(times.length()), tag});
        bars_.push_back({index, times, tag, floorOf(left + 0.5), floorOf(right + 0.5)});
        // The columns at a bar's ends may be drawn from their sums, so those must include the bar.
        for (const auto& [x, share] :
             {std::pair(floorOf(left), floorOf(left) + 1 - left), {floorOf(right), right - floorOf(right)}}) {
            columnAt(x).busy += busy * static_cast<float>(share);
            columnAt(x).waiting += waiting * static_cast<float>(share);
        }
    };
    // The grid puts the start of the view a part of a pixel from the edge.
    lane.walk(
        events,
        {scale.visible().start - std::min(pixel, scale.visible().start + timeLimit), scale.visible().end},
        takeSummary, takeInterval);
}

} // namespace wakeline
