#include "views/panels/thread_text.h"

#include "model/base/text.h"
#include "model/trace/labels.h"
#include "views/common/wording.h"

#include <fmt/core.h>

namespace wakeline {
namespace {

constexpr std::size_t mostLinesOfThread = 8;

void writeTimeByState(const Trace& trace, const ThreadSummary& summary, Article& article) {
    const Theme& theme = article.theme();
    std::vector<Article::Share> shares;
    for (const auto& [phase, colour] : {std::pair(Phase::Running, theme.running),
                                        {Phase::Woken, theme.waiting},
                                        {Phase::Preempted, blend(theme.waiting, theme.danger, 110)},
                                        {Phase::Sleeping, theme.line},
                                        {Phase::Stalled, theme.stalled}}) {
        if (summary.states.in(phase) > 0)
            shares.push_back({qt(nameOfPhase(phase)), {}, colour, summary.states.in(phase)});
    }
    if (shares.empty())
        return article.sentence("Nothing is known of its state here.", true);
    article.shares(shares, trace.clock());
}

void writeTimeByCpu(const Trace& trace, const ThreadSummary& summary, Article& article) {
    if (summary.cpus.empty())
        return;
    std::vector<CpuUsage> cpus = summary.cpus;
    std::ranges::stable_sort(cpus, std::greater(), &CpuUsage::running);
    const Theme& theme = article.theme();
    std::vector<Article::Share> shares;
    for (const CpuUsage& usage : cpus) {
        if (shares.size() < mostLinesOfThread || cpus.size() == mostLinesOfThread + 1)
            shares.push_back(
                {qt(labelOfCpu(usage.cpu)),
                 {},
                 blend(theme.accent, theme.background, 26 * static_cast<unsigned>(shares.size())),
                 usage.running});
        else if (shares.size() == mostLinesOfThread)
            shares.push_back(
                {qt(counted(cpus.size() - mostLinesOfThread, "other")), {}, theme.header, usage.running});
        else
            shares.back().duration += usage.running;
    }
    article.heading("Where it ran");
    article.shares(shares, trace.clock());
}

void writeActivationFigures(const Trace& trace, const ActivationTotals& totals, Article& article) {
    if (totals.response.count == 0)
        return;
    const Clock& clock = trace.clock();
    std::string text = counted(totals.response.count, "activation");
    if (totals.period)
        text += ", with a period of " + clock.roundedDuration(*totals.period);
    else if (totals.interval.count != 0)
        text += ", with no regular period";
    text += fmt::format(". {} runs {}.", totals.response.count == 1 ? "It" : "The median one",
                        clock.roundedDuration(totals.running.p50));
    if (totals.dutyCycle)
        text += fmt::format(" The duty cycle is {:.1f}\u00a0%.", *totals.dutyCycle * 100);
    if (totals.incomplete != 0)
        text += fmt::format(" Left out: {} incomplete.",
                            groupedNumber(static_cast<std::uint64_t>(totals.incomplete)));
    if (!trace.hasWakeups)
        text += " With no wakeups recorded, each starts when it first runs.";
    article.sentence(qt(text));
}

void writeWakersOfThread(const Trace& trace, const ThreadSummary& summary, Article& article) {
    article.heading("Woken by");
    if (summary.wakers.empty())
        return article.sentence(trace.hasWakeups ? "Nothing woke it here." : "No wakeups were recorded.",
                                true);
    for (const WakerTotals& waker :
         std::span(summary.wakers).first(std::min(mostLinesOfThread, summary.wakers.size()))) {
        const QString times = qt(", " + counted(static_cast<std::uint64_t>(waker.count), "time"));
        if (waker.waker == noThread || waker.waker == idleThread)
            article.sentence(oneLine(qt(nameOfWaker(trace, waker))) + times);
        else
            article.links(
                {{QStringLiteral("thread:%1").arg(waker.waker), threadLabel(trace, waker.waker) + times}});
    }
    if (summary.wakers.size() > mostLinesOfThread)
        article.sentence(qt("Selection lists all " + groupedNumber(summary.wakers.size()) + " under Wakers."),
                         true);
}

void writeMigrationsOfThread(const Trace& trace, const ThreadSummary& summary, Article& article) {
    std::vector<std::pair<std::pair<ShortCpu, ShortCpu>, std::int64_t>> routes(summary.migrations.begin(),
                                                                               summary.migrations.end());
    std::ranges::stable_sort(routes, std::greater(), [](const auto& route) { return route.second; });
    std::uint64_t all = 0;
    Properties rows;
    for (const auto& [cpus, count] : routes) {
        all += static_cast<std::uint64_t>(count);
        if (std::cmp_less(rows.size(), mostLinesOfThread))
            rows.emplace_back(
                qt(labelOfCpu(cpuOrNone(cpus.first)) + " to " + labelOfCpu(cpuOrNone(cpus.second))),
                qt(groupedNumber(static_cast<std::uint64_t>(count))));
    }
    article.heading(all == 0 ? "No migration" : qt(counted(all, "migration")));
    if (routes.size() > mostLinesOfThread)
        rows.emplace_back("and so on", qt(counted(routes.size() - mostLinesOfThread, "rarer route")));
    if (all != 0)
        article.properties(rows);
    if (all != 0 && trace.migrations.empty())
        article.sentence(
            "The trace has no migration events, so these are its runs on another CPU than the one before.",
            true);
}

} // namespace

void writeThreadSummary(const Trace& trace, const ThreadSummary& summary, Article& article) {
    if (summary.range != trace.loadedTimes())
        article.sentence(
            qt("In the window of " + trace.clock().roundedDuration(summary.range.length()) + "."), true);
    if (trace.scheduleGaps.overlaps(summary.range))
        article.sentence("Events are missing, and time in a gap counts to nothing.", true);
    if (!trace.hasSwitches)
        return article.sentence("No switches were recorded, so nothing is known of when it ran.", true);
    writeActivationFigures(trace, summary.totals, article);
    writeTimeByState(trace, summary, article);
    writeTimeByCpu(trace, summary, article);
    writeWakersOfThread(trace, summary, article);
    writeMigrationsOfThread(trace, summary, article);
}

} // namespace wakeline
