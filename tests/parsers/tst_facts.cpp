#include "tests/parsers/perf_writer.h"
#include "tests/parsers/perfetto_writer.h"
#include "tests/parsers/text_fixtures.h"
#include "tests/support/suite.h"

#include <QTest>

// What each format hands to the model: its facts, and the losses that its recorder counted.

namespace wakeline::testing::facts_suite {

using namespace std::string_literals;

/// The facts of a file, stream after stream.
struct Facts {
    explicit Facts(const std::string& bytes) : trace(loadText(bytes)) {
        const auto decoder = trace->source->makeDecoder(strings);
        const std::vector<Stream>& streams = trace->info().streams;
        for (std::size_t stream = 0; stream < streams.size(); ++stream) {
            for (std::size_t index = 0; index < streams[stream].chunkCount; ++index) {
                DecodedChunk chunk;
                decoder->decode(stream, index, chunk);
                for (const DecodedEvent& event : chunk.events)
                    all.push_back(event.fact);
            }
        }
    }

    const Fact& operator[](std::size_t index) const { return all.at(index); }
    [[nodiscard]] std::string nameIn(std::size_t index) const {
        return std::string(strings.names[all.at(index).subjectName]);
    }

    std::shared_ptr<const Trace> trace;
    Dictionaries strings;
    std::vector<Fact> all;
};

std::string linesOf(const std::vector<std::string>& bodies) {
    std::string text;
    for (const std::string& body : bodies)
        text += kernelLine("t7", 7, 0, static_cast<int>(text.size()), body);
    return text;
}

/// `head CPU COUNT` or `tail CPU COUNT`, with * for any CPU or an unknown count.
QStringList lossesOf(const std::string& bytes) {
    QStringList losses;
    const auto trace = loadText(bytes);
    for (const CountedLoss& loss : trace->info().countedLosses)
        losses << QString("%1 %2 %3")
                      .arg(loss.kind == CountedLoss::Kind::Overwritten ? "head" : "tail",
                           loss.origin.cpu == noCpu ? "*" : QString::number(loss.origin.cpu),
                           loss.lost == unknownLoss ? "*" : QString::number(loss.lost));
    return losses;
}

/// A trace.dat with a wakeup, a futile one, an exec, a rename with no pid and a work item in a softirq.
std::string assortedDat(const Flavour& flavour) {
    TraceWriter writer(flavour);
    writer.addFormat(formatFile(
        "sched_wakeup_new", 400,
        {{"char comm[16]", 16}, {"pid_t pid", 4}, {"int prio", 4}, {"int success", 4}, {"int target_cpu", 4}},
        "\"\""));
    writer.addFormat(formatFile("sched_process_exec", 401, {{"pid_t pid", 4}, {"pid_t old_pid", 4}}, "\"\""));
    writer.addFormat(
        formatFile("task_rename", 402, {{"char oldcomm[4]", 4}, {"char newcomm[4]", 4}}, "\"\""));
    writer.addFormat(formatFile("workqueue_execute_end", 403, {{"void * function", 8}}, "\"\""));
    for (const unsigned success : {1, 0})
        writer.event({10, 0, 7}, 400,
                     std::string(16, 'a') + writer.number(8, 4) + writer.number(49, 4) +
                         writer.number(success, 4) + writer.number(0, 4));
    writer.event({20, 0, 7}, 401, writer.number(7, 4) + writer.number(9, 4));
    writer.event({30, 0, 7}, 402, "old\0new\0"s);
    writer.event({40, 0, 7}, 403, writer.number(0x81000100, 8), InSoftirq);
    return writer.bytes();
}

std::string assortedPerfetto() {
    PerfettoWriter writer(PerfettoWriter::Sched::Plain);
    for (const int success : {1, 0})
        writer.event({10, 0, 7}, 114, Proto().text(1, "a").number(2, 8).number(3, 49).number(4, success));
    writer.event({20, 0, 7}, 237, Proto().number(2, 7).number(3, 9));
    writer.event({30, 0, 7}, 236, Proto().text(2, "old").text(3, "new"));
    const Proto end =
        Proto().number(1, 40).number(2, 7).number(5, InSoftirq).message(57, Proto().number(2, 1));
    writer.flush(0, Proto().message(2, end));
    return writer.bytes();
}

std::string assortedText() {
    return linesOf({"sched_wakeup_new: comm=a pid=8 prio=49 success=1 target_cpu=000",
                    "sched_wakeup_new: a:8 [49] success=0 CPU:000",
                    "sched_process_exec: filename=/a pid=7 old_pid=9",
                    "task_rename: oldcomm=old newcomm=new oom_score_adj=0"}) +
           "t7-7 [000] ..s1. 6.000000: workqueue_execute_end: work struct 01: function next_function\n";
}

std::string perfettoWith(const Proto& config, const std::vector<Proto>& buffers,
                         const Proto& firstBundle = {}) {
    PerfettoWriter writer(PerfettoWriter::Sched::Compact);
    writer.packet(Proto().message(33, config));
    writer.switchTo({100, 0, 0}, 7);
    writer.flush(0, firstBundle);
    Proto stats;
    for (const Proto& buffer : buffers)
        stats.message(1, buffer);
    writer.packet(Proto().message(35, stats));
    return writer.bytes();
}

class FactsTest : public QObject {
    Q_OBJECT

private slots:
    void everyFormatGivesTheSameFacts() {
        const std::string perfetto = assortedPerfetto();
        for (const std::string& bytes :
             {assortedDat({}), assortedDat({.isBigEndian = true}), assortedText(), perfetto}) {
            const Facts facts(bytes);
            for (const std::size_t index : {0, 1}) {
                QCOMPARE(facts[index].kind, FactKind::Wakeup);
                QCOMPARE(facts[index].subjectPriority, 49);
                QCOMPARE(facts[index].isFutile(), index == 1);
            }
            QCOMPARE(facts[2].other, 9);
            QCOMPARE(facts[3].kind, FactKind::Rename);
            QCOMPARE(facts[3].subject, unknownTid);
            QCOMPARE(facts[4].kind, FactKind::CallEnd);
            QCOMPARE(facts[4].context, Context::Softirq);
            QCOMPARE(facts.nameIn(4), bytes == perfetto ? "0x1" : "next_function");
        }
        PerfettoWriter compact(PerfettoWriter::Sched::Compact);
        compact.waking({10, 0, 7}, 8);
        QCOMPARE(Facts(compact.bytes())[0].subjectPriority, 120);
    }

