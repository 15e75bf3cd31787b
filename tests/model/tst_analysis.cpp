#include "model/analysis/comparison.h"
#include "model/analysis/critical_path.h"
#include "model/analysis/latency.h"
#include "model/analysis/usage.h"
#include "model/base/text.h"
#include "model/reports/explanation_text.h"
#include "model/source/advice.h"
#include "model/trace/labels.h"
#include "tests/support/suite.h"
#include "tests/support/text_trace.h"

#include <QTest>

#include <numeric>
#include <random>

namespace wakeline::testing::analysis_suite {

using Cause = TimeShare::Cause;

std::vector<StateRef> allWaits(const Trace& trace) {
    std::vector<StateRef> waits;
    for (ThreadId thread = 0; thread < trace.threads.size(); ++thread) {
        for (std::uint32_t index = 0; index < trace.threads[thread].states.size(); ++index) {
            if (waitAt(trace, thread, index))
                waits.push_back({thread, index});
        }
    }
    return waits;
}

Explanation explanationAt(const Trace& trace, Tid tid, Timestamp time) {
    return explain(trace, stateNear(trace, tid, time).value_or(StateRef()), Job());
}

QStringList partsOf(const Trace& trace, const Explanation& explanation) {
    QStringList parts;
    for (const TimeShare& part : explanation.shares)
        parts << QString::fromStdString(fmt::format("{} {}", part.duration, labelOfShare(trace, part)));
    return parts;
}

bool mentions(const Trace& trace, const Explanation& explanation, std::string_view words) {
    return std::ranges::any_of(caveatsOf(trace, explanation), [&](const std::string& caveat) {
        return caveat.find(words) != std::string::npos;
    });
}

/// Events in any order at all, so that switches, exits and moves are missing too.
/// With `namedCpus` above 3, events name a CPU that has none, which is then one gap.
TextTrace chaos(unsigned seed, unsigned namedCpus = 4) {
    std::mt19937 random(seed);
    TextTrace text;
    std::array<Tid, 3> running{};
    Timestamp time = 1000;
    const std::array<std::string_view, 6> others{
        "irq_handler_entry: irq=3 name=eth",   "irq_handler_exit: irq=3 ret=handled",
        "softirq_entry: vec=1 [action=TIMER]", "softirq_exit: vec=1 [action=TIMER]",
        "cpu_idle: state=2 cpu_id=1",          "cpu_idle: state=4294967295 cpu_id=1"};
    for (int step = 0; step < 1500; ++step) {
        const std::uint32_t cpu = random() % running.size();
        const At at{time += random() % 40, cpu, random() % 60 == 0 ? 7 : running[cpu]};
        const auto tid = static_cast<Tid>(random() % 8);
        if (const unsigned dice = random() % 100; dice < 25)
            text.switchTo(at, running[cpu] = tid, dice % 3 == 0 ? "R+" : "S", dice % 2 == 0 ? 50 : 120);
        else if (dice < 45)
            text.wakeup(at, tid, random() % namedCpus, dice % 4 == 0 ? "d.h." : "....");
        else if (dice < 52)
            text.migrate(at, tid, random() % 3, random() % namedCpus);
        else if (dice == 52 && seed % 2 == 0)
            text.lose(cpu);
        else
            text.event(at, others[dice % others.size()]);
    }
    return text;
}

/// Rankings, explanations, critical paths and totals.
class TestAnalysis : public QObject {
    Q_OBJECT

private slots:
    void theSamplesWorstWait() {
        const auto trace = load(samplePath);
        const Explanation explanation = explain(*trace, worstWaits(*trace, {}, 1, Job()).at(0), Job());
        QCOMPARE(explanation.wait.times, worstWait);
        QCOMPARE(explanation.shares.size(), 2U);
        QCOMPARE(explanation.shares[0].name, "hog");
        QCOMPARE(explanation.shares[0].duration, 6'728'917);
        QCOMPARE(explanation.shares[1].cause, Cause::Softirq);
        QCOMPARE(explanation.shares[1].duration, 8'736);
    }

    void interruptsAreTakenOutAndMigrationsFollowed() {
        TextTrace text;
        text.switchTo({100, 0, 0}, 5, "R", 10)
            .switchTo({100, 1, 0}, 6)
            .switchTo({100, 2, 0}, 8)
            .switchTo({110, 2, 8}, 0);
        text.event({150, 0, 5}, "softirq_entry: vec=1 [action=TIMER]").wakeup({200, 0, 5}, 7, 0, "..s.");
        text.event({210, 0, 5}, "irq_handler_entry: irq=3 name=eth")
            .event({240, 0, 5}, "irq_handler_exit: irq=3 ret=handled");
        text.event({260, 0, 5}, "softirq_exit: vec=1 [action=TIMER]")
            .migrate({400, 1, 6}, 7, 0, 1)
            .switchTo({450, 1, 6}, 0);
        text.event({455, 1, 0}, "cpu_idle: state=2 cpu_id=1")
            .event({465, 1, 0}, "cpu_idle: state=4294967295 cpu_id=1");
        text.switchTo({470, 1, 0}, 7).switchTo({500, 0, 5}, 0);
        const auto trace = text.loaded();
        const Explanation explanation = explanationAt(*trace, 7, 300);
        QCOMPARE(partsOf(*trace, explanation),
                 QStringList({"140 t5 5 (real-time 89)", "50 t6 6 (nice 0)", "30 irq 3 eth",
                              "30 softirq TIMER", "20 idle, leaving state 2"}));
        QCOMPARE(labelOfWaker(*trace, explanation.wait.waker.value_or(Waker())), "softirq TIMER on CPU 0");
        QCOMPARE(idleElsewhereOf(explanation), "Meanwhile CPU 2 sat idle throughout.");
        QVERIFY(caveatsOf(*trace, explanation).empty());

        Job job;
        const Series queue = runnableCounts(*trace, {1}, job).at(0);
        QCOMPARE(queue.size(), 3U);
        QCOMPARE(trace->events.time(queue.event(1)), 400);
        QCOMPARE(queue.whole(1), 1);
        QCOMPARE(queue.whole(2), 0);
    }

    void whatTheTraceDoesNotShowIsUnknown() {
        TextTrace text;
        text.switchTo({100, 0, 0}, 5)
            .switchTo({100, 1, 0}, 6)
            .wakeup({200, 0, 5}, 7, 0)
            .switchTo({300, 1, 6}, 7);
        text.wakeup({400, 0, 5}, 8, 0)
            .marker({410, 0, 5}, "last")
            .lose(0)
            .marker({480, 0, 5}, "first")
            .switchTo({500, 0, 5}, 8);
        const auto trace = text.loaded();
        const Explanation moved = explanationAt(*trace, 7, 250);
        QCOMPARE(partsOf(*trace, moved), QStringList{"100 unknown: its CPU was not recorded"});
        QVERIFY(mentions(*trace, moved, "-e sched_migrate_task") && mentions(*trace, moved, "-e irq"));
        const Explanation lost = explanationAt(*trace, 8, 450);
        QCOMPARE(partsOf(*trace, lost), QStringList({"70 unknown: events are missing", "30 t5 5 (nice 0)"}));
        QVERIFY(!lost.wait.complete && mentions(*trace, lost, "not ranked"));
        QCOMPARE(worstWaits(*trace, {}, 9, Job()).size(), 1U);
    }

    void adviceSuitsTheRecorder() {
        TextTrace text;
        text.switchTo({10, 0, 0}, 5).switchTo({20, 0, 5}, 0);
        QCOMPARE(whyNoWaits(*text.loaded(), WaitQuery()),
                 "No wakeup events were recorded: add -e sched_waking -e sched_wakeup_new.");
        QCOMPARE(whyNoWaits(*text.loaded(), WaitQuery{.kind = WaitKind::Preempt, .realTimeOnly = true}), "");

        const auto perf =
            load(saved("a 5 [000] 1.000010: sched:sched_switch: prev_comm=a prev_pid=5 prev_prio=120 "
                       "prev_state=R ==> next_comm=b next_pid=6 next_prio=120\n"
                       "b 6 [000] 1.000020: sched:sched_switch: prev_comm=b prev_pid=6 prev_prio=120 "
                       "prev_state=S ==> next_comm=a next_pid=5 next_prio=120\n"));
        QCOMPARE(whyNoWaits(*perf, WaitQuery()),
                 "No wakeup events were recorded: add -e sched:sched_waking -e sched:sched_wakeup_new.");
        QVERIFY(mentions(*perf, explanationAt(*perf, 5, 1'000'015'000),
                         "add -e 'irq:*', and on x86 -e 'irq_vectors:*'."));

        SourceInfo source;
        for (const Recorder recorder : {Recorder::Perfetto, Recorder::Atrace, Recorder::Lldb}) {
            source.recorder = recorder;
            for (unsigned lack = 0; lack <= static_cast<unsigned>(Lack::BufferSpace); ++lack)
                QVERIFY(!contains(adviceOn(static_cast<Lack>(lack), source), "-e "));
        }
    }

    void partsAlwaysAddUp() {
        std::set<Cause> causes;
        for (unsigned seed = 0; seed < 12; ++seed) {
            const auto trace = chaos(seed).loaded();
            for (const StateRef wait : allWaits(*trace)) {
                const Explanation explanation = explain(*trace, wait, Job(1));
                Duration sum = 0;
                for (const TimeShare& part : explanation.shares) {
                    QVERIFY(part.duration > 0);
                    sum += part.duration;
                    causes.insert(part.cause);
                }
                QCOMPARE(sum, explanation.wait.times.length());
            }
        }
        QCOMPARE(causes.size(), 5U);
    }

    void criticalPathsCoverTheirRange() {
        for (unsigned seed = 0; seed < 12; ++seed) {
            const auto trace = chaos(seed).loaded();
            for (ThreadId thread = 1; thread < trace->threads.size(); ++thread) {
                const CriticalPath path = criticalPath(*trace, thread, trace->times, Job());
                Timestamp reached = trace->times.start;
                for (const CriticalPath::Segment& segment : path.segments)
                    QCOMPARE(segment.times.start, std::exchange(reached, segment.times.end));
                QCOMPARE(reached, trace->times.end);
            }
        }
    }

    void aCriticalPathFollowsTheChainOfWakers() {
        const auto trace = chainOfWakers().loaded();
        QStringList links;
        for (const CriticalPath::Link& link :
             criticalPath(*trace, trace->threadFinder.find(1, 0), {80, 450}, Job()).links)
            links << QString::fromStdString(fmt::format("{} at {}: {} {} {}",
                                                        nameOfThread(*trace, link.thread), link.distance,
                                                        link.running, link.waiting, link.blocked));
        QCOMPARE(links, QStringList({"t1 at 0: 60 10 0", "t2 at 1: 80 20 0", "t3 at 2: 200 0 0"}));
    }

    void rankingsAndStatisticsAgreeWithAScan() {
        for (unsigned seed = 0; seed < 8; ++seed) {
            const auto trace = chaos(seed, 3).loaded();
            WaitQuery query{seed % 4 < 2 ? WaitKind::Wakeup : WaitKind::Preempt, {3000, 25'000}};
            query.realTimeOnly = seed >= 4;
            std::vector<Duration> lengths;
            std::vector<Duration> ranked;
            WaitHistogram histogram;
            for (const StateRef state : allWaits(*trace)) {
                const Wait wait = waitAt(*trace, state.thread, state.index).value_or(Wait());
                if (wait.bound == Bound::None || wait.waker.has_value() != (query.kind == WaitKind::Wakeup) ||
                    !wait.times.touches(query.range) || (query.realTimeOnly && wait.priority != 50))
                    continue;
                ranked.push_back(wait.times.length());
                if (!wait.complete)
                    continue;
                lengths.push_back(wait.times.length());
                std::size_t bin = 0;
                while (WaitHistogram::edge(bin + 1) <= lengths.back())
                    ++bin;
                ++histogram.counts[bin];
            }
            std::ranges::sort(lengths);
            std::ranges::sort(ranked, std::greater());
            QVERIFY(lengths.size() > 5);
            Job job(2);
            const WaitStatistics all = latencyReport(*trace, query, job).all;
            QCOMPARE(all.count, lengths.size());
            QCOMPARE(all.p50, lengths[(lengths.size() + 1) / 2 - 1]);
            QCOMPARE(
                all.p99,
                lengths[static_cast<std::size_t>(std::ceil(0.99 * static_cast<double>(lengths.size()))) - 1]);
            QCOMPARE(all.total, std::accumulate(lengths.begin(), lengths.end(), Duration{0}));
            const std::vector<StateRef> worst = worstWaits(*trace, query, 5, job);
            for (std::size_t rank = 0; rank < 5; ++rank)
                QCOMPARE(stateAt(*trace, worst.at(rank).thread, worst[rank].index).times.length(),
                         ranked[rank]);
            const WaitDistribution distribution = waitDistribution(*trace, query, job);
            QCOMPARE(distribution.histogram.counts, histogram.counts);
            QCOMPARE(distribution.count(Bound::AtLeast) + distribution.count(Bound::AtMost),
                     ranked.size() - lengths.size());
            QVERIFY(std::ranges::any_of(distribution.peaks, [&](StateRef peak) {
                return stateAt(*trace, peak.thread, peak.index).times.length() == lengths.back();
            }));
        }
    }

    void comparisonPutsRegressionsFirst() {
        const auto traceWith = [](std::initializer_list<std::pair<Tid, Duration>> waits) {
            TextTrace text;
            Timestamp time = 0;
            for (std::uint64_t round = 0; round < Comparison::fewestToRank; ++round) {
                for (const auto& [tid, length] : waits) {
                    time += 1000;
                    text.wakeup({time, 0, 0}, tid, 0)
                        .switchTo({time + length, 0, 0}, tid)
                        .switchTo({time + 900, 0, tid}, 0);
                }
            }
            return text.loaded();
        };
        Job job;
        QStringList rows;
        for (const Comparison::Row& row : compare(*traceWith({{1, 50}, {2, 10}, {3, 5}}), {},
                                                  *traceWith({{1, 20}, {2, 300}, {4, 800}}), {}, job)
                                              .rows)
            rows << QString::fromStdString(fmt::format("{} {} {}", row.name, row.before.max, row.after.max));
        QCOMPARE(rows, QStringList({"t2 10 300", "t1 50 20", "t3 5 0", "t4 0 800"}));
    }

    void usageCountsOnlyWhatIsInside() {
        TextTrace text;
        text.switchTo({0, 0, 0}, 5)
            .marker({100, 0, 5}, "B|5|outer")
            .marker({200, 0, 5}, "B|5|inner")
            .marker({300, 0, 5}, "E")
            .marker({310, 0, 5}, "B|5|inner");
        text.marker({330, 0, 5}, "E")
            .marker({400, 0, 5}, "E")
            .switchTo({500, 0, 5}, 0, "D")
            .wakeup({700, 0, 0}, 5, 0)
            .switchTo({750, 0, 0}, 5)
            .marker({900, 0, 5}, "end");
        const auto trace = text.loaded();
        Job job;
        QStringList spans;
        for (const SpanUsage& usage : usageBySpan(*trace, {250, 800}, {}, job))
            spans << QString::fromStdString(
                fmt::format("{} {} {} {} {}", usage.name, usage.count, usage.total, usage.self, usage.max));
        QCOMPARE(spans, QStringList({"outer 1 150 80 150", "inner 2 70 70 50"}));
        const StateUsage states = usageByState(*trace, {250, 800}, job).at(0);
        QCOMPARE(states.in(Phase::Running), 300);
        QCOMPARE(states.in(Phase::Stalled), 200);
        QCOMPARE(states.in(Phase::Woken), 50);
    }

    void everyKindOfMarker() {
        TextTrace text;
        Timestamp time = 0;
        for (const char* marker :
             {"S|5|load|a|7", "S|5|load|a|-8", "F|5|load|a|7", "G|5|net|get|1", "H|5|net|1", "I|5|tick|tock",
              "N|5|net|drop", "C|5|depth|x|-3", "C|5|depth|x|9007199254740993|cat", "C|5|gain|0.5",
              "Exiting now", "trace_event_clock_sync: parent_ts=1.5", "C|5|broken"})
            text.marker({time += 10, 0, 5}, marker);
        const auto trace = text.loaded();
        QCOMPARE(rowsOf(*trace, Table::Spans),
                 QStringList({"10,20,5,5,load|a,0,async,1,,load|a", "20,110,5,5,load|a,1,async,0,,load|a",
                              "40,10,5,5,get,0,async,1,,net", "60,0,5,5,tick|tock,0,instant,1,,instants",
                              "70,0,5,5,drop,0,instant,1,,net", "110,0,5,5,Exiting now,0,instant,1,,instants",
                              "120,0,5,5,trace_event_clock_sync: parent_ts=1.5,0,instant,1,,instants",
                              "130,0,5,5,C|5|broken,0,instant,1,,instants"}));
        QCOMPARE(rowsOf(*trace, Table::Counters),
                 QStringList({"80,depth|x,-3,5,", "90,depth|x,9007199254740993,5,", "100,gain,0.5,5,"}));
    }

    void callsRatesAndBlockedReasons() {
        TextTrace text;
        text.switchTo({5, 0, 0}, 5)
            .event({10, 0, 5}, "sys_write(fd: 3, buf: 0, count: 1)")
            .event({20, 0, 5}, "ext4_da_write_begin: dev 8,1 ino 2 pos 0 len 1");
        text.event({30, 0, 5}, "ext4_da_write_end: dev 8,1 ino 2 pos 0 len 1 copied 1")
            .event({40, 0, 5}, "sys_write -> 0x1");
        text.event({50, 0, 5}, "workqueue_execute_start: work struct 0000000012345678: function flush")
            .event({60, 0, 5}, "workqueue_execute_end: work struct 0000000012345678: function flush");
        text.event({70, 0, 5}, "clock_set_rate: gpu state=300 cpu_id=0")
            .event({80, 0, 5}, "cpu_frequency: state=900 cpu_id=0")
            .switchTo({90, 0, 5}, 0, "D");
        text.wakeup({100, 0, 0}, 5, 0)
            .event({101, 0, 0}, "sched_blocked_reason: pid=5 iowait=1 caller=wait_on_page+0x1c/0x40")
            .switchTo({110, 0, 0}, 5);
        const auto trace = text.loaded();
        QCOMPARE(rowsOf(*trace, Table::Spans), QStringList({"10,30,5,,sys_write,0,syscall,1,,system calls",
                                                            "20,10,5,,ext4 write,0,ext4,1,,ext4 writes",
                                                            "50,10,5,,flush,0,workqueue,1,,work items"}));
        QCOMPARE(rowsOf(*trace, Table::Counters),
                 QStringList({"70,gpu rate,300,,", "80,cpu0 frequency,900,,0"}));
        const BlockedReason* reason = blockedReasonOf(*trace, trace->threadFinder.find(5, 0), 1);
        QVERIFY(reason != nullptr && reason->isForIo &&
                trace->strings.names[reason->function].starts_with("wait_on_page"));
    }

    void seriesExtremesAgreeWithAScan() {
        std::mt19937 random(1);
        Series series;
        for (EventId event = 0; event < 5000; ++event)
            series.append(event, static_cast<std::int64_t>(random() % 100'000) - 50'000);
        series.summarize();
        for (int round = 0; round < 300; ++round) {
            const std::size_t first = random() % series.size();
            const std::size_t last = first + 1 + random() % (series.size() - first);
            Series::Extremes scanned;
            for (std::size_t at = first; at < last; ++at)
                scanned.add({series.value(at), series.value(at)});
            QCOMPARE(series.extremes(first, last).lowest, scanned.lowest);
            QCOMPARE(series.extremes(first, last).highest, scanned.highest);
        }
    }

    void eventRowsHoldAnyTidTypeAndOrigin() {
        std::mt19937 random(1);
        const std::array<Tid, 7> tids{0, 77, (1 << 22) - 3, (1 << 22) - 2, (1 << 22) - 1, -1, unknownTid};
        std::vector<DecodedEvent> events(5000);
        std::vector<const DecodedEvent*> order;
        for (DecodedEvent& event : events) {
            event.tid = tids[random() % tids.size()];
            event.type = static_cast<TypeId>(random() % 400 * 160);
            event.origin = static_cast<OriginId>(1020 + random() % 6);
            order.push_back(&event);
        }
        EventTable table;
        table.addEpochs(table.store(table.grow(order.size()), order));
        table.seal();
        for (EventId id = 0; id < events.size(); ++id)
            QVERIFY(table.tid(id) == events[id].tid && table.type(id) == events[id].type &&
                    table.origin(id) == events[id].origin);
    }
};

const Suite<TestAnalysis> suite("analysis");

} // namespace wakeline::testing::analysis_suite

#include "tst_analysis.moc"
