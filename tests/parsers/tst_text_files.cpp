#include "tests/parsers/text_fixtures.h"
#include "tests/support/suite.h"

#include <QStringEncoder>
#include <QTest>

#include <zlib.h>
#include <zstd.h>

#include <random>

namespace wakeline::testing::text_files_suite {

const std::string header = "# tracer: nop\n#\n";

std::string replaced(const std::string& text, const char* from, const char* to) {
    return QByteArray::fromStdString(text).replace(from, to).toStdString();
}

std::string encoded(const std::string& text, QStringConverter::Encoding encoding, bool hasMark) {
    QStringEncoder encoder(encoding,
                           hasMark ? QStringConverter::Flag::WriteBom : QStringConverter::Flag::Default);
    return QByteArray(encoder(QString::fromStdString(text))).toStdString();
}

std::string zlibOf(const std::string& text) {
    return qCompress(QByteArray::fromStdString(text)).mid(4).toStdString();
}

std::string gzipOf(const std::string& text) {
    gzFile file = gzopen(qPrintable(scratchPath("packed.gz")), "wb");
    gzwrite(file, text.data(), static_cast<unsigned>(text.size()));
    gzclose(file);
    return contentsOf(scratchPath("packed.gz")).toStdString();
}

std::string zstdOf(const std::string& text) {
    std::string packed(ZSTD_compressBound(text.size()), '\0');
    packed.resize(ZSTD_compress(packed.data(), packed.size(), text.data(), text.size(), 1));
    return packed;
}

std::string htmlOf(const std::string& text, const std::string& otherBlock = "{}") {
    const std::string open = "  <script class=\"trace-data\" type=\"application/text\">\n";
    return fmt::format("<!DOCTYPE html>\n<script>find('<script class=\"trace-data\">')</script>\n"
                       "<!-- BEGIN TRACE -->\n{0}{1}  </script>\n{0}{2}  </script>\n<!-- END TRACE -->\n",
                       open, text, otherBlock);
}

std::string jsonOf(const std::string& text, const std::string& dump = "") {
    const auto escaped = [](const std::string& plain) {
        return replaced(replaced(replaced(replaced(plain, "\"", "\\\""), "\n", "\\n"), "\xc3\xa9", "\\u00e9"),
                        "\xf0\x9f\x98\x80", "\\ud83d\\ude00");
    };
    return fmt::format(R"({{"meta": {{"systemTraceEvents": "no"}}, "traceEvents": [], )"
                       R"("systemTraceEvents": "{}", "androidProcessDump": "{}"}})",
                       escaped(text), escaped(dump));
}

std::string latencyFile(const std::string& text, int version, const std::string& compression) {
    TraceWriter writer({.version = version, .compression = compression});
    if (version == 6) {
        const std::string file = writer.bytes();
        return file.substr(0, file.find("flyrecord")) + std::string("latency  ") + '\0' + text;
    }
    const auto withOffset = [&](std::size_t offset) {
        TraceWriter copy = writer;
        copy.addOption(22, writer.number(offset, 8) + '\0' + "local" + '\0');
        return copy.bytes();
    };
    const bool isPacked = compression != "none";
    const std::string body = isPacked ? writer.number(1, 4) + writer.number(zstdOf(text).size(), 4) +
                                            writer.number(text.size(), 4) + zstdOf(text)
                                      : text;
    // The offset is itself in the file, where it may be compressed, so there is room to spare.
    std::string file = withOffset(1 << 16);
    file.resize(1 << 16);
    return file + writer.number(22, 2) + writer.number(isPacked ? 1 : 0, 2) + writer.number(0, 4) +
           writer.number(body.size(), 8) + body;
}

/// Lines that depend on their neighbours, so that some must meet the end of a chunk.
std::string entangledLines(int round) {
    const int time = round * 10;
    return kernelLine("a", 7, 0, time, "funcgraph_entry:  5.000 us |  leaf();") +
           kernelLine("b", 8, 1, time + 1, "tracing_mark_write: one\ntwo") + "CPU:2 [LOST 3 EVENTS]\n\n" +
           kernelLine("b", 8, 1, time + 2, "<stack trace>\n => x\n => y") + "a stray line\n" +
           "inst: CPU:3 [1 EVENTS DROPPED]\n" + kernelLine("d", 10, 3, time + 3, "tick: n=1") +
           kernelLine("c", 9, 2, time + 6, "tick: n=2");
}

class TextFilesTest : public QObject {
    Q_OBJECT

private slots:
    void readsTheCleanFile() {
        const auto trace = loadText(header + smallSchedule());
        QCOMPARE(diagnosticCodes(*trace), QStringList());
        QCOMPARE(trace->events.size(), 6U);
        QVERIFY(rowsOf(*trace, Table::Slices).contains("5000020000,40000,0,7,t7,120,S,1"));
        QCOMPARE(rowsOf(*trace, Table::Waits), {"5000010000,10000,7,t7,120,wakeup,0,0,thread,1,exact"});
    }

