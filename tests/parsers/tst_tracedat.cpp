#include "tests/support/fixtures.h"
#include "tests/support/open_trace.h"
#include "tests/support/suite.h"

#include <QTest>

#include <random>

Q_DECLARE_METATYPE(wakeline::testing::Flavour)

namespace wakeline::testing::tracedat_suite {

QList<Timestamp> timesOf(const Trace& trace) {
    QList<Timestamp> times;
    for (EventId event = 0; event < trace.events.size(); ++event)
        times << trace.events.time(event);
    return times;
}

QString errorOf(const QString& path) {
    try {
        load(path);
    } catch (const Error& error) {
        return error.what();
    }
    return {};
}

void addFlavours() {
    QTest::addColumn<Flavour>("flavour");
    for (const auto& [version, compression] : {std::pair(6, "none"), {7, "none"}, {7, "zlib"}, {7, "zstd"}}) {
        for (const bool isBigEndian : {false, true}) {
            for (const auto& [longSize, pageSize] : {std::pair(8U, 4096U), {4U, 4096U}, {8U, 131072U}})
                QTest::addRow("v%d %s big=%d long=%u page=%u", version, compression, isBigEndian, longSize,
                              pageSize)
                    << Flavour{version, compression, isBigEndian, longSize, pageSize};
        }
    }
}

class TestTraceDat : public QObject {
    Q_OBJECT

private slots:
    void everyFlavourGivesTheSameRows_data() { addFlavours(); }
    void everyFlavourGivesTheSameRows() {
        QFETCH(Flavour, flavour);
        static const auto reference = load(busySchedule(1, 3, 6000));
        const auto trace = load(busySchedule(1, 3, 6000, 2000, flavour));
        QCOMPARE(trace->events.size(), 6000U);
        for (const Table table : {Table::Events, Table::Slices, Table::Waits, Table::Spans, Table::States})
            QCOMPARE(csvOf(*trace, requestFor(table)), csvOf(*reference, requestFor(table)));
    }

