#include "model/analysis/comparison.h"
#include "model/analysis/gate.h"
#include "model/analysis/totals.h"
#include "model/reports/explanation_text.h"
#include "model/trace/gap_text.h"
#include "tests/parsers/perf_writer.h"
#include "tests/support/suite.h"
#include "tests/support/text_trace.h"

#include <QTest>

#include <random>

namespace wakeline::testing::evidence_suite {

constexpr Duration ms = 1'000'000;

/// `tid start length bound` for each wait, in microseconds.
QStringList waitsOf(const Trace& trace) {
    QStringList rows;
    for (ThreadId thread = 0; thread < trace.threads.size(); ++thread) {
        for (std::size_t index = 0; index < trace.threads[thread].states.size(); ++index) {
            if (const auto wait = waitAt(trace, thread, index))
                rows << QString::fromStdString(
                            fmt::format("{} {} {} {}", trace.threads[thread].tid, wait->times.start / 1000,
                                        wait->times.length() / 1000, boundName(wait->bound)))
                            .trimmed();
        }
    }
    return rows;
}

/// `name start length` for each complete span of that kind.
QStringList spansOf(const Trace& trace, SpanKind kind) {
    QStringList rows;
    for (const LaneRef lane : spanLanesOf(trace)) {
        for (std::size_t index = 0; index < laneOf(trace, lane).size(); ++index) {
            const Span span = isRow(trace, {lane, index}) ? spanAt(trace, {lane, index}) : Span();
            if (span.complete && span.kind == kind)
                rows << QString::fromStdString(
                    fmt::format("{} {} {}", span.name, span.times.start, span.times.length()));
        }
    }
    return rows;
}

Verdict judged(const Trace& trace, Duration limit, const WaitQuery& query = {}) {
    Job job;
    return judgeWaits(trace, query, limit, job);
}

/// Thread 5 runs on CPU 1 and sleeps at 2 ms, while 7 runs on CPU 0.
TextTrace twoCpus() {
    TextTrace text;
    text.switchTo({1 * ms, 0, 0}, 7).switchTo({1 * ms, 1, 0}, 5).switchTo({2 * ms, 1, 5}, 0);
    return text;
}

/// What a trace that is not whole does and does not show.
class TestEvidence : public QObject {
    Q_OBJECT

private slots:
    void aThreadWokenTwiceRanUnseen() {
        TextTrace text = twoCpus();
        text.waking({10 * ms, 0, 7}, 5, 1).waking({400 * ms, 0, 7}, 5, 1).switchTo({401 * ms, 0, 7}, 5);
        const auto trace = text.loaded();
        QCOMPARE(waitsOf(*trace), QStringList({"5 10000 390000", "5 400000 1000 at_most"}));
        QCOMPARE(trace->gaps.size(), 1U);
        QCOMPARE(trace->gaps[0].times, (TimeRange{2 * ms, 401 * ms}));
        QCOMPARE(
            evidenceOf(*trace, trace->gaps[0]),
            "CPU 1 is silent from 0.002000000 s, yet t5 5 was woken onto it at 0.010000000 s and again at "
            "0.400000000 s, so it ran unseen in between.");
        QCOMPARE(diagnosticCodes(*trace), QStringList("inferred_gaps"));
    }

    void aFutileWakeupIsNoSecond() {
        TextTrace text = twoCpus();
        text.wakeup({10 * ms, 0, 7}, 5, 1)
            .event({11 * ms, 0, 7}, "sched_wakeup: comm=t5 pid=5 prio=120 success=0 target_cpu=001")
            .switchTo({12 * ms, 1, 0}, 5);
        QCOMPARE(waitsOf(*text.loaded()), QStringList("5 10000 2000 exact"));
    }

    void anIdleCpuIsNoGap() {
        const auto trace = twoCpus().marker({900 * ms, 0, 7}, "much later").loaded();
        QVERIFY(trace->gaps.empty());
        QCOMPARE(diagnosticCodes(*trace), QStringList("no_wakeup_events"));
    }

