#include "parsers/symbols/binary.h"
#include "tests/parsers/archive_writer.h"
#include "tests/parsers/perf_writer.h"
#include "tests/parsers/perfetto_samples.h"
#include "tests/parsers/pt_writer.h"
#include "tests/support/fixtures.h"
#include "tests/support/open_trace.h"
#include "tests/support/suite.h"

#include <QDir>

#include <dlfcn.h>
#include <sys/stat.h>

namespace fixture {
const void* outer();
} // namespace fixture

namespace wakeline::testing::symbols_suite {

constexpr std::uint64_t mapped = 0x7f0000000000;
constexpr std::uint64_t inMain = mapped + ElfWriter::codeOffset + 5;
constexpr std::uint64_t inBar = mapped + ElfWriter::codeOffset + 0x21;
constexpr std::uint64_t kernelText = 0xffffffff81000000;

/// Saves a file in a folder of that name, and returns the folder.
QString savedIn(const QString& folder, const QString& name, std::string_view bytes) {
    QDir().mkpath(QFileInfo(scratchPath(folder + '/' + name)).path());
    saved(bytes, folder + '/' + name);
    return scratchPath(folder);
}

QStringList stacksOf(const QString& path, const QString& folder = {}) {
    Job job(2);
    QStringList stacks;
    for (const QString& row :
         rowsOf(*openTrace(path.toStdString(), job, {{}, {}, folder.toStdString()}), Table::Samples))
        stacks << row.section(',', 5);
    return stacks;
}

QStringList stacksOf(PerfWriter& writer, const QString& folder = {}, const QString& traceFolder = "alone") {
    return stacksOf(savedIn(traceFolder, "perf.data", writer.bytes()) + "/perf.data", folder);
}

PerfWriter oneSample(const std::string& path, const std::string& buildId,
                     PerfFlavour flavour = {.isRich = true}) {
    PerfWriter writer(flavour);
    writer.map({0, 0, 5}, mapped, 0x1000, 0, path, buildId);
    writer.setCallChain({inBar, inMain});
    writer.clockSample({100, 0, 5}, inBar);
    return writer;
}

/// Where names come from, and where they must not.
class TestSymbols : public QObject {
    Q_OBJECT

    const ElfWriter program_ = PtWriter::program();
    const QStringList named_{"main;bar"};
    const QStringList unnamed_{"app+0x105;app+0x121"};

private slots:
    void initTestCase() { qputenv("PERF_BUILDID_DIR", scratchPath("cache").toUtf8()); }

    void aFileWithTheRightIdIsFoundInEachPlace() {
        const QString here = savedIn("machine", "app", program_.bytes());
        for (const bool isBigEndian : {false, true}) {
            PerfWriter writer =
                oneSample("/usr/bin/app", program_.buildId, {.isBigEndian = isBigEndian, .isRich = true});
            QCOMPARE(stacksOf(writer), unnamed_);
            QCOMPARE(stacksOf(writer, here), named_);
            QCOMPARE(stacksOf(writer, savedIn("root", "usr/bin/app", program_.bytes())), named_);
            QCOMPARE(stacksOf(writer, {}, "machine"), named_);
        }
        PerfWriter local = oneSample(here.toStdString() + "/app", program_.buildId);
        QCOMPARE(stacksOf(local), named_);

        ElfWriter cached = program_;
        cached.buildId.assign(20, '\x11');
        savedIn("cache", ".build-id/11/" + QString(38, '1') + "/elf", cached.bytes());
        PerfWriter writer = oneSample("/usr/bin/app", cached.buildId);
        QCOMPARE(stacksOf(writer), named_);
    }

    void anotherBuildIsNeverUsed() {
        const QString here = savedIn("other", "app", program_.bytes());
        PerfWriter writer = oneSample(here.toStdString() + "/app", std::string(20, '\x22'));
        QCOMPARE(stacksOf(writer, here, "other"), unnamed_);
    }

    void withNoIdOnlyTheUserVouchesForAFile() {
        const QString here = savedIn("vouched", "app", program_.bytes());
        for (const QString& path : {here + "/app", QString("../vouched/app")}) {
            PerfWriter writer = oneSample(path.toStdString(), {});
            QCOMPARE(stacksOf(writer), unnamed_);
            QCOMPARE(stacksOf(writer, here), named_);
            QCOMPARE(stacksOf(writer, {}, "vouched"), named_);
        }
    }

    void aPipeInPlaceOfAFileIsNotOpened() {
        const QString here = savedIn("pipe", "note", "");
        QCOMPARE(mkfifo(qPrintable(here + "/app"), 0600), 0);
        QCOMPARE(mkfifo(qPrintable(here + "/kallsyms"), 0600), 0);
        PerfWriter writer = oneSample(here.toStdString() + "/app", program_.buildId);
        writer.setCallChain({kernelText});
        writer.clockSample({200, 0, 5}, 0);
        QCOMPARE(stacksOf(writer, here), unnamed_ + QStringList{"kernel+0xffffffff81000000"});
        QVERIFY_THROWS_EXCEPTION(Error, stacksOf(writer, here + "/note"));
    }

