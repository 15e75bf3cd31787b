#include "views/session/track_recipes.h"

#include "views/common/wording.h"

namespace wakeline {

TrackRecipes::TrackRecipes(std::shared_ptr<CatalogCache> catalog, CatalogCaches all, unsigned threads)
    : catalog_(std::move(catalog)), all_(std::move(all)), task_(threads) {
    connect(&task_, &BackgroundTask::failed, this, [this] {
        recipes_.erase(recipes_.upper_bound(lastFinished_));
        startNext();
    });
}

void TrackRecipes::add(Recipe recipe) {
    recipes_.emplace(++lastId_, std::move(recipe));
    if (!task_.isRunning())
        startNext();
}

void TrackRecipes::restore(Recipe recipe) {
    add(std::move(recipe));
    restored_.insert(lastId_);
}

void TrackRecipes::remove(int id) {
    recipes_.erase(id);
    emit removed(id);
    if (pairs_ && pairs_->recipe == id) {
        pairs_.reset();
        emit pairsChanged();
    }
}

void TrackRecipes::dropUnfinished() {
    task_.cancel();
    recipes_.erase(recipes_.upper_bound(lastFinished_), recipes_.end());
}

void TrackRecipes::startNext() {
    const auto next = recipes_.upper_bound(lastFinished_);
    if (next == recipes_.end()) {
        emit finished();
        return;
    }
    const int id = next->first;
    if (const auto* plot = std::get_if<PlotRequest>(&next->second)) {
        return task_.start(
            [catalog = catalog_, request = *plot](Job& job) {
                return std::make_shared<const FieldPlot>(plotField(catalog->get(job), request, job));
            },
            [this, id, request = *plot](const std::shared_ptr<const FieldPlot>& result) {
                if (!result->note.empty())
                    emit reported(qt(result->note));
                if (result->lines.empty())
                    recipes_.erase(id);
                emit plotted(lastFinished_ = id, request, result);
                startNext();
            });
    }
    if (const auto* query = std::get_if<QueryTrackRequest>(&next->second)) {
        return task_.start(
            [all = all_, request = *query](Job& job) {
                return std::make_shared<const QueryTrack>(trackOfQuery(all.get(job), request, job));
            },
            [this, id, request = *query](const std::shared_ptr<const QueryTrack>& result) {
                if (!result->note.empty())
                    emit reported(qt(result->note));
                if (result->lines.empty() && result->lanes.empty())
                    recipes_.erase(id);
                emit queried(lastFinished_ = id, request, result);
                startNext();
            });
    }
    const PairRequest request = std::get<PairRequest>(next->second);
    task_.start(
        [catalog = catalog_, request](Job& job) {
            return std::make_shared<const EventPairs>(pairEvents(catalog->get(job), request, job));
        },
        [this, id, request](const std::shared_ptr<const EventPairs>& result) {
            pairs_ = {request, result, lastFinished_ = id};
            emit pairsChanged();
            startNext();
        });
}

} // namespace wakeline