    void aCpuThatOnlyEventsNameIsMissing() {
        TextTrace text;
        text.switchTo({1 * ms, 0, 0}, 7).wakeup({2 * ms, 0, 7}, 5, 2).marker({9 * ms, 0, 7}, "end");
        const auto trace = text.loaded();
        QCOMPARE(trace->cpus.size(), 3U);
        QCOMPARE(trace->gaps.back().origin.cpu, 2U);
        QCOMPARE(evidenceOf(*trace, trace->gaps.back()),
                 "CPU 2 has no events, yet t5 5 was queued on it at 0.002000000 s and never ran.");
        QVERIFY(QString::fromStdString(cureOf(*trace, trace->gaps.back())).contains("all CPUs"));
    }

    void aWakingJustBeforeTheSwitchOutStartsAWait() {
        for (const Duration lead : {ms, ms + 1}) {
            TextTrace text = twoCpus();
            text.waking({5 * ms - lead, 1, 0}, 7, 0).switchTo({5 * ms, 0, 7}, 8).switchTo({13 * ms, 0, 8}, 7);
            QCOMPARE(waitsOf(*text.loaded()), lead == ms ? QStringList("7 5000 8000 exact") : QStringList());
        }
    }

    void aNewThreadWaitsFromItsCreation() {
        TraceWriter w;
        w.switchTo({1000, 0, 0}, 7, Runnable);
        w.newTask({2000, 0, 7}, 8, true);
        w.fork({3000, 0, 7}, 8);
        w.switchTo({9000, 0, 7}, 8);
        QCOMPARE(waitsOf(*load(w)), QStringList("8 3 6 exact"));
    }

    void aThreadThatEmitsIsNotWaiting() {
        TextTrace text;
        text.switchTo({1 * ms, 0, 0}, 7).waking({2 * ms, 0, 7}, 5, 1).marker({3 * ms, 1, 5}, "polling");
        QCOMPARE(waitsOf(*text.marker({90 * ms, 0, 7}, "end").loaded()), QStringList());
    }

    void aStarvedThreadLeadsTheRanking() {
        TextTrace text = twoCpus();
        text.switchTo({3 * ms, 1, 0}, 6, "R", 9)
            .waking({4 * ms, 0, 7}, 5, 1, 49)
            .marker({504 * ms, 0, 7}, "end");
        const auto trace = text.loaded();
        const Explanation explanation = explain(*trace, worstWaits(*trace, {}, 1, Job()).at(0), Job());
        QCOMPARE(explanation.wait.bound, Bound::AtLeast);
        QCOMPARE(explanation.wait.priority, 49);
        QCOMPARE(explanation.wait.cpu, 1U);
        QCOMPARE(summaryOf(*trace, explanation),
                 "t5 5 waited at least 500 ms after its wakeup: t6 6 (real-time 90) held CPU 1 "
                 "for 500 ms. It was still waiting when the trace ended.");
        QCOMPARE(judged(*trace, ms).outcome, Verdict::Outcome::Fails);
        QCOMPARE(judged(*trace, ms, {.realTimeOnly = true}).outcome, Verdict::Outcome::Fails);
    }

    void aSilentCpuIsNotSeenToBeBusyWithAThreadThatMustYield() {
        TextTrace text = twoCpus();
        text.switchTo({3 * ms, 1, 0}, 6).waking({4 * ms, 0, 7}, 5, 1, 49).marker({504 * ms, 0, 7}, "end");
        const auto trace = text.loaded();
        QCOMPARE(waitsOf(*trace), QStringList("5 4000 500000"));
        QCOMPARE(judged(*trace, ms).outcome, Verdict::Outcome::CannotJudge);
    }

