#include "views/panels/why_text.h"

#include "model/base/text.h"
#include "views/common/wording.h"

namespace wakeline {
namespace {

constexpr std::size_t mostListed = 12;

QRgb colourOfShare(const Trace& trace, const Explanation::Part& part, const Theme& theme) {
    switch (part.cause) {
    case Explanation::Cause::Thread: return theme.threadColour(trace, part.thread);
    case Explanation::Cause::Irq: return theme.danger;
    case Explanation::Cause::Softirq: return theme.stalled;
    case Explanation::Cause::Idle: return theme.line;
    case Explanation::Cause::Unknown: break;
    }
    return theme.dimText;
}

/// Lists the first shares, and one more for all the rest, so that the figures still add up.
void listShares(std::vector<Article::Share> shares, const Clock& clock, Article& article) {
    if (shares.size() > mostListed) {
        Article::Share rest{
            qt(counted(shares.size() - mostListed + 1, "other")), {}, article.theme().header, 0};
        for (; shares.size() >= mostListed; shares.pop_back())
            rest.duration += shares.back().duration;
        shares.push_back(rest);
    }
    article.shares(shares, clock);
}

} // namespace

void writeExplanation(const Trace& trace, const Explanation& explanation, Article& article) {
    article.sentence(oneLine(qt(explanation.summary)));
    const bool hasMoved = std::ranges::any_of(explanation.parts, [&](const Explanation::Part& part) {
        return part.cpu != explanation.parts.front().cpu;
    });
    std::vector<Article::Share> shares;
    for (const Explanation::Part& part : explanation.parts)
        shares.push_back(
            {oneLine(qt(labelOfPart(trace, part))) +
                 (hasMoved && part.cpu != noCpu ? QStringLiteral(", CPU %1").arg(part.cpu) : QString()),
             part.thread == noThread ? QString() : QStringLiteral("share:%1").arg(shares.size()),
             colourOfShare(trace, part, article.theme()), part.duration});
    listShares(std::move(shares), trace.clock(), article);
    if (!explanation.idleElsewhere.empty())
        article.sentence(qt(explanation.idleElsewhere));
    if (explanation.wait.waker)
        article.sentence("Woken by " + wakerLabel(trace, *explanation.wait.waker) + '.');
    for (const std::string& caveat : explanation.caveats)
        article.sentence(qt(caveat), true);
}

void writeCriticalPath(const Trace& trace, const CriticalPath& path, Article& article) {
    article.heading("Critical path");
    if (path.links.size() == 1)
        article.sentence("No other thread is known to have held it up.", true);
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
        shares.push_back({QString(std::min(link.distance, 6U), QChar(0x2190)) +
                              (link.distance == 0 ? "" : " ") + threadLabel(trace, link.thread),
                          link.longest ? QStringLiteral("link:%1").arg(shares.size()) : QString(),
                          article.theme().threadColour(trace, link.thread), link.total(), times.join(", ")});
    }
    listShares(std::move(shares), trace.clock(), article);
}

} // namespace wakeline
