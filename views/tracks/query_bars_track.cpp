#include "views/tracks/track_kinds.h"

#include <QMenu>

namespace wakeline {
namespace {

/// The rows of a query that have a start and a duration.
class QueryBarsTrack : public Track {
public:
    QueryBarsTrack(Session& session, int recipe, std::string source, std::shared_ptr<const QueryTrack> result)
        : Track(session, "query", Style::OneLine), recipe_(recipe), source_(std::move(source)),
          result_(std::move(result)) {}

    [[nodiscard]] Title title() const override { return {oneLine(qt(source_).simplified())}; }
    [[nodiscard]] TrackName ownName() const override { return {kind(), source_}; }
    [[nodiscard]] Description details() const override { return {"The result of a query", {}, qt(source_)}; }
    [[nodiscard]] int height(const TrackMetrics& metrics) const override {
        return TrackMetrics::margin + heightOfSpans(metrics);
    }
    void paint(TrackPainter& painter, const TrackArea& area) const override {
        for (std::size_t depth = 0; depth < depthCount(); ++depth) {
            const auto [top, height] = placeOfLane(depth, area.metrics, area.height);
            if (const Band band = area.band(top, height);
                height > 0 && band.top < band.canvas.bottom() && band.top + band.height > band.canvas.top())
                paintBars(painter, result_->lanes[depth], band);
        }
    }
    [[nodiscard]] Pointed hitTest(const Probe& probe) const override {
        std::size_t depth = 0;
        for (std::size_t next = 1; next < depthCount(); ++next) {
            if (const auto [top, height] = placeOfLane(next, probe.metrics, probe.height);
                height > 0 && top <= probe.y)
                depth = next;
        }
        const Bar* bar = firstTouching(depth, {probe.time, probe.time});
        bar = bar != nullptr ? bar : firstTouching(depth, probe.near);
        if (bar == nullptr)
            return {};
        const Clock& clock = trace_.clock();
        return {.description = {{bar->name == noName ? "A row of the query" : oneLine(qt(nameOf(*bar))),
                                 {{"Start", qt(clock.timeWithUnit(bar->times.start))},
                                  {"Duration", qt(clock.exactDuration(bar->times.length()))}}}},
                .times = bar->times};
    }
    void fillMenu(QMenu& menu, const Pointed& /*pointed*/) const override {
        menu.addAction("Remove This Track", &session_, [this] { session_.recipes.remove(recipe_); });
    }

private:
    using Bar = QueryTrack::Bar;

    static Timestamp endOf(const Bar& bar) { return bar.times.end; }
    [[nodiscard]] std::string_view nameOf(const Bar& bar) const { return (*result_->names)[bar.name]; }
    [[nodiscard]] const Bar* firstTouching(std::size_t depth, TimeRange range) const {
        const std::vector<Bar>& bars = result_->lanes[depth];
        const auto bar = std::ranges::lower_bound(bars, range.start, {}, endOf);
        return bar != bars.end() && bar->times.touches(range) ? &*bar : nullptr;
    }
    [[nodiscard]] std::size_t depthCount() const override { return result_->lanes.size(); }
    /// Every row that the user asked for deserves a lane of full height.
    [[nodiscard]] InView spansAt(std::size_t depth, TimeRange range) const override {
        return firstTouching(depth, range) != nullptr ? InView::Bars : InView::Nothing;
    }

    /// It skips the bars that end within what was just painted, so the cost follows the width.
    void paintBars(TrackPainter& painter, const std::vector<Bar>& bars, const Band& band) const {
        const Theme& theme = painter.theme();
        const TimeRange visible = band.scale.visible();
        std::vector<std::pair<QRect, const Bar*>> named;
        painter.strip().reset(band.canvas.width(), band.height);
        int painted = -1;
        for (auto bar = std::ranges::lower_bound(bars, visible.start, {}, endOf);
             bar != bars.end() && bar->times.start <= visible.end && painted < band.canvas.width();
             bar = std::ranges::lower_bound(bar + 1, bars.end(), band.scale.time(painted), {}, endOf)) {
            const int left = std::max(painted, static_cast<int>(band.scale.x(bar->times.start)));
            painted = std::max(left + 1, static_cast<int>(band.scale.x(bar->times.end)));
            const QRect rect(left, band.top, painted - left, band.height);
            const QRgb colour = theme.spanColour(nameOf(*bar));
            // A narrow bar must not be too pale to be found.
            painter.strip().setBar(left, painted, 0,
                                   rect.width() < painter.pixels(4) ? blend(colour, theme.text, 70) : colour);
            if (rect.width() >= painter.pixels(4))
                painter.strip().setBar(painted - painter.pixels(1), painted, 0,
                                       blend(colour, theme.background, 130));
            if (painter.hasRoomForName(band.canvas, rect))
                named.emplace_back(rect, &*bar);
        }
        painter.strip().paint(band.canvas, band.top);
        for (const auto& [rect, bar] : named)
            painter.paintName(band.canvas, rect,
                              bar->name == noName ? trace_.clock().roundedDuration(bar->times.length())
                                                  : std::string(nameOf(*bar)),
                              textColourOn(theme.spanColour(nameOf(*bar))));
    }

    int recipe_;
    std::string source_;
    std::shared_ptr<const QueryTrack> result_;
};

} // namespace

void addQueryBarsTracks(MachineTracks& list) {
    QObject::connect(&list.session.recipes, &TrackRecipes::queried, &list,
                     [&list](int recipe, const QueryTrackRequest& request,
                             const std::shared_ptr<const QueryTrack>& result) {
                         list.addForRecipe(recipe, result->lanes.empty() ? 0 : 1, [&](std::size_t) {
                             return list.add<QueryBarsTrack>(
                                 list.plotsAndPairs, recipe,
                                 request.description(list.session.trace().clock()), result);
                         });
                     });
}

} // namespace wakeline
