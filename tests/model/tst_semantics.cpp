#include "model/analysis/latency.h"
#include "model/trace/rows.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

#include <QTest>

namespace wakeline::testing::semantics_suite {

QStringList completeRows(const Trace& trace, Table table) {
    QStringList rows = rowsOf(trace, table);
    rows.removeIf([](const QString& row) { return !row.endsWith(",1") && !row.endsWith(",1,exact"); });
    return rows;
}

/// Each test is a small trace and the rows that docs/semantics.md demands of it.
class TestSemantics : public QObject {
    Q_OBJECT

private slots:
    void slicesWaitsAndStates() {
        TraceWriter w;
        w.waking({100, 1, 7}, 5);
        w.wakeup({110, 0, 0}, 5, InIrq);
        w.switchTo({130, 0, 0}, 5, Runnable);
        w.switchTo({200, 0, 5}, 6, Preempted);
        w.waking({210, 1, 7}, 5); // already waiting
        w.switchTo({250, 0, 6}, 5, DiskSleep);
        w.waking({260, 1, 7}, 5); // already running
        w.switchTo({300, 0, 5}, 0);
        w.waking({320, 1, 7}, 6, InSoftirq);
        w.switchTo({350, 0, 0}, 6, Runnable);
        w.marker({400, 0, 6}, "end");
        const auto trace = load(w);
        QCOMPARE(rowsOf(*trace, Table::Slices),
                 QStringList({"110,20,0,0,<idle>,,R,0", "130,70,0,5,t5,120,R+,1", "200,50,0,6,t6,120,D,1",
                              "250,50,0,5,t5,120,S,1", "300,50,0,0,<idle>,120,R,1", "350,50,0,6,t6,120,,0"}));
        QCOMPARE(rowsOf(*trace, Table::Waits), QStringList({"100,30,5,t5,120,wakeup,0,7,thread,1,exact",
                                                            "200,50,5,t5,120,preempt,0,,,1,exact",
                                                            "320,30,6,t6,120,wakeup,0,,softirq,1,exact"}));
        QCOMPARE(rowsOf(*trace, Table::States).filter(",6,t6,"),
                 QStringList({"200,50,6,t6,Running,1,,", "250,70,6,t6,D,1,,", "320,30,6,t6,R,1,,",
                              "350,50,6,t6,Running,0,,"}));
        QCOMPARE(diagnosticCodes(*trace), QStringList());
    }

    void theWakerIsWhoEmittedWaking() {
        TraceWriter w;
        w.switchTo({10, 0, 0}, 5);
        w.waking({20, 1, 7}, 5); // 5 is about to sleep
        w.switchTo({30, 0, 5}, 0);
        w.wakeup({40, 0, 0}, 5, InIrq);
        w.switchTo({50, 0, 0}, 5);
        QCOMPARE(rowsOf(*load(w), Table::Waits), QStringList("40,10,5,t5,120,wakeup,0,7,thread,1,exact"));
    }

    void aThreadThatIsSwitchedOutWasNotWaiting() {
        TraceWriter w;
        w.marker({5, 0, 5}, "on the CPU");
        w.waking({10, 1, 7}, 5);
        w.switchTo({20, 0, 5}, 0);
        const auto trace = load(w);
        QCOMPARE(rowsOf(*trace, Table::Waits), QStringList());
        QCOMPARE(rowsOf(*trace, Table::States).at(0), "5,15,5,t5,Running,0,,");
    }

    void gapsSpoilOnlyWhatTheyOverlap() {
        TraceWriter w;
        w.switchTo({10, 0, 0}, 5);
        w.switchTo({20, 1, 0}, 6);
        w.marker({20, 0, 5}, "B|5|across");
        w.waking({25, 0, 5}, 8);
        w.switchTo({30, 1, 6}, 8);
        w.lose(1, 0);
        w.switchTo({40, 0, 5}, 9, Preempted);
        w.marker({60, 1, 8}, "the gap ends");
        w.switchTo({70, 1, 8}, 5);
        w.marker({80, 1, 5}, "E");
        const auto trace = load(w);
        QCOMPARE(completeRows(*trace, Table::Slices),
                 QStringList({"10,30,0,5,t5,120,R+,1", "20,10,1,6,t6,120,S,1"}));
        QCOMPARE(rowsOf(*trace, Table::Waits),
                 QStringList({"25,5,8,t8,120,wakeup,1,5,thread,1,exact", "40,30,5,t5,120,preempt,1,,,0,"}));
        QCOMPARE(rowsOf(*trace, Table::Spans).filter(",sync,"), QStringList("20,60,5,5,across,0,sync,0,,"));
        QCOMPARE(diagnosticCodes(*trace), QStringList("lost_events"));
    }

    void staleKnowledgeHidesNoWait() {
        for (const bool lossIsReported : {true, false}) {
            TraceWriter w;
            w.switchTo({10, 0, 0}, 5);
            if (lossIsReported) {
                w.lose(0, 3);
                w.marker({20, 0, 0}, "the switch from 5 was lost");
            } else {
                w.switchTo({20, 0, 6}, 0);
            }
            w.waking({30, 1, 7}, 5);
            w.switchTo({45, 1, 7}, 5);
            const auto trace = load(w);
            QCOMPARE(completeRows(*trace, Table::Waits),
                     QStringList("30,15,5,t5,120,wakeup,1,7,thread,1,exact"));
            QCOMPARE(completeRows(*trace, Table::Slices), QStringList());
        }
    }

