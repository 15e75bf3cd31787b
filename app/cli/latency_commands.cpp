#include "app/cli/commands.h"
#include "app/cli/json.h"
#include "app/cli/terminal.h"
#include "model/analysis/explanation.h"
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

template <typename T>
Json orNull(const std::optional<T>& value) {
    return value ? Json(*value) : Json();
}

Json tidOf(const Trace& trace, ThreadId thread) {
    return thread == noThread ? Json() : Json(trace.threads[thread].tid);
}

Json cpuOf(std::uint32_t cpu) {
    return cpu == noCpu ? Json() : Json(cpu);
}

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

Json jsonOf(const Trace& trace, const Wait& wait) {
    Json waker;
    if (wait.waker)
        waker = {{"context",
                  wait.waker->context == Context::Unknown ? Json() : Json(contextName(wait.waker->context))},
                 {"tid", tidOf(trace, wait.waker->thread)},
                 {"comm", wait.waker->thread == noThread
                              ? Json()
                              : Json(trace.threadName(wait.waker->thread, wait.waker->event))},
                 {"cpu", cpuOf(trace.origin(wait.waker->event).cpu)},
                 {"ts_ns", trace.events.time(wait.waker->event)},
                 {"description", labelOfWaker(trace, *wait.waker)}};
    return {{"ts_ns", wait.times.start},
            {"dur_ns", wait.times.length()},
            {"tid", tidOf(trace, wait.thread)},
            {"comm", trace.threadName(wait.thread, wait.startEvent)},
            {"kind", wait.waker ? "wakeup" : "preempt"},
            {"prio", orNull(wait.priority)},
            {"cpu", orNull(wait.cpu)},
            {"complete", wait.complete},
            {"bound", wait.bound == Bound::None ? Json() : Json(boundName(wait.bound))},
            {"waker", waker}};
}

Json jsonOf(const Trace& trace, const Explanation& explanation) {
    Json json = jsonOf(trace, explanation.wait);
    json.update({{"time_unit", timeUnitOf(trace.clock())},
                 {"summary", explanation.summary},
                 {"parts", Json::array()},
                 {"idle_cpus", Json::array()},
                 {"caveats", explanation.caveats}});
    for (const Explanation::Part& part : explanation.parts)
        json["parts"].push_back({{"cause", causeName(part.cause)},
                                 {"tid", tidOf(trace, part.thread)},
                                 {"name", part.name},
                                 {"prio", orNull(part.priority)},
                                 {"cpu", cpuOf(part.cpu)},
                                 {"dur_ns", part.duration}});
    for (const auto& [cpu, idle] : explanation.idleCpus)
        json["idle_cpus"].push_back({{"cpu", cpu}, {"dur_ns", idle}});
    return json;
}

std::string_view kindName(WaitKind kind) {
    return waitKindNames[static_cast<std::size_t>(kind)];
}

std::string sentenceOf(const Clock& clock, WaitKind kind, const WaitStatistics& waits) {
    constexpr std::array causes{" after a wakeup", " after a preemption", ""};
    std::string text = counted(waits.count, "complete wait") + causes[static_cast<std::size_t>(kind)];
    if (waits.count != 0)
        text += fmt::format(
            ": p50 {}, p99 {}, maximum {}{}", clock.exactDuration(waits.p50), clock.exactDuration(waits.p99),
            signOfBound(waits.atLeast.max == waits.max && waits.atLeast.count != 0 ? Bound::AtLeast
                                                                                   : Bound::Exact),
            clock.exactDuration(waits.max));
    text += '.';
    if (waits.atLeast.count != 0)
        text += fmt::format(" {} still under way at the end (≥), the longest for {}.",
                            counted(waits.atLeast.count, "wait"), clock.exactDuration(waits.atLeast.max));
    if (waits.atMost.count != 0)
        text += fmt::format(" {} with events missing on another CPU (≤), up to {}.",
                            counted(waits.atMost.count, "wait"), clock.exactDuration(waits.atMost.max));
    return text + '\n';
}

WaitQuery queryOf(const Shared<Trace>& trace, const Arguments& arguments) {
    WaitQuery query{arguments.kind, checkTrace(*trace, arguments.window)};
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
        return Error(fmt::format("Cannot apply --fail-over to {}. {}", trace.path, reason));
    };
    const Duration limit = arguments.failOver.value_or(TimeArgument()).resolve(trace.clock(), 0);
    const Verdict verdict = judgeWaits(trace, query, limit, job);
    if (verdict.outcome == Verdict::Outcome::Fails) {
        printError(fmt::format("{}: {}", trace.path, verdict.reason));
        return ExitStatus::OverLimit;
    }
    for (const Tid tid : arguments.tids) {
        if (trace.threadFinder.find(tid, 0) == noThread)
            throw cannotJudge(fmt::format("It has no thread {}.", tid));
    }
    if (!arguments.cpus.empty() && *arguments.cpus.rbegin() >= trace.cpus.size())
        throw cannotJudge(fmt::format("It has no CPU {}.", *arguments.cpus.rbegin()));
    if (verdict.outcome == Verdict::Outcome::CannotJudge)
        throw cannotJudge(verdict.reason);
    return ExitStatus::Done;
}

Shared<Trace> loadSecondTrace(const Arguments& arguments, Job& job) {
    try {
        return arguments.traceAt(arguments.operand, 1).load(job);
    } catch (const SeveralTraces& choice) {
        throw Error(fmt::format("{} For the second trace, the option is --after-member.", choice.what()));
    }
}

