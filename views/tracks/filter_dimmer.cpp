#include "views/tracks/filter_dimmer.h"

namespace wakeline {

FilterDimmer::FilterDimmer(const Session& session) : session_(session), task_(session.threads()) {
    connect(&session.search, &Search::filterChanged, this, [this] {
        task_.cancel();
        kept_.clear();
        emit changed();
    });
}

void FilterDimmer::dim(LaneRef lane, const Band& band, QRgb background) {
    constexpr unsigned dimming = 212;
    if (session_.search.filter() == nullptr || (lane.track != nullptr && lane.track->kind == SpanKind::Pair))
        return;
    int done = 0;
    if (const auto found = kept_.find(lane); found == kept_.end()) {
        missing_.insert(lane);
    } else {
        const std::vector<TimeRange>& kept = found->second;
        const TimeRange visible = band.scale.visible();
        for (auto next = std::ranges::lower_bound(kept, visible.start, {}, &TimeRange::end);
             next != kept.end() && next->start <= visible.end && done < band.canvas.width();
             next =
                 std::ranges::lower_bound(next + 1, kept.end(), band.scale.time(done), {}, &TimeRange::end)) {
            const int left = static_cast<int>(band.scale.x(next->start));
            band.canvas.wash({done, band.top, left - done, band.height}, background, dimming);
            done = std::max({done, left + 1, qRound(band.scale.x(next->end))});
        }
    }
    band.canvas.wash({done, band.top, band.canvas.width() - done, band.height}, background, dimming);
}

void FilterDimmer::prepare() {
    using Kept = std::vector<std::vector<TimeRange>>;
    const std::vector<LaneRef> lanes(missing_.begin(), missing_.end());
    missing_.clear();
    if (lanes.empty() || task_.isRunning() || session_.search.filter() == nullptr)
        return;
    task_.start(
        [filter = session_.search.filter(), lanes](Job& job) {
            Kept kept(lanes.size());
            parallelFor(job, lanes.size(),
                        [&](std::size_t at, unsigned) { kept[at] = filter->timesKept(lanes[at], job); });
            return kept;
        },
        [this, lanes](Kept kept) {
            for (std::size_t at = 0; at < lanes.size(); ++at)
                kept_[lanes[at]] = std::move(kept[at]);
            emit changed();
        });
}

} // namespace wakeline
