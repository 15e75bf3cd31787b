#include "views/panels/why_text.h"

#include "model/analysis/binder.h"
#include "model/analysis/breakdown_text.h"
#include "model/analysis/findings/finding_text.h"
#include "model/base/text.h"
#include "model/reports/explanation_text.h"
#include "model/trace/labels.h"
#include "views/common/wording.h"

namespace wakeline {
namespace {

constexpr std::size_t mostListed = 12;

QRgb colourOfShare(const Trace& trace, const TimeShare& share, const Theme& theme) {
    switch (share.cause) {
    case TimeShare::Cause::Thread: return theme.threadColour(trace, share.thread);
    case TimeShare::Cause::Irq: return theme.danger;
    case TimeShare::Cause::Softirq: return theme.stalled;
    case TimeShare::Cause::Idle: return theme.line;
    case TimeShare::Cause::Throttled: return theme.waiting;
    case TimeShare::Cause::Host: return theme.accent;
    case TimeShare::Cause::Suspend:
    case TimeShare::Cause::Unknown: break;
    }
    return theme.dimText;
}

/// Lists the first shares, and one more for all the rest, so that the figures still add up.
void listShares(std::vector<Article::Share> shares, const Clock& clock, Article& article,
                std::size_t most = mostListed) {
    if (shares.size() > most) {
        Article::Share rest{qt(counted(shares.size() - most + 1, "other")), {}, article.theme().header, 0};
        for (; shares.size() >= most; shares.pop_back())
            rest.duration += shares.back().duration;
        shares.push_back(rest);
    }
    article.shares(shares, clock);
}

QRgb colourOfPart(const Breakdown::Part& part, const Theme& theme) {
    using enum Breakdown::Kind;
    switch (part.kind) {
    case Running: return theme.running;
    case Waiting: return theme.waiting;
    case Binder: return theme.accent;
    case Lock: return theme.danger;
    case Io:
    case Uninterruptible: return theme.stalled;
    case Sleep: return theme.dimText;
    case Afterwards: return theme.hit;
    case Unknown: break;
    }
    return theme.line;
}

QString linkToInterval(std::optional<IntervalRef> ref) {
    if (!ref)
        return {};
    return QStringLiteral("%1:%2:%3:%4")
        .arg(ref->lane.holdsSpans() ? "span" : "state")
        .arg(ref->lane.owner)
        .arg(ref->lane.depth)
        .arg(ref->index);
}

} // namespace

std::optional<IntervalRef> intervalOfLink(const QString& link) {
    const QStringList words = link.split(':');
    if (words.size() != 4 || (words[0] != "span" && words[0] != "state"))
        return std::nullopt;
    const ThreadId thread = words[1].toUInt();
    return IntervalRef{words[0] == "span" ? LaneRef::spans(thread, words[2].toUInt())
                                          : LaneRef::states(thread),
                       words[3].toULongLong()};
}

void writeBreakdown(const Trace& trace, const Breakdown& breakdown, const QString& heading,
                    Article& article) {
    constexpr std::size_t mostParts = 7;
    if (breakdown.parts.empty())
        return;
    article.heading(heading);
    std::vector<Article::Share> shares;
    for (const Breakdown::Part& part : breakdown.parts)
        shares.push_back({oneLine(qt(labelOfPart(trace, breakdown, part))), linkToInterval(part.longest),
                          colourOfPart(part, article.theme()), part.duration});
    listShares(std::move(shares), trace.clock(), article, mostParts);
    if (breakdown.spans.empty())
        return;
    article.heading("Longest spans, less those inside");
    shares.clear();
    Duration rest = breakdown.times.length();
    for (const auto& [span, self] : breakdown.spans) {
        shares.push_back({oneLine(qt(labelOfSpan(trace, span))), linkToInterval(span),
                          article.theme().spanColour(spanAt(trace, span).name), self});
        rest -= self;
    }
    if (rest > 0)
        shares.push_back({"all the rest", {}, article.theme().header, rest});
    article.shares(shares, trace.clock());
}

void writeExplanation(const Trace& trace, const Explanation& explanation, Article& article) {
    article.sentence(oneLine(qt(summaryOf(trace, explanation))));
    const bool hasMoved = std::ranges::any_of(explanation.shares, [&](const TimeShare& share) {
        return share.cpu != explanation.shares.front().cpu;
    });
    std::vector<Article::Share> shares;
    for (const TimeShare& share : explanation.shares)
        shares.push_back(
            {oneLine(qt(labelOfShare(trace, share))) +
                 (hasMoved && share.cpu != noCpu ? QStringLiteral(", CPU %1").arg(share.cpu) : QString()),
             (share.onHost ? *share.onHost : share).thread == noThread
                 ? QString()
                 : QStringLiteral("share:%1").arg(shares.size()),
             colourOfShare(trace, share, article.theme()), share.duration});
    listShares(std::move(shares), trace.clock(), article);
    if (!explanation.idleCpus.empty())
        article.sentence(qt(idleElsewhereOf(explanation)));
    if (explanation.wait.waker)
        article.sentence("Woken by " + wakerLabel(trace, *explanation.wait.waker) + '.');
    for (const std::string& caveat : caveatsOf(trace, explanation))
        article.sentence(qt(caveat), true);
}

void writeFinding(const Trace& trace, const Finding& finding, std::size_t episode, Article& article) {
    const Clock& clock = trace.clock();
    const Theme& theme = article.theme();
    article.title(oneLine(qt(nameOfVictim(trace, finding))) + ' ' + qt(harmOf(trace, finding)));
    article.sentence(oneLine(qt(titleOfCause(finding) + ": " + finding.diagnosis.reason + '.')));
    if (const std::string advice = adviceOf(trace, finding); !advice.empty())
        article.sentence(oneLine(qt(advice)));
    if (const std::optional<Lack> lack = finding.diagnosis.lack)
        article.links({{QStringLiteral("record:%1").arg(static_cast<int>(*lack)), "Record again with that"}});

    const Activation& cycle = finding.episodes[episode].harm.activation;
    const std::size_t count = finding.episodes.size();
    if (const std::shared_ptr<const AppWork>& work = finding.episodes[episode].work) {
        const QString which = finding.symptom() == Symptom::AppStart ? QString("The start")
                              : count == 1
                                  ? QString("The frame")
                                  : QStringLiteral("Janky frame %1 of %2").arg(episode + 1).arg(count);
        if (!work->breakdown.legs.empty())
            writeBreakdown(
                trace, work->breakdown,
                which + qt(" took " + inMilliseconds(clock, work->breakdown.times.length())) +
                    (work->breakdown.times == finding.episodes[episode].times ? "" : " since it was due"),
                article);
        return;
    }
    article.heading(
        (count == 1 ? QString("The cycle") : QStringLiteral("Episode %1 of %2").arg(episode + 1).arg(count)) +
        qt(" took " + clock.roundedDuration(cycle.times.length()) +
           (finding.rhythm.period ? ", in a period of " + clock.roundedDuration(*finding.rhythm.period)
                                  : "")));
    std::vector<Article::Share> shares{
        {"timer late", {}, theme.hit, cycle.late},
        {"waiting for a CPU", {}, theme.waiting, cycle.waiting},
        {"asleep on a thread", {}, theme.dimText, cycle.asleep},
        {"uninterruptible", {}, theme.stalled, cycle.uninterruptible},
        {"under interrupts", {}, theme.danger, cycle.interrupted},
        {"running", {}, theme.threadColour(trace, finding.thread), cycle.running - cycle.interrupted}};
    std::erase_if(shares, [](const Article::Share& share) { return share.duration == 0; });
    article.shares(shares, clock);
    if (episode != finding.worst)
        return;
    article.heading("Evidence");
    for (const EventId event : finding.diagnosis.evidence)
        article.links(
            {{QStringLiteral("event:%1").arg(event), qt(clock.time(trace.events.time(event)) + "  " +
                                                        trace.source->typeName(trace.events.type(event)) +
                                                        ", " + labelOfCpu(trace.origin(event).cpu))}});
}

void writeCriticalPath(const Trace& trace, const CriticalPath& path, Article& article) {
    article.heading("Critical path");
    if (path.links.size() == 1 && path.links.front().distance == 0)
        article.sentence("It is not known to have slept on another thread.", true);
    if (path.isCutShort)
        article.sentence("The path is very long. This is its beginning.", true);
    std::vector<Article::Share> shares;
    for (const CriticalPath::Link& link : path.links) {
        QStringList times;
        for (const auto& [name, time] : {std::pair("ran ", link.running),
                                         {"waited ", link.waiting},
                                         {"slept or unknown ", link.blocked}}) {
            if (time > 0)
                times << name + qt(trace.clock().roundedDuration(time));
        }
        if (link.call)
            times << "for " + threadName(trace, link.call->lane.owner) + ", " +
                         oneLine(qt(sayInBinderCall(trace, *link.call)));
        shares.push_back({QString(std::min(link.distance, 6U), QChar(0x2190)) +
                              (link.distance == 0 ? "" : " ") + threadLabel(trace, link.thread),
                          link.longest ? QStringLiteral("link:%1").arg(shares.size()) : QString(),
                          article.theme().threadColour(trace, link.thread), link.total(), times.join(", ")});
    }
    listShares(std::move(shares), trace.clock(), article);
}

} // namespace wakeline
