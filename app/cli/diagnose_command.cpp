#include "app/cli/breakdown_json.h"
#include "app/cli/commands.h"
#include "app/cli/fleet.h"
#include "app/cli/json.h"
#include "app/cli/terminal.h"
#include "model/analysis/breakdown_text.h"
#include "model/analysis/findings/finding_text.h"
#include "model/analysis/gate.h"
#include "model/base/text.h"
#include "model/filter/row_filter.h"
#include "model/tables/findings_table.h"
#include "model/trace/labels.h"

#include <fmt/format.h>

namespace wakeline {
namespace {

/// A finding keeps its rank when a filter leaves out those before it.
using RankedFinding = std::pair<std::size_t, const Finding*>;

std::optional<CallExplanation> longestCallOf(const Trace& trace, const Breakdown& breakdown, const Job& job) {
    std::optional<IntervalRef> longest;
    for (const Breakdown::Part& part : breakdown.parts) {
        if (part.kind == Breakdown::Kind::Binder && part.longest &&
            (!longest ||
             intervalOf(trace, *part.longest).times.length() > intervalOf(trace, *longest).times.length()))
            longest = part.longest;
    }
    EventProbe probe(trace);
    return longest ? std::optional(explainCall(trace, probe, *longest, job)) : std::nullopt;
}

Json jsonOfWork(const Trace& trace, const AppWork& work, const Job& job) {
    const std::optional<CallExplanation> call = longestCallOf(trace, work.breakdown, job);
    Json json{{"expected_dur_ns", orNull(work.expected)},
              {"jank", work.jank.empty() ? Json() : Json(work.jank)},
              {"longest_call", call ? jsonOfCall(trace, *call) : Json()}};
    json.update(jsonOfBreakdown(trace, work.breakdown));
    return json;
}

std::string textOfWork(const Trace& trace, const AppWork& work, const Job& job) {
    constexpr std::size_t mostParts = 6;
    const Breakdown& breakdown = work.breakdown;
    const Clock& clock = trace.clock();
    std::string text;
    const auto addLine = [&](Duration duration, const std::string& label) {
        text += fmt::format("   {:>10.3f} ms  {}\n", static_cast<double>(duration) / 1e6, printable(label));
    };
    Duration rest = breakdown.times.length();
    for (std::size_t at = 0; at < std::min(mostParts, breakdown.parts.size()) && !breakdown.legs.empty();
         ++at) {
        addLine(breakdown.parts[at].duration, labelOfPart(trace, breakdown, breakdown.parts[at]));
        rest -= breakdown.parts[at].duration;
    }
    if (breakdown.parts.size() > mostParts)
        addLine(rest, counted(breakdown.parts.size() - mostParts, "other"));
    text += breakdown.spans.empty() ? "" : "   Longest spans, less those inside them:\n";
    for (const auto& [span, self] : breakdown.spans)
        addLine(self, labelOfSpan(trace, span));
    if (const std::optional<CallExplanation> call = longestCallOf(trace, breakdown, job))
        text += fmt::format("   Longest binder call, at {}: {}\n",
                            clock.timeWithUnit(intervalOf(trace, call->call).times.start),
                            printable(sayWhatCallWaitedFor(trace, *call)));
    return text;
}

Json jsonOfEpisode(const Trace& trace, const Episode& episode, const Job& job) {
    const Activation& cycle = episode.harm.activation;
    Json json{{"ts_ns", episode.times.start},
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
    if (episode.work)
        json.update(jsonOfWork(trace, *episode.work, job));
    return json;
}

Json jsonOfFindings(const Trace& trace, const Findings& all, std::span<const RankedFinding> chosen,
                    const Job& job) {
    Json json{{"findings", Json::array()},
              {"checked",
               {{"threads", all.threads},
                {"periodic_threads", all.periodicThreads},
                {"real_time_threads", all.realTimeThreads},
                {"activations", all.activations},
                {"frames", all.frames}}},
              {"limits", limitsOfFindings(trace)}};
    EventProbe probe(trace);
    for (const auto& [rank, finding] : chosen) {
        Json one = jsonOf(trace, *finding, rank);
        one.update({{"app", finding->app.empty() ? Json() : Json(finding->app)},
                    {"episodes", Json::array()},
                    {"evidence", Json::array()}});
        for (const Episode& episode : finding->episodes)
            one["episodes"].push_back(jsonOfEpisode(trace, episode, job));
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
                           std::size_t top, const Job& job) {
    const Clock& clock = trace.clock();
    std::string text = chosen.empty() ? headlineOfNoFinding(trace) + "\n\n" : "";
    for (const auto& [rank, finding] : chosen.first(std::min(top, chosen.size()))) {
        text += fmt::format("{}. {}\n", rank, printable(summaryOf(trace, *finding)));
        if (const std::string advice = adviceOf(trace, *finding); !advice.empty())
            text += fmt::format("   {}\n", printable(advice));
        std::string about = ", " + labelOfPriority(finding->rhythm.priority);
        if (const std::shared_ptr<const AppWork>& work = finding->worstEpisode().work) {
            text += textOfWork(trace, *work, job);
            about = work->jank.empty() ? "" : ". " + printable(work->jank);
        } else if (finding->rhythm.period) {
            about += ", every " + clock.roundedDuration(*finding->rhythm.period);
        }
        text += fmt::format("   Thread {}{}. {} at {}.\n\n", trace.threads[finding->thread].tid, about,
                            finding->episodes.size() == 1
                                ? "One episode,"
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

void writeFindings(const Trace& trace, std::span<const RankedFinding> chosen, RowSink& sink) {
    sink.begin(columnsOf(Table::Findings));
    TableRow row;
    for (const auto& [rank, finding] : chosen) {
        row.clear();
        fillFindingRow(trace, *finding, rank, row);
        sink.add(row.cells);
    }
    sink.finish();
}

ExitStatus listFindings(const Arguments& arguments, const Shared<Trace>& trace, Fleet& fleet) {
    constexpr std::size_t defaultTop = 10;
    Job& job = fleet.job();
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
    if (fleet.wantsRows())
        fleet.addRows(columnsOf(Table::Findings),
                      [&](RowSink& sink) { writeFindings(*trace, listed, sink); });
    else if (arguments.json)
        fleet.addJson(jsonOfFindings(*trace, findings, listed, job), {"findings"});
    else
        fleet.addText(textOfFindings(*trace, findings, chosen, arguments.top.value_or(defaultTop), job));
    const std::vector<std::string> doubts = doubtsAbout(arguments.filter, *trace, Table::Findings);
    printWarnings(*trace, doubts);
    if (!arguments.failOnFinding)
        return ExitStatus::Done;
    // Every app has to start, so an ordinary start fails only a gate that asks about starts.
    if (!contains(arguments.filter, symptomName(Symptom::AppStart)))
        std::erase_if(chosen, [](const RankedFinding& one) { return one.second->isOrdinary; });
    if (!chosen.empty()) {
        printError(fmt::format("{}: {}.", titleOfTrace(*trace), counted(chosen.size(), "finding")));
        return ExitStatus::OverLimit;
    }
    std::string reason = doubts.empty() ? sayMissingTracks(*trace, arguments.tids, {}) : doubts.front();
    if (reason.empty())
        reason = whyFindingsMayHide(*trace, {WaitKind::All, query.range, query.threads}, job);
    if (!reason.empty())
        throw Error(fmt::format("Cannot apply --fail-on-finding to {}. {}", titleOfTrace(*trace), reason));
    return ExitStatus::Done;
}

} // namespace

ExitStatus runDiagnose(const Arguments& arguments) {
    return Fleet::runByMachine(arguments, std::bind_front(listFindings, std::cref(arguments)));
}

} // namespace wakeline
