#pragma once

#include "model/tables/catalog_cache.h"
#include "model/tables/event_pairs.h"
#include "model/tables/field_plot.h"
#include "views/session/extra_tracks.h"

#include <variant>

namespace wakeline {

/// The plots and pairs that the user has asked for. Each is worked out in the background and becomes extra
/// tracks.
class TrackRecipes : public QObject {
    Q_OBJECT

public:
    using Recipe = std::variant<PlotRequest, PairRequest>;

    /// The latest pairs, for their table.
    struct Pairs {
        PairRequest request;
        std::shared_ptr<const EventPairs> result;
        TrackId track;
    };

    TrackRecipes(ExtraTracks& extras, std::shared_ptr<CatalogCache> catalog, unsigned threads);

    /// In the order that they were added.
    [[nodiscard]] const std::map<int, Recipe>& recipes() const { return recipes_; }
    [[nodiscard]] const std::optional<Pairs>& latestPairs() const { return pairs_; }
    /// Works on one recipe after another. Cancelling it drops those that are not done.
    [[nodiscard]] BackgroundTask& task() { return task_; }

    void add(Recipe recipe);
    void remove(int id);
    void dropUnfinished();

signals:
    void trackAdded(wakeline::TrackId track);
    void pairsChanged();
    void reported(const QString& message);

private:
    void startNext();
    void addPlot(int id, const PlotRequest& request, FieldPlot plot);

    ExtraTracks& extras_;
    std::shared_ptr<CatalogCache> catalog_;
    BackgroundTask task_;
    std::map<int, Recipe> recipes_;
    int lastId_ = 0;
    int lastFinished_ = 0;
    std::optional<Pairs> pairs_;
};

} // namespace wakeline
