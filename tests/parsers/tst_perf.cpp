#include "model/base/text.h"
#include "parsers/perf/chunk_plan.h"
#include "tests/parsers/perf_writer.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QTest>

#include <deque>
#include <random>

namespace wakeline::testing::perf_suite {

using Half = PerfWriter::Half;

std::shared_ptr<const Trace> loadPerf(PerfWriter& writer, unsigned threads = 2) {
    return load(saved(writer.bytes()), threads);
}

QStringList warningsOf(const Trace& trace) {
    QStringList warnings;
    for (const Diagnostic& one : trace.diagnostics.list()) {
        if (one.isWarning)
            warnings << QString::fromStdString(std::string(one.code) + ' ' + std::to_string(one.count));
    }
    return warnings;
}

/// `tid pid name` for each life of a thread.
QStringList livesOf(const Trace& trace) {
    QStringList lives;
    for (const Thread& thread : trace.threads) {
        if (thread.tid != 0)
            lives << QString("%1 %2 %3")
                         .arg(thread.tid)
                         .arg(thread.pid)
                         .arg(QString::fromStdString(std::string(trace.strings.names[thread.lastName()])));
    }
    return lives;
}

/// The same random schedule for any writer. Many events share their time with the one before.
template <typename Writer>
void writeSchedule(Writer& writer, int steps, int stepsInRound) {
    constexpr std::uint32_t cpus = 4;
    std::mt19937_64 random(7);
    std::vector<Tid> running(cpus, 0);
    std::deque<Tid> runnable;
    std::deque<Tid> asleep{100, 101, 102, 103, 104, 105, 106, 107, 108};
    Timestamp time = 1000;
    for (int step = 1; step <= steps; ++step) {
        time += static_cast<Duration>(random() % 3) * 50;
        const auto cpu = static_cast<std::uint32_t>(random() % cpus);
        const At at{time, cpu, running[cpu]};
        if (random() % 2 == 0 && !asleep.empty()) {
            writer.waking(at, asleep.front(), step % 3 == 0 ? InIrq : InThread);
            runnable.push_back(asleep.front());
            asleep.pop_front();
        } else {
            running[cpu] = runnable.empty() ? 0 : runnable.front();
            if (!runnable.empty())
                runnable.pop_front();
            writer.switchTo(at, running[cpu], step % 5 == 0 ? Preempted : Sleeping);
            if (at.tid != 0)
                (step % 5 == 0 ? runnable : asleep).push_back(at.tid);
            time += 50;
        }
        if constexpr (std::is_same_v<Writer, PerfWriter>) {
            if (step % stepsInRound == 0)
                writer.endRound();
        }
    }
}

void writeEveryKind(PerfWriter& w) {
    w.comm({0, 0, 5}, "five");
    writeSchedule(w, 20, 7);
    w.fork({9000, 1, 5}, 6);
    w.comm({9010, 1, 6}, "six");
    w.lost({9020, 1, 6}, 3);
    w.switchRecord({9030, 1, 6}, Half::In);
    w.clockSample({9040, 1, 6}, 0x1234);
    w.exit({9050, 1, 6});
}

/// The file as perf leaves it when it is killed: with no size for its records, and nothing after them.
std::string killed(PerfWriter& w) {
    constexpr std::size_t dataSizeOffset = 48;
    std::string bytes = w.bytes();
    const std::string records = w.records();
    bytes.resize(bytes.find(records) + records.size());
    return bytes.replace(dataSizeOffset, 8, 8, '\0');
}

class TestPerf : public QObject {
    Q_OBJECT

private slots:
    void everyFlavourGivesTheRowsOfTraceDat() {
        constexpr int steps = 20000;
        TraceWriter reference;
        writeSchedule(reference, steps, 0);
        const auto expected = load(reference);
        const std::vector<std::pair<PerfFlavour, int>> cases{
            {{}, 9000},
            {{}, 1}, // CPUs take turns record by record, as after `perf inject`
            {{.isPipe = true}, 500},
            {{.isBigEndian = true, .isRich = true}, 500},
            {{.compressedType = 81}, 9000},
            {{.isPipe = true, .isBigEndian = true, .compressedType = 83}, 30},
            {{.hasCpu = false, .hasIdIndex = true}, 500}};
        unsigned threads = 0;
        for (const auto& [flavour, stepsInRound] : cases) {
            PerfWriter writer(flavour);
            writeSchedule(writer, steps, stepsInRound);
            const auto trace = loadPerf(writer, 1 + threads++ % 3);
            QCOMPARE(warningsOf(*trace), QStringList());
            QCOMPARE(trace->events.size(), EventId{steps});
            for (const Table table : {Table::Slices, Table::Waits})
                QVERIFY(csvOf(*trace, requestFor(table)) == csvOf(*expected, requestFor(table)));
            RowChoice wakings = requestFor(Table::Events);
            wakings.eventName = "sched_waking";
            QVERIFY(csvOf(*trace, wakings) == csvOf(*expected, wakings));
        }
    }

