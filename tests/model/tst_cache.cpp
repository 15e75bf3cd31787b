#include "model/analysis/findings/finding_text.h"
#include "model/cache/cached_load.h"
#include "model/cache/index_file.h"
#include "tests/fuzz/seeds.h"
#include "tests/parsers/archive_writer.h"
#include "tests/support/fixtures.h"
#include "tests/support/open_trace.h"
#include "tests/support/suite.h"

#include <QScopeGuard>
#include <QTest>

#include <sys/resource.h>

#include <csignal>
#include <fstream>
#include <future>

namespace wakeline::testing::cache_suite {

namespace fs = std::filesystem;

std::shared_ptr<const Trace> loadWith(const CachePolicy& policy, const QString& path,
                                      const std::string& member = {}) {
    Job job(2);
    std::shared_ptr<const Trace> trace = openTrace(path.toStdString(), job, {{}, policy}, member);
    finishCacheWrites();
    return trace;
}

bool isFromCache(const std::shared_ptr<const Trace>& trace) {
    return trace->store != nullptr && dynamic_cast<const GrowingIndex*>(trace->store.get()) == nullptr;
}

std::string everythingIn(const Trace& trace) {
    std::string text;
    for (const Table table : allTables())
        text += csvOf(trace, requestFor(table));
    for (const Diagnostic& one : trace.diagnostics.list())
        text += std::string(one.code) + one.message + std::to_string(one.count);
    return text + std::to_string(trace.diagnostics.count(Problem::TruncatedFile));
}

std::vector<fs::path> filesOf(const CachePolicy& policy, std::string_view ending) {
    std::vector<fs::path> files;
    std::error_code ignored;
    for (const fs::path& file : fs::directory_iterator(policy.folder, ignored)) {
        if (file.extension() == ending)
            files.push_back(file);
    }
    return files;
}

/// Leaves its size and its time of modification as they were.
void overwriteInPlace(const fs::path& path, std::size_t offset, std::string_view bytes) {
    const fs::file_time_type time = fs::last_write_time(path);
    QTest::qSleep(15); // file times move in ticks
    fs::permissions(path, fs::perms::owner_write, fs::perm_options::add);
    std::fstream(path, std::ios::in | std::ios::out | std::ios::binary)
            .seekp(static_cast<std::streamoff>(offset))
        << bytes;
    fs::last_write_time(path, time);
}

/// The index cache, and the loading of a trace's beginning.
class TestCache : public QObject {
    Q_OBJECT

    /// Every load is slow enough, and all but the first slab lie in the file.
    CachePolicy always_;

private slots:
    void init() {
        always_ = {
            scratchPath(QTest::currentTestFunction()).toStdString() + "/wakeline", 1 << 30, {}, 15 << 20};
    }

