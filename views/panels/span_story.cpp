#include "views/panels/span_story.h"

#include "model/analysis/breakdown_text.h"
#include "model/analysis/findings/app_findings.h"
#include "model/base/text.h"
#include "model/trace/labels.h"
#include "views/panels/why_text.h"

namespace wakeline {
namespace {

QString captionOfArrow(const Trace& trace, const Arrow& arrow, const Arrow::End& end) {
    constexpr std::array kinds{"call", "reply", "one-way call", "flow"};
    if (!arrow.kind && end.interval)
        return (end.interval->lane.track != nullptr ? "Frame " : "") +
               oneLine(qt(labelOfSpan(trace, *end.interval)));
    QString caption = kinds[static_cast<std::size_t>(arrow.kind.value_or(Flow::Kind::TrackEvent))];
    caption[0] = caption[0].toUpper();
    return caption + (&end == &arrow.to ? " to " : " from ") +
           threadLabel(trace, trace.emitter(end.event), end.event);
}

} // namespace

SpanStory::SpanStory(Session& session) : session_(session) {
    if (session.trace().flows.empty() && !showsApps(session.trace()))
        return;
    connect(&session.selection, &Selection::itemChanged, this, &SpanStory::investigate);
    connect(&session.flows, &FlowTrail::changed, this, [this] {
        if (!session_.flows.arrows().empty())
            emit changed();
    });
}

SpanStory::Story SpanStory::storyOf(const Trace& trace, IntervalRef span, Job& job) {
    EventProbe probe(trace);
    Story story;
    const SpanKind kind = spanKindAt(trace, span);
    if (kind == SpanKind::Binder) {
        story.call = explainCall(trace, probe, span, job);
    } else if (kind == SpanKind::ActualFrame) {
        story.frame = frameAt(trace, probe, span);
        story.breakdown = breakdownOfFrame(trace, probe, *story.frame, job);
    } else if (span.lane.track == nullptr && trace.hasSwitches) {
        story.breakdown = breakdownOfSpan(trace, probe, span, job);
    }
    return story;
}

void SpanStory::investigate() {
    story_ = {};
    const std::optional<IntervalRef> span = spanOfTrace(session_.trace(), session_.selection.interval());
    if (!span)
        return task_.cancel();
    task_.start([trace = session_.sharedTrace(), ref = *span](Job& job) { return storyOf(*trace, ref, job); },
                [this](Story story) {
                    story_ = std::move(story);
                    emit changed();
                });
}

void SpanStory::writeLead(Article& article) const {
    const Trace& trace = session_.trace();
    if (story_.call)
        article.sentence(oneLine(qt(sayWhatCallWaitedFor(trace, *story_.call))));
    if (const std::optional<Frame>& frame = story_.frame) {
        Properties properties{{"Jank", frame->jank().empty() ? "none" : qt(frame->jank())}};
        if (frame->expected)
            properties.emplace_back("Expected", qt(trace.clock().exactDuration(*frame->expected)));
        if (frame->isFromMarkers)
            properties.emplace_back("Judged by", "its markers and the period of VSYNC-app");
        article.properties(properties);
    }
}

void SpanStory::write(Article& article) const {
    const Trace& trace = session_.trace();
    if (story_.call && story_.call->service && trace.hasSwitches)
        writeBreakdown(trace, story_.call->breakdown, "Where the server's time went", article);
    // A finding has shown it already.
    if (story_.breakdown && !story_.breakdown->legs.empty() && !session_.tour.isAtStop())
        writeBreakdown(trace, *story_.breakdown,
                       story_.breakdown->isGuess ? "What its main thread did"
                       : story_.frame            ? "Where its time went since it was due"
                                                 : "Where its time went",
                       article);
    writeArrows(article);
}

void SpanStory::writeArrows(Article& article) const {
    constexpr std::size_t mostListed = 8;
    const std::vector<Arrow>& arrows = session_.flows.arrows();
    if (arrows.empty())
        return;
    article.heading("Flows, which ] and [ follow");
    for (std::size_t at = 0; at < std::min(arrows.size(), mostListed); ++at) {
        const bool goesBack = arrows[at].arrives && !arrows[at].leaves;
        article.links(
            {{QStringLiteral("arrow:%1").arg(at),
              captionOfArrow(session_.trace(), arrows[at], goesBack ? arrows[at].from : arrows[at].to)}});
    }
    if (arrows.size() > mostListed)
        article.sentence("There are more. The table flows has all.", true);
}

bool SpanStory::follow(const QString& link) {
    const std::vector<Arrow>& arrows = session_.flows.arrows();
    if (const std::size_t at = link.section(':', 1).toULongLong();
        link.startsWith("arrow:") && at < arrows.size()) {
        const Arrow::End end = arrows[at].arrives && !arrows[at].leaves ? arrows[at].from : arrows[at].to;
        session_.selection.descendTo({end.event, end.interval});
        return true;
    }
    const std::optional<IntervalRef> interval = intervalOfLink(link);
    if (!interval)
        return false;
    const Interval target = intervalOf(session_.trace(), *interval);
    session_.selection.descendTo({target.startEvent, interval});
    session_.navigator.zoomAround(target.times);
    return true;
}

} // namespace wakeline
