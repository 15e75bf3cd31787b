#include "app/cli/commands.h"
#include "app/cli/json.h"
#include "app/cli/terminal.h"
#include "model/analysis/explanation.h"
#include "model/analysis/latency.h"
#include "model/base/text.h"
#include "model/filter/filter.h"
#include "model/filter/row_filter.h"
#include "model/reports/results.h"
#include "model/source/advice.h"
#include "model/trace/labels.h"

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
    return {{"count", waits.count},
            {"p50_ns", known(waits.p50)},
            {"p99_ns", known(waits.p99)},
            {"max_ns", known(waits.max)},
            {"total_ns", waits.total}};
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
    return kind == WaitKind::Wakeup ? "wakeup" : "preempt";
}

std::string sentenceOf(const Clock& clock, WaitKind kind, const WaitStatistics& waits) {
    const std::string count = fmt::format("{} after a {}", counted(waits.count, "complete wait"),
                                          kind == WaitKind::Wakeup ? "wakeup" : "preemption");
    if (waits.count == 0)
        return count + ".\n";
    return fmt::format("{}: p50 {}, p99 {}, maximum {}.\n", count, clock.exactDuration(waits.p50),
                       clock.exactDuration(waits.p99), clock.exactDuration(waits.max));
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
    printWarnings(*trace, doubtsAbout(arguments.filter, *trace, Table::Waits));
    printWarning(*trace, whyNoWaits(*trace, query));
    return query;
}

/// Warns of the ways in which a filter can leave no wait by mistake.
void explainEmptyRanking(const Arguments& arguments) {
    warnIfOnlyWords(arguments.filter);
    if (arguments.kind == WaitKind::Wakeup && contains(arguments.filter, "preempt"))
        printWarning("Waits after a preemption are ranked only with --kind preempt.");
}

/// A gate that has seen no wait must not pass in silence.
ExitStatus applyLimit(const Trace& trace, const WaitQuery& query, const WaitStatistics& waits,
                      Duration limit) {
    if (const std::string reason = whyNoWaits(trace, query); !reason.empty())
        throw Error(fmt::format("Cannot apply --fail-over to {}. {}", trace.path, reason));
    if (waits.count == 0)
        printWarning(trace, "No wait was chosen, so --fail-over had nothing to check.");
    if (waits.max <= limit)
        return ExitStatus::Done;
    printError(fmt::format("{}: the longest wait, {}, is over the limit of {}.", trace.path,
                           trace.clock().exactDuration(waits.max), trace.clock().exactDuration(limit)));
    return ExitStatus::OverLimit;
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
            text += "\nWorst waits:\n" + tableText(waitRows(trace, worst), top) + "\nThreads:\n" +
                    tableText(latencyRows(trace, report), top);
        print(text);
    }
    if (report->all.count == 0)
        explainEmptyRanking(arguments);
    return arguments.failOver ? applyLimit(*trace, query, report->all, arguments.failOver->resolve(clock, 0))
                              : ExitStatus::Done;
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
    const auto before = arguments.traceAt(arguments.file).load(job);
    const auto after = arguments.traceAt(arguments.operand).load(job);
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
             {"before", row.before.count == 0 ? Json() : figuresOf(row.before)},
             {"after", row.after.count == 0 ? Json() : figuresOf(row.after)},
             {"p99_change_ns", row.isMatched() ? Json(row.after.p99 - row.before.p99) : Json()}});
    print(jsonText(json));
    return ExitStatus::Done;
}

} // namespace wakeline
