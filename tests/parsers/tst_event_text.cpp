#include "parsers/ftrace/packed_printf.h"
#include "parsers/ftrace/task_state.h"
#include "tests/support/suite.h"
#include "tests/support/trace_writer.h"

#include <QTest>

#include <random>

namespace wakeline::testing::event_text_suite {

using namespace wakeline::ftrace;
using namespace std::string_literals;
using testing::formatFile;

constexpr const char* symbols =
    "2000 T second\t[mod]\n1000 T first\n1000 t alias\n1010 t $x\n1020 A absolute\n2040 T last\n";
constexpr const char* strings = "0x500 : \"say \\\"hi\\\"\\n\"\n";

std::string little(std::uint64_t value, std::size_t size) {
    return testing::TraceWriter().number(value, size);
}

const Kernel& kernel() {
    static const Kernel instance({}, symbols, strings, "6.1.0");
    return instance;
}

/// An event with one field of every kind.
EventType richType(const std::string& printFormat) {
    return {"test", "rich",
            formatFile("rich", 1,
                       {{"int n", 4},
                        {"unsigned long big", 8},
                        {"char name[4]", 4},
                        {"__data_loc char[] path", 4},
                        {"__rel_loc u16[] list", 4},
                        {"__data_loc cpumask_t cpus", 4},
                        {"const char * why", 8},
                        {"u8 ip[4]", 4},
                        {"dev_t dev", 4}},
                       printFormat),
            kernel()};
}

std::string richPayload() {
    return std::string(8, '\0') + little(-5, 4) + little(0x2010, 8) + "abcd" + little(4 << 16 | 52, 4) +
           little(4 << 16 | 24, 4) + little(8 << 16 | 60, 4) + little(0x500, 8) + "\x0a\x00\x00\x01"s +
           little(254 << 20 | 3, 4) + "/x\0?"s + little(7, 2) + little(0xff00, 2) + little(0x10000000b, 8);
}

QString textOf(const EventType& type, std::string_view payload) {
    std::string text;
    type.appendText(payload, text);
    return QString::fromStdString(text);
}

constexpr const char* fallback =
    "n=-5 big=8208 name=abcd path=/x list={7,65280} cpus=0-1,3,32 why=say \"hi\" ip={10,0,0,1} dev=254,3";

class TestEventText : public QObject {
    Q_OBJECT

private slots:
    void followsThePrintFormat_data() {
        QTest::addColumn<QString>("format");
        QTest::addColumn<QString>("text");
        const auto row = [](const char* name, const char* format, const char* text) {
            QTest::newRow(name) << format << text;
        };
        row("integers", "\"%d %u %hhx %lX %#o %#x\", REC->n, REC->n, REC->n, REC->big + 10, 8, 0",
            "-5 4294967291 fb 201A 010 0x0");
        row("padding", R"("[%04d][%-4d][%+.3d][%*s][%.*s]%c%%", REC->n, 7, 7, -3, "a", 2, REC->name, 'z')",
            "[-005][7   ][+007][a  ][ab]z%");
        row("precedence", "\"%d %d %d\", 1 + 2 * 3 << 1, REC->n & (1 | 2), REC->n < 0 && !0 ? -REC->n : 9",
            "14 3 5");
        row("C's types", "\"%d %d %ld %d\", REC->n < 1U, (u8)REC->n, (long)REC->n >> 1, (gfp_t)~0 > 0",
            "0 251 -3 1");
        row("strings", R"("%s" " %s %s", REC->name, __get_str(path), (REC)->why)", "abcd /x say \"hi\"");
        row("symbols", "\"%ps %pS %pS %ps\", (void *)REC->big, REC->big, 0x1030, 5",
            "second [mod] second+0x10/0x40 [mod] first+0x30/0x1000 0x5");
        row("pointers", "\"%p %p %px %pI4 %*phC\", REC->big, NULL, REC->big, REC->ip, 2, REC->ip",
            "0x2010 0000000000000000 0000000000002010 10.0.0.1 0a:00");
        row("flags",
            R"("%s", __print_flags(REC->big | 1, "|", {0x10, "A"}, {SOME_ENUM, "B"}, {1, "C"}, {-1, NULL}))",
            "A|C|0x2000");
        row("symbolic", R"("%s %s", __print_symbolic(REC->n, {-5, "EIO"}), __print_symbolic(3, {ENUM, "X"}))",
            "EIO 0x3");
        row("arrays",
            "\"%s %s %d\", __print_array(__get_rel_dynamic_array(list), __get_rel_dynamic_array_len(list) / "
            "sizeof(u16), 2), __print_hex(REC->ip, 2), REC->ip[3]",
            "{0x7,0xff00} 0a 00 1");
        row("cpumask", "\"%s\", __get_cpumask(cpus)", "00000001,0000000b");
        row("min()", "\"%d\", ({ int a = (REC->n); typeof(a) b = (3); a < b ? a : b; })", "-5");
        row("kernel variable in a pointer",
            "\"page=%p n=%d\", (struct page *)vmemmap_base + REC->big, REC->n", "page=? n=-5");
        row("kernel function", "\"%u\", jiffies_to_msecs(REC->n)", fallback);
        row("division by zero", "\"%d\", 1 / (REC->n + 5)", fallback);
        row("index out of bounds", "\"%d\", REC->ip[4]", fallback);
        row("too few arguments", "\"%d %d\", REC->n", fallback);
        row("not C", "\"%d\", REC->n +", fallback);
        QTest::newRow("nested too deeply")
            << "\"%d\", " + QString(50000, '(') + '1' + QString(50000, ')') << fallback;
        QTest::newRow("too long a chain")
            << "\"%d\", REC->n" + QString("+REC->n").repeated(50000) << fallback;
    }
    void followsThePrintFormat() {
        QFETCH(QString, format);
        QFETCH(QString, text);
        QCOMPARE(textOf(richType(format.toStdString()), richPayload()), text);
    }