    void givesTheSameRowsHoweverItIsSaved() {
        const std::string clean = header + smallSchedule();
        const std::string windows = replaced(clean, "\n", "\r\n");
        const std::string packed = "capturing trace... done\nTRACE:\n" + zlibOf(clean);
        const std::vector<std::pair<const char*, std::string>> forms{
            {"trace_pipe", smallSchedule()},
            {"CRLF", windows},
            {"CR", replaced(clean, "\n", "\r")},
            {"BOM", "\xef\xbb\xbf" + clean},
            {"BOM, no header", "\xef\xbb\xbf" + smallSchedule()},
            {"UTF-16LE", encoded(windows, QStringConverter::Utf16LE, true)},
            {"UTF-16BE", encoded(clean, QStringConverter::Utf16BE, true)},
            {"note", "From the lab, 12:30\n$ cat trace\n" + clean},
            {"blank lines", replaced("\n" + clean, "\n", "\n \n\n")},
            {"no last newline", clean.substr(0, clean.size() - 1)},
            {"cut last line", clean + kernelLine("t7", 7, 0, 70, switchText(0, "R", 7)).substr(0, 120)},
            {"atrace", "capturing trace... done\nTRACE:\n" + clean},
            {"atrace -z", packed},
            {"atrace -z through a terminal", replaced(packed, "\n", "\r\n")},
            {"HTML", htmlOf(clean)},
            {"HTML, closed on the last event", htmlOf(clean.substr(0, clean.size() - 1))},
            {"old HTML", "<html>\n<script>\n  var linuxPerfData = \"\\\n" + replaced(clean, "\n", "\\n\\\n") +
                             "\\n\";\n  </script>\n</html>\n"},
            {"JSON", jsonOf(clean)},
            {"JSON in Markdown", "```json\n" + jsonOf(clean) + "\n```\n"},
            {"no-break spaces", replaced(clean, "  ", "\xc2\xa0 ")},
            {"gzip", gzipOf(clean)},
            {"zstd around HTML", zstdOf(htmlOf(clean))},
            {"trace.dat 6", latencyFile(clean, 6, "none")},
            {"trace.dat 7", latencyFile(clean, 7, "none")},
            {"trace.dat 7, zstd", latencyFile(clean, 7, "zstd")}};
        const QStringList expected = allRowsOf(*loadText(clean));
        for (const auto& [name, bytes] : forms) {
            QVERIFY2(errorOfText(bytes).isEmpty(), name);
            const auto trace = loadText(bytes);
            QVERIFY2(allRowsOf(*trace) == expected, name);
            QVERIFY2(messageOf(*trace, "unread_lines").isEmpty(), name);
        }
    }