    void otherSamplesAreListed() {
        PerfWriter w({.isRich = true});
        w.setProcess(6, 5);
        w.comm({0, 0, 6}, "worker");
        w.clockSample({100, 2, 6}, 0xabc);
        QCOMPARE(rowsOf(*loadPerf(w), Table::Events),
                 QStringList(
                     R"(0,100,2,6,worker,cpu-clock:u,,"pid=5 ip=0xabc period=1 callchain={0xabc,0x2000}")"));
    }

    void cpuWideSwitchRecords() {
        PerfWriter w;
        w.switchRecord({100, 1, 5}, Half::In);
        w.switchRecord({150, 1, 5}, Half::Preempt);
        w.switchRecord({152, 1, 6}, Half::In);
        w.switchRecord({200, 1, 6}, Half::Out);
        w.switchRecord({203, 1, 5}, Half::In);
        w.switchRecord({260, 1, -1}, Half::Out); // it has exited, and has no tid any more
        const auto trace = loadPerf(w);
        QCOMPARE(rowsOf(*trace, Table::Slices),
                 QStringList({"100,50,1,5,,,R+,1", "152,48,1,6,,,,1", "203,57,1,5,,,,1"}));
        QCOMPARE(rowsOf(*trace, Table::Waits), QStringList("150,53,5,,,preempt,1,,,1,exact"));
        QCOMPARE(warningsOf(*trace), QStringList());
    }

    void perTaskSwitchRecords() {
        for (const bool hasCpu : {true, false}) {
            PerfWriter w({.hasCpu = hasCpu});
            w.switchRecord({100, 1, 5}, Half::In, false);
            w.switchRecord({150, 1, 5}, Half::Out, false);
            w.switchRecord({400, 0, 5}, Half::In, false);
            w.exit({470, 0, 5});
            w.switchRecord({500, 0, 6}, Half::In, false);
            w.switchRecord({510, 0, 6}, Half::Out, false);
            const auto trace = loadPerf(w);
            QCOMPARE(trace->events.size(), 6U);
            QCOMPARE(rowsOf(*trace, Table::Slices),
                     hasCpu ? QStringList({"100,50,1,5,,,,1", "400,70,0,5,,,,1", "500,10,0,6,,,,1"})
                            : QStringList());
            QCOMPARE(warningsOf(*trace), hasCpu ? QStringList() : QStringList("no_cpu 5"));
        }
    }

    void schedSwitchOutranksSwitchRecords() {
        PerfWriter w;
        w.switchTo({100, 0, 0}, 5);
        w.switchRecord({101, 0, 0}, Half::Out);
        w.switchRecord({102, 0, 5}, Half::In);
        w.switchTo({200, 0, 5}, 0, DiskSleep);
        w.switchRecord({201, 0, 5}, Half::Out);
        const auto trace = loadPerf(w);
        QCOMPARE(rowsOf(*trace, Table::Slices).filter(",t5,"), QStringList("100,100,0,5,t5,120,D,1"));
        QCOMPARE(warningsOf(*trace), QStringList());
    }

    void namesAndForks() {
        PerfWriter w;
        w.setProcess(7, 6);
        w.fork({0, 0, 1}, 5);
        w.comm({0, 0, 5}, "shell");
        w.fork({100, 3, 5}, 6); // the file has this after the child's records
        w.clockSample({110, 0, 6}, 1);
        w.comm({120, 0, 6}, "player");
        w.fork({130, 0, 6}, 7);
        w.fork({131, 0, 6}, 7); // reported for a second attribute
        w.exit({140, 0, 7});
        w.endRound();
        w.setProcess(7, 7);
        w.fork({5'000'000, 1, 5}, 7);
        const auto trace = loadPerf(w);
        QCOMPARE(livesOf(*trace), QStringList({"5 5 shell", "6 6 player", "7 6 player", "7 7 shell"}));
        QCOMPARE(trace->times.start, 100);
        QVERIFY(rowsOf(*trace, Table::Events)[1].startsWith("1,110,0,6,shell,"));
    }

    void oneBirthHoweverOftenReported() {
        for (const int reports : {1, 2, 3}) {
            PerfWriter w;
            w.setProcess(6, 5);
            w.comm({0, 0, 5}, "t5");
            w.fork({100, 0, 5}, 6);
            if ((reports & 1) != 0)
                w.newTask({101, 0, 5}, 6, true);
            if ((reports & 2) != 0)
                w.processFork({102, 0, 5}, 6);
            QCOMPARE(livesOf(*loadPerf(w)), QStringList({"5 5 t5", "6 5 t6"}));
        }
    }

