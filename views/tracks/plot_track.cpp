#include "views/tracks/series_track.h"
#include "views/tracks/track_kinds.h"

#include <QMenu>

namespace wakeline {
namespace {

/// One line of a field that the user plotted, or of a query's result.
class PlotTrack : public SeriesTrack {
public:
    struct Line {
        std::string name;
        std::shared_ptr<const Series> series;
        /// As for SeriesTrack. `series` keeps them alive.
        std::span<const Timestamp> times = {};
    };
    /// What the lines of one recipe have in common.
    struct Family {
        int recipe;
        /// The event and its filter, or the query.
        std::string source;
        double hertzPerUnit = 0;
        std::vector<Line> lines = {};
        Series::Extremes extremes = {};
        std::vector<TrackNode*> tracks = {};
    };

    PlotTrack(Session& session, std::shared_ptr<const Family> family, std::size_t index)
        : SeriesTrack(session, "plot", &Theme::stalled), family_(std::move(family)),
          line_(family_->lines[index]) {
        hertzPerUnit_ = family_->hertzPerUnit;
        familyExtremes_ = family_->extremes;
        times_ = line_.times;
    }

    [[nodiscard]] TrackName ownName() const override {
        return {kind(), line_.name + " of " + family_->source};
    }
    void addContents(TrackContents& contents) const override {
        if (times_.empty())
            contents.plots.push_back({storedName().name, line_.series});
    }
    void fillMenu(QMenu& menu, const Pointed& /*pointed*/) const override {
        if (family_->tracks.size() > 1 && !arrangement().isOverlaid)
            menu.addAction("Overlay All Lines of This Plot", &session_,
                           [this] { session_.tracks.shareScale(family_->tracks, true); });
        menu.addAction("Remove This Plot", &session_, [this] { session_.recipes.remove(family_->recipe); });
    }

private:
    [[nodiscard]] Title ownTitle() const override { return {oneLine(qt(line_.name)), extremesText()}; }
    [[nodiscard]] QString caption() const override { return oneLine(qt(family_->source).simplified()); }
    [[nodiscard]] const Series* series() const override { return line_.series.get(); }

    std::shared_ptr<const Family> family_;
    const Line& line_;
};

void addLines(MachineTracks& list, PlotTrack::Family lines) {
    const auto family = std::make_shared<PlotTrack::Family>(std::move(lines));
    for (const PlotTrack::Line& line : family->lines) {
        if (family->lines.size() > 1)
            family->extremes.add(line.series->extremes(0, line.series->size()));
    }
    list.addForRecipe(family->recipe, family->lines.size(), [&](std::size_t index) {
        Track* track = list.add<PlotTrack>(list.plotsAndPairs, family, index);
        family->tracks.push_back(track);
        return track;
    });
}

} // namespace

void addPlotTracks(MachineTracks& list) {
    list.plotsAndPairs = list.add<Heading>(nullptr, "heading", "Plots and pairs");
    QObject::connect(
        &list.session.recipes, &TrackRecipes::plotted, &list,
        [&list](int recipe, const PlotRequest& request, const std::shared_ptr<const FieldPlot>& plot) {
            PlotTrack::Family family{
                recipe, request.eventName + (request.filter.empty() ? "" : " where " + request.filter),
                hertzPerUnit(request.eventName, request.field)};
            for (const FieldPlot::Line& line : plot->lines)
                family.lines.push_back({line.name, {plot, &line.series}});
            addLines(list, std::move(family));
        });
    QObject::connect(&list.session.recipes, &TrackRecipes::queried, &list,
                     [&list](int recipe, const QueryTrackRequest& request,
                             const std::shared_ptr<const QueryTrack>& result) {
                         PlotTrack::Family family{recipe, request.description(list.session.trace().clock())};
                         for (const QueryTrack::Line& line : result->lines)
                             family.lines.push_back({line.name, {result, &line.series}, line.times});
                         addLines(list, std::move(family));
                     });
}

} // namespace wakeline