/// Prints why, if the thread is not waiting at that time.
std::optional<StateRef> waitToExplain(const Trace& trace, Tid tid, Timestamp time) {
    if (trace.threadFinder.find(tid, 0) == noThread) {
        printError(fmt::format("{} has no thread {}.", trace.path, tid));
        return std::nullopt;
    }
    std::string complaint = fmt::format("Thread {} has no waits in {}.", tid, trace.path);
    if (const std::optional<StateRef> state = waitNear(trace, tid, time)) {
        const TimeRange times = trace.threads[state->thread].states.times(trace.events, state->index);
        if (times.contains(time))
            return state;
        const Clock& clock = trace.clock();
        complaint =
            fmt::format("Thread {} of {} is not waiting at {}. Its nearest wait runs from {} to {}.", tid,
                        trace.path, clock.time(time), clock.time(times.start), clock.time(times.end));
    }
    printError(trimmed(fmt::format("{} {}", complaint, whyNoWaits(trace, WaitQuery()))));
    return std::nullopt;
}

} // namespace

ExitStatus runLatency(const Arguments& arguments) {
    constexpr std::size_t defaultTop = 10;
    Job job(arguments.threads);
    const auto trace = arguments.traceAt(arguments.file).load(job);
    const Clock& clock = trace->clock();
    if (arguments.failOver && !clock.countsNanoseconds)
        throw Error(
            fmt::format("Cannot apply --fail-over to {}: its clock counts ticks, not time.", trace->path));
    const WaitQuery query = queryOf(trace, arguments);
    const std::size_t top = arguments.top.value_or(defaultTop);
    const auto report = share(latencyReport(*trace, query, job));
    const auto worst = share(worstWaits(*trace, query, top, job));
    if (arguments.json) {
        Json json{{"kind", kindName(query.kind)}, {"time_unit", timeUnitOf(clock)}};
        json.update(figuresOf(report->all));
        json.update({{"worst", Json::array()}, {"threads", Json::array()}});
        for (const StateRef wait : *worst)
            json["worst"].push_back(jsonOf(*trace, waitAt(*trace, wait.thread, wait.index).value_or(Wait())));
        for (const auto& [thread, waits] : report->threads) {
            json["threads"].push_back({{"tid", tidOf(*trace, thread)}, {"comm", trace->threadName(thread)}});
            json["threads"].back().update(figuresOf(waits));
        }
        print(jsonText(json));
    } else {
        std::string text = sentenceOf(clock, query.kind, report->all);
        if (!worst->empty())
            text += "\nWorst waits:\n" + tableText(waitRows(trace, worst), top);
        if (report->all.unjudged.count != 0)
            text += sayUnjudged(*trace, report->all.unjudged.count) + '\n';
        if (!worst->empty())
            text += "\nThreads:\n" + tableText(latencyRows(trace, report), top);
        print(text);
    }
    if (!report->all.hasRanked())
        explainEmptyRanking(arguments);
    return arguments.failOver ? applyLimit(*trace, query, arguments, job) : ExitStatus::Done;
}

ExitStatus runExplain(const Arguments& arguments) {
    Job job(arguments.threads);
    const auto trace = arguments.traceAt(arguments.file).load(job);
    const TimeRange range = checkTrace(*trace, arguments.window);
    const Timestamp time = arguments.at.value_or(TimeArgument()).resolve(trace->clock(), trace->times.start);
    if (!range.contains(time))
        printWarning("--at lies outside --from and --to, which tell explain only what --part loads.");
    const std::optional<StateRef> state = waitToExplain(*trace, *arguments.tids.begin(), time);
    if (!state)
        return ExitStatus::WrongUsage;

    const Explanation explanation = explain(*trace, *state, job);
    if (arguments.json) {
        print(jsonText(jsonOf(*trace, explanation)));
        return ExitStatus::Done;
    }
    std::string text;
    for (const std::string& line : explanationLines(*trace, explanation))
        text += printable(line) + '\n';
    print(text);
    return ExitStatus::Done;
}

ExitStatus runCompare(const Arguments& arguments) {
    Job job(arguments.threads);
    auto before = arguments.traceAt(arguments.file).load(job);
    auto after = loadSecondTrace(arguments, job);
    before = alignedWith(before, *after, arguments.kind, job);
    after = alignedWith(after, *before, arguments.kind, job);
    const WaitQuery beforeQuery = queryOf(before, arguments);
    const auto comparison = share(compare(*before, beforeQuery, *after, queryOf(after, arguments), job));
    if (comparison->rows.empty())
        explainEmptyRanking(arguments);
    const std::size_t top = arguments.top.value_or(comparison->rows.size());
    if (!arguments.json) {
        print("Before: " + sentenceOf(before->clock(), arguments.kind, comparison->all.before) +
              "After:  " + sentenceOf(after->clock(), arguments.kind, comparison->all.after) + '\n' +
              tableText(comparisonRows(before->clock(), comparison), top));
        return ExitStatus::Done;
    }
    Json json{{"kind", kindName(arguments.kind)},
              {"time_unit", timeUnitOf(before->clock())},
              {"before", figuresOf(comparison->all.before)},
              {"after", figuresOf(comparison->all.after)},
              {"threads", Json::array()}};
    for (const Comparison::Row& row :
         std::span(comparison->rows).first(std::min(top, comparison->rows.size())))
        json["threads"].push_back(
            {{"comm", row.name},
             {"before", !row.before.hasRanked() ? Json() : figuresOf(row.before)},
             {"after", !row.after.hasRanked() ? Json() : figuresOf(row.after)},
             {"p99_change_ns", row.isMatched() ? Json(row.after.p99 - row.before.p99) : Json()}});
    print(jsonText(json));
    return ExitStatus::Done;
}

} // namespace wakeline
