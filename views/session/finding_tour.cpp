#include "views/session/finding_tour.h"

#include "model/analysis/findings/finding_text.h"
#include "model/analysis/findings/story.h"
#include "views/session/desk.h"

namespace wakeline {

void FindingTour::setFindings(std::shared_ptr<const Findings> findings, bool comesFirst) {
    findings_ = std::move(findings);
    emit changed();
    if (findings_->ranked.empty())
        return;
    markEpisodes();
    // A workspace may have brought back a stall, which then gets its finding again.
    const Session& current = session_.desk.current();
    if (const auto selected = session_.selection.interval(); selected && &current == &session_) {
        for (std::size_t finding = 0; finding < findings_->ranked.size(); ++finding) {
            const auto& episodes = findings_->ranked[finding].episodes;
            if (const auto found = std::ranges::find(episodes, *selected, &Episode::interval);
                found != episodes.end())
                return select({finding, static_cast<std::size_t>(found - episodes.begin())});
        }
    }
    const Navigator& navigator = session_.navigator;
    const Finding& first = findings_->ranked.front();
    if (!comesFirst || current.selection.item() || current.selection.range() ||
        !current.selection.nodes().empty() || !session_.search.query().text.empty())
        return;
    if (navigator.visible() == navigator.bounds())
        goToWorst(0);
    else if (navigator.visible().contains(
                 first.worstEpisode().times)) // as it was left, or as it was asked for
        select({0, first.worst});
}

void FindingTour::markEpisodes() {
    constexpr std::size_t mostMarks = 2000;
    const Trace& trace = session_.trace();
    std::vector<Landmarks::Mark> marks;
    const auto mark = [&](Stop stop) {
        const Finding& finding = findings_->ranked[stop.finding];
        const TimeRange times = finding.episodes[stop.episode].times;
        marks.push_back({times.start,
                         {oneLine(qt(nameOfVictim(trace, finding) + ": " + titleOfCause(finding))),
                          {{"Start", qt(trace.clock().timeWithUnit(times.start))},
                           {finding.app.empty() ? "Stalled" : "Took",
                            qt(trace.clock().roundedDuration(times.length()))}}},
                         [this, stop] { goTo(stop); }});
    };
    // Each finding has its share, spread over its episodes, and its worst comes first.
    const std::size_t findings = std::min(findings_->ranked.size(), mostMarks);
    for (std::size_t index = 0; index < findings; ++index) {
        const Finding& finding = findings_->ranked[index];
        mark({index, finding.worst});
        for (std::size_t episode = 0; episode < finding.episodes.size();
             episode += finding.episodes.size() * findings / mostMarks + 1) {
            if (episode != finding.worst)
                mark({index, episode});
        }
    }
    session_.landmarks.set("Red ticks mark the episodes of the findings.", std::move(marks));
}

bool FindingTour::isAtStop() const {
    return stop_ && session_.selection.interval() ==
                        findings_->ranked[stop_->finding].episodes[stop_->episode].interval();
}

void FindingTour::goTo(Stop stop) {
    session_.navigator.zoomAround(
        findings_->ranked[stop.finding].episodes[stop.episode].harm.activation.times);
    select(stop);
}

void FindingTour::select(Stop stop) {
    const Finding& finding = findings_->ranked[stop.finding];
    const Episode& episode = finding.episodes[stop.episode];
    for (const std::unique_ptr<Session>& other : session_.desk.sessions()) {
        if (other.get() != &session_ && other->tour.stop()) {
            other->selection.select(std::nullopt);
            other->tour.leave();
        }
    }
    stop_ = stop;
    std::vector<TrackNode*> cast;
    for (const LaneRef lane : castOf(finding))
        cast.push_back(session_.trackOf(lane));
    for (const LaneRef lane : finding.diagnosis.hostTracks) {
        if (const Session* host = session_.desk.sessionCalled(session_.trace().machine.host->machine.name))
            cast.push_back(host->trackOf(lane));
    }
    session_.tracks.feature(std::move(cast));
    session_.desk.setCurrent(session_);
    session_.selection.selectInterval(episode.interval());
    emit changed();
    chainTask_.start(
        [trace = session_.sharedTrace(), episode](Job& job) { return share(chainOf(*trace, episode, job)); },
        [this](std::shared_ptr<const CriticalPath> chain) {
            if (isAtStop())
                session_.selection.setChain(std::move(chain));
        });
}

FindingTour* FindingTour::neighbour(int direction) const {
    const auto& sessions = session_.desk.sessions();
    for (std::size_t steps = 1; steps <= sessions.size(); ++steps) {
        const std::size_t distance = direction > 0 ? steps : sessions.size() - steps;
        if (FindingTour& tour = sessions[(session_.machine + distance) % sessions.size()]->tour;
            tour.findings_ && !tour.findings_->ranked.empty())
            return &tour;
    }
    return nullptr;
}

void FindingTour::step(int direction) {
    FindingTour* beyond = neighbour(direction);
    if (beyond == nullptr) {
        emit session_.reported("There is no finding to go to.");
        return;
    }
    if (!stop_)
        return (findings_ && !findings_->ranked.empty() ? this : beyond)->goToWorst(0);
    const auto [finding, episode] = *stop_;
    if (direction > 0 ? episode + 1 < findings_->ranked[finding].episodes.size() : episode > 0)
        return goTo({finding, direction > 0 ? episode + 1 : episode - 1});
    if (direction > 0)
        return finding + 1 < findings_->ranked.size() ? goTo({finding + 1, 0}) : beyond->goTo({0, 0});
    FindingTour* tour = finding > 0 ? this : beyond;
    const std::size_t before = (finding > 0 ? finding : tour->findings_->ranked.size()) - 1;
    tour->goTo({before, tour->findings_->ranked[before].episodes.size() - 1});
}

void FindingTour::leave() {
    stop_.reset();
    session_.tracks.feature({});
    emit changed();
}

} // namespace wakeline
