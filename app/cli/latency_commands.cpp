#include "app/cli/commands.h"
#include "app/cli/fleet.h"
#include "app/cli/json.h"
#include "app/cli/terminal.h"
#include "model/analysis/findings/finding_text.h"
#include "model/analysis/gate.h"
#include "model/analysis/latency.h"
#include "model/base/text.h"
#include "model/filter/filter.h"
#include "model/filter/row_filter.h"
#include "model/reports/results.h"
#include "model/source/advice.h"
#include "model/trace/labels.h"
#include "parsers/open_trace.h"

#include <fmt/format.h>

namespace wakeline {
namespace {

Json figuresOf(const WaitStatistics& waits) {
    const auto known = [&](Duration length) { return waits.count == 0 ? Json() : Json(length); };
    const auto inexact = [](WaitStatistics::Inexact some) {
        return Json{{"count", some.count}, {"max_ns", some.count == 0 ? Json() : Json(some.max)}};
    };
    return {{"count", waits.count},
            {"p50_ns", known(waits.p50)},
            {"p99_ns", known(waits.p99)},
            {"max_ns", waits.hasMax() ? Json(waits.max) : Json()},
            {"total_ns", waits.total},
            {"at_least", inexact(waits.atLeast)},
            {"at_most", inexact(waits.atMost)},
            {"unjudged", inexact(waits.unjudged)}};
}

std::string_view kindName(WaitKind kind) {
    return waitKindNames[static_cast<std::size_t>(kind)];
}

WaitQuery queryOf(const Shared<Trace>& trace, const Arguments& arguments) {
    WaitQuery query{arguments.kind, checkTrace(*trace, arguments.range)};
    query.realTimeOnly = arguments.realTime;
    if (!arguments.filter.empty())
        query.accepts = [filter = RowFilter(arguments.filter, *trace, Table::Waits)](IntervalRef wait) {
            return filter.matches(wait);
        };
    if (!arguments.tids.empty())
        query.threads = threadsWithTids(*trace, arguments.tids);
    if (!arguments.cpus.empty())
        query.cpus = arguments.cpus;
    printWarnings(*trace, doubtsAbout(arguments.filter, *trace, Table::Waits));
    printWarning(*trace, whyNoWaits(*trace, query));
    return query;
}

/// Warns of the ways in which a filter can leave no wait by mistake.
void explainEmptyRanking(const Arguments& arguments) {
    warnIfOnlyWords(arguments.filter);
    if (arguments.kind == WaitKind::Wakeup && contains(arguments.filter, "preempt"))
        printWarning("Waits after a preemption are ranked only with --kind preempt or all.");
}

ExitStatus applyLimit(const Trace& trace, const WaitQuery& query, const Arguments& arguments, Job& job) {
    const auto cannotJudge = [&](std::string_view reason) {
        return Error(fmt::format("Cannot apply --fail-over to {}. {}", titleOfTrace(trace), reason));
    };
    const Duration limit = arguments.failOver.value_or(TimeArgument()).resolve(trace.clock(), 0);
    const Verdict verdict = judgeWaits(trace, query, limit, job);
    if (verdict.outcome == Verdict::Outcome::Fails) {
        printError(fmt::format("{}: {}", titleOfTrace(trace), verdict.reason));
        return ExitStatus::OverLimit;
    }
    if (const std::string missing = sayMissingTracks(trace, arguments.tids, arguments.cpus); !missing.empty())
        throw cannotJudge(missing);
    if (verdict.outcome == Verdict::Outcome::CannotJudge)
        throw cannotJudge(verdict.reason);
    return ExitStatus::Done;
}

Shared<Trace> loadSecondTrace(CommandJob& job) {
    try {
        return job.loadOne(1);
    } catch (const SeveralTraces& choice) {
        throw Error(fmt::format("{} For the second trace, the option is --after-member.", choice.what()));
    }
}

/// `nameKey` is the key of a row's name.
Json jsonOfRows(const Comparison& comparison, std::size_t top, const char* nameKey) {
    Json rows = Json::array();
    for (const Comparison::Row& row :
         std::span(comparison.rows).first(std::min(top, comparison.rows.size()))) {
        Json& json = rows.emplace_back(Json{{nameKey, row.name}});
        if (!row.kind.empty())
            json["kind"] = row.kind;
        json.update({{"before", !row.before.hasRanked() ? Json() : figuresOf(row.before)},
                     {"after", !row.after.hasRanked() ? Json() : figuresOf(row.after)},
                     {"p99_change_ns", row.isMatched() ? Json(row.after.p99 - row.before.p99) : Json()},
                     {"ranked", row.isRanked()}});
    }
    return rows;
}

Json jsonOfCpuTime(std::span<const CpuTimeChange> changes, std::size_t top) {
    const auto jsonOfSide = [](CpuTimeChange::Side side) {
        return Json{{"running_ns", side.running}, {"cpu_share", side.share}};
    };
    Json rows = Json::array();
    for (const CpuTimeChange& change : changes.first(std::min(top, changes.size())))
        rows.push_back({{"comm", change.name},
                        {"before", jsonOfSide(change.before)},
                        {"after", jsonOfSide(change.after)},
                        {"cpu_share_change", change.growth()}});
    return rows;
}

/// Activations that cannot be compared are no reason to withhold the rest.
Comparison compareActivationsIfAlike(ComparedRange before, ComparedRange after, Job& job) {
    try {
        return compareLengths(before, after, Lengths::OfActivations, job);
    } catch (const Error& error) {
        printWarning(error.what());
        return {};
    }
}

/// The table of a comparison, with what it leaves unranked.
std::string comparisonText(const Clock& clock, const Shared<Comparison>& comparison,
                           std::optional<Lengths> what, std::size_t top) {
    const std::string note = sayUnranked(*comparison);
    return tableText(comparisonRows(clock, comparison, what), top) +
           (note.empty() ? "" : "  " + note + '\n') + '\n';
}

ExitStatus rankWaits(const Arguments& arguments, const Shared<Trace>& trace, Fleet& fleet) {
    constexpr std::size_t defaultTop = 10;
    Job& job = fleet.job();
    const Clock& clock = trace->clock();
    if (arguments.failOver && !clock.countsNanoseconds)
        throw Error(fmt::format("Cannot apply --fail-over to {}: its clock counts ticks, not time.",
                                titleOfTrace(*trace)));
    const WaitQuery query = queryOf(trace, arguments);
    const std::size_t top = arguments.top.value_or(defaultTop);
    const auto report = share(latencyReport(*trace, query, job));
    const auto worst = share(worstWaits(*trace, query, top, job));
    if (fleet.wantsRows()) {
        RowsCursor threads(latencyRows(trace, report));
        fleet.addRows(threads.columns(), [&](RowSink& sink) { writeRows(threads, sink, job); });
    } else if (arguments.json) {
        Json json{{"kind", kindName(query.kind)}, {"time_unit", timeUnitOf(clock)}};
        json.update(figuresOf(report->all));
        json.update({{"worst", Json::array()}, {"threads", Json::array()}});
        for (const StateRef wait : *worst)
            json["worst"].push_back(jsonOf(*trace, waitAt(*trace, wait.thread, wait.index).value_or(Wait())));
        for (const auto& [thread, waits] : report->threads) {
            json["threads"].push_back({{"tid", tidOf(*trace, thread)}, {"comm", trace->threadName(thread)}});
            json["threads"].back().update(figuresOf(waits));
        }
        fleet.addJson(std::move(json), {"worst", "threads"});
    } else {
        std::string text = sayWaits(clock, query.kind, report->all) + '\n';
        if (!worst->empty())
            text += "\nWorst waits:\n" + tableText(waitRows(trace, worst), top);
        if (report->all.unjudged.count != 0)
            text += sayUnjudged(*trace, report->all.unjudged.count) + '\n';
        if (!worst->empty())
            text += "\nThreads:\n" + tableText(latencyRows(trace, report), top);
        fleet.addText(text);
    }
    if (!report->all.hasRanked())
        explainEmptyRanking(arguments);
    return arguments.failOver ? applyLimit(*trace, query, arguments, job) : ExitStatus::Done;
}

} // namespace

ExitStatus runLatency(const Arguments& arguments) {
    return Fleet::runByMachine(arguments, std::bind_front(rankWaits, std::cref(arguments)));
}

ExitStatus runCompare(const Arguments& arguments) {
    CommandJob job(arguments);
    auto before = job.loadOne();
    auto after = loadSecondTrace(job);
    before = alignedWith(before, *after, arguments.kind, job);
    after = alignedWith(after, *before, arguments.kind, job);
    const WaitQuery beforeQuery = queryOf(before, arguments);
    const WaitQuery afterQuery = queryOf(after, arguments);
    const auto comparison = share(compare(*before, beforeQuery, *after, afterQuery, job));
    const FindingChanges changes = compareFindings(*before, beforeQuery.range, *after, afterQuery.range, job);
    if (comparison->rows.empty())
        explainEmptyRanking(arguments);
    const ComparedRange first{*before, beforeQuery.range};
    const ComparedRange second{*after, afterQuery.range};
    const auto spans = share(compareLengths(first, second, Lengths::OfSpans, job));
    const auto activations = share(compareActivationsIfAlike(first, second, job));
    const auto cpuTime = share(compareCpuTime(first, second, job));
    const std::size_t top = arguments.top.value_or(SIZE_MAX);
    if (!arguments.json) {
        constexpr std::size_t defaultTop = 10;
        const Clock& clock = before->clock();
        const std::size_t few = arguments.top.value_or(defaultTop);
        print("Before: " + sayWaits(clock, arguments.kind, comparison->all.before) +
              "\nAfter:  " + sayWaits(after->clock(), arguments.kind, comparison->all.after) + "\n\n" +
              comparisonText(clock, comparison, {}, top));
        if (!spans->rows.empty())
            print("Spans:\n" + comparisonText(clock, spans, Lengths::OfSpans, few));
        if (!activations->rows.empty())
            print("Activations, from the waking to the next sleep for more work:\n" +
                  comparisonText(clock, activations, Lengths::OfActivations, few));
        if (!cpuTime->empty())
            print("CPU time:\n" + tableText(cpuTimeRows(clock, cpuTime), few) + '\n');
        for (const std::string& line : linesOfChanges(*before, *after, changes))
            print(printable(line) + '\n');
        return ExitStatus::Done;
    }
    Json json{{"kind", kindName(arguments.kind)},
              {"time_unit", timeUnitOf(before->clock())},
              {"before", figuresOf(comparison->all.before)},
              {"after", figuresOf(comparison->all.after)},
              {"threads", jsonOfRows(*comparison, top, "comm")},
              {"new_findings", Json::array()},
              {"gone_findings", Json::array()},
              {"spans", jsonOfRows(*spans, top, "name")},
              {"activations", jsonOfRows(*activations, top, "comm")},
              {"cpu_time", jsonOfCpuTime(*cpuTime, top)}};
    for (const auto& [rank, finding] : changes.added)
        json["new_findings"].push_back(jsonOf(*after, finding, rank));
    for (const auto& [rank, finding] : changes.gone)
        json["gone_findings"].push_back(jsonOf(*before, finding, rank));
    print(jsonText(json));
    return ExitStatus::Done;
}

} // namespace wakeline