    void theGateNamesWhatCanBeJudged() {
        TextTrace text = twoCpus();
        text.waking({3 * ms, 0, 7}, 5, 1)
            .switchTo({3 * ms + 10'000, 1, 0}, 5)
            .marker({50 * ms, 0, 7}, "before");
        const auto trace = text.lose(0).marker({60 * ms, 0, 7}, "after").loaded();
        const Verdict verdict = judged(*trace, ms);
        QCOMPARE(verdict.outcome, Verdict::Outcome::CannotJudge);
        QVERIFY2(
            verdict.reason.ends_with("What can be judged: --from 0.001000000 --to 0.049999999 or --cpu 1"),
            verdict.reason.c_str());
        QCOMPARE(judged(*trace, ms, {.cpus = {{1}}}).outcome, Verdict::Outcome::Passes);
        QCOMPARE(judged(*trace, 11 * ms).outcome, Verdict::Outcome::Passes);

        const auto status = [&](const QStringList& options) {
            return runWakeline(QStringList{"latency", text.path(), "--fail-over"} + options).status;
        };
        QCOMPARE(status({"1ms"}), 1);
        QCOMPARE(status({"1ms", "--from", "0.001000000", "--to", "0.049999999"}), 0);
        QCOMPARE(status({"1ms", "--cpu", "1", "--kind", "all"}), 0);
        QCOMPARE(status({"1us", "--cpu", "1"}), 3);
        QCOMPARE(status({"1ms", "--cpu", "1,9"}), 1);
        QCOMPARE(status({"1s", "--tid", "5,55"}), 1);
        QCOMPARE(status({"1s", "--filter", "comm == nobody"}), 1);
        QCOMPARE(status({"1s", "--from", "7"}), 1);
    }

    void aSleepThatEndsWithNoWakeupMayHideAWait() {
        TextTrace text = twoCpus();
        text.waking({3 * ms, 0, 7}, 5, 1).switchTo({3 * ms + 10'000, 1, 0}, 5).switchTo({4 * ms, 1, 5}, 0);
        const auto trace = text.switchTo({54 * ms, 1, 0}, 5).marker({55 * ms, 0, 7}, "end").loaded();
        QCOMPARE(judged(*trace, ms).outcome, Verdict::Outcome::CannotJudge);
        QCOMPARE(judged(*trace, 50 * ms).outcome, Verdict::Outcome::Passes);
    }

    void timeInAGapCountsToNobody() {
        TextTrace text = twoCpus();
        const auto trace =
            text.marker({10 * ms, 0, 7}, "before").lose(0).switchTo({60 * ms, 0, 7}, 0).loaded();
        Job job;
        const RangeTotals totals = totalsWithin(*trace, {5 * ms, 40 * ms}, job);
        QCOMPARE(totals.cpuBusy[0], 5 * ms);
        QCOMPARE(totals.cpuKnown, std::vector<Duration>({5 * ms, 35 * ms}));
        QCOMPARE(totals.threads.at(0).running, 5 * ms);
        QCOMPARE(rowsOf(*trace, Table::Threads),
                 QStringList({"7,,t7,9000000,0,0,1,0,", "5,,t5,1000000,0,8000000,1,0,"}));
    }

    void aGapSetAddsUpAsAScanDoes() {
        std::mt19937 random(3);
        std::vector<TimeRange> gaps;
        std::vector<bool> isLost(1100);
        for (int count = 0; count < 40; ++count) {
            const auto start = static_cast<Timestamp>(random() % 1000);
            gaps.push_back({start, start + static_cast<Duration>(random() % 30)});
            std::fill(isLost.begin() + start, isLost.begin() + gaps.back().end, true);
        }
        const GapSet set(gaps);
        for (int count = 0; count < 500; ++count) {
            const auto [start, end] = std::minmax({random() % 1100, random() % 1100});
            const TimeRange range{static_cast<Timestamp>(start), static_cast<Timestamp>(end)};
            QCOMPARE(set.timeWithin(range),
                     std::count(isLost.begin() + range.start, isLost.begin() + range.end, true));
        }
    }

    void aLoneRecordMakesNoSlice() {
        PerfWriter w;
        w.fork({1000 * ms, 1, 390}, 392);
        w.waking({2000 * ms, 1, 390}, 16);
        w.switchTo({2001 * ms, 1, 390}, 16);
        QVERIFY(rowsOf(*load(saved(w.bytes())), Table::Slices).at(0).startsWith("2000000000,1000000,1,390,"));
    }

    void compareStartsBothSidesAtTheSameEvent() {
        const auto recorded = [](bool hasWaking, bool hasWakeup) {
            TextTrace text = twoCpus();
            if (hasWaking)
                text.waking({3 * ms, 0, 7}, 5, 1);
            if (hasWakeup)
                text.wakeup({4 * ms, 0, 7}, 5, 1);
            return text.switchTo({6 * ms, 1, 0}, 5).loaded();
        };
        Job job;
        const auto late = recorded(false, true);
        const auto aligned = alignedWith(recorded(true, true), *late, WaitKind::Wakeup, job);
        QCOMPARE(compare(*aligned, {}, *late, {}, job).all.before.max, 2 * ms);
        const auto early = alignedWith(recorded(true, false), *late, WaitKind::Wakeup, job);
        QVERIFY_THROWS_EXCEPTION(Error, compare(*early, {}, *late, {}, job));
    }

    void compareRefusesClocksOfDifferentTicks() {
        const auto recorded = [](const char* clock) {
            TraceWriter w;
            w.useBuffer("", clock);
            w.switchTo({10, 0, 0}, 5, Runnable);
            return load(w);
        };
        Job job;
        QVERIFY_THROWS_EXCEPTION(Error, compare(*recorded("x86-tsc"), {}, *recorded("uptime"), {}, job));
        QVERIFY_THROWS_EXCEPTION(Error, compare(*recorded("counter"), {}, *recorded("counter"), {}, job));
    }

    void shiftedStatesAreReadAsMeant() {
        TraceWriter w;
        w.switchTo({1000, 0, 0}, 7, Sleeping);
        w.switchTo({2000, 0, 7}, 8, Preempted); // idle, as its wakeup shows
        w.waking({3000, 0, 8}, 5);
        w.switchTo({4000, 0, 8}, 5, Sleeping);
        w.switchTo({6000, 0, 5}, 8, DiskSleep);
        w.waking({50'000, 0, 8}, 7);
        w.switchTo({51'000, 0, 8}, 7, DiskSleep);
        const auto trace = load(w);
        QCOMPARE(waitsOf(*trace), QStringList({"7 50 1 exact", "8 4 2 exact", "5 3 1 exact"}));
        QCOMPARE(diagnosticCodes(*trace), QStringList("shifted_states"));
    }

    void clocksThatDifferMakeNoGap() {
        TextTrace text = twoCpus();
        text.switchTo({3 * ms - 2000, 1, 0}, 7).switchTo({3 * ms, 0, 7}, 8, "R").switchTo({4 * ms, 0, 8}, 0);
        text.waking({5 * ms, 1, 7}, 8, 0).switchTo({6 * ms, 0, 0}, 8).switchTo({7 * ms, 0, 8}, 0);
        text.switchTo({8 * ms, 2, 0}, 5).waking({8 * ms + 2000, 1, 7}, 5, 1).switchTo({20 * ms, 1, 7}, 0);
        const auto trace = text.loaded();
        QCOMPARE(diagnosticCodes(*trace), QStringList());
        const ThreadId moved = trace->threadFinder.find(7, 0);
        QCOMPARE(knownTotals(*trace, LaneRef::states(moved), trace->times).busy, 19 * ms);
    }

    void anExecFromASecondThreadLosesNoSwitch() {
        for (const bool sleepsFirst : {false, true}) {
            TextTrace text;
            text.switchTo({10, 0, 0}, 701).switchTo({10, 1, 0}, 700).switchTo({20, 1, 700}, 0, "Z");
            if (sleepsFirst)
                text.switchTo({25, 0, 700}, 9, "R").switchTo({26, 0, 9}, 700);
            text.event({30, 0, 700}, "sched_process_exec: filename=/bin/new pid=700 old_pid=701");
            const auto trace = text.switchTo({40, 0, 700}, 0).loaded();
            QVERIFY(trace->gaps.empty());
            QCOMPARE(std::ranges::count(trace->threads, 700, &Thread::tid), 2);
            QVERIFY(sliceAt(*trace, 0, 0).complete);
        }
    }

    void aTidThatComesBackIsAnotherThread() {
        for (const char* state : {"X", "Z", "x"}) {
            TextTrace text = twoCpus();
            text.switchTo({3 * ms, 0, 7}, 0, state).wakeup({4 * ms, 1, 0}, 7, 1).switchTo({5 * ms, 1, 0}, 7);
            const auto trace = text.loaded();
            QCOMPARE(std::ranges::count(trace->threads, 7, &Thread::tid), *state == 'x' ? 1 : 2);
        }
    }

    void aRenameWithNoPidGoesToWhoeverHasTheNewName() {
        for (const bool isOfChild : {true, false}) {
            TextTrace text = twoCpus();
            text.event({3 * ms, 0, 7}, "task_newtask: pid=8 comm=t7 clone_flags=3d0f00 oom_score_adj=0")
                .event({4 * ms, 0, 7}, "task_rename: oldcomm=t7 newcomm=t8 oom_score_adj=0");
            const auto trace = (isOfChild ? text.switchTo({5 * ms, 1, 0}, 8) : text).loaded();
            QCOMPARE(trace->threadName(trace->threadFinder.find(7, 0)), isOfChild ? "t7" : "t8");
            QCOMPARE(trace->threadName(trace->threadFinder.find(8, 9)), isOfChild ? "t8" : "t7");
        }
    }

    void buffersOfDifferentCpusMakeOneSchedule() {
        TraceWriter w;
        w.waking({1000, 0, 0}, 5);
        w.switchTo({2000, 0, 0}, 5, Runnable);
        w.useBuffer("other");
        w.waking({3000, 1, 0}, 6);
        w.switchTo({8000, 1, 0}, 6, Runnable);
        QCOMPARE(waitsOf(*load(w)), QStringList({"5 1 1 exact", "6 3 5 exact"}));
    }

    void aSoftirqIsPreemptedWithItsThread() {
        TextTrace text;
        text.switchTo({10, 0, 0}, 15).event({20, 0, 15}, "softirq_entry: vec=3 [action=NET_RX]");
        text.switchTo({40, 0, 15}, 6, "R+").switchTo({90, 0, 6}, 15);
        const auto trace = text.event({130, 0, 15}, "softirq_exit: vec=3 [action=NET_RX]").loaded();
        QCOMPARE(spansOf(*trace, SpanKind::Softirq), QStringList({"NET_RX 20 20", "NET_RX 90 40"}));
    }

    void aWorkItemNestsInASoftirq() {
        TextTrace text;
        text.event({10, 0, 5}, "workqueue_execute_start: work struct 00000000aaaa0001: function outer",
                   "d...")
            .event({20, 0, 5}, "workqueue_execute_start: work struct 00000000bbbb0002: function inner",
                   "..s1")
            .event({30, 0, 5}, "workqueue_execute_end: work struct 00000000bbbb0002: function inner", "..s1")
            .event({90, 0, 5}, "workqueue_execute_end: work struct 00000000aaaa0001: function outer", "d...");
        QCOMPARE(spansOf(*text.loaded(), SpanKind::Workqueue), QStringList({"outer 10 80", "inner 20 10"}));
    }
};

const Suite<TestEvidence> suite("evidence");

} // namespace wakeline::testing::evidence_suite

#include "tst_evidence.moc"
