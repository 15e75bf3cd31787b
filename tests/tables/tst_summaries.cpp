#include "model/analysis/comparison.h"
#include "model/analysis/residency.h"
#include "model/analysis/span_lengths.h"
#include "model/analysis/thread_summary.h"
#include "model/source/system_calls.h"
#include "model/sql/sql.h"
#include "model/tables/latency_flags.h"
#include "tests/support/suite.h"
#include "tests/support/text_trace.h"
#include "tests/tables/query_fixtures.h"

#include <QTest>

#include <random>

namespace wakeline::testing::summaries_suite {

/// Two CPUs change their frequency, their idle state and a counter at random, and lose events now and then.
TextTrace changingValues(unsigned seed) {
    std::mt19937 random(seed);
    TextTrace text;
    Timestamp time = 100;
    for (int step = 0; step < 150; ++step, time += static_cast<Duration>(random() % 8)) {
        const At at{time, static_cast<std::uint32_t>(random() % 2), 5};
        const auto dice = random() % 40;
        if (dice == 0 && seed % 2 == 0)
            text.lose(at.cpu);
        if (dice < 13)
            text.event(at,
                       fmt::format("cpu_frequency: state={} cpu_id={}", 1000 + random() % 3, random() % 2));
        else if (dice < 26)
            text.event(at, fmt::format("cpu_idle: state={} cpu_id={}", dice % 3 == 0 ? 0xffffffff : dice % 3,
                                       at.cpu));
        else
            text.marker(at, fmt::format("C|5|level|{}", static_cast<int>(random() % 200) - 50));
    }
    return text;
}

/// The value of a track in each nanosecond of the range, or nothing.
std::vector<std::optional<std::int64_t>> valuesByNanosecond(Opened& opened, const std::string& track,
                                                            TimeRange range, const GapSet& gaps) {
    std::vector<std::optional<std::int64_t>> values(static_cast<std::size_t>(range.length()));
    for (const QString& sample :
         sqlRows(opened, "SELECT ts_ns, value FROM counters WHERE track = '" + track + "'")) {
        for (Timestamp time = std::max<Timestamp>(range.start, sample.section(',', 0, 0).toLongLong());
             time < range.end; ++time) {
            if (!gaps.overlaps({time, time + 1}))
                values[static_cast<std::size_t>(time - range.start)] = sample.section(',', 1).toLongLong();
        }
    }
    return values;
}

QStringList residencyOf(const std::vector<std::optional<std::int64_t>>& values) {
    std::map<std::optional<std::int64_t>, int> counts;
    for (const auto& value : values)
        ++counts[value];
    QStringList rows;
    for (const auto& [value, count] : counts)
        rows << QString("%1,%2").arg(value ? QString::number(*value) : "").arg(count);
    return rows;
}

/// Thread 5 wakes at each multiple of 1000, waits 10, and runs for each of `runs` in turn.
TextTrace periodic(const std::vector<Duration>& runs) {
    TextTrace text;
    text.switchTo({10, 0, 0}, 5).switchTo({20, 0, 5}, 0);
    Timestamp time = 1000;
    for (const Duration run : runs) {
        text.wakeup({time, 0, 0}, 5, 0, "d.h.")
            .switchTo({time + 10, 0, 0}, 5)
            .marker({time + 10, 0, 5}, "B|5|work");
        text.marker({time + 10 + run, 0, 5}, "E").switchTo({time + 10 + run, 0, 5}, 0);
        time += 1000;
    }
    text.marker({time, 0, 0}, "end");
    return text;
}

/// The tables that add up a range, against the rows that they add up; and the signals that feed them.
class TestSummaries : public QObject {
    Q_OBJECT