    void aPrefixOnEveryLineChangesNothing() {
        const std::string perf = "      t7     7 [000] 1.000010: sched:" + switchText(7, "S", 8) +
                                 "\n      t8     8 [000] 1.000020: sched:" + switchText(8, "S", 7) + "\n";
        const std::string graph =
            " 1.000001 |  1)  a-1  |         |  f() {\n 1.000009 |  1)  a-1  |  8.000 us |  }\n";
        const std::string ftrace = header + smallSchedule() + entangledLines(10) +
                                   "kworker/0:1-50 [000] ..... 6.000000: tick: n=3\n";
        for (const std::string& clean : {ftrace, perf, graph}) {
            const auto expected = load(saved(clean));
            for (const char* prefix :
                 {"Dec  9 11:07:{:02} box kernel: ", "2026-12-09T11:07:{:02}+0100 box kernel: ",
                  "Dec 29 11:07:30 box kernel: [  120.{:06}] ", "<0>[  120.{:06}][    T7] ",
                  "[Wed Dec  9 11:07:{:02} 2026] ", "> ", "> > ",
                  "{}:", "logs/trace.txt:{}:", ">> [ 1.{:06}] "}) {
                std::string text;
                int number = 0;
                for (std::string_view rest = clean; !rest.empty();)
                    text.append(fmt::format(fmt::runtime(prefix), ++number))
                        .append(takeUntil(rest, '\n'))
                        .append("\n");
                const auto trace = loadText(text);
                QVERIFY2(allRowsOf(*trace) == allRowsOf(*expected), text.c_str());
                QCOMPARE(messageOf(*trace, "lost_events"), messageOf(*expected, "lost_events"));
                QCOMPARE(messageOf(*trace, "unread_lines"), messageOf(*expected, "unread_lines"));
            }
        }
    }

    void anUnknownPrefixIsNeitherAnInstanceNorAName() {
        for (const char* prefix : {"board 7 says: ", "trace.txt:", "| "}) {
            const auto trace = loadText(prefix + kernelLine("mixer", 7, 0, 1, "tick: n=1"));
            QCOMPARE(rowsOf(*trace, Table::Events), {"0,5000001000,0,7,mixer,tick,,n=1"});
        }
    }

    void coloursAreRemovedUnlessAProgramWroteThem() {
        const std::string clean = header + smallSchedule();
        for (const char* word : {"sched_waking", "t7", "frames", "#"}) {
            const std::string coloured = fmt::format("\x1b[01;31m\x1b[K{}\x1b[m\x1b[K", word);
            QCOMPARE(allRowsOf(*loadText(replaced(clean, word, coloured.c_str()))),
                     allRowsOf(*loadText(clean)));
        }
        const auto trace = loadText(replaced(clean, "frames", "\x1b[31mred"));
        QVERIFY(trace->source->makeReader()->message(trace->events.address(3)) == "C|7|\x1b[31mred|3");
    }

    void wrappedLinesAreRefusedByName() {
        const std::string clean = header + smallSchedule();
        for (const std::string& text :
             {replaced(clean, " prev_pid", "\nprev_pid"), replaced(clean, " next_prio", "\nnext_prio"),
              replaced(clean, "=", "=3D")})
            QVERIFY(errorOfText(text).contains("mailer"));
        QCOMPARE(errorOfText("xt_pid=7 next_prio=120\n" + kernelLine("a", 7, 0, 1, "tick: n=1")), "");
    }

    void anEncodingIsNeverGuessed() {
        for (const auto encoding : {QStringConverter::Utf16LE, QStringConverter::Utf16BE})
            QVERIFY(errorOfText(encoded(smallSchedule(), encoding, false)).contains("no byte order mark"));
        QVERIFY(errorOfText(encoded(smallSchedule(), QStringConverter::Utf32LE, true)).contains("UTF-32"));
    }

    void fieldsPastTheLimitWarn() {
        for (const int count : {256, 257}) {
            std::string body = "wide:";
            for (int field = 0; field < count; ++field)
                body += fmt::format(" k{}=1", field);
            const auto trace = loadText(kernelLine("a", 7, 0, 1, body));
            QCOMPARE(messageOf(*trace, "too_many_fields").endsWith("The first is wide."), count > 256);
            QCOMPARE(trace->source->makeReader()->fields(trace->events.address(0)).at(255).text, "1");
        }
    }

