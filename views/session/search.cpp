#include "views/session/search.h"

#include "model/base/text.h"
#include "views/session/desk.h"

#include <variant>

namespace wakeline {

Search::Search(Session& session) : session_(session), task_(session.threads()) {
    constexpr int typingDelayMs = 120;
    constexpr int streamIntervalMs = 100;
    typingTimer_.setSingleShot(true);
    typingTimer_.setInterval(typingDelayMs);
    connect(&typingTimer_, &QTimer::timeout, this, &Search::restart);
    connect(&streamTimer_, &QTimer::timeout, this, &Search::publishHits);
    connect(&task_, &BackgroundTask::failed, &session, &Session::failed);
    connect(&task_, &BackgroundTask::runningChanged, this, [this] {
        task_.isRunning() ? streamTimer_.start(streamIntervalMs) : streamTimer_.stop();
        if (parsed_)
            publishHits();
    });
}

void Search::set(Query query) {
    query_ = std::move(query);
    emit queryChanged();
    restart();
    if (!query_.filters)
        publishFilter();
}

void Search::type(std::string text) {
    if (std::exchange(query_.text, std::move(text)) != query_.text)
        typingTimer_.start();
}

void Search::setFiltering(bool filters) {
    query_.filters = filters;
    emit queryChanged();
    publishFilter();
    emit committed();
}

void Search::narrowBy(const std::string& clause) {
    set({query_.filters && parsed_ ? bothFilters(parsed_->text(), clause) : clause, true, query_.scope});
}

void Search::restart() {
    using Outcome = std::variant<std::shared_ptr<const TraceFilter>, FilterError>;
    typingTimer_.stop();
    pendingStep_ = 0;
    parsed_ = nullptr;
    mistake_.reset();
    task_.cancel();
    emit statusChanged();
    emit committed();
    if (trimmed(query_.text).empty())
        return run(nullptr);
    task_.start(
        [trace = session_.sharedTrace(), catalog = session_.catalog(), query = query_](Job& job) -> Outcome {
            try {
                return std::make_shared<const TraceFilter>(query.text, scopes[query.scope].places, trace,
                                                           catalog, job);
            } catch (const FilterError& mistake) {
                return mistake;
            }
        },
        [this](const Outcome& outcome) {
            const auto* mistake = std::get_if<FilterError>(&outcome);
            if (mistake != nullptr && !typingTimer_.isActive())
                mistake_ = *mistake;
            run(mistake == nullptr ? std::get<0>(outcome) : nullptr);
        });
}

void Search::run(std::shared_ptr<const TraceFilter> parsed) {
    parsed_ = std::move(parsed);
    isComplete_ = false;
    if (parsed_) {
        task_.start(
            [running = parsed_](Job& job) {
                running->findAll(job);
                return true;
            },
            [this](bool isComplete) {
                isComplete_ = isComplete;
                publishFilter();
                emit statusChanged();
            });
    } else {
        publishHits();
    }
    publishFilter();
}

void Search::publishFilter() {
    if (std::exchange(filter_, query_.filters ? parsed_ : nullptr) != nullptr || filter_ != nullptr)
        emit filterChanged();
}

void Search::publishHits() {
    hits_ = parsed_ ? parsed_->hits() : nullptr;
    emit hitsChanged();
    emit statusChanged();
}

void Search::resumeStep() {
    if (pendingStep_ != 0)
        step(std::exchange(pendingStep_, 0));
}

EventId Search::firstEventFrom(const Session& other) const {
    const EventTable& events = session_.trace().events;
    const auto& item = other.selection.item();
    if (!item)
        return events.firstFrom(session_.navigator.visible().start);
    if (&other == &session_)
        return item->event;
    // Equal times go by machine.
    return events.firstFrom(other.trace().events.time(item->event) +
                            (session_.machine < other.machine ? 1 : 0));
}

std::optional<EventId> Search::nextHit(int direction, const Session* from) const {
    if (!parsed_)
        return std::nullopt;
    const EventTable& events = session_.trace().events;
    EventId border = direction > 0 ? 0 : events.size();
    if (from != nullptr)
        border =
            firstEventFrom(*from) + (direction > 0 && from == &session_ && from->selection.item() ? 1 : 0);
    return direction > 0 ? parsed_->hits()->firstIn({border, events.size()})
                         : parsed_->hits()->lastIn({0, border});
}

void Search::step(int direction) {
    if (typingTimer_.isActive())
        restart();
    const auto& sessions = session_.desk.sessions();
    for (const Session* from : {&session_.desk.current(), static_cast<Session*>(nullptr)}) {
        std::vector<std::tuple<Timestamp, std::size_t, EventId>> hits;
        for (const std::unique_ptr<Session>& session : sessions) {
            const Search& search = session->search;
            const std::optional<EventId> hit = search.nextHit(direction, from);
            // Until the search ends, the nearest hit may not be among those found. Small traces are not worth
            // the risk.
            if (search.task_.isRunning() && (!hit || search.parsed_->hits()->blockCount() == 1)) {
                pendingStep_ = direction;
                return;
            }
            if (hit)
                hits.emplace_back(session->trace().events.time(*hit), session->machine, *hit);
        }
        if (hits.empty())
            continue;
        const auto [time, machine, hit] = direction > 0 ? std::ranges::min(hits) : std::ranges::max(hits);
        Session& owner = *sessions[machine];
        session_.desk.setCurrent(owner);
        owner.selection.goToEvent(hit);
        if (const auto row = owner.search.parsed_->rowStartedBy(hit))
            owner.selection.selectInterval(*row);
        return owner.selection.reveal();
    }
}

} // namespace wakeline