    Opened sample_{load(samplePath)};

private slots:
    void totalsAgreeWithTheRows() {
        Opened made(load(busySchedule(3, 3, 3000)));
        for (Opened* opened : {&sample_, &made}) {
            const TimeRange all = opened->trace->times;
            for (const TimeRange range :
                 {all, TimeRange{all.start + all.length() / 3, all.start + all.length() / 2}}) {
                const std::string inside =
                    fmt::format("(min(ts_ns + dur_ns, {}) - max(ts_ns, {}))", range.end, range.start);
                const std::vector<std::pair<std::string, std::string>> pairs{
                    {"SELECT cpu, tid, running_ns, slices FROM cpu_usage",
                     "SELECT cpu, tid, sum(INSIDE), count(*) FROM slices WHERE INSIDE > 0 GROUP BY 1, 2"},
                    {"SELECT tid, running_ns, woken_ns + preempted_ns, sleeping_ns + uninterruptible_ns FROM "
                     "state_totals",
                     "SELECT tid, running_ns, waiting_ns, blocked_ns FROM threads WHERE running_ns + "
                     "waiting_ns + blocked_ns > 0"},
                    {"SELECT tid, waker_tid, waker_context, sum(count), max(max_ns) FROM wakers GROUP BY 1, "
                     "2, 3",
                     fmt::format(
                         "SELECT tid, waker_tid, waker_context, count(*), max(dur_ns) FILTER (WHERE "
                         "complete) FROM waits WHERE kind = 'wakeup' AND ts_ns >= {} GROUP BY 1, 2, 3",
                         range.start)},
                    {"SELECT tid, count(*) FROM migrations GROUP BY 1",
                     "SELECT tid, migrations FROM threads WHERE migrations"},
                    {"SELECT name, kind, sum(count), sum(total_ns), max(max_ns) FROM span_totals GROUP BY 1, "
                     "2",
                     "SELECT name, kind, count(*), sum(INSIDE), max(INSIDE) FROM spans WHERE kind != "
                     "'instant' GROUP BY 1, 2"},
                    {"SELECT tid, sum(self_ns) FROM span_totals WHERE kind = 'sync' GROUP BY 1",
                     "SELECT tid, sum(INSIDE) FROM spans WHERE kind = 'sync' AND depth = 0 GROUP BY 1"},
                    {"SELECT name, kind, count, min_ns, p50_ns, p90_ns, p99_ns, max_ns FROM span_lengths "
                     "WHERE count",
                     "SELECT name, kind, count(*), min(dur_ns), median(dur_ns), percentile(dur_ns, 90), "
                     "percentile(dur_ns, 99), max(dur_ns) FROM spans WHERE complete AND kind != 'instant' "
                     "GROUP BY 1, 2"},
                    {"SELECT tid, count, running_p50_ns, response_p99_ns, round(duty_cycle, 9) FROM "
                     "activation_totals WHERE count",
                     "SELECT tid, count(*), median(running_ns), percentile(dur_ns, 99), round(1.0 * "
                     "sum(running_ns) FILTER (WHERE interval_ns) / sum(interval_ns), 9) FROM activations "
                     "WHERE complete GROUP BY 1"}};
                for (const auto& [summary, scan] : pairs) {
                    QStringList found = sqlRows(*opened, summary, range);
                    QStringList expected = sqlRows(
                        *opened, QString::fromStdString(scan).replace("INSIDE", inside.c_str()).toStdString(),
                        range);
                    found.sort();
                    expected.sort();
                    QVERIFY2(!expected.isEmpty(), scan.c_str());
                    QVERIFY2(found == expected,
                             qPrintable(summary.c_str() + (' ' + found.join(' ').left(120)) + " / " +
                                        expected.join(' ').left(120)));
                }
            }
        }
    }

