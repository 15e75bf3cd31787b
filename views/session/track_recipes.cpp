#include "views/session/track_recipes.h"

#include "views/common/wording.h"

namespace wakeline {

TrackRecipes::TrackRecipes(ExtraTracks& extras, std::shared_ptr<CatalogCache> catalog, unsigned threads)
    : extras_(extras), catalog_(std::move(catalog)), task_(threads) {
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

void TrackRecipes::remove(int id) {
    recipes_.erase(id);
    extras_.removeRecipe(id);
    if (const ExtraTracks::Added* shown = pairs_ ? extras_.findAdded(pairs_->track) : nullptr;
        shown != nullptr && !shown->isShown) {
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
    if (next == recipes_.end())
        return;
    const int id = next->first;
    if (const auto* plot = std::get_if<PlotRequest>(&next->second)) {
        return task_.start([catalog = catalog_,
                            request = *plot](Job& job) { return plotField(catalog->get(job), request, job); },
                           [this, id, request = *plot](FieldPlot result) {
                               addPlot(lastFinished_ = id, request, std::move(result));
                               startNext();
                           });
    }
    const PairRequest request = std::get<PairRequest>(next->second);
    task_.start(
        [catalog = catalog_, request](Job& job) {
            return std::make_shared<const EventPairs>(pairEvents(catalog->get(job), request, job));
        },
        [this, id, request](const std::shared_ptr<const EventPairs>& result) {
            const TrackId track =
                extras_.add({result->track.title, nullptr, {result, &result->track}, lastFinished_ = id});
            pairs_ = {request, result, track};
            emit pairsChanged();
            emit trackAdded(track);
            startNext();
        });
}

void TrackRecipes::addPlot(int id, const PlotRequest& request, FieldPlot plot) {
    if (!plot.note.empty())
        emit reported(qt(plot.note));
    if (plot.lines.empty())
        recipes_.erase(id);
    const std::size_t first = extras_.added().size();
    for (FieldPlot::Line& line : plot.lines)
        extras_.add({line.name + " of " + request.eventName +
                         (request.filter.empty() ? "" : " where " + request.filter),
                     std::make_shared<const Series>(std::move(line.series)), nullptr, id, true, line.name});
    if (!plot.lines.empty())
        emit trackAdded(extras_.idOfAdded(first));
}

} // namespace wakeline
