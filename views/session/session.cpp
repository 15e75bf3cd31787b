#include "views/session/session.h"

namespace wakeline {

Session::Session(std::shared_ptr<const Trace> trace, unsigned threads)
    : trace_(std::move(trace)), threads_(threads), catalog_(std::make_shared<CatalogCache>(trace_)),
      navigator(trace_->loadedTimes()), selection(*trace_, navigator, tracks), search(*this),
      bookmarks(navigator, selection), recipes(catalog_, threads), tour(*this, threads) {
    connect(&selection, &Selection::reported, this, &Session::reported);
    connect(&bookmarks, &Bookmarks::reported, this, &Session::reported);
    connect(&recipes, &TrackRecipes::reported, this, &Session::failed);
    connect(&recipes.task(), &BackgroundTask::failed, this, &Session::failed);
}

void Session::readCatalog(QObject* owner, const std::function<void(const EventCatalog&)>& done) {
    (new SessionTask(*this, owner))
        ->start([catalog = catalog_](Job& job) { return &catalog->get(job); },
                [done](const EventCatalog* catalog) { done(*catalog); });
}

void Session::setOtherTrace(std::shared_ptr<const Trace> trace) {
    otherTrace_ = std::move(trace);
    emit otherTraceChanged();
}

} // namespace wakeline