    void everyTableIsTheSameWithAndWithout() {
        std::vector<std::string> files = fuzzing::scheduleInEachFormat(3000);
        const std::string sample = contentsOf(samplePath).toStdString();
        files.insert(files.end(), {sample, sample.substr(0, sample.size() - 30'000), TraceWriter().bytes()});
        TraceWriter wideRows;
        wideRows.switchTo({1000, 0, 0}, 5'000'000, Sleeping);
        wideRows.marker({2000, 0, 5'000'000}, "C|7|depth|1.5");
        files.push_back(wideRows.bytes());
        for (const std::string& bytes : files) {
            const QString path = saved(bytes);
            const std::string expected = everythingIn(*load(path));
            const auto built = loadWith(always_, path);
            const auto mapped = loadWith(always_, path);
            QVERIFY(!isFromCache(built) && isFromCache(mapped));
            CacheFolder(always_).clear(); // which neither may notice
            QCOMPARE(everythingIn(*built), expected);
            QCOMPARE(everythingIn(*mapped), expected);
        }
        CacheFolder(always_).sweep();
        QCOMPARE(fs::status(always_.folder).permissions(), fs::perms::owner_all);
        QVERIFY(fs::is_empty(always_.folder));
    }

    void findingsAreTheSameWithTheirNote() {
        const auto findingsIn = [](const Trace& trace) {
            Job job(2);
            return sayChecked(diagnose(trace, {}, job)) + csvOf(trace, requestFor(Table::Findings));
        };
        const std::string expected = findingsIn(*load(samplePath));
        QCOMPARE(findingsIn(*loadWith(always_, samplePath)), expected);
        const fs::path note = filesOf(always_, ".note").at(0);
        const fs::file_time_type written = fs::last_write_time(note);
        QTest::qSleep(15);
        QCOMPARE(findingsIn(*loadWith(always_, samplePath)), expected);
        QVERIFY(fs::last_write_time(note) == written);
        overwriteInPlace(note, 17, "99");
        QCOMPARE(findingsIn(*loadWith(always_, samplePath)), expected);
    }

    void aQuickSmallLoadLeavesNothing() {
        loadWith({always_.folder, 1 << 30, std::chrono::hours(1)}, samplePath);
        QVERIFY(!fs::exists(always_.folder));
        loadWith({always_.folder, 1 << 30, std::chrono::hours(1), 0}, samplePath);
        QCOMPARE(filesOf(always_, ".index").size(), 1U);
    }

    void aFileChangedInPlaceIsNeverStale() {
        const std::string bytes = busySchedule(1, 2, 20'000).bytes();
        const QString path = saved(bytes);
        const std::string before = everythingIn(*loadWith(always_, path));
        overwriteInPlace(path.toStdString(), bytes.rfind("|job "), "|JOB ");
        const auto changed = loadWith(always_, path);
        QVERIFY(!isFromCache(changed));
        QVERIFY(everythingIn(*changed) != before);
        QCOMPARE(filesOf(always_, ".index").size(), 1U);
    }

    void membersOfOneArchiveAreKeptApart() {
        const QString path = saved(archiveOf(
            "pax", {{"a", busySchedule(1, 2, 100).bytes()}, {"b", busySchedule(2, 2, 200).bytes()}}));
        for (const bool isCached : {false, true}) {
            QCOMPARE(loadWith(always_, path, "a")->events.size(), 100U);
            const auto second = loadWith(always_, path, "b");
            QCOMPARE(second->events.size(), 200U);
            QCOMPARE(isFromCache(second), isCached);
        }
    }

    void aDamagedIndexIsBuiltAgain() {
        const std::string expected = csvOf(*loadWith(always_, samplePath), requestFor(Table::Waits));
        const fs::path index = filesOf(always_, ".index").at(0);
        const fs::path seal = filesOf(always_, ".seal").at(0);
        const std::vector<std::function<void()>> damages{
            [&] { overwriteInPlace(index, 100, "damage"); },
            [&] {
                fs::permissions(index, fs::perms::owner_write, fs::perm_options::add);
                fs::resize_file(index, fs::file_size(index) / 2);
            },
            [&] { fs::remove(seal); }, [&] { overwriteInPlace(seal, 0, "another build"); },
            [&] { overwriteInPlace(seal, fs::file_size(seal) - 13, "another boot"); }};
        for (const auto& damage : damages) {
            damage();
            const auto rebuilt = loadWith(always_, samplePath);
            QVERIFY(!isFromCache(rebuilt));
            QCOMPARE(csvOf(*rebuilt, requestFor(Table::Waits)), expected);
            QVERIFY(isFromCache(loadWith(always_, samplePath)));
        }
        std::ofstream(always_.folder / "killed.partial") << "half";
        loadWith(always_, samplePath);
        QVERIFY(filesOf(always_, ".partial").empty());
    }

    void theLeastRecentlyUsedGoes() {
        std::vector<QString> paths;
        for (unsigned seed = 0; seed < 3; ++seed)
            paths.push_back(saved(busySchedule(seed, 2, 100).bytes()));
        loadWith(always_, paths[0]);
        always_.sizeLimit = CacheFolder(always_).size() * 5 / 2;
        for (const std::size_t next : {1, 0, 2}) {
            QTest::qSleep(15);
            loadWith(always_, paths[next]);
        }
        QVERIFY(CacheFolder(always_).size() <= always_.sizeLimit);
        QVERIFY(isFromCache(loadWith(always_, paths[0])));
        QVERIFY(isFromCache(loadWith(always_, paths[2])));

        // One that can never fit displaces none.
        always_.sizeLimit = 1 << 20;
        QVERIFY(!isFromCache(loadWith(always_, paths[1])));
        QCOMPARE(filesOf(always_, ".index").size(), 2U);
    }

    void withNoRoomOrNoFolderItStillLoads() {
        const std::string expected = everythingIn(*load(samplePath));
        QCOMPARE(everythingIn(
                     *loadWith({saved("a file").toStdString() + "/wakeline", 1 << 30, {}, 0}, samplePath)),
                 expected);
        rlimit before{};
        getrlimit(RLIMIT_FSIZE, &before);
        const auto restore = qScopeGuard([&] { setrlimit(RLIMIT_FSIZE, &before); });
        std::signal(SIGXFSZ, SIG_IGN);
        always_.memoryLimit = 0;
        for (const rlim_t room : {1 << 19, 3 << 19, 33 << 19}) { // for no slab, for the first, and for two
            const rlimit full{room, before.rlim_max};
            QCOMPARE(setrlimit(RLIMIT_FSIZE, &full), 0);
            QCOMPARE(everythingIn(*loadWith(always_, samplePath)), expected);
            QVERIFY(fs::is_empty(always_.folder));
        }
    }

    void loadsAtOnceAndCancelledLoadsAreSafe() {
        const std::string expected = csvOf(*load(samplePath), requestFor(Table::States));
        const auto loadOften = [&] {
            bool isRight = true;
            for (int round = 0; round < 6; ++round) {
                isRight =
                    isRight && csvOf(*loadWith(always_, samplePath), requestFor(Table::States)) == expected;
                if (round % 2 == 1)
                    CacheFolder(always_).clear();
            }
            return isRight;
        };
        auto other = std::async(std::launch::async, loadOften);
        QVERIFY(loadOften());
        QVERIFY(other.get());

        CacheFolder(always_).clear();
        {
            GrowingIndex unfinished(CacheFolder(always_), true);
            unfinished.takeSlab(16 << 20);
            CacheFolder(always_).sweep();
            QCOMPARE(filesOf(always_, ".partial").size(), 1U);
        }
        QVERIFY(filesOf(always_, ".partial").empty());
    }

    void everyFormatHasABeginning() {
        std::vector<std::string> files = fuzzing::scheduleInEachFormat(160'000);
        files.push_back(compressedWith("zstd", files.at(1)));
        for (const std::string& bytes : files) {
            const QString path = saved(bytes);
            const auto whole = load(path);
            Job job(1);
            const auto beginning = openBeginning(path.toStdString(), job);
            QVERIFY2(beginning != nullptr && beginning->isBeginning, whole->info().format.c_str());
            QVERIFY(beginning->events.size() > 10'000 && beginning->events.size() < whole->events.size());
            QVERIFY(beginning->diagnostics.list().empty());
            RowChoice early = requestFor(Table::Slices);
            early.range = {whole->times.start, whole->events.time(2000)};
            early.tracks = TrackSet{{0}, {}}; // the others may lie far into the file
            QCOMPARE(rowsOf(*beginning, early), rowsOf(*whole, early));
        }
        Job job(1);
        QVERIFY(openBeginning(saved("no trace").toStdString(), job) == nullptr);
    }
};

const Suite<TestCache> suite("cache");

} // namespace wakeline::testing::cache_suite

#include "tst_cache.moc"