    void readsTheProcessDump() {
        const std::string dump = "PROCESS DUMP\nUSER PID PPID VSZ RSS WCHAN PC S NAME COMM\n"
                                 "u0_a1 5 1 10 10 poll 0 S com.example.player app_process\n"
                                 "USER PID TID CMD\nu0_a1 5 9 Render Thread\n";
        const std::string text = kernelLine("<...>", 9, 0, 1, "tick: n=1");
        for (const std::string& bytes : {htmlOf(text, dump), jsonOf(text, dump)}) {
            const auto trace = loadText(bytes);
            QCOMPARE(trace->threadName(trace->emitter(0), 0), "Render Thread");
            QCOMPARE(trace->threads[trace->emitter(0)].pid, 5);
            QCOMPARE(trace->info().processNames.at(5), "com.example.player");
        }
    }

    void readsTheProcessDumpOfOldAndroid() {
        const std::string titles = "USER  PID PPID VSIZE RSS WCHAN PC NAME\n";
        const std::string player = "u0_a1 5 1 900 10 poll 0 S com.example.player\n";
        const std::string twin = "u0_a1 6 5 900 10 poll 0 S com.example.twin\n";
        const std::string dump = "PROCESS DUMP\n" + titles + player + twin + titles + player +
                                 "u0_a1 9 5 900 10 poll 0 S Render Thread\n" + twin +
                                 "u0_a1 12 6 40 10 0 0 R ps\n";
        const auto trace = loadText(htmlOf(kernelLine("<...>", 9, 0, 1, "tick: n=1"), dump));
        QCOMPARE(trace->threadName(trace->emitter(0), 0), "Render Thread");
        QCOMPARE(trace->info().processNames.at(5), "com.example.player");
        QVERIFY(trace->info().savedProcesses ==
                (std::unordered_map<Tid, Tid>{{5, 5}, {6, 6}, {9, 5}, {12, 12}}));
    }

    void namesTheLinesThatItCannotRead() {
        const std::string text = header + smallSchedule() + "what is this?\n\nand this\n";
        const auto trace = loadText("a note\n" + text);
        QVERIFY(messageOf(*trace, "unread_lines").endsWith("Lines 10, 12."));
        QVERIFY(messageOf(*trace, "leading_lines").endsWith("Line 1."));
        QVERIFY(trace->gaps.empty());
        QVERIFY(messageOf(*loadText(htmlOf(text)), "unread_lines").endsWith("Lines 13, 15."));
        QVERIFY(messageOf(*loadText(jsonOf(text)), "unread_lines").endsWith("9, 11 of systemTraceEvents."));
        QVERIFY(
            messageOf(*loadText(header + kernelLine("a", 7, 0, 1, "sched_switch: prev_co")), "unread_fields")
                .endsWith("line 3."));
        const auto tooLong = loadText(header + smallSchedule() + std::string(3 << 20, 'x') + "\n?\n");
        QVERIFY(messageOf(*tooLong, "unread_lines").endsWith("Lines 9, 10."));
    }

    void leavesAGapForADamagedEvent() {
        for (const char* damage : {"[000] d..2.     5.0000?0", "[0?0] d..2.     5.000040"}) {
            const auto trace = loadText(replaced(smallSchedule(), "[000] d..2.     5.000040", damage));
            QCOMPARE(trace->events.size(), 5U);
            QVERIFY(rowsOf(*trace, Table::Slices).contains("5000020000,40000,0,7,t7,120,S,0"));
        }
    }

    void saysWhatItExpected() {
        for (const std::string& text : {std::string("hello"), std::string("a,b\n1,2\n"), header + "junk\n"})
            QVERIFY(errorOfText(text).contains("it is not a trace") &&
                    errorOfText(text).contains("expected"));
        QVERIFY(errorOfText("<html><body>Hello</body></html>\n").contains("trace-data"));
        QVERIFY(errorOfText(R"({"traceEvents": [], "systemTraceEvents": []})").contains("systemTraceEvents"));
        QCOMPARE(diagnosticCodes(*loadText(header)), {"no_events"});
    }