    void anAreaCountsOnlyItsTracks() {
        Opened made(load(busySchedule(4, 3, 2000)));
        const Trace& trace = *made.trace;
        const ThreadId thread = trace.threadFinder.find(101, 0);
        const TrackChoice tracks{.isAll = false, .cpus = {1}, .threads = {thread}};
        const std::string chosen = " FROM slices WHERE (cpu = 1 OR tid = 101) AND dur_ns";
        QStringList byCpu;
        for (const CpuUsage& usage : usageByCpu(trace, {}, tracks, made.job))
            byCpu
                << QString("%1,%2,%3").arg(usage.cpu).arg(trace.threads[usage.thread].tid).arg(usage.running);
        QCOMPARE(byCpu, sqlRows(made, "SELECT cpu, tid, sum(dur_ns)" + chosen +
                                          " GROUP BY 1, 2 ORDER BY 1, 3 DESC"));
        QStringList byThread;
        for (const auto& sum :
             narrowedTo(trace, totalsWithin(trace, trace.times, made.job), tracks, made.job).threads)
            byThread << QString("%1,%2").arg(trace.threads[sum.thread].tid).arg(sum.running);
        QCOMPARE(byThread,
                 sqlRows(made, "SELECT tid, sum(dur_ns)" + chosen + " AND tid GROUP BY 1 ORDER BY 2 DESC"));
        for (const SpanUsage& usage : usageBySpan(trace, {}, tracks, made.job, SpanGrouping::ByNameAndOwner))
            QCOMPARE(usage.thread, thread);
    }

    void residencyAndMeansAgreeWithEveryNanosecond() {
        for (unsigned seed = 0; seed < 12; ++seed) {
            Opened opened(changingValues(seed).loaded());
            const Trace& trace = *opened.trace;
            const TimeRange range{trace.times.start + Duration{seed} * 11,
                                  trace.times.end - Duration{seed} * 7};
            QCOMPARE(sqlRows(opened, "SELECT khz, total_ns FROM frequency_residency WHERE cpu = 1 ORDER BY 1",
                             range),
                     residencyOf(valuesByNanosecond(opened, "cpu1 frequency", range, trace.scheduleGaps)));
            QCOMPARE(sqlRows(opened,
                             "SELECT idle_state, total_ns FROM idle_residency WHERE cpu = 0 ORDER BY 1",
                             range),
                     residencyOf(valuesByNanosecond(opened, "cpu0 idle", range, trace.cpus[0].gaps)));
            std::int64_t area = 0;
            std::int64_t known = 0;
            for (const auto& value : valuesByNanosecond(opened, "level", range, trace.scheduleGaps)) {
                area += value.value_or(0);
                known += value ? 1 : 0;
            }
            QCOMPARE(sqlRows(opened,
                             "SELECT known_ns, CAST(round(mean * known_ns) AS INTEGER) FROM counter_totals "
                             "WHERE track = 'level'",
                             range),
                     QStringList(QString("%1,%2").arg(known).arg(area)));
            QCOMPARE(
                sqlRows(opened, "SELECT min, max FROM counter_totals WHERE track = 'level'", range),
                sqlRows(opened, "SELECT min(value), max(value) FROM counters WHERE track = 'level'", range));
        }
    }

    void aFrequencyHasItsStaysAndItsBusyTime() {
        TextTrace text;
        const auto report = [&](Timestamp time, Tid tid, int kilohertz) {
            text.event({time, 0, tid}, fmt::format("cpu_frequency: state={} cpu_id=0", kilohertz));
        };
        text.switchTo({100, 0, 0}, 5);
        report(200, 5, 500);
        report(250, 5, 500);
        text.switchTo({270, 0, 5}, 0);
        report(300, 0, 900);
        report(450, 0, 500);
        text.switchTo({500, 0, 0}, 5);
        Opened opened(text.loaded());
        QCOMPARE(sqlRows(opened, "SELECT * FROM frequency_residency"),
                 QStringList({"0,500,150,0.375,2,100,70,", "0,900,150,0.375,1,150,0,", "0,,100,0.25,,,,"}));
        QVERIFY(sqlRows(opened, "SELECT * FROM frequency_residency", {600, 700}).isEmpty());
    }

    void aThreadsActivationsAreMeasured() {
        const auto trace = periodic({100, 100, 100, 100, 600, 100, 100, 100, 100, 100}).loaded();
        const ThreadSummary summary =
            ThreadSummary::of(*trace, trace->threadFinder.find(5, 0), {900, trace->times.end}, sample_.job);
        QCOMPARE(summary.totals.period.value_or(0), 1000);
        QCOMPARE(summary.totals.dutyCycle.value_or(0), 1400.0 / 9000);
        QCOMPARE(summary.measures[ThreadSummary::Response].spread.max, 610);
        QCOMPARE(summary.measures[ThreadSummary::Running].greatest.start, 5000);
        QCOMPARE(summary.measures[ThreadSummary::Period].spread.count, 9U);
        QCOMPARE(summary.measures[ThreadSummary::DutyCycle].spread.p50, ThreadSummary::fullDuty / 10);
        QCOMPARE(summary.wakers.at(0).count, 10);
        QCOMPARE(summary.cpus.at(0).running, 1500);
    }

