#include "model/base/text.h"
#include "parsers/lldb/lldb.h"
#include "parsers/lldb/psb_blocks.h"
#include "tests/parsers/bundle_writer.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

#include <QTest>

#include <fmt/core.h>

#include <random>

namespace wakeline::testing::lldb_suite {

using Half = BundleWriter::Half;
using Json = nlohmann::json;

std::shared_ptr<const Trace> loadBundle(const BundleWriter& writer, const std::string& description) {
    for (const auto& [name, bytes] : writer.files())
        saved(bytes, QString::fromStdString(name));
    return load(saved(description, "trace.json"), 1);
}

std::shared_ptr<const Trace> loadBundle(const BundleWriter& writer) {
    return loadBundle(writer, writer.description().dump());
}

QString errorOf(const BundleWriter& writer, const std::string& description) {
    try {
        loadBundle(writer, description);
    } catch (const Error& error) {
        return error.what();
    }
    return "no error";
}

qint64 figure(const Trace& trace, std::string_view key) {
    const auto found = std::ranges::find(trace.info().figures, key, &Figure::key);
    return found == trace.info().figures.end() ? -1 : static_cast<qint64>(found->value);
}

void addBlock(BundleWriter& writer, std::uint32_t cpu, Timestamp time, int moreTicks = 0) {
    writer.trace(cpu) += BundleWriter::psbBlock(BundleWriter::tscAt(time) + moreTicks);
}

BundleWriter twoCpus() {
    BundleWriter w;
    w.run(3, 50, 100, 200);
    w.run(3, 51, 210, 300);
    w.run(9, 70, 120, 180);
    addBlock(w, 3, 250);
    addBlock(w, 9, 150);
    return w;
}

std::string replaced(const std::string& text, const QString& before, const QString& after) {
    return QString::fromStdString(text).replace(before, after).toStdString();
}

class TestLldb : public QObject {
    Q_OBJECT

private slots:
    void executionsAndDiscoveredThreads() {
        const auto trace = loadBundle(twoCpus());
        QCOMPARE(rowsOf(*trace, Table::Slices),
                 QStringList({"100,100,3,50,app,,,1", "120,60,9,70,,,,1", "210,90,3,51,app,,,1"}));
        QCOMPARE(figure(*trace, "executions"), 3);
        QCOMPARE(figure(*trace, "discovered_threads"), 1);
        QCOMPARE(std::ranges::find(trace->threads, 51, &Thread::tid)->pid, 50);
        QCOMPARE(load(scratchPath("."))->events.size(), trace->events.size());
    }

    void guessedEndsAreIncomplete() {
        BundleWriter w;
        w.switchRecord({100, 0, 61}, Half::Out);
        w.switchRecord({110, 0, 62}, Half::In);
        w.switchRecord({120, 0, 63}, Half::In);
        w.switchRecord({130, 0, 64}, Half::Out);
        w.switchRecord({140, 0, 65}, Half::Out);
        w.switchRecord({150, 0, 66}, Half::In);
        w.switchRecord({160, 0, 66}, Half::Preempt);
        w.switchRecord({170, 0, 67}, Half::In);
        const auto trace = loadBundle(w);
        QCOMPARE(figure(*trace, "executions"), 7);
        QCOMPARE(rowsOf(*trace, Table::Slices),
                 QStringList({"100,0,0,61,,,,0", "110,10,0,62,,,,0", "120,10,0,63,,,,0", "130,0,0,64,,,,0",
                              "140,0,0,65,,,,0", "150,10,0,66,,,R+,1", "170,0,0,67,,,,0"}));
    }

    void blocksGoToTheirExecutions() {
        BundleWriter w;
        w.switchRecord({50, 0, 61}, Half::Out);
        w.run(0, 62, 100, 200);
        w.switchRecord({300, 0, 63}, Half::In);
        w.trace(0) = "the end of a packet";
        addBlock(w, 0, 20);
        addBlock(w, 0, 100);    // on the edge, which does not count
        addBlock(w, 0, 100, 1); // inside, though in the same nanosecond
        addBlock(w, 0, 250);
        w.trace(0) += BundleWriter::psbBlock(std::nullopt);
        addBlock(w, 0, 400);
        const auto trace = loadBundle(w);
        if (!lldb::canFindPsbBlocks()) {
            QVERIFY(diagnosticCodes(*trace).contains("no_libipt"));
            return;
        }
        QCOMPARE(figure(*trace, "psb_blocks"), 6);
        QCOMPARE(figure(*trace, "unattributed_psb_blocks"), 3);
        QCOMPARE(diagnosticCodes(*trace),
                 QStringList({"untimed_psb", "no_wakeup_events", "missing_modules"}));
        QCOMPARE(rowsOf(*trace, Table::Events).first(),
                 "0,20,0,61,,psb_block,,offset=19 size=30 tsc=40000000000000042");
        QStringList owners;
        for (const QString& row : rowsOf(*trace, Table::Spans))
            owners << row.section(',', 0, 2);
        owners.sort();
        QCOMPARE(owners, QStringList({"100,0,", "100,0,62", "20,0,61", "250,0,", "400,0,63"}));
        QCOMPARE(rowsOf(*trace, Table::Slices),
                 QStringList({"20,30,0,61,,,,0", "100,100,0,62,,,,1", "300,100,0,63,,,,0"}));
    }