    void keepsTheWholeEventsOfACutFile() {
        const std::string text = header + smallSchedule();
        const QStringList whole = rowsOf(*loadText(text), Table::Events);
        for (std::size_t size = header.size(); size < text.size(); ++size) {
            const std::string cut = text.substr(0, size);
            const auto trace = loadText(cut);
            const auto lines = std::ranges::count(cut, '\n') - 2;
            // A line that is cut inside its last value cannot be told from a whole one, and says so.
            const bool isDoubted = !messageOf(*trace, "unended_line").isEmpty();
            const std::string last = cut.substr(cut.rfind('\n') + 1);
            QCOMPARE(trace->events.size(), lines + (isDoubted ? 1 : 0));
            QCOMPARE(rowsOf(*trace, Table::Events).mid(0, lines), whole.mid(0, lines));
            QVERIFY2(!isDoubted || contains(last, "write: ") || contains(last, "next_prio=1") ||
                         last.ends_with("target_cpu=000"),
                     last.c_str());
            QVERIFY(isDoubted || trimmed(last).empty() || !messageOf(*trace, "truncated_file").isEmpty());
        }
    }

    void readsTheSameWhereverAChunkEnds() {
        constexpr int rounds = 3;
        constexpr std::size_t chunkBoundary = 1 << 20; // for any size of chunk up to this
        std::string lines;
        for (int round = 0; round < rounds; ++round)
            lines += entangledLines(round);
        const auto summary = [](const Trace& trace) {
            return allRowsOf(trace) << messageOf(trace, "lost_events") << messageOf(trace, "unread_lines")
                                    << messageOf(trace, "out_of_order");
        };
        const QStringList expected = summary(*loadText(header + "#\n" + lines));
        QVERIFY(expected.contains("5000010000,5000,7,,leaf,0,function,0,,kernel functions"));
        for (std::size_t before = lines.size() / rounds; before < 2 * lines.size() / rounds; before += 7) {
            const std::string padding(chunkBoundary - header.size() - before, '#');
            QCOMPARE(summary(*loadText(fmt::format("{}{}\n{}", header, padding, lines), 1 + before % 3)),
                     expected);
        }
    }

    void noticesThatTheFileChanged() {
        const auto trace = loadText(smallSchedule());
        saved("something else\n", "trace.txt");
        QVERIFY_THROWS_EXCEPTION(Error, rowsOf(*trace, Table::Events));
    }

    void survivesDamage() {
        const std::string text = header + smallSchedule() + entangledLines(10);
        const std::string perf =
            "a 7 [001] 1.000010: PERF_RECORD_SWITCH IN\na 7 [001] 1.000011: PERF_RECORD_FORK(7:8):(7:7)\n"
            ":-1 -1 [001] 1.000012: PERF_RECORD_SWITCH OUT\n";
        const std::vector<std::string> seeds{
            text,
            htmlOf(text),
            jsonOf(text),
            "TRACE:\n" + zlibOf(text),
            encoded(text, QStringConverter::Utf16LE, true),
            " 1.000001 |  1)  0.5 us |  f();\n 1)  a-1  =>  b-2\n 1.000002 |  1) | /* B|1|x */\n",
            perf};
        constexpr std::string_view likely = "0123456789 -:[]()|={}\n\\\"#.";
        const int asked = qEnvironmentVariableIntValue("WAKELINE_FUZZ_ROUNDS");
        std::mt19937 random(5);
        int opened = 0;
        for (int round = 0; round < std::max(asked, 700); ++round) {
            std::string bytes = seeds[random() % seeds.size()];
            for (auto changes = 1 + random() % 6; changes > 0; --changes)
                bytes.replace(random() % bytes.size(), random() % 3, 1 + random() % 2,
                              random() % 4 == 0 ? static_cast<char>(random())
                                                : likely[random() % likely.size()]);
            if (errorOfText(bytes).isEmpty()) { // and then every event must be found again
                const auto trace = loadText(bytes);
                QVERIFY(allRowsOf(*trace).size() >= trace->events.size());
                ++opened;
            }
        }
        QVERIFY(opened > 300);
    }
};

const Suite<TextFilesTest> suite("text_files");

} // namespace wakeline::testing::text_files_suite

#include "tst_text_files.moc"
