#include "tests/fuzz/seeds.h"
#include "tests/parsers/archive_writer.h"
#include "tests/parsers/bundle_writer.h"
#include "tests/parsers/perf_writer.h"
#include "tests/parsers/text_fixtures.h"
#include "tests/support/open_trace.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QStringEncoder>
#include <QTest>

namespace wakeline::testing::archives_suite {

using namespace std::string_literals;

using Names = std::vector<std::string>;

std::shared_ptr<const Trace> openMember(const std::string& bytes, const std::string& member) {
    Job job(2);
    return openTrace(saved(bytes).toStdString(), job, {}, member);
}

SeveralTraces choiceIn(const std::string& bytes, const std::string& member = {}) {
    try {
        openMember(bytes, member);
    } catch (const SeveralTraces& choice) {
        return choice;
    }
    return {"", {}};
}

std::string ticks(int count) {
    std::string text;
    for (int index = 0; index < count; ++index)
        text += kernelLine("a", 7, 0, index, fmt::format("tick: n={}", index * 7919 % 100'003));
    return text;
}

class ArchivesTest : public QObject {
    Q_OBJECT

private slots:
    void everyFormatOpensInEveryWrapper() {
        for (const std::string& bytes : fuzzing::scheduleInEachFormat(40)) {
            const QStringList expected = allRowsOf(*loadText(bytes));
            const ArchiveFiles files{{"run/", ""},
                                     {"run/notes.txt", "It stutters.\n"},
                                     {"run/trace", bytes},
                                     {"run/info.json", "{\"a\": 1}"},
                                     {"run/empty", ""}};
            Names forms{archiveOf("zip", files),
                        archiveOf("pax", files),
                        archiveOf("zip", {{"trace.gz", compressedWith("gzip", bytes)}}),
                        qCompress(QByteArray::fromStdString(bytes)).mid(4).toStdString(),
                        compressedWith("gzip", bytes) + std::string(700, '\0'),
                        "\x50\x2a\x4d\x18\4\0\0\0skip"s + compressedWith("zstd", bytes)};
            for (const char* filter : {"gzip", "xz", "bzip2", "lz4", "zstd"}) {
                forms.push_back(compressedWith(filter, bytes));
                forms.push_back(compressedWith(filter, bytes.substr(0, 99)) +
                                compressedWith(filter, bytes.substr(99)));
                forms.push_back(compressedWith(filter, archiveOf("pax", files)));
            }
            for (const std::string& form : forms) {
                QCOMPARE(errorOfText(form), "");
                const auto trace = loadText(form);
                QCOMPARE(allRowsOf(*trace), expected);
                QCOMPARE(messageOf(*trace, "damaged_stream") + messageOf(*trace, "truncated_file"), "");
            }
        }
    }

    void severalTracesAreListedAndNeverMerged() {
        for (const char* format : {"zip", "pax"}) {
            const std::string bytes = archiveOf(format, {{"./before.txt", ticks(1)},
                                                         {"README", "Two runs.\n"},
                                                         {"after\x1b.txt", ticks(2)},
                                                         {"before.txt", ticks(3)}});
            const Names names{"before.txt", "after?.txt", "before.txt (2)"};
            const SeveralTraces choice = choiceIn(bytes);
            QCOMPARE(choice.members(), names);
            QVERIFY(QString(choice.what()).startsWith("Cannot open "));
            QVERIFY(contains(choice.what(),
                             "3 traces. Choose with --member NAME: \"before.txt\", \"after?.txt\" or"));
            for (std::size_t index = 0; index < names.size(); ++index)
                QCOMPARE(openMember(bytes, names[index])->events.size(), index + 1);
            QVERIFY(messageOf(*openMember(bytes, names[0]), "archive_member").endsWith("It is before.txt."));
            QCOMPARE(choiceIn(bytes, "absent").members(), names);
        }
        QVERIFY_THROWS_EXCEPTION(Error, openMember(ticks(1), "before.txt"));
    }

    void aMemberOfAnInnerArchiveHasBothNames() {
        const std::string inner = compressedWith("xz", archiveOf("pax", {{"a", ticks(1)}, {"b", ticks(2)}}));
        const std::string bytes = archiveOf("zip", {{"runs.txz", inner}});
        QCOMPARE(choiceIn(bytes).members(), Names({"runs.txz/a", "runs.txz/b"}));
        QCOMPARE(openMember(bytes, "runs.txz/b")->events.size(), 2U);
    }

    void aMembersNameIsNeverAPath() {
        const QString outside = scratchPath("outside");
        QCOMPARE(loadText(archiveOf("pax", {{outside.toStdString(), ticks(1)}}))->events.size(), 1U);
        QVERIFY(!QFile::exists(outside));

        // The files beside an archive are not those of the folder in it.
        saved(PerfWriter().records(), "data.0");
        for (const std::string& part :
             {PerfWriter({.isDirectory = true}).bytes(), BundleWriter().description().dump()})
            QVERIFY(errorOfText(archiveOf("zip", {{"part", part}})).contains("Unpack the archive"));
    }

    void aCutKeepsWhatCameBeforeIt() {
        const std::string text = ticks(12'000);
        const QStringList whole = rowsOf(*loadText(text), Table::Events);
        for (const std::string& bytes :
             {compressedWith("gzip", text), compressedWith("xz", text), compressedWith("zstd", text),
              archiveOf("zip", {{"t", text}}), archiveOf("pax", {{"t", text}})}) {
            const auto trace = loadText(bytes.substr(0, bytes.size() * 3 / 4));
            QVERIFY(trace->events.size() > 6000);
            QVERIFY(diagnosticCodes(*trace).contains("truncated_file"));
            const qsizetype sure = trace->events.size() - 1;
            QCOMPARE(rowsOf(*trace, Table::Events).first(sure), whole.first(sure));
        }
    }

    void damageIsNeverSilent() {
        const std::string text = ticks(3000);
        const QStringList whole = rowsOf(*loadText(text), Table::Events);
        for (const std::string& sound :
             {compressedWith("gzip", text), compressedWith("xz", text), compressedWith("bzip2", text),
              compressedWith("lz4", text), archiveOf("zip", {{"t", text}})}) {
            for (std::size_t eighth = 2; eighth < 7; ++eighth) {
                std::string bytes = sound;
                bytes[bytes.size() * eighth / 8] ^= 4;
                if (!errorOfText(bytes).isEmpty())
                    continue;
                const auto trace = loadText(bytes);
                QVERIFY(
                    !(messageOf(*trace, "damaged_stream") + messageOf(*trace, "truncated_file")).isEmpty() ||
                    rowsOf(*trace, Table::Events) == whole);
            }
        }
    }

    void limitsHold() {
        std::string bytes = ticks(1);
        for (const char* filter : {"xz", "gzip", "zstd", "lz4"})
            bytes = compressedWith(filter, bytes);
        QCOMPARE(errorOfText(bytes), "");
        QVERIFY(errorOfText(archiveOf("zip", {{"t", bytes}})).contains("more than 4 times"));

        // One block in a frame that asks for a window of 2 GiB.
        QVERIFY(errorOfText("\x28\xb5\x2f\xfd\x00\xa8\x09\0\0a"s).contains("--long=31"));
        QVERIFY(
            errorOfText(archiveOf("zip", {{"a", "hello"}, {"b", "world"}})).contains("archive of 2 files"));
        QVERIFY(errorOfText(std::string(4096, '\0')).contains("not a trace"));
    }

    void foreignFormatsAreRefusedByName() {
        const std::string metadata = "W\x1d\xd1u\0\0\0\0"s;
        QDir().mkpath(scratchPath("session/kernel"));
        saved(metadata, "session/kernel/metadata");
        try {
            load(scratchPath("session"));
            QFAIL("It opened.");
        } catch (const Error& error) {
            QVERIFY(contains(error.what(), "LTTng"));
        }
        const std::vector<std::pair<std::string, const char*>> cases{
            {archiveOf("pax", {{"kernel/metadata", metadata}}), "LTTng"},
            {"[09:15:01.000100000] (+0.000001000) rig sched_waking: { cpu_id = 0 }, { tid = 4 }\n", "LTTng"},
            {"{\"traceEvents\": [{\"ph\": \"X\"}]}\n", "Chrome's JSON"},
            {"[\n{\"name\": \"a\", \"ph\": \"X\"}]", "Chrome's JSON"},
            {"7z\xbc\xaf\x27\x1c", "7z"}};
        for (const auto& [bytes, cause] : cases)
            QVERIFY2(errorOfText(bytes).contains(cause), qPrintable(errorOfText(bytes)));
    }

    void binaryDataThatWasTreatedAsTextIsRefused() {
        Names traces = fuzzing::scheduleInEachFormat(400);
        traces[1] = compressedWith("gzip", ticks(2000));
        for (const std::string& bytes : traces) {
            const QByteArray sound = QByteArray::fromStdString(bytes);
            QStringEncoder utf16(QStringConverter::Utf16LE, QStringConverter::Flag::WriteBom);
            for (const QByteArray& changed :
                 {QByteArray(sound).replace("\n", "\r\n"), QString::fromUtf8(sound).toUtf8(),
                  QByteArray(utf16(QString::fromLatin1(sound)))}) {
                const QString message = errorOfText(changed.toStdString());
                QVERIFY2(message.contains("adb pull") && message.contains("adb exec-out"),
                         qPrintable(message));
            }
        }
    }
};

const Suite<ArchivesTest> suite("archives");

} // namespace wakeline::testing::archives_suite

#include "tst_archives.moc"