    void printsWholeStacks() {
        const EventType type(
            "ftrace", "kernel_stack",
            formatFile("kernel_stack", 4, {{"int size", 4}, {"unsigned long caller[1]", 8}}, "\"\""),
            kernel());
        const std::string payload =
            std::string(8, '\0') + little(2, 4) + little(0x1004, 8) + little(0x2004, 8) + little(0x2044, 8);
        QCOMPARE(textOf(type, payload), "<stack trace>\n => first\n => second");
        QCOMPARE(type.fields(payload, false).at(1).text, "first second");
    }

    void unpacksPrintkArguments() {
        const char* format = "%c %hd %lld [%*s] %pI4 %ps";
        const std::string rest =
            little(-5000000000, 8) + little(4, 4) + "ab\0001.2.3.4\0?"s + little(0x1004, 8);
        std::string text;
        QVERIFY(appendPackedPrintf(format, "x?" + little(-3, 2) + rest, kernel(), text));
        QCOMPARE(text, "x -3 -5000000000 [  ab] 1.2.3.4 first");

        std::string newer;
        QVERIFY(appendPackedPrintf(format, "x???" + little(-3, 4) + rest, Kernel({}, symbols, "", "6.14.2"),
                                   newer));
        QCOMPARE(newer, text);
        QVERIFY(!appendPackedPrintf(format, "x", kernel(), newer));
        QCOMPARE(newer, text);
    }

    void takesStateLettersFromTheFile() {
        const auto letters = [](const std::string& mask, const std::string& flags,
                                const std::string& preempted, std::uint64_t state) {
            const std::string print = "\"prev_state=%s%s ==>\", REC->prev_state & " + mask +
                                      " ? __print_flags(REC->prev_state & " + mask +
                                      R"(, "|", {1, "S"}, {2, "D"}, )" + flags +
                                      ") : \"R\", REC->prev_state & " + preempted + R"( ? "+" : "")";
            return taskStateLetters({"sched", "sched_switch",
                                     formatFile("sched_switch", 1, {{"long prev_state", 8}}, print),
                                     kernel()},
                                    state, kernel());
        };
        QCOMPARE(letters("(1024-1)", "{128, \"K\"}", "1024", 0x82), "D|K");
        QCOMPARE(letters("(1024-1)", "{128, \"K\"}", "1024", 0x400), "R+");
        QCOMPARE(letters("0xff", "{128, \"I\"}", "0x100", 0x80), "I");
        QCOMPARE(letters("0xff", "{128, \"I\"}", "0x1000", 8), "I"); // early 4.14 records an index
        QCOMPARE(letters("TASK_REPORT", "{128, \"I\"}", "TASK_REPORT_MAX", 0x100), "R+");
    }

    void fallsBackOnTheKernelsVersionForStateLetters() {
        const auto letters = [](const char* release, std::uint64_t state) {
            const Kernel old({}, "", "", release);
            return taskStateLetters(
                {"sched", "sched_switch", formatFile("sched_switch", 1, {{"long prev_state", 8}}, "?"), old},
                state, old);
        };
        QCOMPARE(letters("3.4.0", 0x200), "R+");
        QCOMPARE(letters("3.18.0", 0x200), "P");
        QCOMPARE(letters("3.18.0", 0x400), "R+");
        QCOMPARE(letters("4.9.0", 0x402), "D|N");
        QCOMPARE(letters("4.9.0", 0x1000), "R+");
        QCOMPARE(letters("5.10.0", 0x80), "I");
    }

    void survivesDamagedFormatsAndRecords() {
        const std::string sound =
            "\"%s %*d %pI6c %s %lu\", __print_flags(REC->n & 7, \"|\", {1, \"A\"}), REC->n, REC->ip[1], "
            "__get_str(path), __print_array(REC->ip, 9, 2), ({ long x = REC->big; x / REC->n << 3; })";
        const std::string_view alphabet = "(){}[]%*\"\\,;?:0123456789-<>&|/ ";
        std::mt19937 random(1);
        for (int round = 0; round < 3000; ++round) {
            std::string format = sound;
            std::string payload = richPayload().substr(0, 8 + random() % 70);
            format[random() % format.size()] = alphabet[random() % alphabet.size()];
            payload[random() % payload.size()] = static_cast<char>(random());
            QVERIFY(textOf(richType(format), payload).size() < 100'000);
        }
    }
};

const Suite<TestEventText> suite("event_text");

} // namespace wakeline::testing::event_text_suite

#include "tst_event_text.moc"