    void lostRecordsBecomeGaps() {
        PerfWriter w;
        w.switchTo({100, 0, 0}, 5);
        w.switchTo({200, 0, 5}, 6);
        w.endRound();
        w.lost({301, 0, 6}, 40); // stamped after the sample that follows it
        w.switchTo({300, 0, 6}, 5);
        w.switchTo({400, 0, 5}, 0);
        w.lostTotal(43);
        const auto trace = loadPerf(w);
        QCOMPARE(trace->gaps.size(), 1U);
        QVERIFY(trace->gaps[0].times == TimeRange({200, 300}));
        QCOMPARE(trace->gaps[0].lost, 40U);
        QCOMPARE(rowsOf(*trace, Table::Slices).mid(0, 3),
                 QStringList({"100,100,0,5,t5,120,S,1", "200,100,0,6,t6,120,S,0", "300,100,0,5,t5,120,S,1"}));
        QCOMPARE(warningsOf(*trace), QStringList({"lost_events 1", "lost_samples 3"}));
    }

    void overlappingBuffersAreMerged() {
        constexpr EventId count = 40000;
        PerfWriter w({.hasCpu = false});
        for (EventId index = 0; index < count; ++index)
            w.clockSample({1000 + index, index % 5, 5}, index);
        const auto trace = loadPerf(w);
        QCOMPARE(warningsOf(*trace), QStringList());
        QCOMPARE(trace->events.size(), count);
        for (EventId index = 0; index < count; ++index)
            QCOMPARE(trace->events.time(index), 1000 + index);
        QCOMPARE(trace->origin(0).cpu, noCpu);
    }

    void overlapCostsLinearWork() {
        std::vector<perf::Piece> pieces;
        for (Timestamp start = 0; start < 5000; ++start)
            pieces.push_back({.earliest = start, .latest = 9999, .size = perf::Piece::usualSize});
        std::size_t reads = 0;
        for (const perf::PlannedChunk& chunk : perf::planChunks(pieces))
            reads += chunk.pieces.size();
        QVERIFY(reads <= 3 * pieces.size());
    }

    void hardwareTraceDataIsPassedOver() {
        PerfWriter inner;
        inner.clockSample({150, 0, 5}, 1);
        PerfWriter w;
        w.clockSample({100, 0, 5}, 1);
        w.auxTrace(0, inner.records() + "odd");
        w.clockSample({200, 0, 5}, 1);
        const auto trace = loadPerf(w);
        QCOMPARE(trace->events.size(), 2U);
        QCOMPARE(warningsOf(*trace), QStringList());
        QVERIFY(diagnosticCodes(*trace).contains("unshown_records"));
    }

    void recordingInAFolder() {
        QVERIFY(QDir().mkpath(scratchPath("folder")));
        const QString path = saved(PerfWriter({.isDirectory = true}).bytes(), "folder/data");
        QVERIFY(diagnosticCodes(*load(path)).contains("missing_file"));
        for (const std::uint32_t cpu : {0, 1}) {
            PerfWriter part({.compressedType = 81 * cpu});
            part.waking({200 - cpu, cpu, 5}, 6);
            saved(part.records(), QString("folder/data.%1").arg(cpu));
        }
        QCOMPARE(rowsOf(*load(path), Table::Events), QStringList({"0,199,1,5,,sched_waking,,comm=t6 pid=6",
                                                                  "1,200,0,5,,sched_waking,,comm=t6 pid=6"}));
    }

    void readingGoesOnAfterDamage() {
        PerfWriter w;
        for (Timestamp time = 100; time < 110; ++time) {
            w.clockSample({time, 0, 5}, 1);
            if (time == 102)
                w.rawBytes(0, std::string(21, '\xff'));
        }
        const auto trace = loadPerf(w);
        QCOMPARE(trace->events.size(), 10U);
        QCOMPARE(warningsOf(*trace), QStringList({"lost_events 1", "damaged_record 1"}));
        QVERIFY(trace->gaps[0].times == TimeRange({102, 103}));
    }

