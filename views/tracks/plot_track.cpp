#include "views/tracks/series_track.h"
#include "views/tracks/track_kinds.h"

#include <QMenu>

namespace wakeline {
namespace {

/// One line of a field that the user plotted.
class PlotTrack : public SeriesTrack {
public:
    PlotTrack(Session& session, int recipe, const PlotRequest& request,
              std::shared_ptr<const FieldPlot::Line> line)
        : SeriesTrack(session, "plot", &Theme::stalled), recipe_(recipe), line_(std::move(line)),
          fullName_(line_->name + " of " + request.eventName +
                    (request.filter.empty() ? "" : " where " + request.filter)) {}

    [[nodiscard]] Title title() const override { return {oneLine(qt(line_->name)), extremesText()}; }
    [[nodiscard]] TrackName storedName() const override { return {kind(), fullName_}; }
    [[nodiscard]] Description details() const override { return {qt(fullName_), {}}; }
    void addContents(TrackContents& contents) const override {
        contents.plots.push_back({fullName_, {line_, &line_->series}});
    }
    void fillMenu(QMenu& menu, const Pointed& /*pointed*/) const override {
        menu.addAction("Remove This Plot", &session_, [this] { session_.recipes.remove(recipe_); });
    }

private:
    [[nodiscard]] const Series* series() const override { return &line_->series; }

    int recipe_;
    std::shared_ptr<const FieldPlot::Line> line_;
    std::string fullName_;
};

/// What the user asked for stays, whatever the track filter says.
class PlotHeading : public Heading {
public:
    using Heading::Heading;
    [[nodiscard]] bool matches(const TextMatcher& /*filter*/) const override { return true; }
};

} // namespace

void addPlotTracks(TrackList& list) {
    list.plotsAndPairs = list.add<PlotHeading>(nullptr, "heading", "Plots and pairs");
    const auto add = [&list](int recipe, const PlotRequest& request,
                             const std::shared_ptr<const FieldPlot>& plot) {
        std::vector<Track*> tracks;
        for (const FieldPlot::Line& line : plot->lines) {
            tracks.push_back(list.add<PlotTrack>(list.plotsAndPairs, recipe, request,
                                                 std::shared_ptr<const FieldPlot::Line>(plot, &line)));
            list.removeWith(recipe, tracks.back());
        }
        if (!tracks.empty())
            emit list.session.tracks.revealRequested(tracks.front());
    };
    QObject::connect(&list.session.recipes, &TrackRecipes::plotted, &list, add);
}

} // namespace wakeline
