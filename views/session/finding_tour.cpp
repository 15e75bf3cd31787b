#include "views/session/finding_tour.h"

#include "model/analysis/findings/finding_text.h"
#include "model/analysis/findings/story.h"
#include "views/session/session.h"

namespace wakeline {

void FindingTour::setFindings(std::shared_ptr<const Findings> findings) {
    findings_ = std::move(findings);
    emit changed();
    if (findings_->ranked.empty())
        return;
    markEpisodes();
    // A workspace may have brought back a stall, which then gets its finding again.
    if (const auto selected = session_.selection.interval()) {
        for (std::size_t finding = 0; finding < findings_->ranked.size(); ++finding) {
            const auto& episodes = findings_->ranked[finding].episodes;
            if (const auto found = std::ranges::find(episodes, *selected, &Episode::interval);
                found != episodes.end())
                return select({finding, static_cast<std::size_t>(found - episodes.begin())});
        }
    }
    const Navigator& navigator = session_.navigator;
    const Finding& first = findings_->ranked.front();
    if (session_.selection.item() || session_.selection.range() || !session_.selection.nodes().empty() ||
        !session_.search.query().text.empty())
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
    stop_ = stop;
    session_.tracks.feature(castOf(finding));
    session_.selection.selectInterval(episode.interval());
    emit changed();
    chainTask_.start(
        [trace = session_.sharedTrace(), episode](Job& job) { return share(chainOf(*trace, episode, job)); },
        [this](std::shared_ptr<const CriticalPath> chain) {
            if (isAtStop())
                session_.selection.setChain(std::move(chain));
        });
}

void FindingTour::step(int direction) {
    if (!findings_ || findings_->ranked.empty()) {
        emit session_.reported("There is no finding to go to.");
        return;
    }
    if (!stop_)
        return goToWorst(0);
    const std::vector<Finding>& ranked = findings_->ranked;
    Stop next = *stop_;
    if (direction > 0 ? next.episode + 1 < ranked[next.finding].episodes.size() : next.episode > 0) {
        next.episode = direction > 0 ? next.episode + 1 : next.episode - 1;
    } else {
        next.finding = (next.finding + (direction > 0 ? 1 : ranked.size() - 1)) % ranked.size();
        next.episode = direction > 0 ? 0 : ranked[next.finding].episodes.size() - 1;
    }
    goTo(next);
}

void FindingTour::leave() {
    stop_.reset();
    session_.tracks.feature({});
    emit changed();
}

} // namespace wakeline
