#include "tests/parsers/perf_writer.h"
#include "tests/parsers/text_fixtures.h"
#include "tests/parsers/trace_checks.h"
#include "tests/support/suite.h"

#include <QTest>

// The ways in which perf is used, each as a perf.data and as the text of `perf script`.

namespace wakeline::testing::perf_recordings_suite {

using Half = PerfWriter::Half;

std::string perfLine(Tid tid, unsigned cpu, int nanoseconds, const std::string& body) {
    return fmt::format("{:>16} {:5} [{:03}] 0.{:09}: {}\n", "own", tid, cpu, nanoseconds, body);
}

std::string sampledSwitch(Tid previous, std::string_view state, Tid next) {
    return "sched:" + switchText(previous, state, next);
}

std::vector<Tid> tidsOf(const Trace& trace) {
    std::vector<Tid> tids;
    for (const Thread& thread : trace.threads)
        tids.push_back(thread.tid);
    std::ranges::sort(tids);
    return tids;
}

class PerfRecordingsTest : public QObject {
    Q_OBJECT

private slots:
    void theSwitchRecordsOfChosenTasksHoldTheSchedule() {
        PerfWriter writer;
        std::string text;
        for (const int turn : {0, 1}) {
            const int time = 100 + 100 * turn;
            const auto cpu = static_cast<std::uint32_t>(turn);
            writer.switchRecord({time, cpu, 7}, Half::In, false);
            writer.switchTo({time + 40, cpu, 7}, 9, turn == 0 ? Preempted : DiskSleep);
            writer.switchRecord({time + 41, cpu, 7}, turn == 0 ? Half::Preempt : Half::Out, false);
            text += perfLine(7, cpu, time, "PERF_RECORD_SWITCH IN") +
                    perfLine(7, cpu, time + 40, sampledSwitch(7, turn == 0 ? "R+" : "D", 9)) +
                    perfLine(7, cpu, time + 41,
                             turn == 0 ? "PERF_RECORD_SWITCH OUT preempt" : "PERF_RECORD_SWITCH OUT");
        }
        for (const std::string& bytes : {writer.bytes(), text}) {
            const auto trace = opened(bytes);
            QCOMPARE(columnsOf(*trace, Table::Slices, {0, 1, 2, 3, 6}),
                     QStringList({"100,41,0,7,R+", "200,41,1,7,D"}));
            QCOMPARE(columnsOf(*trace, Table::Waits, {0, 1, 2}), {"141,59,7"});
            QCOMPARE(warningsOf(*trace), {});
        }
    }

    void threadsOfAContainerHaveTheHostsTids() {
        // Thread 412 is 9 in the container, 410 is 7, and 500 is outside it.
        PerfWriter writer;
        writer.setOwnTids({{412, 9}, {410, 7}, {500, 0}});
        writer.setProcess(410, 412);
        writer.switchTo({100, 0, 0}, 412);
        writer.waking({110, 0, 412}, 410);
        writer.switchTo({120, 0, 412}, 410);
        writer.comm({130, 0, 410}, "mixer");
        writer.switchTo({140, 0, 410}, 500);
        writer.waking({150, 0, 500}, 412);
        const std::string text =
            perfLine(0, 0, 100, sampledSwitch(0, "S", 412)) +
            perfLine(9, 0, 110, "sched:sched_waking: comm=t410 pid=410 prio=120 target_cpu=000") +
            perfLine(9, 0, 120, sampledSwitch(412, "S", 410)) +
            perfLine(7, 0, 130, "PERF_RECORD_COMM: mixer:9/7") +
            perfLine(7, 0, 140, sampledSwitch(410, "S", 500)) +
            perfLine(0, 0, 150, "sched:sched_waking: comm=t412 pid=412 prio=120 target_cpu=000");
        for (const std::string& bytes : {writer.bytes(), text}) {
            const auto trace = opened(bytes);
            QCOMPARE(tidsOf(*trace), std::vector<Tid>({0, 410, 412, 500}));
            QCOMPARE(columnsOf(*trace, Table::Events, {3}),
                     QStringList({"0", "412", "412", "410", "410", "500"}));
            QCOMPARE(countOf(*trace, "pid_namespace"), 1);
        }
        QCOMPARE(opened(writer.bytes())->info().savedProcesses.at(410), 412);
    }

    void offCpuTotalsDoNotStretchTheTrace() {
        PerfWriter writer;
        writer.clockSample({100, 0, 7}, 1);
        writer.clockSample({static_cast<Timestamp>(~std::uint64_t{0} << 32), 0, 7}, 1);
        const std::string text =
            perfLine(7, 0, 100, "cycles: 1") +
            "own 7 [000] 18446744069.414584: 5 offcpu-time: \n\tffffffff81000010 schedule ([kernel])\n\n";
        for (const std::string& bytes : {writer.bytes(), text}) {
            const auto trace = opened(bytes);
            QCOMPARE(trace->times.end, 100);
            QCOMPARE(countOf(*trace, "off_cpu_totals"), 1);
            QCOMPARE(warningsOf(*trace), {});
        }
    }

    void anEventsTermsAreNoPartOfItsName() {
        const auto trace = opened(
            perfLine(7, 0, 1, "sched:sched_waking/call-graph=no/: comm=a pid=8 prio=1 target_cpu=000") +
            perfLine(7, 0, 2, "100 cpu/event=0x3c/: 1"));
        QCOMPARE(columnsOf(*trace, Table::Events, {5}), QStringList({"sched_waking", "cpu/event=0x3c/"}));
    }

    void switchesWithNoCpuAreNotCalledMissing() {
        PerfWriter writer({.hasCpu = false});
        writer.switchTo({100, 0, 7}, 8);
        for (const std::string& bytes :
             {writer.bytes(), "own 7 1.000001: " + sampledSwitch(7, "S", 8) + "\n"})
            QVERIFY(messageOf(*opened(bytes), "no_switch_events").contains("do not say on which CPU"));
    }

    void simpleperfGivesTheSameRows() {
        const auto recorded = [](PerfFlavour flavour) {
            PerfWriter writer(flavour);
            writer.waking({100, 0, 0}, 7);
            writer.switchTo({110, 0, 0}, 7);
            writer.clockSample({120, 0, 7}, 1);
            writer.switchTo({130, 0, 7}, 0);
            return opened(writer.bytes());
        };
        for (const unsigned type : {32777, 66}) {
            for (const bool isSplit : {false, true}) {
                const auto trace = recorded({.simpleperfType = type, .isSplit = isSplit});
                QCOMPARE(allRowsOf(*trace), allRowsOf(*recorded({})));
                QCOMPARE(warningsOf(*trace), {});
            }
        }
    }
};

const Suite<PerfRecordingsTest> suite("perf_recordings");

} // namespace wakeline::testing::perf_recordings_suite

#include "tst_perf_recordings.moc"
