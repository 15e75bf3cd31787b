#include "model/analysis/latency.h"
#include "model/base/memory_guard.h"
#include "model/source/advice.h"
#include "parsers/open_trace.h"
#include "tests/fuzz/seeds.h"
#include "tests/parsers/perf_writer.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QFile>
#include <QTest>

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>
#include <zstd.h>

#include <fstream>

namespace wakeline::testing::limits_suite {

/// Lets the process map only that much more, for the length of a scope.
class AddressSpaceCap {
public:
    explicit AddressSpaceCap(std::uint64_t bytes) {
        std::uint64_t pages = 0;
        std::ifstream("/proc/self/statm") >> pages;
        getrlimit(RLIMIT_AS, &before_);
        const rlimit cap{pages * static_cast<std::uint64_t>(getpagesize()) + bytes, before_.rlim_max};
        setrlimit(RLIMIT_AS, &cap);
    }
    AddressSpaceCap(const AddressSpaceCap&) = delete;
    AddressSpaceCap& operator=(const AddressSpaceCap&) = delete;
    ~AddressSpaceCap() { setrlimit(RLIMIT_AS, &before_); }

private:
    rlimit before_{};
};

/// Empty if nothing of that kind is thrown.
template <typename Kind>
QString messageOf(const std::function<void()>& work) {
    try {
        work();
    } catch (const Kind& error) {
        return error.what();
    }
    return {};
}

void writeSystemFile(const QString& name, std::string_view text) {
    QDir().mkpath(QFileInfo(scratchPath(name)).path());
    saved(text, name);
}

std::string zstdOf(std::string_view plain) {
    std::string packed(ZSTD_compressBound(plain.size()), '\0');
    packed.resize(ZSTD_compress(packed.data(), packed.size(), plain.data(), plain.size(), 1));
    return packed;
}

/// A text trace whose times move by `step`.
QString savedLines(int count, const std::function<std::string(int)>& event, int step = 1) {
    std::string text;
    for (int index = 0; index < count; ++index)
        text += fmt::format("  t-5 [000] ..... 1.{:09}: {}\n", 500'000'000 + index * step, event(index));
    return saved(text, "shape");
}

std::uint64_t rowCount(const Trace& trace, Table table) {
    Job job;
    CsvSink sink([](std::string_view) {});
    return writeRows(ChosenRows(trace, requestFor(table), job), sink, job);
}

void addFormats() {
    QTest::addColumn<QByteArray>("bytes");
    for (const int events : {20, 20'000}) {
        int format = 0;
        for (const std::string& bytes : fuzzing::scheduleInEachFormat(events))
            QTest::addRow("format %d, %d events", format++, events) << QByteArray::fromStdString(bytes);
    }
}

class TestLimits : public QObject {
    Q_OBJECT

private slots:
    void aRefusedAllocationOrThreadIsOutOfMemory() {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
        QSKIP("Sanitizers need address space of their own.");
#endif
        const AddressSpaceCap cap(8 << 20);
        QCOMPARE(messageOf<OutOfMemory>([] { load(samplePath, 1); }),
                 QString("Cannot open %1: there is not enough memory.").arg(samplePath));
        std::atomic<int> started = 0;
        QVERIFY_THROWS_EXCEPTION(OutOfMemory, runOnThreads(1000, [&](unsigned) { ++started; }));
        QCOMPARE(started.load(), 0);
    }

    void theTightestLimitOfMemoryCounts() {
        const std::string root = scratchPath("root/").toStdString();
        QVERIFY(!availableMemory(root));
        writeSystemFile("root/proc/meminfo",
                        "MemTotal: 9000 kB\nMemAvailable:    1000 kB\nSwapFree:  0 kB\n");
        QCOMPARE(availableMemory(root), 1'024'000);

        writeSystemFile("root/proc/self/cgroup", "0::/user/app\n");
        writeSystemFile("root/sys/fs/cgroup/user/app/memory.max", "max\n");
        writeSystemFile("root/sys/fs/cgroup/user/memory.max", "5000\n");
        writeSystemFile("root/sys/fs/cgroup/user/memory.current", "4000\n");
        writeSystemFile("root/sys/fs/cgroup/user/memory.stat",
                        "anon 3700\ninactive_file 200\nactive_file 100\n");
        QCOMPARE(availableMemory(root), 1300);
        writeSystemFile("root/proc/meminfo", "MemAvailable: 1000 kB\nSwapFree: 1 kB\n");
        QCOMPARE(availableMemory(root), 1300 + 1024);
        writeSystemFile("root/sys/fs/cgroup/user/memory.swap.max", "0\n");
        QCOMPARE(availableMemory(root), 1300);

        writeSystemFile("root/proc/self/cgroup", "5:cpu:/user\n4:memory:/outside/the/container\n");
        writeSystemFile("root/sys/fs/cgroup/memory/memory.limit_in_bytes", "900\n");
        writeSystemFile("root/sys/fs/cgroup/memory/memory.usage_in_bytes", "950\n");
        QCOMPARE(availableMemory(root), 1024);
        QVERIFY_THROWS_EXCEPTION(std::bad_alloc, requireMemory(std::uint64_t{1} << 60));
    }

    void aFileThatKeepsItsBytesStaysReadable_data() {
        addFormats();
    }
    void aFileThatKeepsItsBytesStaysReadable() {
        QFETCH(QByteArray, bytes);
        const QString path = saved(bytes.toStdString());
        const auto trace = load(path);
        const std::string expected = csvOf(*trace, {});
        std::ofstream(path.toStdString(), std::ios::app) << "more\n";
        QCOMPARE(csvOf(*trace, {}), expected);
        std::filesystem::rename(saved("another").toStdString(), path.toStdString());
        QCOMPARE(csvOf(*trace, {}), expected);
    }

    void anyOtherChangeIsNoticed_data() {
        addFormats();
    }
    void anyOtherChangeIsNoticed() {
        QFETCH(QByteArray, bytes);
        std::string renamed = bytes.toStdString();
        renamed.replace(renamed.find("t12", renamed.size() > 64 << 10 ? renamed.size() / 3 : 0), 3, "bad");
        const std::string longer = "#" + bytes.toStdString();
        for (const std::string& changed : {renamed, longer, bytes.chopped(1).toStdString(), std::string()}) {
            const QString path = saved(bytes.toStdString(), "changing");
            if (bytes.size() > 64 << 10) // then only the time tells, and that moves in ticks
                QTest::qSleep(12);
            const auto trace = load(path);
            saved(changed, "changing");
            QCOMPARE(messageOf<FileChanged>([&] { csvOf(*trace, {}); }),
                     "Cannot read " + path + ": it has changed since it was opened; open it again.");
            QVERIFY(rowCount(*trace, Table::Slices) >= 10);
        }
    }

    void awkwardShapesLoadAndExport() {
        constexpr int count = 100'000;
        const auto begin = [](int index) { return fmt::format("tracing_mark_write: B|5|s{}", index); };
        const auto start = [](int index) { return fmt::format("tracing_mark_write: S|5|s|{}", index); };
        const auto wake = [](int index) {
            return fmt::format(
                "sched_switch: prev_comm=t prev_pid={} prev_prio=120 prev_state=S ==> next_comm=t "
                "next_pid={} next_prio=120",
                index + 10, index + 11);
        };
        QCOMPARE(rowCount(*load(savedLines(count, begin)), Table::Spans), count);
        QCOMPARE(rowCount(*load(savedLines(count, start)), Table::Spans), count);
        QCOMPARE(rowCount(*load(savedLines(count, wake)), Table::Threads), count + 2);
        const auto backwards = load(savedLines(count, begin, -1));
        QCOMPARE(backwards->diagnostics.count(Problem::OutOfOrder), count - 1);
        QCOMPARE(rowCount(*backwards, Table::Events), count);

        const auto longLine = load(
            savedLines(3, [&](int index) { return begin(index).append(index == 1 ? 8 << 20 : 0, 'x'); }));
        QVERIFY(longLine->events.size() >= 2);
        QVERIFY(longLine->diagnostics.list().front().isWarning);
    }

    void aBombIsRefused() {
        const std::string frame = zstdOf(std::string(16 << 20, '\n'));
        std::string bomb;
        for (int copies = 0; copies < 100; ++copies)
            bomb += frame;
        for (const std::string& bytes : {bomb, zstdOf(bomb)})
            QVERIFY(messageOf<Error>([&] { load(saved(bytes)); }).contains("more than 500 times its size"));
    }

    void aPerfRecordingMayBeNamedByItsFolder() {
        PerfWriter part;
        part.waking({100, 0, 5}, 6);
        writeSystemFile("threads/data.0", part.records());
        writeSystemFile("threads/data", PerfWriter({.isDirectory = true}).bytes());
        QCOMPARE(load(scratchPath("threads"))->events.size(), 1U);
    }

    void aCutPerfFileSaysWhatItLacks() {
        PerfWriter writer;
        writer.waking({100, 0, 5}, 6);
        const std::string records = writer.records();
        const std::string bytes = writer.bytes();
        QVERIFY(!diagnosticCodes(*load(saved(bytes))).contains("missing_formats"));
        const auto cut = load(saved(bytes.substr(0, bytes.find(records) + records.size())));
        QVERIFY(diagnosticCodes(*cut).contains("missing_formats"));
        QCOMPARE(whyNoWaits(*cut, {}), "No switch events can be read, because the file lacks their formats.");
    }
};

const Suite<TestLimits> suite("limits");

} // namespace wakeline::testing::limits_suite

#include "tst_limits.moc"
