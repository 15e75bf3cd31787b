#include "app/cli/commands.h"
#include "app/cli/json.h"
#include "app/cli/terminal.h"
#include "model/analysis/findings/finding_text.h"
#include "model/analysis/gate.h"
#include "model/filter/row_filter.h"
#include "model/tables/findings_table.h"
#include "model/trace/labels.h"

#include <fmt/format.h>

namespace wakeline {
namespace {

/// A finding keeps its rank when a filter leaves out those before it.
using RankedFinding = std::pair<std::size_t, const Finding*>;

Json jsonOfEpisode(const Episode& episode) {
    const Activation& cycle = episode.harm.activation;
    return {{"ts_ns", episode.times.start},
            {"dur_ns", episode.times.length()},
            {"missed", episode.harm.missedPeriods},
            {"activation",
             {{"ts_ns", cycle.times.start},
              {"dur_ns", cycle.times.length()},
              {"late_ns", cycle.late},
              {"waiting_ns", cycle.waiting},
              {"asleep_ns", cycle.asleep},
              {"uninterruptible_ns", cycle.uninterruptible},
              {"interrupted_ns", cycle.interrupted},
              {"running_ns", cycle.running}}}};
}

Json jsonOfFindings(const Trace& trace, const Findings& all, std::span<const RankedFinding> chosen) {
    Json json{{"findings", Json::array()},
              {"checked",
               {{"threads", all.threads},
                {"periodic_threads", all.periodicThreads},
                {"real_time_threads", all.realTimeThreads},
                {"activations", all.activations}}},
              {"limits", limitsOfFindings(trace)}};
    EventProbe probe(trace);
    for (const auto& [rank, finding] : chosen) {
        Json one = jsonOf(trace, *finding, rank);
        one.update({{"episodes", Json::array()}, {"evidence", Json::array()}});
        for (const Episode& episode : finding->episodes)
            one["episodes"].push_back(jsonOfEpisode(episode));
        for (const EventId event : finding->diagnosis.evidence)
            one["evidence"].push_back({{"index", event},
                                       {"ts_ns", trace.events.time(event)},
                                       {"cpu", cpuOf(trace.origin(event).cpu)},
                                       {"event", trace.source->typeName(trace.events.type(event))},
                                       {"details", probe.text(event)}});
        json["findings"].push_back(std::move(one));
    }
    return json;
}

std::string textOfFindings(const Trace& trace, const Findings& all, std::span<const RankedFinding> chosen,
                           std::size_t top) {
    const Clock& clock = trace.clock();
    std::string text = chosen.empty() ? headlineOfNoFinding(trace) + "\n\n" : "";
    for (const auto& [rank, finding] : chosen.first(std::min(top, chosen.size()))) {
        text += fmt::format("{}. {}\n", rank, printable(summaryOf(trace, *finding)));
        if (const std::string advice = adviceOf(trace, *finding); !advice.empty())
            text += fmt::format("   {}\n", printable(advice));
        text += fmt::format(
            "   Thread {}, {}{}. {} at {}.\n\n", trace.threads[finding->thread].tid,
            labelOfPriority(finding->rhythm.priority),
            finding->rhythm.period ? ", every " + clock.roundedDuration(*finding->rhythm.period) : "",
            finding->episodes.size() == 1 ? "One episode,"
                                          : counted(finding->episodes.size(), "episode") + ", the worst",
            clock.timeWithUnit(finding->worstEpisode().times.start));
    }
    if (chosen.size() > top)
        text += fmt::format("And {} more; --top N lists them.\n\n", groupedNumber(chosen.size() - top));
    text += sayChecked(all) + '\n';
    for (const std::string& limit : limitsOfFindings(trace))
        text += limit + '\n';
    return text;
}

} // namespace

ExitStatus runDiagnose(const Arguments& arguments) {
    constexpr std::size_t defaultTop = 10;
    CommandJob job(arguments);
    const auto trace = job.load();
    FindingQuery query{checkTrace(*trace, arguments.range)};
    if (!arguments.tids.empty())
        query.threads = threadsWithTids(*trace, arguments.tids);
    const RowFilter filter(arguments.filter, *trace, Table::Findings);
    const Findings findings = diagnose(*trace, query, job);
    std::vector<RankedFinding> chosen;
    TableRow row;
    for (std::size_t rank = 1; rank <= findings.ranked.size(); ++rank, row.clear()) {
        fillFindingRow(*trace, findings.ranked[rank - 1], rank, row);
        if (filter.matches(row))
            chosen.emplace_back(rank, &findings.ranked[rank - 1]);
    }
    const std::span<const RankedFinding> listed(
        chosen.data(), std::min(chosen.size(), arguments.top.value_or(chosen.size())));
    print(arguments.json ? jsonText(jsonOfFindings(*trace, findings, listed))
                         : textOfFindings(*trace, findings, chosen, arguments.top.value_or(defaultTop)));
    const std::vector<std::string> doubts = doubtsAbout(arguments.filter, *trace, Table::Findings);
    printWarnings(*trace, doubts);
    if (!arguments.failOnFinding)
        return ExitStatus::Done;
    if (!chosen.empty()) {
        printError(fmt::format("{}: {}.", trace->path, counted(chosen.size(), "finding")));
        return ExitStatus::OverLimit;
    }
    std::string reason = doubts.empty() ? sayMissingTracks(*trace, arguments.tids, {}) : doubts.front();
    if (reason.empty())
        reason = whyFindingsMayHide(*trace, {WaitKind::All, query.range, query.threads}, job);
    if (!reason.empty())
        throw Error(fmt::format("Cannot apply --fail-on-finding to {}. {}", trace->path, reason));
    return ExitStatus::Done;
}

} // namespace wakeline