    void aLongTraceKeepsEveryBlock() {
        if (!lldb::canFindPsbBlocks())
            QSKIP("this build has no libipt");
        // The counter has outgrown a TSC packet, and blocks lie across every boundary of reading.
        constexpr Timestamp start = Timestamp{1} << 56;
        constexpr int count = 40000;
        BundleWriter w;
        for (Timestamp time = start; time < start + 10 * count; time += 10) {
            w.run(0, 51, time, time + 8);
            addBlock(w, 0, time + 4);
        }
        const auto trace = loadBundle(w);
        QCOMPARE(figure(*trace, "psb_blocks"), count);
        QCOMPARE(figure(*trace, "unattributed_psb_blocks"), 0);
        QCOMPARE(trace->events.size(), EventId{3 * count});
        QCOMPARE(trace->events.time(1), start + 4);
        QCOMPARE(diagnosticCodes(*trace), QStringList({"no_wakeup_events", "missing_modules"}));
    }

    void olderKeysAndEveryFormOfNumber() {
        const BundleWriter w = twoCpus();
        const QStringList expected = rowsOf(*loadBundle(w), Table::Events);
        std::string older = replaced(w.description().dump(), R"("cpus")", R"("cores")");
        older = replaced(replaced(older, R"("id")", R"("coreId")"), "iptTrace", "traceBuffer");
        QCOMPARE(rowsOf(*loadBundle(w, older), Table::Events), expected);
        for (const std::string& zero :
             {std::to_string(BundleWriter::timeZero), fmt::format("{:#x}", BundleWriter::timeZero)}) {
            Json json = w.description();
            json["tscPerfZeroConversion"]["timeZero"] = zero;
            json["kernel"] = nullptr;
            QCOMPARE(rowsOf(*loadBundle(w, json.dump()), Table::Events), expected);
        }
        Json kernel = w.description();
        kernel.erase("processes");
        kernel["kernel"]["file"] = "absent";
        QCOMPARE(figure(*loadBundle(w, kernel.dump()), "executions"), 3);
    }

    void aBadBundleNamesTheField() {
        const BundleWriter w = twoCpus();
        const std::vector<std::tuple<const char*, Json, const char*>> cases{
            {"/processes/0", 123, "expected object at traceBundle.processes[0]"},
            {"/processes/1", Json::object(), "missing value at traceBundle.processes[1].pid"},
            {"/cpuInfo/family", "6", "expected uint64_t at traceBundle.cpuInfo.family"},
            {"/cpuInfo", nullptr, "missing value at traceBundle.cpuInfo"},
            {"/type", "other", "at traceBundle.type"},
            {"/cpus/1/id", 3, "repeated CPU at traceBundle.cpus[1].id"},
            {"/cpus/1/id", 8192, "from 0 to 8191 at traceBundle.cpus[1].id"},
            {"/tscPerfZeroConversion", nullptr, "is provided) at traceBundle.tscPerfZeroConversion"},
            {"/tscPerfZeroConversion/timeMult", 0, "at traceBundle.tscPerfZeroConversion.timeMult"},
            {"/tscPerfZeroConversion/timeShift", 64, "at traceBundle.tscPerfZeroConversion.timeShift"},
            {"/tscPerfZeroConversion/timeZero", 1.5e19, "at traceBundle.tscPerfZeroConversion.timeZero"},
            {"/processes/0/modules/0/loadAddress", "0x10000000000000000",
             "invalid number or string number at traceBundle.processes[0].modules[0].loadAddress"},
            {"/kernel/file", "vmlinux", "is provided at traceBundle.processes"}};
        for (const auto& [pointer, value, message] : cases) {
            Json json = w.description();
            json[Json::json_pointer(pointer)] = value;
            const QString error = errorOf(w, json.dump());
            QVERIFY2(error.endsWith(QString(message) + '.'), qPrintable(error));
        }
        QVERIFY(errorOf(w, w.description().dump().substr(0, 99)).contains("not valid JSON"));
        QVERIFY(errorOf(w, std::string(R"({"cpuInfo":)").append(100000, '[')).contains("64 levels"));
    }

