#include "views/common/wording.h"

#include "model/analysis/critical_path.h"
#include "model/base/text.h"
#include "model/trace/gap_text.h"
#include "model/trace/labels.h"

namespace wakeline {
namespace {

QString cpuLabel(std::uint32_t cpu) {
    return qt(labelOfCpu(cpu));
}

QString priorityLabel(int priority) {
    return QStringLiteral("%1 (%2)").arg(priority).arg(qt(labelOfPriority(priority)));
}

QString phaseName(Phase phase) {
    return qt(nameOfPhase(phase));
}

void addInterval(const Trace& trace, const Interval& interval, Description& description,
                 Bound bound = Bound::None) {
    description.properties.emplace_back("Start", qt(trace.clock().timeWithUnit(interval.times.start)));
    description.properties.emplace_back(
        "Duration", qt(signOfBound(bound)) + qt(trace.clock().exactDuration(interval.times.length())));
    if (bound == Bound::AtLeast)
        description.properties.emplace_back("Incomplete", "it still lasts when the trace ends");
    else if (!interval.complete)
        description.properties.emplace_back("Incomplete", trace.scheduleGaps.overlaps(interval.times)
                                                              ? "events are missing during it"
                                                              : "its start or its end was not recorded");
}

void addThread(const Trace& trace, const Interval& interval, Description& description) {
    if (interval.thread == noThread)
        return;
    description.properties.emplace_back("Thread", threadLabel(trace, interval.thread, interval.startEvent));
    const Process& process = trace.processes[trace.threads[interval.thread].process];
    if (process.pid != unknownTid && process.leader != interval.thread)
        description.properties.emplace_back("Process", qt(nameOfProcess(trace, process)) + ' ' +
                                                           QString::number(process.pid));
}

void addWait(const Trace& trace, const Wait& wait, Description& description) {
    if (wait.waker)
        description.properties.emplace_back("Woken by", wakerLabel(trace, *wait.waker));
}

void addWaitBefore(const Trace& trace, IntervalRef ref, Description& description) {
    if (const auto wait = waitOf(trace, ref)) {
        description.properties.emplace_back(
            "Waited", qt(signOfBound(wait->bound)) + qt(trace.clock().exactDuration(wait->times.length())));
        addWait(trace, *wait, description);
    } else {
        description.properties.emplace_back("Waited", trace.hasWakeups
                                                          ? "unknown: its wakeup is not in the trace"
                                                          : "unknown: no wakeup events were recorded");
    }
}

Description describeSlice(const Trace& trace, IntervalRef ref) {
    const Slice slice = sliceAt(trace, ref.lane.owner, ref.index);
    Description description;
    const bool isIdle = slice.thread == idleThread;
    description.title =
        (isIdle ? "Idle" : threadName(trace, slice.thread, slice.startEvent)) + " on " + cpuLabel(slice.cpu);
    addInterval(trace, slice, description);
    if (isIdle)
        return description;
    addWaitBefore(trace, ref, description);
    addThread(trace, slice, description);
    if (slice.priority)
        description.properties.emplace_back("Priority", priorityLabel(*slice.priority));
    if (!slice.endState.empty())
        description.properties.emplace_back("End state",
                                            qt(slice.endState) + " (" +
                                                phaseName(phaseAfterSwitch(slice.endState)).toLower() + ')');
    return description;
}

Description describeState(const Trace& trace, IntervalRef ref) {
    const State state = stateAt(trace, ref.lane.owner, ref.index);
    if (state.phase == Phase::Running) {
        const LaneRef cpu = LaneRef::slices(trace.origin(state.startEvent).cpu);
        if (const auto index = laneOf(trace, cpu).intervalAt(state.startEvent))
            return describeSlice(trace, {cpu, *index});
    }
    Description description;
    description.title =
        threadName(trace, state.thread, state.startEvent) + ": " + phaseName(state.phase).toLower();
    const auto wait = waitAt(trace, ref.lane.owner, ref.index);
    addInterval(trace, state, description, wait ? wait->bound : Bound::None);
    if (const auto wakeup = wait ? wait : waitAfterSleep(trace, ref.lane.owner, ref.index))
        addWait(trace, *wakeup, description);
    if (const BlockedReason* reason = blockedReasonOf(trace, ref.lane.owner, ref.index))
        description.properties.emplace_back("Blocked in", qt(labelOfBlockedReason(trace, *reason)));
    addThread(trace, state, description);
    if (wait && wait->priority)
        description.properties.emplace_back("Priority", priorityLabel(*wait->priority));
    if (!state.name.empty())
        description.properties.emplace_back("State", qt(state.name));
    return description;
}

Description describeSpan(const Trace& trace, IntervalRef ref) {
    const Span span = spanAt(trace, ref);
    Description description;
    description.title = span.name.empty() ? "(a span with no name)" : qt(span.name);
    addInterval(trace, span, description);
    if (span.track != nullptr)
        description.properties.emplace_back(
            "Track",
            qt(span.track->title) + (span.track->cpu == noCpu ? "" : " of " + cpuLabel(span.track->cpu)));
    const bool isThreads =
        span.thread != noThread && (span.track == nullptr || span.track->thread == span.thread);
    if (isThreads && span.kind != SpanKind::Instant && !trace.threads[span.thread].states.empty()) {
        const LaneTotals totals = knownTotals(trace, LaneRef::states(span.thread), span.times);
        description.properties.emplace_back("Running", qt(trace.clock().exactDuration(totals.busy)));
        description.properties.emplace_back("Waiting", qt(trace.clock().exactDuration(totals.waiting)));
    }
    addThread(trace, span, description);
    description.properties.emplace_back("Depth", QString::number(span.depth));
    return description;
}

} // namespace

QString oneLine(QString text) {
    return text.replace('\n', QStringLiteral(" ↵ ")).replace('\t', ' ').replace('\r', ' ');
}

QString menuText(const QString& text) {
    return oneLine(text).replace('&', "&&");
}

QString escaped(const QString& text) {
    return "<span style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</span>";
}

QString threadName(const Trace& trace, ThreadId thread, EventId event) {
    return oneLine(qt(nameOfThread(trace, thread, event)));
}

QString threadLabel(const Trace& trace, ThreadId thread, EventId event) {
    return oneLine(qt(labelOfThread(trace, thread, event)));
}

QString waitLength(const Trace& trace, const Wait& wait) {
    return qt(signOfBound(wait.bound)) + qt(trace.clock().roundedDuration(wait.times.length()));
}

QString wakerLabel(const Trace& trace, const Waker& waker) {
    return oneLine(qt(labelOfWaker(trace, waker)));
}

QString Description::toolTip() const {
    constexpr qsizetype longestTitle = 200;
    const QString shown =
        title.size() > longestTitle ? title.left(longestTitle) + QStringLiteral("…") : title;
    QString html = "<qt><b>" + escaped(shown) + "</b><table>";
    for (const auto& [name, value] : properties)
        html += "<tr><td style='white-space:pre'>" + name.toHtmlEscaped() +
                "  </td><td style='white-space:pre'>" + value.toHtmlEscaped() + "</td></tr>";
    return html + "</table>" + escaped(note) + "</qt>";
}

Description describe(const Trace& trace, IntervalRef interval) {
    if (interval.lane.kind == LaneRef::Kind::Slices)
        return describeSlice(trace, interval);
    return interval.lane.kind == LaneRef::Kind::States ? describeState(trace, interval)
                                                       : describeSpan(trace, interval);
}

Description describe(const Trace& trace, const Gap& gap) {
    Description description;
    description.title = qt(titleOf(gap));
    description.note = qt(evidenceOf(trace, gap));
    description.properties = {{"From", qt(trace.clock().timeWithUnit(gap.times.start))},
                              {"To", qt(trace.clock().timeWithUnit(gap.times.end))},
                              {"Duration", qt(trace.clock().exactDuration(gap.times.length()))}};
    return description;
}

Description describeEvent(const Trace& trace, EventId event) {
    Description description;
    const Origin origin = trace.origin(event);
    description.title = qt(trace.source->typeName(trace.events.type(event)));
    description.properties = {
        {"Index", QString::number(event)},
        {"Time", qt(trace.clock().timeWithUnit(trace.events.time(event)))},
        {"Emitted by", threadLabel(trace, trace.emitter(event), event) + " on " + cpuLabel(origin.cpu)}};
    if (origin.buffer != 0)
        description.properties.emplace_back("Instance", qt(trace.info().buffers[origin.buffer]));
    return description;
}

Description describeThread(const Trace& trace, ThreadId id) {
    const Thread& thread = trace.threads[id];
    Description description;
    description.title = threadLabel(trace, id);
    description.properties.emplace_back("Process id",
                                        thread.pid == unknownTid ? "unknown" : QString::number(thread.pid));
    if (thread.names.size() > 1)
        description.properties.emplace_back("First name", threadName(trace, id, 0));
    const LaneTotals totals = knownTotals(trace, LaneRef::states(id), trace.times);
    description.properties.emplace_back("Running", qt(trace.clock().roundedDuration(totals.busy)));
    description.properties.emplace_back("Waiting", qt(trace.clock().roundedDuration(totals.waiting)));
    description.properties.emplace_back("Wakeups", qt(groupedNumber(thread.wakeups.size())));
    if (thread.exitEvent != noEvent)
        description.properties.emplace_back(
            "Exited", qt(trace.clock().timeWithUnit(trace.events.time(thread.exitEvent))));
    return description;
}

} // namespace wakeline