    void jitterThatRepeatsDoesNotShiftThePeriod() {
        std::vector<Activation> activations;
        for (Timestamp cycle = 0; cycle <= 1000; ++cycle) {
            const Timestamp start = cycle * 1000 - (cycle % 4 == 0 ? 30 : 0);
            activations.push_back({.times = {start, start + 100}, .hasStart = true, .hasEnd = true});
        }
        QCOMPARE(rhythmOf(activations).period.value_or(0), 1000);
    }

    void aDistributionKeepsEveryValueAndEveryPeak() {
        std::mt19937 random(1);
        for (const unsigned spread : {1U, 50U, 1'000'000U}) {
            std::vector<Distribution::Sample> samples;
            std::vector<std::int64_t> sorted;
            for (std::size_t index = 0; index < 1000; ++index) {
                samples.push_back({static_cast<Timestamp>(index),
                                   100 + static_cast<std::int64_t>(random() % spread), index});
                sorted.push_back(samples.back().value);
            }
            std::ranges::sort(sorted);
            const Distribution found = Distribution::of(samples);
            QCOMPARE(found.isLogarithmic, spread > 50);
            QVERIFY(found.spread.min == sorted[0] && found.spread.p50 == sorted[499] &&
                    found.spread.p99 == sorted[989]);
            std::size_t below = 0;
            for (const Distribution::Bin& bin : found.bins) {
                QVERIFY(bin.count == 0 || (bin.least.value == sorted[below] &&
                                           bin.greatest.value == sorted[below + bin.count - 1]));
                below += bin.count;
            }
            QCOMPARE(below, sorted.size());
            QVERIFY(found.points.size() <= Distribution::mostPoints);
            QCOMPARE(std::ranges::max(found.points, {}, &Distribution::Sample::value).value, sorted.back());
        }
    }

    void namesakesComeInOrderFromAllThreads() {
        TextTrace text;
        text.marker({10, 0, 5}, "B|5|a")
            .marker({20, 1, 6}, "B|5|b")
            .marker({30, 1, 6}, "B|5|a")
            .marker({35, 0, 5}, "E");
        text.marker({90, 1, 6}, "E").marker({95, 0, 5}, "B|5|a").marker({99, 1, 6}, "E");
        const auto trace = text.loaded();
        const IntervalRef inner{LaneRef::spans(trace->threadFinder.find(6, 0), 1), 0};
        const Namesakes found(*trace, inner, sample_.job);
        QVERIFY(found.size() == 3 && found.incomplete() == 1 && found.placeOf(*trace, inner) == 1);
        QVERIFY(found.at(found.distribution().greatest.source) == inner);
        QCOMPARE(intervalOf(*trace, found.at(2)).times.start, 95);
    }

