#include "views/session/desk.h"

namespace wakeline {

Desk::Desk(Machines machines, unsigned threads)
    : machines_(std::move(machines)), catalogs_(machines_), navigator(timesOfAll(machines_)) {
    for (std::size_t machine = 0; machine < machines_.size(); ++machine)
        follow(*sessions_.emplace_back(std::make_unique<Session>(*this, machine, threads)));
    current_ = &first();
    connect(&bookmarks, &Bookmarks::reported, &first(), &Session::reported);
    connect(&bookmarks, &Bookmarks::rangeShown, this,
            [this](TimeRange range) { current_->selection.setRange(range); });
}

void Desk::follow(Session& session) {
    const Selection* selection = &session.selection;
    connect(selection, &Selection::itemChanged, this, [this, &session] {
        if (session.selection.item())
            setCurrent(session);
    });
    connect(selection, &Selection::tracksChanged, this, [this, &session] {
        if (!session.selection.nodes().empty())
            setCurrent(session);
    });
    connect(selection, &Selection::rangeChanged, this, [this, selection] {
        for (const std::unique_ptr<Session>& other : sessions_) {
            if (other->selection.range() != selection->range())
                other->selection.setRange(selection->range());
        }
    });
    connect(&session.search, &Search::committed, this, [this, &session] {
        for (const std::unique_ptr<Session>& other : sessions_) {
            if (other->search.query() != session.search.query())
                other->search.set(session.search.query());
        }
    });
    connect(&session.search, &Search::hitsChanged, this, [this] {
        for (const std::unique_ptr<Session>& any : sessions_)
            any->search.resumeStep();
    });
}

Session* Desk::sessionCalled(std::string_view machine) const {
    const auto found = std::ranges::find_if(
        sessions_, [&](const std::unique_ptr<Session>& one) { return one->trace().machine.name == machine; });
    return found == sessions_.end() ? nullptr : found->get();
}

void Desk::setCurrent(Session& session) {
    Session* before = std::exchange(current_, &session);
    if (before == current_)
        return;
    // Its item stays, so that an event of each machine can be picked.
    before->selection.setNodes({});
    emit currentChanged();
}

} // namespace wakeline
