#include "views/session/search.h"

#include "model/base/text.h"
#include "views/session/session.h"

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
    if (pendingStep_ != 0 && parsed_)
        step(std::exchange(pendingStep_, 0));
    emit statusChanged();
}

void Search::step(int direction) {
    if (typingTimer_.isActive())
        restart();
    if (!parsed_) {
        pendingStep_ = task_.isRunning() ? direction : 0;
        return;
    }
    const HitSet& hits = *parsed_->hits();
    const EventTable& events = session_.trace().events;
    const auto& item = session_.selection.item();
    const EventId here = item ? item->event : events.firstFrom(session_.navigator.visible().start);
    auto hit = direction > 0 ? hits.firstIn({item ? here + 1 : here, events.size()}) : hits.lastIn({0, here});
    // Until the search ends, the nearest hit may not be among those found. Small traces are not worth the
    // risk.
    if (task_.isRunning() && (!hit || hits.blockCount() == 1)) {
        pendingStep_ = direction;
        return;
    }
    if (!hit)
        hit = direction > 0 ? hits.firstIn({0, events.size()}) : hits.lastIn({0, events.size()});
    if (!hit)
        return;
    session_.selection.goToEvent(*hit);
    if (const auto row = parsed_->rowStartedBy(*hit))
        session_.selection.selectInterval(*row);
    session_.selection.reveal();
}

} // namespace wakeline
