#pragma once

#include "model/reports/event_pairs.h"
#include "model/reports/field_plot.h"
#include "model/reports/query_track.h"
#include "model/tables/catalog_cache.h"
#include "model/trace/rows.h"
#include "views/common/background_task.h"

#include <map>
#include <set>
#include <variant>

namespace wakeline {

/// The plots, pairs and query results that the user has asked for. Each is worked out in the background and
/// becomes tracks.
class TrackRecipes : public QObject {
    Q_OBJECT

public:
    using Recipe = std::variant<PlotRequest, PairRequest, QueryTrackRequest>;

    /// The latest pairs, for their table.
    struct Pairs {
        PairRequest request;
        std::shared_ptr<const EventPairs> result;
        int recipe = 0;

        /// The trace's own span tracks have the lower numbers.
        [[nodiscard]] LaneRef lane(const Trace& trace, std::uint32_t depth) const {
            return {LaneRef::Kind::Track, static_cast<std::uint32_t>(trace.spanTracks.size() + recipe), depth,
                    &result->track};
        }
    };

    /// Plots and pairs are of the one machine, and a query reads `all`.
    TrackRecipes(std::shared_ptr<CatalogCache> catalog, CatalogCaches all, unsigned threads);

    /// In the order that they were added.
    [[nodiscard]] const std::map<int, Recipe>& recipes() const { return recipes_; }
    [[nodiscard]] const std::optional<Pairs>& latestPairs() const { return pairs_; }
    /// Works on one recipe after another. Cancelling it drops those that are not done.
    [[nodiscard]] BackgroundTask& task() { return task_; }

    void add(Recipe recipe);
    /// The same for one of a workspace, whose tracks the timeline does not scroll to.
    void restore(Recipe recipe);
    [[nodiscard]] bool wasRestored(int id) const { return restored_.contains(id); }
    void remove(int id);
    void dropUnfinished();

signals:
    void plotted(int id, const wakeline::PlotRequest& request,
                 const std::shared_ptr<const wakeline::FieldPlot>& plot);
    void queried(int id, const wakeline::QueryTrackRequest& request,
                 const std::shared_ptr<const wakeline::QueryTrack>& result);
    /// The last recipe has its tracks, or has failed.
    void finished();
    void removed(int id);
    void pairsChanged();
    void reported(const QString& message);

private:
    void startNext();

    std::shared_ptr<CatalogCache> catalog_;
    CatalogCaches all_;
    BackgroundTask task_;
    std::map<int, Recipe> recipes_;
    std::set<int> restored_;
    int lastId_ = 0;
    int lastFinished_ = 0;
    std::optional<Pairs> pairs_;
};

} // namespace wakeline