    void aSchedulerEventThatCannotBeReadSaysSo() {
        const std::string whole = switchText(7, "S", 123);
        std::vector<std::string> cut{"sched_waking: comm=a pid=12", "sched_wakeup: comm=a"};
        for (std::size_t size = whole.find("prev_comm"); size <= whole.rfind('=') + 1; ++size)
            cut.push_back(whole.substr(0, size));

        TraceWriter dat;
        dat.event({10, 0, 7}, 300, "short");
        dat.event({20, 0, 7}, 301, "");
        dat.rawRecord(0, 30, dat.recordHeader(1, 1) + dat.number(300, 4));
        PerfettoWriter perfetto(PerfettoWriter::Sched::Plain);
        perfetto.event({10, 0, 7}, 4, Proto().number(2, 7).number(4, 1));
        perfetto.event({20, 0, 7}, 4, Proto().number(2, 7).number(6, 8));
        perfetto.event({30, 0, 7}, 20, Proto().text(1, "a"));
        PerfWriter perf;
        perf.switchTo({10, 0, 7}, 8);
        std::string wrongType = perf.bytes();
        wrongType[wrongType.find("t7\0"s) - 8] = 0;

        for (const std::string& bytes : {linesOf(cut), dat.bytes(), perfetto.bytes(), wrongType}) {
            const Facts facts(bytes);
            QVERIFY(!facts.all.empty());
            for (const Fact& fact : facts.all)
                QCOMPARE(fact.kind, FactKind::Unreadable);
        }
    }