    void aComparisonRanksNothingOnFewSamples() {
        const auto recorded = [](Duration usual, Duration rare) {
            TextTrace text = periodic(std::vector<Duration>(6, usual));
            text.wakeup({8000, 0, 0}, 7, 0)
                .switchTo({8000 + rare, 0, 0}, 7)
                .marker({8000 + rare, 0, 7}, "B|7|once");
            return text.marker({8000 + 2 * rare, 0, 7}, "E").switchTo({10'010, 0, 7}, 0).loaded();
        };
        const auto before = recorded(100, 10);
        const auto after = recorded(300, 900);
        const Comparison waits = compare(*before, {}, *after, {}, sample_.job);
        QVERIFY(waits.rows.at(0).name == "t5" && waits.rows.at(1).isMatched() &&
                !waits.rows.at(1).isRanked());
        for (const Lengths what : {Lengths::OfSpans, Lengths::OfActivations}) {
            const Comparison::Row first = compareLengths({*before}, {*after}, what, sample_.job).rows.at(0);
            QVERIFY(first.name == (what == Lengths::OfSpans ? "work" : "t5") && first.isRanked());
            QCOMPARE(first.after.p99 - first.before.p99, 200);
            QCOMPARE(
                histogramOfLengths({*after}, what, &first, sample_.job).counts[WaitHistogram::binOf(300)],
                6U);
        }
        const CpuTimeChange most = compareCpuTime({*before}, {*after}, sample_.job).at(0);
        QVERIFY(most.name == "t5" && most.before.running == 610 && most.after.running == 1810);
        QCOMPARE(most.growth(), 0.12);
    }

    void sqlHasPercentilesAndPatterns() {
        const std::string numbers =
            "WITH RECURSIVE n(v) AS (SELECT 1000 UNION ALL SELECT v - 1 FROM n WHERE v > 1) ";
        QCOMPARE(sqlRows(sample_,
                         numbers +
                             "SELECT median(v), percentile(v, 0), percentile(v, 99.9), percentile(v, 100), "
                             "median(v + 0.5), median(NULL), median(v + 9007199254740001) FROM n"),
                 QStringList("500,1,999,1000,500.5,,9007199254740501"));
        QCOMPARE(sqlRows(sample_, "SELECT regexp_extract('a=12 b=3', 'b=(\\d+)'), regexp_extract('a=12', "
                                  "'\\d+'), regexp_extract('a=12', '(a)=(\\d+)', 2), regexp_extract('a', "
                                  "'b'), regexp_extract(NULL, 'a'), 'abc' REGEXP '^a', median('7')"),
                 QStringList("3,12,12,,,1,7"));
        for (const char* wrong : {"percentile(tid, 101)", "percentile(tid, tid % 9)", "median(comm)",
                                  "regexp_extract(comm, '(')", "regexp_extract(comm, 'a', 1)"})
            QVERIFY_THROWS_EXCEPTION(SqlError,
                                     sqlRows(sample_, fmt::format("SELECT {} FROM threads", wrong)));
    }

    void pairsAreFieldsWithoutAName() {
        Opened opened(load(markers(
            {"evt=se comm=Web Content avg=185", "frame done: avg=7, late=1", "job: avg=2", "no pairs"})));
        QCOMPARE(sqlRows(opened, "SELECT evt, field_comm, avg + 1, late FROM print"),
                 QStringList({"se,Web Content,186,", ",,8,1", ",,,", ",,,"}));
        QCOMPARE(opened.catalog.find("print")->count, 4U);
        QCOMPARE(sqlRows(opened, "SELECT ts_ns FROM events", {}, "avg > 1"), QStringList({"10", "20", "30"}));
        QCOMPARE(sqlRows(opened, "SELECT ts_ns FROM events", {}, "event == print && evt == se"),
                 QStringList("10"));
    }

    void injectedReportsCountButNoSwitchDoes() {
        const QStringList texts{
            "cpu_frequency_devlib:   state=450000 cpu_id=0",
            "cpu_frequency: state=850000 cpu_id=0",
            "cpu_idle: state=1 cpu_id=0",
            "cpu_idle: state=4294967295 cpu_id=0",
            "cpu_frequency: state=high cpu_id=0",
            ("sched_switch: prev_comm=a prev_pid=1 prev_prio=120 prev_state=S next_comm=b "
             "next_pid=2 next_prio=120")};
        TextTrace text;
        TextTrace printk;
        for (qsizetype at = 0; at < texts.size(); ++at) {
            text.marker({10 * at + 10, 0, 1}, texts[at].toStdString());
            printk.event({10 * at + 10, 0, 1}, "some_function: " + texts[at].toStdString());
        }
        for (const auto& trace : {load(markers(texts)), text.loaded(), printk.loaded()}) {
            QCOMPARE(rowsOf(*trace, Table::Counters),
                     QStringList({"10,cpu0 frequency,450000,,0", "20,cpu0 frequency,850000,,0",
                                  "30,cpu0 idle,1,,0", "40,cpu0 idle,-1,,0"}));
            QVERIFY(!trace->hasSwitches);
        }
    }

    void rawSystemCallsHaveNamesAndShareATrack() {
        const auto spansOn = [](const std::string& machine) {
            TraceWriter writer;
            writer.addOption(5, "Linux host 6.1.0 " + machine + '\0');
            unsigned type = 900;
            for (const char* name : {"sys_enter", "sys_exit", "sys_enter_newfstat", "sys_exit_newfstat"})
                writer.addFormat(formatFile(name, type++, {{"long id", 8}}, "\"NR %ld\", REC->id"));
            Timestamp time = 0;
            for (const auto& [event, id] : {std::pair(900U, 63U),
                                            {901, 63},
                                            {900, 5},
                                            {902, 5},
                                            {901, 5},
                                            {903, 5},
                                            {900, 9999},
                                            {901, 9999}})
                writer.event({time += 10, 0, 5}, event, writer.number(id, 8));
            Opened opened(load(writer));
            return sqlRows(opened,
                           "SELECT ts_ns, dur_ns, name, complete FROM spans WHERE track = 'system calls'")
                .join(' ');
        };
        QCOMPARE(spansOn("aarch64"), "10,10,sys_read,1 30,20,sys_newfstat,1 70,10,syscall 9999,1");
        QVERIFY(spansOn("x86_64").startsWith("10,10,sys_uname,1 "));
        QVERIFY(spansOn("armv8l").startsWith("10,10,syscall 63,1 "));
        QVERIFY(nameOfSystemCall("i686", 3) == "sys_read" && nameOfSystemCall("armv7l", 4) == "sys_write");
        QVERIFY(nameOfSystemCall("", 0).empty() && nameOfSystemCall("x86_64", -1).empty());
    }

    void latencyFlagsAreTheKernels() {
        const auto flags = [](int bits, int count) {
            return QString::fromStdString(
                latencyFlagsOf({{"common_flags", std::to_string(bits), true},
                                {"common_preempt_count", std::to_string(count), true}}));
        };
        QCOMPARE(flags(0x09, 2), "d.h2.");
        QCOMPARE(flags(0x24, 0x10), ".N..1");
        QCOMPARE(flags(0x99, 0x0c), "D.Hc.");
        QCOMPARE(flags(0x48, 0), "..Z..");
        Opened text(TextTrace().event({10, 0, 1}, "tick: a=1", "dNh2").loaded());
        QCOMPARE(sqlRows(text, "SELECT common_latency_flags FROM events"), QStringList("dNh2"));
        QCOMPARE(sqlRows(sample_, "SELECT DISTINCT substr(common_latency_flags, 1, 1) FROM sched_switch"),
                 QStringList("d"));
    }

    void aColumnHasOneUnit() {
        const auto shown = [](const std::vector<Duration>& lengths, bool isExact) {
            const Rows rows =
                Rows::of(columnsCalled("dur_ns"), lengths.size(), {}, [&](std::size_t index, TableRow& row) {
                    row.add(lengths[index]);
                }).scaled();
            QStringList texts;
            for (RowsCursor cursor(isExact ? rows.exact() : rows); cursor.next();)
                texts << QString::fromStdString(cursor.text(0));
            return texts.join('|');
        };
        QCOMPARE(shown({534'220, 1'233'400, 0, 40}, false), "0.534 ms|1.233 ms|0.000 ms|<0.001 ms");
        QCOMPARE(shown({534'220, 1'233'400, 40}, true), "0.534220 ms|1.233400 ms|0.000040 ms");
        QCOMPARE(shown({1'999'999'500, 10'000}, false), "2,000.000 ms|0.010 ms");
        QCOMPARE(shown({700, 5}, true), "700 ns|5 ns");
        QCOMPARE(shown({200'000'000'000}, false), "200.000 s");
        QVERIFY(frequencyText(850'000) == "850 MHz" && frequencyText(1'804'800) == "1.8048 GHz");
    }
};

const Suite<TestSummaries> suite("summaries");

} // namespace wakeline::testing::summaries_suite

#include "tst_summaries.moc"