    void aCutFileKeepsItsWholeEvents() {
        constexpr std::size_t count = 4;
        for (const bool isPipe : {false, true}) {
            PerfWriter w({.isPipe = isPipe});
            for (std::size_t index = 0; index < count; ++index)
                w.waking({static_cast<Timestamp>(100 + index), 0, 5}, 6);
            const std::string records = w.records();
            const std::string bytes = w.bytes();
            const std::size_t start = bytes.find(records);
            const std::size_t each = (records.size() - 8) / count;
            for (std::size_t kept = 1; kept < records.size(); kept += kept % each < 2 ? 1 : 7) {
                const auto trace = load(saved(bytes.substr(0, start + kept), "cut"), 1);
                QCOMPARE(trace->events.size(), kept / each);
                // Nothing tells a pipe that ends between two records from a whole one.
                QCOMPARE(diagnosticCodes(*trace).contains("truncated_file"), !isPipe || kept % each != 0);
                QCOMPARE(rowsOf(*trace, Table::Events).filter(isPipe ? "sched_waking" : "unknown_301").size(),
                         qsizetype(kept / each));
            }
        }
    }

    void aKilledRecordingIsRead() {
        PerfWriter w;
        w.clockSample({100, 0, 5}, 1);
        const auto trace = load(saved(killed(w)));
        QCOMPARE(rowsOf(*trace, Table::Events), QStringList("0,100,0,5,,cpu-clock,,pid=5 ip=0x1 period=1"));
        QVERIFY(diagnosticCodes(*trace).contains("truncated_file"));
    }

    void aKilledRecordingHasTheScheduleOfItsSwitchRecords() {
        PerfWriter w;
        w.switchTo({100, 0, 0}, 5);
        w.switchRecord({102, 0, 5}, Half::In);
        w.switchTo({200, 0, 5}, 0);
        w.switchRecord({201, 0, 5}, Half::Out);
        const auto trace = load(saved(killed(w)));
        QCOMPARE(rowsOf(*trace, Table::Slices), QStringList("102,99,0,5,,,,1"));
        QVERIFY(warningsOf(*trace).contains("missing_formats 2"));
    }

    void aKilledRecordingInAFolderKeepsItsOtherFiles() {
        QVERIFY(QDir().mkpath(scratchPath("killed")));
        PerfWriter first({.isDirectory = true});
        first.comm({0, 0, 5}, "five");
        PerfWriter part;
        part.clockSample({100, 0, 5}, 1);
        saved(part.records(), "killed/data.0");
        QCOMPARE(rowsOf(*load(saved(killed(first), "killed/data")), Table::Events),
                 QStringList("0,100,0,5,five,cpu-clock,,pid=5 ip=0x1 period=1"));
    }

    void readsTheFeaturesOfA32BitBigEndianMachine() {
        constexpr std::size_t bitmapOffset = 72;
        PerfWriter w({.isBigEndian = true});
        w.waking({100, 0, 5}, 6);
        std::string bytes = w.bytes();
        std::swap_ranges(&bytes[bitmapOffset], &bytes[bitmapOffset + 4], &bytes[bitmapOffset + 4]);
        QCOMPARE(rowsOf(*load(saved(bytes)), Table::Events),
                 QStringList("0,100,0,5,,sched_waking,,comm=t6 pid=6"));
    }

    void anEmptyRecordingOpens() {
        PerfWriter w;
        QCOMPARE(diagnosticCodes(*loadPerf(w)), QStringList("no_events"));
    }

    void aChangedFileIsAnError() {
        PerfWriter w;
        w.waking({100, 0, 5}, 6);
        const auto trace = load(saved(w.bytes(), "changing"));
        saved(std::string(w.bytes().size(), '\0'), "changing");
        QVERIFY_THROWS_EXCEPTION(Error, rowsOf(*trace, Table::Events));
    }

    void damageEndsInATraceOrAnError() {
        const int rounds = std::max(150, qEnvironmentVariableIntValue("WAKELINE_FUZZ_ROUNDS"));
        std::mt19937_64 random(1);
        for (const PerfFlavour flavour :
             {PerfFlavour{}, {.isPipe = true, .isRich = true}, {.compressedType = 83, .hasIdIndex = true}}) {
            PerfWriter w(flavour);
            writeEveryKind(w);
            const std::string sound = w.bytes();
            int opened = 0;
            for (int round = 0; round < rounds; ++round) {
                std::string bytes = sound;
                for (int changes = 1 + round % 8; changes > 0; --changes)
                    bytes[random() % bytes.size()] = static_cast<char>(random() % 3 == 0 ? 0xff : random());
                std::shared_ptr<const Trace> trace;
                try {
                    trace = load(saved(bytes, "damaged"), 1);
                } catch (const Error& error) {
                    QVERIFY(contains(error.what(), "damaged: "));
                    continue;
                }
                ++opened;
                QVERIFY(rowsOf(*trace, Table::Events).size() >= trace->events.size());
            }
            QVERIFY(opened > rounds / 2);
        }
    }
};

const Suite<TestPerf> suite("perf");

} // namespace wakeline::testing::perf_suite

#include "tst_perf.moc"