    void readsInstancesLossesAndLargeEvents_data() { addFlavours(); }
    void readsInstancesLossesAndLargeEvents() {
        QFETCH(Flavour, flavour);
        TraceWriter writer(flavour);
        const std::string longText(500, 'x');
        writer.marker({100, 2, 777}, longText);
        writer.lose(2, 41);
        writer.marker({5'000'000'000, 2, 777}, "after");
        writer.useBuffer("extra");
        writer.marker({100, 0, 9}, "same time, lower CPU");
        const auto trace = load(writer);
        QCOMPARE(rowsOf(*trace, Table::Events),
                 QStringList(
                     {"0,100,0,9,,print,extra,\"tracing_mark_write: same time, lower CPU\"",
                      "1,100,2,777,saved name,print,,tracing_mark_write: " + QString::fromStdString(longText),
                      "2,5000000000,2,777,saved name,print,,tracing_mark_write: after"}));
        QCOMPARE(trace->gaps.size(), 1U);
        QCOMPARE(trace->gaps[0].lost, 41U);
        QCOMPARE(trace->gaps[0].times, (TimeRange{100, 5'000'000'000}));
    }

    void followsPaddingExtendsAndAbsoluteStamps_data() { addFlavours(); }
    void followsPaddingExtendsAndAbsoluteStamps() {
        QFETCH(Flavour, flavour);
        TraceWriter w(flavour);
        const std::string payload = w.number(5, 2) + std::string(18, '\0');
        w.rawRecord(0, 1'000'000'000,
                    w.recordHeader(5, 0) + payload + w.recordHeader(29, 100) + w.number(12, 4) +
                        std::string(8, '?') + w.recordHeader(5, 10) + payload + w.recordHeader(30, 5) +
                        w.number(1, 4) + w.recordHeader(5, 0) + payload + w.recordHeader(31, 0) +
                        w.number(16, 4) + w.recordHeader(0, 1) + w.number(24, 4) + payload +
                        w.recordHeader(29, 0) + "never read..");
        const auto trace = load(w);
        QCOMPARE(timesOf(*trace),
                 QList<Timestamp>({1'000'000'000, 1'000'000'110, 1'134'217'843, 2'147'483'649}));
        QVERIFY(trace->gaps.empty());
    }

    void appliesTimeOptionsInOrder() {
        TraceWriter w;
        w.useBuffer("", "x86-tsc");
        w.marker({1500, 0, 1}, "between two samples");
        w.marker({1500, 1, 1}, "one sample");
        w.marker({1500, 2, 1}, "no samples");
        QVERIFY(!load(w)->clock().countsNanoseconds);

        const auto n = [&](std::uint64_t value) { return w.number(value, 8); };
        w.addOption(12, n(0) + w.number(1, 4) + w.number(2, 4) + w.number(2, 4) + n(2000) + n(1000) + n(300) +
                            n(100) + n(1) + n(1) + w.number(1, 4) + n(0) + n(-500) + n(7));
        w.addOption(14, w.number(3, 4) + w.number(1, 4) + n(999));
        w.addOption(1, "0x10");
        w.addOption(7, "-6");
        const auto trace = load(w);
        QCOMPARE(timesOf(*trace), QList<Timestamp>({1500 + 15994, 2250 + 15994, 2550 + 15994}));
        QCOMPARE(trace->origin(0).cpu, 1U);
        QVERIFY(trace->clock().countsNanoseconds);
    }

    void keepsEventsThatAreOutOfOrder() {
        TraceWriter writer = busySchedule(2, 4, 80000);
        writer.marker({1'000'000'500, 1, 1}, "far too early");
        writer.marker({timeLimit, 1, 1}, "far too late");
        writer.marker({-timeLimit, 1, 1}, "before everything");
        const auto trace = load(writer);
        QCOMPARE(trace->events.size(), 80003U);
        QVERIFY(std::ranges::is_sorted(timesOf(*trace)));
        QCOMPARE(trace->diagnostics.count(Problem::OutOfOrder), 2U);
        QCOMPARE(csvOf(*trace, {}), csvOf(*load(writer, 1), {}));
    }

    void keepsWhatPrecedesACut_data() { addFlavours(); }
    void keepsWhatPrecedesACut() {
        QFETCH(Flavour, flavour);
        flavour.pageSize = 4096;
        const std::string bytes = busySchedule(3, 2, 20000, 2000, flavour).bytes();
        const auto whole = load(saved(bytes));
        const auto trace = load(saved(bytes.substr(0, bytes.size() * 8 / 10)));
        QVERIFY(diagnosticCodes(*trace).contains("truncated_file"));
        QCOMPARE(diagnosticCodes(*trace).contains("recovered_layout"), flavour.version == 7);
        QVERIFY(trace->events.size() > 12000 && trace->events.size() < 20000);
        QCOMPARE(trace->gaps.back().origin.cpu, 1U);
        QCOMPARE(trace->gaps.back().times.end, trace->times.end);
        QCOMPARE(trace->cpus[0].slices.size(), whole->cpus[0].slices.size());
    }

    void aCutPageKeepsExactlyItsWholeEvents() {
        for (const int version : {6, 7}) {
            TraceWriter writer({.version = version, .pageSize = 512});
            // With its newline and NUL, each text fills its record to the last byte.
            const auto textOf = [](int index) { return QString("event %1.").arg(index, 3).toStdString(); };
            constexpr int count = 40;
            for (int index = 0; index < count; ++index)
                writer.marker({100 + index, 0, 5}, textOf(index));
            const std::string bytes = writer.bytes();
            const QStringList all = rowsOf(*load(saved(bytes)), Table::Events);
            const auto endOf = [&](int index) { return bytes.find(textOf(index)) + 12; };
            int whole = 0;
            for (std::size_t size = endOf(0) - 4; size < endOf(count - 1) + 2; ++size) {
                whole += whole < count && endOf(whole) == size ? 1 : 0;
                const auto trace = load(saved(bytes.substr(0, size), "cut"), 1);
                QCOMPARE(rowsOf(*trace, Table::Events), all.first(whole));
                QVERIFY(diagnosticCodes(*trace).contains("truncated_file"));
                QVERIFY(!diagnosticCodes(*trace).contains("damaged_page"));
            }
        }
    }

    void aCutChunkKeepsWhatCanBeUnpacked() {
        // zstd unpacks only whole blocks of 128 KiB, so it needs large pages to have several in a chunk.
        for (const Flavour& flavour :
             {Flavour{.compression = "zlib"}, Flavour{.compression = "zstd", .pageSize = 131072}}) {
            const std::string bytes =
                busySchedule(7, 1, static_cast<int>(flavour.pageSize / 5), 2000, flavour).bytes();
            const QList<Timestamp> all = timesOf(*load(saved(bytes)));
            std::set<qsizetype> counts;
            for (std::size_t part = 10; part < 20; ++part) {
                const auto trace = load(saved(bytes.substr(0, bytes.size() * part / 20), "cut"));
                const QList<Timestamp> times = timesOf(*trace);
                QCOMPARE(times, all.first(times.size()));
                QVERIFY(diagnosticCodes(*trace).contains("truncated_file"));
                counts.insert(times.size());
            }
            QVERIFY(counts.size() >= (flavour.compression == "zlib" ? 7 : 2));
        }
    }

    void noDataIsReadTwice() {
        const TraceWriter writer = busySchedule(4, 2, 20, 2000, {.version = 6});
        std::string bytes = writer.bytes();
        const std::size_t firstSize = bytes.find("flyrecord") + 18;
        QCOMPARE(bytes.substr(firstSize, 8), writer.number(4096, 8));
        bytes.replace(firstSize, 8, writer.number(8192, 8));
        const auto trace = load(saved(bytes));
        QCOMPARE(rowsOf(*trace, Table::Events), rowsOf(*load(writer), Table::Events));
        QVERIFY(diagnosticCodes(*trace).contains("damaged_metadata"));
    }

    void damageBecomesAGap() {
        std::string plain = busySchedule(4, 1, 5000, 2000, {.version = 6}).bytes();
        plain.replace(plain.size() - std::size_t{5} * 4096 + 8, 3, "\xff\xff\x01");
        std::string packed = busySchedule(4, 1, 5000, 2000, {.compression = "zlib"}).bytes();
        packed.replace(packed.size() / 2, 4, "oops");
        for (const auto& [bytes, code] : {std::pair(plain, "damaged_page"), {packed, "damaged_chunk"}}) {
            const auto trace = load(saved(bytes));
            QVERIFY(diagnosticCodes(*trace).contains(code));
            QCOMPARE(trace->gaps.size(), 1U);
            QVERIFY(trace->events.size() > 4000 && trace->events.size() < 5000);
        }
    }

    void keepsEventsThatItCannotUse() {
        TraceWriter writer;
        writer.event({10, 0, 1}, 999, "ab");
        writer.event({20, 0, 1}, 300, "short");
        const auto trace = load(writer);
        QCOMPARE(rowsOf(*trace, Table::Events).at(0),
                 "0,10,0,1,,unknown_999,,e7 03 00 00 01 00 00 00 61 62 00 00");
        QCOMPARE(diagnosticCodes(*trace),
                 QStringList({"short_event", "unknown_event_type", "inferred_gaps", "no_switch_events"}));
    }

    void saysWhyAFileCannotBeOpened() {
        const std::string good = TraceWriter({.version = 6}).bytes();
        const auto changed = [&](std::string_view from, std::string_view to) {
            return std::string(good).replace(good.find(from), from.size(), to);
        };
        const QList<std::pair<QString, QString>> cases{
            {scratchPath("absent"), "there is no such file"},
            {scratchPath(""), "it is a folder"},
            {saved(""), "the file is empty"},
            {saved("hello", "trace.dat"), "it is not a trace"},
            {saved("\x1f\x8b..."), "gzip archive"},
            {saved(good.substr(0, 100)), "cut short"},
            {saved(changed("tracing6", "tracing8")), "version \"8\""},
            {saved(changed("flyrecord", "latency  ")), "latency tracer"},
            {saved(TraceWriter({.compression = "lz9"}).bytes()), "compressed with \"lz9\""}};
        for (const auto& [path, cause] : cases) {
            const QString message = errorOf(path);
            QVERIFY2(message.startsWith("Cannot open " + path + ": ") && message.contains(cause),
                     qPrintable(message));
        }
        QCOMPARE(diagnosticCodes(*load(saved(good, "any name.txt"))), QStringList("no_events"));
    }

    void noticesAFileThatChangesAfterLoading() {
        const auto trace = load(saved(busySchedule(5, 2, 100).bytes(), "changing"));
        saved("gone", "changing");
        QVERIFY_THROWS_EXCEPTION(FileChanged, csvOf(*trace, {}));
    }

    void stopsWhenCancelled() {
        Job job;
        job.cancel();
        QVERIFY_THROWS_EXCEPTION(Cancelled, openTrace(samplePath, job));
    }

    void survivesRandomDamage() {
        std::mt19937 random(6);
        const int rounds = std::max(400, qEnvironmentVariableIntValue("WAKELINE_FUZZ_ROUNDS"));
        const std::array originals{
            busySchedule(6, 3, 150, 2000, {.version = 6, .pageSize = 512}).bytes(),
            busySchedule(6, 3, 150, 2000, {.isBigEndian = true, .longSize = 4, .pageSize = 512}).bytes(),
            busySchedule(6, 3, 150, 2000, {.compression = "zstd", .pageSize = 512}).bytes()};
        int opened = 0;
        for (int round = 0; round < rounds; ++round) {
            std::string bytes = originals[random() % originals.size()];
            for (auto changes = random() % 12 + 1; changes > 0; --changes)
                bytes[random() % bytes.size()] = static_cast<char>(random() % 3 == 0 ? 0xff : random());
            const QString path = saved(bytes, "damaged");
            if (!errorOf(path).isEmpty())
                continue;
            ++opened;
            const auto trace = load(path);
            QVERIFY(std::ranges::is_sorted(timesOf(*trace)));
            for (const Table table :
                 {Table::Events, Table::Slices, Table::Waits, Table::Spans, Table::States})
                QVERIFY(QByteArray::fromStdString(csvOf(*trace, requestFor(table))).isValidUtf8());
        }
        QVERIFY(opened > rounds / 2);
    }
};

const Suite<TestTraceDat> suite("tracedat");

} // namespace wakeline::testing::tracedat_suite

#include "tst_tracedat.moc"