    void flagsGiveTheContextOnlyIfTheyAreReal() {
        const auto contextOf = [](const std::string& columns) {
            return Facts("hog-3 " + columns +
                         " 1.000001: sched_waking: comm=a pid=8 prio=9 target_cpu=000\n")[0]
                .context;
        };
        QCOMPARE(contextOf("[000] d..3"), Context::Thread);
        QCOMPARE(contextOf("[000] ...."), Context::Unknown);
        QCOMPARE(contextOf("[000]-0x11"), Context::Softirq);
        QCOMPARE(contextOf("0-0x9"), Context::Irq);
    }

    void textCountsWhatItsMarkersDoNot() {
        const std::string header = "# tracer: nop\n# entries-in-buffer/entries-written: 6/20   #P:4\n";
        QCOMPARE(lossesOf(header + smallSchedule()), {"head * 14"});
        QCOMPARE(loadText(header + smallSchedule())->info().cpuCount, 4U);
        QCOMPARE(lossesOf(header + smallSchedule() + "##### CPU 1 buffer started ####\n" +
                          kernelLine("a", 9, 1, 99, "tick: n=1")),
                 {});
        QCOMPARE(lossesOf("# event : name = cycles, write_backward = 1\na 7 [001] 1.000010: cycles: 1\n"),
                 {"head * *"});
    }

    void traceDatCountsWhatItsMarkersDoNot() {
        for (const char* compression : {"none", "zstd"}) {
            TraceWriter writer({.compression = compression});
            for (std::uint32_t cpu = 0; cpu < 3; ++cpu) {
                writer.waking({10, cpu, 7}, 8);
                writer.addOption(2, fmt::format("CPU: {}\noverrun: {}\ndropped events: {}\n", cpu,
                                                cpu < 2 ? 5 : 0, cpu < 2 ? 0 : 9));
            }
            writer.lose(1, 5);
            writer.waking({20, 1, 7}, 8);
            QCOMPARE(lossesOf(writer.bytes()), QStringList({"head 0 5", "tail 2 9"}));
        }
    }

    void perfettoCountsWhatItsMarkersDoNot() {
        const Proto wrapped = Proto().number(3, 2);
        const Proto full = Proto().number(18, 2);
        const Proto inSecond =
            Proto().message(2, Proto().message(1, Proto().text(1, "linux.ftrace").number(2, 1)));
        QCOMPARE(lossesOf(perfettoWith({}, {wrapped})), {"head * *"});
        QCOMPARE(lossesOf(perfettoWith(inSecond, {wrapped, full})), {"tail * *"});
        QCOMPARE(lossesOf(perfettoWith(inSecond, {full, {}})), {});
        QCOMPARE(lossesOf(perfettoWith({}, {wrapped}, Proto().number(10, 50))), {});

        PerfettoWriter writer(PerfettoWriter::Sched::Compact);
        Proto stats = Proto().number(1, 2);
        for (std::uint32_t cpu = 0; cpu < 3; ++cpu) {
            writer.switchTo({10, cpu, 0}, static_cast<Tid>(7 + cpu));
            stats.message(2, Proto().number(1, cpu).number(cpu < 2 ? 3 : 8, 5));
        }
        writer.lose(1);
        writer.switchTo({20, 1, 8}, 0);
        writer.packet(Proto().message(34, stats));
        QCOMPARE(lossesOf(writer.bytes()), QStringList({"head 0 5", "tail 2 5"}));
    }

    void perfCountsWhatItsMarkersDoNot() {
        for (const bool isOverwriting : {false, true}) {
            PerfWriter writer({.isBigEndian = isOverwriting, .isOverwriting = isOverwriting});
            writer.lost({10, 0, 7}, 3);
            writer.switchTo({10, 0, 7}, 8);
            writer.lostTotal(isOverwriting ? 3 : 5);
            QCOMPARE(lossesOf(writer.bytes()), {isOverwriting ? "head * *" : "tail * 2"});
        }
    }