    void missingFiles() {
        const BundleWriter w = twoCpus();
        const std::string lacksOne = replaced(w.description().dump(), "9.switches", "gone");
        const auto trace = loadBundle(w, lacksOne);
        QCOMPARE(figure(*trace, "executions"), 2);
        QVERIFY(std::ranges::any_of(trace->diagnostics.list(), [](const Diagnostic& one) {
            return one.code == "missing_file" &&
                   contains(one.message, "traceBundle.cpus[1].contextSwitchTrace");
        }));
        QVERIFY(errorOf(w, replaced(replaced(lacksOne, ".switches", "x"), ".pt", "x"))
                    .contains("at traceBundle.cpus[0].contextSwitchTrace: there is no such file"));
    }

    void aPerThreadBundleSaysThatItHasNoSchedule() {
        const BundleWriter w = twoCpus();
        Json json = w.description();
        json.erase("cpus");
        json.erase("tscPerfZeroConversion");
        json["processes"][0]["threads"][0]["traceBuffer"] = "3.pt";
        const auto trace = loadBundle(w, json.dump());
        QVERIFY(diagnosticCodes(*trace).contains("per_thread_bundle"));
        QCOMPARE(figure(*trace, "psb_blocks"), lldb::canFindPsbBlocks() ? 1 : -1);
    }

    void otherJsonIsLeftAlone() {
        QVERIFY(lldb::recognises(R"( {"type" : "intel-pt"})"));
        QVERIFY(lldb::recognises(R"({"trace": {"type": "intel-pt", )"));
        QVERIFY(!lldb::recognises(R"({"traceEvents": [{"type": "intel-pt", "args": {"cpuInfo": 1}}]})"));
        QVERIFY(!lldb::recognises(R"({"cpuInfo": {}, "systemTraceEvents": "# tracer: nop)"));
        QVERIFY(!lldb::recognises(R"({"metadata": {"cpuInfo": "\"cpuInfo\":"}, "otherData": ")"));
        QVERIFY(!lldb::recognises(R"([{"type": "intel-pt"}])"));
    }

    void lossesAndCuts() {
        BundleWriter w;
        w.switchRecord({100, 0, 61}, Half::In);
        w.lost(0, 4);
        w.switchRecord({200, 0, 61}, Half::Out);
        w.run(0, 62, 300, 400);
        QCOMPARE(rowsOf(*loadBundle(w), Table::Slices),
                 QStringList({"100,100,0,61,,,,0", "300,100,0,62,,,,1"}));

        BundleWriter sound;
        sound.run(0, 61, 100, 200);
        for (std::size_t size = 0; size <= 64; ++size) {
            BundleWriter cut = sound;
            cut.switches(0).resize(size);
            const auto trace = loadBundle(cut);
            QCOMPARE(trace->events.size(), size / 32);
            QCOMPARE(diagnosticCodes(*trace).contains("truncated_file"), size % 32 != 0);
        }
    }

    void damageEndsInATraceOrAnError() {
        const int rounds = std::max(300, qEnvironmentVariableIntValue("WAKELINE_FUZZ_ROUNDS"));
        std::mt19937_64 random(1);
        int opened = 0;
        for (int round = 0; round < rounds; ++round) {
            BundleWriter w = twoCpus();
            std::string description = w.description().dump();
            std::string& bytes = round % 3 == 0 ? description : round % 3 == 1 ? w.switches(3) : w.trace(3);
            for (int changes = 1 + round % 4; changes > 0; --changes)
                bytes[random() % bytes.size()] = static_cast<char>(random());
            try {
                const auto trace = loadBundle(w, description);
                QCOMPARE(rowsOf(*trace, Table::Events).size(), qsizetype{trace->events.size()});
                ++opened;
            } catch (const Error&) {
                QCOMPARE(round % 3, 0); // only the description can stop a load
            }
        }
        QVERIFY(opened >= rounds / 2);
    }
};

const Suite<TestLldb> suite("lldb");

} // namespace wakeline::testing::lldb_suite

#include "tst_lldb.moc"
