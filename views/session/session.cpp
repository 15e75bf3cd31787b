#include "views/session/session.h"

#include "views/session/desk.h"

namespace wakeline {

Session::Session(Desk& owner, std::size_t place, unsigned threads)
    : trace_(owner.machines()[place]), threads_(threads), catalog_(owner.catalogs()[place]), desk(owner),
      machine(place), navigator(owner.navigator), tracks(owner.tracks), bookmarks(owner.bookmarks),
      queries(owner.queries), panes(owner.panes), selection(*trace_, place, navigator, tracks), search(*this),
      recipes(catalog_, owner.catalogs(), threads), tour(*this, threads) {
    connect(&selection, &Selection::reported, this, &Session::reported);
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