    void mapsFollowForksAndExecs() {
        PerfWriter writer = oneSample("/app", {});
        writer.fork({200, 0, 5}, 6);
        writer.map({250, 0, 5}, mapped, 0x1000, 0x3000, "/later");
        writer.clockSample({300, 0, 5}, 0);
        writer.clockSample({400, 1, 6}, 0);
        writer.exec({500, 1, 6}, "new");
        writer.clockSample({600, 1, 6}, 0);
        QCOMPARE(stacksOf(writer),
                 (QStringList{unnamed_[0], "later+0x3105;later+0x3121", unnamed_[0], "[unknown];[unknown]"}));
    }

    void simpleperfBringsItsOwnNames() {
        for (const bool isProtobuf : {false, true}) {
            PerfWriter writer = oneSample("/system/bin/app", {}, {.isRich = true, .simpleperfType = 32777});
            writer.saveSymbols("/system/bin/app", program_, isProtobuf);
            QCOMPARE(stacksOf(writer), named_);
        }
    }

    void aKernelTableOfAnotherBootIsMovedOrLeftAlone() {
        const std::string table =
            "ffffffff81000000 T _text\nffffffff81000100 T one\nffffffff81000200 t two\n";
        const auto sampleAt = [](std::uint64_t text) {
            PerfWriter writer({.isRich = true});
            writer.map({0, 0, 0}, text, 0x10000, text, "[kernel.kallsyms]_text");
            writer.setCallChain({text + 0x210, text + 0x110});
            writer.clockSample({100, 0, 5}, 0);
            return writer;
        };
        const QString folder = savedIn("kernel", "kallsyms", compressedWith("zstd", table));
        PerfWriter same = sampleAt(kernelText);
        PerfWriter moved = sampleAt(kernelText + 0x200000);
        QCOMPARE(stacksOf(same), QStringList{"kernel+0x110;kernel+0x210"});
        QCOMPARE(stacksOf(same, {}, "kernel"), QStringList{"one;two"});
        QCOMPARE(stacksOf(moved, {}, "kernel"), QStringList{"kernel+0x110;kernel+0x210"});
        QCOMPARE(stacksOf(moved, folder), QStringList{"one;two"});
    }

    void inlinedCallsAreFrames() {
        Dl_info library{};
        QVERIFY(dladdr(fixture::outer(), &library) != 0);
        const auto file = symbols::ElfFile::open(library.dli_fname);
        const auto start = reinterpret_cast<std::uintptr_t>(library.dli_fbase);
        PerfWriter writer({.isRich = true});
        for (const symbols::ElfFile::Segment& segment : file->segments())
            writer.map({0, 0, 5}, start + segment.address, segment.size, segment.offset, library.dli_fname,
                       QByteArray::fromHex(file->buildId().c_str()).toStdString());
        writer.setCallChain({1, reinterpret_cast<std::uintptr_t>(fixture::outer())});
        writer.clockSample({100, 0, 5}, 0);
        QCOMPARE(stacksOf(writer), QStringList{"fixture::outer;fixture::inlined<void const*>;[unknown]"});
    }

    void namesAreDemangled() {
        QCOMPARE(symbols::demangled("_ZN3app5Queue4pushEi"), "app::Queue::push");
        QCOMPARE(symbols::demangled("_ZN4core3ptr13drop_in_place17h0123456789abcdefE"),
                 "core::ptr::drop_in_place");
        QCOMPARE(symbols::demangled("_RNvNtCs1234_5mixer4gain5apply"), "mixer::gain::apply");
        QCOMPARE(symbols::demangled("__schedule"), "__schedule");
    }

    void perfScriptGivesItsFrames() {
        const QString path =
            saved("ui 5 [000] 1.000001: 100 cycles:u: \n"
                  "\tffffffff81000010 copy+0x10 ([kernel.kallsyms])\n"
                  "\t 121 Box<(Kind)1>::run(int)+0x1 (inlined)\n"
                  "\t 121 [unknown] (/opt/my app/app)\n"
                  "\t 77 [unknown] ([unknown])\n\n"
                  "ui 5 [000] 1.000002: 100 cycles:u:  7f0000000121 draw+0x1 (/usr/bin/app)\n"
                  "ui 5 [000] 1.000003: 100 cycles:u:  7f0000000121 [unknown] (/usr/bin/app)\n");
        QCOMPARE(stacksOf(path),
                 (QStringList{"[unknown];app+0x121;Box<(Kind)1>::run(int);copy", "draw", "[unknown]"}));
    }

    void perfettoGivesItsSamples() {
        const auto trace = load(saved(profiledTrace()));
        QCOMPARE(rowsOf(*trace, Table::Samples),
                 (QStringList{"1000,11,,3,cpu-clock,app::start;outer;inner;libapp.so+0x40;copy",
                              "2000,11,,2,cpu-clock,"}));
        QVERIFY(diagnosticCodes(*trace).contains("lost_samples"));
    }
};

const Suite<TestSymbols> suite("symbols");

} // namespace wakeline::testing::symbols_suite

#include "tst_symbols.moc"
