#include "parsers/lldb/psb_blocks.h"
#include "tests/parsers/bundle_writer.h"
#include "tests/parsers/pt_writer.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

namespace wakeline::testing::instructions_suite {

using Json = nlohmann::json;
constexpr std::uint64_t start = PtWriter::mainAddress;

std::shared_ptr<const Trace> loadWithProgram(Json description, unsigned threads = 2,
                                             const std::string& uuid = std::string(40, '0')) {
    saved(PtWriter::program().bytes(), "program");
    description["processes"][0]["modules"][0] = {
        {"systemPath", "/bin/app"}, {"file", "program"}, {"loadAddress", ElfWriter::base}, {"uuid", uuid}};
    return load(saved(description.dump(), "trace.json"), threads);
}

/// A bundle of one thread, with no clock.
Json describing(const PtWriter& trace) {
    saved(trace.bytes, "thread.pt");
    Json description = BundleWriter().description();
    description.erase("tscPerfZeroConversion");
    description["processes"][0]["threads"][0]["iptTrace"] = "thread.pt";
    return description;
}

/// `name depth start length`, and a question mark if it is incomplete.
QStringList callsOf(const Trace& trace, Tid tid = BundleWriter::pid) {
    QStringList calls;
    for (const QString& row : rowsOf(trace, Table::Spans)) {
        if (const QStringList cells = row.split(','); cells[2].toInt() == tid && cells[4] != "PSB block")
            calls << QStringList{cells[4], cells[5], cells[0], cells[1]}.join(' ') +
                         (cells[7] == "1" ? "" : "?");
    }
    return calls;
}

QString instructionsOf(const Trace& trace, Tid tid = BundleWriter::pid, TimeRange range = {}) {
    for (const QString& row : rowsOf(trace, {Table::Threads, range})) {
        if (row.section(',', 0, 0).toInt() == tid)
            return row.section(',', -1);
    }
    return "no such thread";
}

/// Decoding Intel PT.
class TestInstructions : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        if (!lldb::canFindPsbBlocks())
            QSKIP("This build lacks libipt.");
    }

    void callsNestOnAnInstructionClock() {
        const auto trace =
            loadWithProgram(describing(PtWriter().psb({}).enable(start).round(false).round(true)));
        QCOMPARE(callsOf(*trace),
                 (QStringList{"main 0 0 17?", "foo 1 1 5", "bar 2 2 3", "foo 1 9 5", "bar 2 10 3"}));
        QCOMPARE(instructionsOf(*trace), "17");
        QCOMPARE(instructionsOf(*trace, BundleWriter::pid, {1, 5}), "5");
        QCOMPARE(trace->clock().name, "instructions");
        QVERIFY(!trace->clock().countsNanoseconds && !diagnosticCodes(*trace).contains("instruction_gaps"));
    }

    void blocksJoinWithoutASeam() {
        constexpr int rounds = 60;
        PtWriter whole = PtWriter().psb({}).enable(start);
        PtWriter split = whole;
        for (int round = 1; round <= rounds; ++round) {
            whole.round(round == rounds);
            if (round % 3 == 0)
                split.psb({}, start);
            round % 2 == 0 ? split.psb({}, PtWriter::barAddress).restOfRound(round == rounds)
                           : split.round(false);
        }
        const QStringList expected = callsOf(*loadWithProgram(describing(whole)));
        QCOMPARE(expected.size(), 1 + 2 * rounds);
        for (const unsigned threads : {1U, 3U}) {
            const auto trace = loadWithProgram(describing(split), threads);
            QCOMPARE(callsOf(*trace), expected);
            QCOMPARE(instructionsOf(*trace).toInt(), rounds * PtWriter::instructionsInRound + 1);
        }
    }

    void callersFromBeforeTheTraceAppearAtTheirReturn() {
        const auto trace =
            loadWithProgram(describing(PtWriter().psb({}, PtWriter::barAddress).restOfRound(true)));
        QCOMPARE(callsOf(*trace), (QStringList{"main 0 0 7?", "foo 1 0 4?", "bar 2 0 3?"}));
    }

    void aFaultIsAGapUntilTheNextBlock() {
        for (const auto& [address, message] :
             {std::pair(std::uint64_t{0x7000}, "Gap: no code is known at 0x7000"),
              {start + 0x2e, "loops for ever"}}) {
            PtWriter writer = PtWriter().psb({}).enable(start).round(true).enable(address).round(true);
            const auto trace = loadWithProgram(describing(writer.psb({}).enable(start).round(true)));
            QCOMPARE(rowsOf(*trace, Table::Spans).filter(message).size(), 1);
            QCOMPARE(callsOf(*trace).filter("bar").size(), 2);
            QVERIFY(diagnosticCodes(*trace).contains("instruction_gaps"));
        }
    }

    void switchesGiveACpusTraceToItsThreads() {
        BundleWriter writer;
        writer.run(0, 50, 100, 104);
        writer.run(0, 51, 200, 300);
        writer.run(0, 70, 400, 500);
        writer.run(1, 50, 600, 700);
        writer.trace(0) = PtWriter()
                              .psb(BundleWriter::tscAt(101))
                              .enable(start)
                              .round(true)
                              .enable(start, BundleWriter::tscAt(210))
                              .round(false)
                              .round(true)
                              .psb(BundleWriter::tscAt(410))
                              .enable(start)
                              .round(true)
                              .bytes;
        writer.trace(1) = PtWriter().psb(BundleWriter::tscAt(650)).enable(start).round(true).bytes;
        for (const auto& [name, bytes] : writer.files())
            saved(bytes, QString::fromStdString(name));
        const auto trace = loadWithProgram(writer.description());
        QCOMPARE(instructionsOf(*trace, 50), "18");
        QCOMPARE(instructionsOf(*trace, 51), "17");
        QCOMPARE(instructionsOf(*trace, 70), "");
        QCOMPARE(callsOf(*trace, 51),
                 (QStringList{"main 0 210 17?", "foo 1 211 5", "bar 2 212 3", "foo 1 219 5", "bar 2 220 3"}));
        // Its first nine instructions had only three nanoseconds before it left the CPU.
        QCOMPARE(callsOf(*trace, 50), (QStringList{"main 0 101 558?", "foo 1 101 2", "bar 2 101 1",
                                                   "foo 1 651 5", "bar 2 652 3"}));
        QCOMPARE(rowsOf(*trace, Table::Slices).filter(",1").size(), 4);
    }

    void anotherBuildIsNotDecoded() {
        const Json description = describing(PtWriter().psb({}).enable(start).round(true));
        QCOMPARE(
            callsOf(*loadWithProgram(description, 2, "5A5A5A5A-5A5A-5A5A-5A5A-5A5A5A5A5A5A-5A5A5A5A")).size(),
            3);
        const auto trace = loadWithProgram(description, 2, std::string(40, '1'));
        QVERIFY(trace->events.empty() && trace->clock().countsNanoseconds);
        QVERIFY(diagnosticCodes(*trace).contains("missing_modules"));
    }
};

const Suite<TestInstructions> suite("instructions");

} // namespace wakeline::testing::instructions_suite

#include "tst_instructions.moc"