    void spansNestForEachThread() {
        TraceWriter w;
        for (const char* text :
             {"E", "B|4|outer|with a bar  ", "Exiting", "B|oops", "B|4|", "E|4|name", "E", "B|4|open"}) {
            static Timestamp time = 0;
            w.marker({time += 10, 0, 5}, text);
        }
        w.marker({90, 0, 6}, "E");
        const auto trace = load(w);
        QCOMPARE(
            rowsOf(*trace, Table::Spans),
            QStringList({"20,50,5,4,outer|with a bar,0,sync,1,,", "30,0,5,4,Exiting,0,instant,1,,instants",
                         "40,0,5,4,B|oops,0,instant,1,,instants", "50,10,5,4,,1,sync,1,,",
                         "80,10,5,4,open,0,sync,0,,"}));
        QCOMPARE(trace->diagnostics.count(Problem::UnmatchedSpanEnd), 2U);
        QCOMPARE(trace->diagnostics.count(Problem::MalformedMarker), 1U);
        QCOMPARE(trace->diagnostics.count(Problem::UnfinishedSpan), 1U);
    }

    void threadsAreRenamedExitAndReuseTids() {
        TraceWriter w;
        w.newTask({10, 0, 1}, 5, false);
        w.fork({11, 0, 1}, 5);
        w.switchTo({20, 0, 1}, 5);
        w.newTask({25, 0, 5}, 6, true);
        w.rename({30, 0, 5}, "worker");
        w.marker({35, 0, 5}, "B|5|never closed");
        w.exit({40, 0, 5});
        w.switchTo({50, 0, 5}, 1, Zombie);
        w.setName(5, "reborn");
        w.fork({60, 0, 1}, 5);
        w.switchTo({70, 0, 1}, 5);
        w.marker({80, 0, 5}, "E");
        const auto trace = load(w);
        const ThreadId first = trace->emitter(3);
        const ThreadId second = trace->emitter(10);
        QCOMPARE(trace->threads.size(), 5U); // idle, 1, 5, 6 and 5 again
        QVERIFY(first != second);
        QCOMPARE(trace->threadName(first, 3), "t5");
        QCOMPARE(trace->threadName(first, 5), "worker");
        QCOMPARE(trace->threadName(second, 10), "reborn");
        QCOMPARE(trace->threads[first].exitEvent, 6U);
        QCOMPARE(trace->threads[trace->threadFinder.find(6, 5)].pid, 5);
        QCOMPARE(trace->processes[trace->threads[first].process].threads.size(), 2U);
        QCOMPARE(trace->threads[second].pid, unknownTid);
        QCOMPARE(rowsOf(*trace, Table::Spans), QStringList("35,5,5,5,never closed,0,sync,0,,"));
    }

    void eachKindOfFactComesFromOneBuffer() {
        TraceWriter w;
        w.waking({10, 0, 0}, 5, InIrq);
        w.useBuffer("first");
        w.switchTo({20, 0, 0}, 5);
        w.switchTo({30, 0, 5}, 0);
        w.useBuffer("copy", "mono");
        w.switchTo({23, 0, 0}, 5);
        w.lose(0, 1);
        w.switchTo({33, 0, 5}, 0);
        const auto trace = load(w);
        QCOMPARE(trace->events.size(), 5U);
        QCOMPARE(completeRows(*trace, Table::Slices), QStringList("20,10,0,5,t5,120,S,1"));
        QCOMPARE(rowsOf(*trace, Table::Waits), QStringList("10,10,5,t5,120,wakeup,0,,irq,1,exact"));
        QCOMPARE(diagnosticCodes(*trace),
                 QStringList({"lost_events", "mixed_clocks", "other_buffers_ignored"}));
    }

    void theSampleTellsItsStory() {
        const auto trace = load(samplePath);
        const StateRef longest = worstWaits(*trace, {}, 1, Job()).at(0);
        const Wait wait = waitAt(*trace, longest.thread, longest.index).value_or(Wait());
        QCOMPARE(wait.times, worstWait);
        QCOMPARE(trace->threadName(wait.thread), "audio");
        QCOMPARE(trace->threads[wait.thread].pid, 153);
        QCOMPARE(wait.cpu, 1U);
    }

    void theResultDoesNotDependOnTheNumberOfThreads() {
        const QString path = saved(busySchedule(1, 40, 200000, 3, {.compression = "zstd"}).bytes());
        const auto reference = load(path, 1);
        for (const unsigned threads : {2U, 7U}) {
            const auto trace = load(path, threads);
            for (const Table table :
                 {Table::Events, Table::Slices, Table::Waits, Table::Spans, Table::States})
                QVERIFY(csvOf(*trace, requestFor(table), threads) == csvOf(*reference, requestFor(table), 1));
        }
    }
};

const Suite<TestSemantics> suite("semantics");

} // namespace wakeline::testing::semantics_suite

#include "tst_semantics.moc"
