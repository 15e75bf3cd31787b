#include "model/analysis/latency.h"
#include "model/reports/explanation_text.h"
#include "tests/support/fixtures.h"
#include "tests/support/open_trace.h"
#include "tests/support/suite.h"

#include <QTest>

#include <fmt/core.h>

#include <random>

namespace wakeline::testing::parts_suite {

std::shared_ptr<const Trace> loadPart(const QString& path, const PartRequest& request, unsigned threads = 2) {
    Job job(threads);
    return openTrace(path.toStdString(), job, {request});
}

PartRequest partOf(TimeRange times) {
    return {TimeArgument::parse(fmt::format("{}ns", times.start)),
            TimeArgument::parse(fmt::format("{}ns", times.end))};
}

/// Less the events' index, which is the one thing that a part may change.
QStringList rowsWithin(const Trace& trace, Table table, TimeRange range) {
    RowChoice request = requestFor(table);
    request.range = range;
    QStringList rows = rowsOf(trace, request);
    for (QString& row : rows)
        row.remove(0, table == Table::Events ? row.indexOf(',') : 0);
    return rows;
}

void comparePart(const Trace& whole, const Trace& part, TimeRange range) {
    for (const Table table :
         {Table::Events, Table::Slices, Table::Waits, Table::Spans, Table::States, Table::Counters})
        QCOMPARE(rowsWithin(part, table, range), rowsWithin(whole, table, range));
    QCOMPARE(part.times, whole.times);
    QStringList codes = diagnosticCodes(part);
    QVERIFY(codes.removeOne("partial_load"));
    QCOMPARE(codes, diagnosticCodes(whole));
}

std::string randomEvent(std::mt19937& random, Tid& running) {
    const auto pick = [&](unsigned count) { return static_cast<int>(random() % count); };
    // Some threads are rare, so that their states and spans reach far.
    const Tid other = pick(400) == 0 ? 100 + pick(200) : 10 + pick(12);
    switch (pick(24)) {
    case 0: return fmt::format("tracing_mark_write: B|10|job {}", pick(9));
    case 1:
    case 2: return "tracing_mark_write: E";
    case 3: return fmt::format("tracing_mark_write: C|10|depth {}|{}", other, pick(99));
    case 4: return fmt::format("tracing_mark_write: {}|10|load|{}", pick(2) == 0 ? 'S' : 'F', other);
    case 5: return pick(2) == 0 ? "irq_handler_entry: irq=9 name=eth" : "irq_handler_exit: irq=9 ret=handled";
    case 6: return fmt::format("cpu_idle: state={} cpu_id={}", pick(3), pick(3));
    case 7: return fmt::format("task_rename: pid={} oldcomm=old newcomm=n{} oom_score_adj=0", other, pick(5));
    case 8: return fmt::format("sched_blocked_reason: pid={} iowait=1 caller=f{}+0x1/0x2", other, pick(5));
    case 9:
        return pick(9) == 0
                   ? fmt::format("task_newtask: pid={} comm=new clone_flags=3d0f00 oom_score_adj=0", other)
                   : fmt::format("sched_process_exit: comm=t{0} pid={0} prio=120", other);
    case 10: return pick(2) == 0 ? "sys_enter: NR 1 (0, 0, 0, 0, 0, 0)" : "sys_exit: NR 1 = 0";
    default: break;
    }
    if (pick(2) == 0)
        return fmt::format("sched_{1}: comm=t{0} pid={0} prio=120 target_cpu=000", other,
                           pick(2) == 0 ? "waking" : "wakeup");
    const Tid previous = std::exchange(running, pick(5) == 0 ? 0 : other);
    return fmt::format("sched_switch: prev_comm=t{0} prev_pid={0} prev_prio=120 prev_state={1} ==> "
                       "next_comm=t{2} next_pid={2} next_prio=120",
                       previous, std::array{"S", "D", "R+", "X"}[random() % 4], running);
}

/// Every kind of fact in no sensible order, with gaps, mismatches, reused tids and equal times.
std::string chaos(int events) {
    std::mt19937 random(1);
    std::string text;
    std::array<Tid, 3> running{};
    for (int index = 0, time = 0; index < events; ++index, time += static_cast<int>(random() % 3) * 10) {
        const std::size_t cpu = random() % running.size();
        if (random() % 20000 == 0)
            text += fmt::format("CPU:{} [LOST 5 EVENTS]\n", cpu);
        if (random() % 200 == 0)
            running[cpu] = 10;
        text += fmt::format("  t{0}-{0} [{1:03}] ..... 1.{2:09}: ", running[cpu], cpu, time);
        text.append(randomEvent(random, running[cpu])).append("\n");
    }
    return text;
}

class TestParts : public QObject {
    Q_OBJECT

private slots:
    void aPartHasTheRowsOfAFullLoad() {
        const QString path = saved(chaos(300'000));
        const auto whole = load(path);
        QCOMPARE(whole->events.size(), 300'000U);
        for (const EventId first : {0U, 700U, 73'728U, 150'001U, 250'000U, 298'999U}) {
            const TimeRange range{whole->events.time(first), whole->events.time(first + 1000)};
            const auto part = loadPart(path, partOf(range), first % 2 + 1);
            comparePart(*whole, *part, range);
            QVERIFY(part->events.size() < 5000);
        }
    }

    void everySmallWindowHasThem() {
        const QString path = saved(chaos(400));
        const auto whole = load(path);
        // Times are multiples of 10, so some of these hold no event, and the outer ones miss the trace.
        for (Timestamp start = whole->times.start - 20; start < whole->times.end + 40; start += 37) {
            const TimeRange range{start, start + start % 3 * 15};
            comparePart(*whole, *loadPart(path, partOf(range), 1), range);
        }
    }

    void aWaitIsExplainedAsInAFullLoad() {
        const auto whole = load(samplePath);
        const auto part = loadPart(samplePath, partOf(worstWait));
        comparePart(*whole, *part, worstWait);
        QCOMPARE(rowsWithin(*part, Table::Threads, worstWait), rowsWithin(*whole, Table::Threads, worstWait));
        const auto lines = [](const Trace& trace) {
            return explanationLines(trace, explain(trace, worstWaits(trace, {}, 1, Job()).at(0), Job()));
        };
        QCOMPARE(lines(*part), lines(*whole));
    }

    void offsetsCountFromTheFirstEventAndCountersKeepTheirValue() {
        TraceWriter writer;
        for (int step = 0; step < 10; ++step)
            writer.marker({1000 + Timestamp{100} * step, 0, 5}, fmt::format("C|5|queue|{}", step));
        const QString path = saved(writer.bytes());
        const auto part = loadPart(path, {TimeArgument::parse("+450ns"), TimeArgument::parse("+550ns")});
        QCOMPARE(rowsOf(*part, Table::Counters),
                 QStringList({"1400,queue,4,5,", "1500,queue,5,5,", "1600,queue,6,5,"}));
        QCOMPARE(loadPart(path, {.from = TimeArgument::parse("+750ns")})->events.size(), 4U);
        QCOMPARE(diagnosticCodes(*loadPart(path, {.to = TimeArgument::parse("+1s")})),
                 QStringList("no_switch_events"));
        QVERIFY_THROWS_EXCEPTION(Error,
                                 loadPart(path, {TimeArgument::parse("+2ns"), TimeArgument::parse("+1ns")}));
        QVERIFY(loadPart(saved(TraceWriter().bytes()), partOf({1, 2}))->events.empty());
    }
};

const Suite<TestParts> suite("parts");

} // namespace wakeline::testing::parts_suite

#include "tst_parts.moc"