    void aBufferFromAnEarlierBootHasItsOwnAddresses() {
        for (const char* info :
             {"old:81200000\t[kernel]\nc0000000\tmodule\n", "old:text delta:\t-2097152\n"}) {
            TraceWriter writer;
            writer.setSymbols("81000000 T _text\n81000100 t first\n81200100 t second\n81200200 t last\n");
            writer.addFormat(formatFile("fgraph_retaddr_entry", 400, {{"unsigned long func", 8}},
                                        "\"%ps\", (void *)REC->func"));
            writer.addOption(24, info);
            writer.event({10, 0, 7}, 400, writer.number(0x81200100, 8));
            writer.useBuffer("old");
            writer.event({20, 0, 7}, 400, writer.number(0x81200100, 8));
            const Facts facts(writer.bytes());
            QCOMPARE(facts[0].kind, FactKind::CallBegin);
            QCOMPARE(facts.nameIn(0), "second");
            QCOMPARE(facts.nameIn(1), "first");
            QVERIFY(rowsOf(*facts.trace, Table::Events).last().endsWith(",old,first"));
        }
    }

    void openHarmonyMarkersHaveTheirOwnPunctuation() {
        for (const std::string tail : {"", "|M62", "|I0513|category|a=1,b=2"}) {
            for (const char* separator : {" ", "|"}) {
                const Facts facts(linesOf(
                    {fmt::format("tracing_mark_write: S|7|H:load page{}9{}", separator, tail),
                     fmt::format("tracing_mark_write: C|7|H:depth 2{}-5{}", separator, tail),
                     "tracing_mark_write: B|7|H:paint 3" + tail, "tracing_mark_write: B|7|paint|M62"}));
                QCOMPARE(facts[0].kind, FactKind::AsyncBegin);
                QCOMPARE(facts.nameIn(0), "H:load page");
                QCOMPARE(facts[0].value(), 9);
                QCOMPARE(facts.nameIn(1), "H:depth 2");
                QCOMPARE(facts[1].value(), -5);
                QCOMPARE(facts.nameIn(2), "H:paint 3");
                QCOMPARE(facts.nameIn(3), "paint|M62");
            }
        }
    }

    void theWakeupTracersGiveAScheduleUnlessTracepointsDo() {
        const std::string text =
            linesOf({"    412:120:R   + [001]     600:  9:R pump it",
                     "    412:120:D ==> [001]     600:  9:R pump it", "wakeup: from trace_printk"});
        const Facts facts(text);
        QCOMPARE(facts[0].kind, FactKind::Wakeup);
        QCOMPARE(facts[0].other, 1);
        QCOMPARE(facts[1].kind, FactKind::Switch);
        QCOMPARE(facts[1].other, 412);
        QCOMPARE(facts[1].otherPhase, Phase::Stalled);
        for (const std::size_t index : {0, 1}) {
            QCOMPARE(facts[index].subject, 600);
            QCOMPARE(facts[index].subjectPriority, 9);
            QCOMPARE(facts.nameIn(index), "pump it");
        }
        QCOMPARE(facts[2].kind, FactKind::None);
        QCOMPARE(Facts(text + kernelLine("a", 412, 1, 999, switchText(412, "D", 600)))[1].kind,
                 FactKind::None);

        TraceWriter writer;
        writer.addFormat(formatFile("context_switch", 400,
                                    {{"unsigned int prev_pid", 4},
                                     {"unsigned int next_pid", 4},
                                     {"unsigned int next_cpu", 4},
                                     {"unsigned char prev_state", 1},
                                     {"unsigned char next_prio", 1}},
                                    "\"\""));
        writer.event({10, 0, 412}, 400,
                     writer.number(412, 4) + writer.number(600, 4) + writer.number(0, 4) + "\6\x09");
        std::string bytes = writer.bytes();
        QCOMPARE(Facts(bytes)[0].kind, FactKind::None);
        bytes.replace(bytes.find("sched_switch"), 5, "other");
        QCOMPARE(Facts(bytes)[0].subject, 600);
        QCOMPARE(Facts(bytes)[0].otherPhase, Phase::Dead);
    }
};

const Suite<FactsTest> suite("facts");

} // namespace wakeline::testing::facts_suite

#include "tst_facts.moc"
