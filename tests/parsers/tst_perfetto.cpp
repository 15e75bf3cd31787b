#include "parsers/perfetto/perfetto.h"
#include "tests/parsers/perfetto_samples.h"
#include "tests/parsers/trace_checks.h"
#include "tests/support/suite.h"

#include <QFile>
#include <QTest>

#include <random>

namespace wakeline::testing::perfetto_suite {

using Sched = PerfettoWriter::Sched;

Proto compactSwitches(const std::vector<std::int64_t>& deltas, const std::vector<std::int64_t>& pids) {
    const std::vector<std::int64_t> ones(deltas.size(), 1);
    return Proto()
        .text(5, "")
        .text(5, "a")
        .packed(1, deltas)
        .packed(2, ones)
        .packed(3, pids)
        .packed(4, ones)
        .packed(6, ones);
}

std::string compactBundle(const Proto& compact) {
    return framed(Proto().message(1, Proto().number(1, 0).message(4, compact)));
}

class PerfettoTest : public QObject {
    Q_OBJECT

private slots:
    void recognisesPacketsButNotText() {
        QVERIFY(perfetto::recognises(mixedTrace()));
        const std::string longFirst = framed(Proto().message(33, Proto().text(1, std::string(200'000, 'x'))));
        QVERIFY(perfetto::recognises(longFirst.substr(0, 64 << 10)));
        QCOMPARE(opened(longFirst + mixedTrace())->events.size(), opened(mixedTrace())->events.size());
        for (const char* text :
             {"\n", "\n\n", "\n# tracer: nop\n#\n", "\n{\"traceEvents\": []}", "\n\nhhhhhhhhhh\n",
              "\n          <idle>-0     [000] d..2. 1.000000: caf\xc3\xa9: x\n"})
            QVERIFY2(!perfetto::recognises(text), text);
    }

    void compactEventsGetTheirOtherSide() {
        for (const std::size_t perBundle : {1, 100}) {
            PerfettoWriter writer(Sched::Compact, perBundle);
            writer.waking({10, 0, 5}, 6, InIrq);
            writer.switchTo({20, 0, 5}, 6);
            writer.rename({25, 0, 6}, "new");
            writer.waking({30, 0, 6}, 5);
            writer.switchTo({40, 0, 6}, 5, Preempted);
            writer.lose(0);
            writer.waking({50, 0, 9}, 7);
            writer.switchTo({60, 0, 9}, 7);
            writer.switchTo({70, 0, 7}, 0, DiskSleep);
            const auto trace = opened(writer.bytes());
            QCOMPARE(columnsOf(*trace, Table::Events, {3}),
                     QStringList({"", "", "6", "6", "6", "", "", "7"}));
            const QStringList texts = textsOf(*trace);
            QCOMPARE(texts[0], "comm=t6 pid=6 prio=120 target_cpu=000");
            QCOMPARE(
                texts[1],
                "prev_comm= prev_pid= prev_prio= prev_state=S ==> next_comm=t6 next_pid=6 next_prio=120");
            QCOMPARE(texts[4], "prev_comm=new prev_pid=6 prev_prio=120 prev_state=R+ ==> next_comm=t5 "
                               "next_pid=5 next_prio=120");
            RowChoice switches;
            switches.eventName = "sched_switch";
            QCOMPARE(rowsOf(*trace, switches)[1], "4,40,0,6,new,sched_switch,,new,6,120,256,t5,5,120");
            QCOMPARE(trace->source->makeReader()->commonFields(trace->events.address(0)).at(0).text, "8");
            QCOMPARE(countOf(*trace, "unknown_current_thread"), 4);
            QCOMPARE(gapsOf(*trace), QStringList{"40-50"});
            QCOMPARE(columnsOf(*trace, Table::Slices, {0, 3, 7}),
                     QStringList({"20,6,1", "40,5,0", "60,7,1", "70,0,0"}));
        }
    }

    void bundlesAreMergedByTimeBeforeInference() {
        const Proto waking =
            Proto().text(5, "w").number(7, 25).number(8, 9).number(9, 0).number(10, 1).number(11, 0);
        const auto trace = opened(compactBundle(compactSwitches({50}, {4})) + compactBundle(waking) +
                                  compactBundle(compactSwitches({10, 10, 10}, {1, 2, 3})));
        QCOMPARE(columnsOf(*trace, Table::Events, {1, 3}),
                 QStringList({"10,", "20,1", "25,2", "30,2", "50,3"}));
        QCOMPARE(warningsOf(*trace), QStringList());
    }

    void eventsOfOneNanosecondKeepTheirWaits() {
        PerfettoWriter writer(Sched::Compact);
        writer.switchTo({10, 0, 0}, 1);
        writer.marker({20, 0, 1}, "before");
        writer.waking({20, 0, 1}, 2);
        writer.switchTo({20, 0, 1}, 2);
        writer.waking({20, 0, 2}, 1);
        writer.marker({20, 0, 2}, "after");
        writer.switchTo({30, 0, 2}, 1);
        const auto trace = opened(writer.bytes());
        QCOMPARE(columnsOf(*trace, Table::Events, {3}), QStringList({"", "1", "1", "1", "2", "2", "2"}));
        QCOMPARE(columnsOf(*trace, Table::Waits, {0, 1, 2}), QStringList({"20,0,2", "20,10,1"}));
    }

    void deltasOfEveryLengthAddUp() {
        for (int bits = 0; bits < 56; ++bits) {
            const Timestamp start = 1'000'000'000'000;
            const Duration step = (Duration{1} << bits) + bits;
            const auto trace =
                opened(compactBundle(compactSwitches({start, step, 1, step}, {1, step & 0xffffff, 2, 3})));
            QCOMPARE(trace->times, (TimeRange{start, start + 2 * step + 1}));
            QCOMPARE(trace->events.tid(2), step & 0xffffff);
        }
    }

    void faultyArraysAreReported() {
        auto trace = opened(compactBundle(compactSwitches({10, 10, 10}, {1, 2})) +
                            compactBundle(compactSwitches({50}, {4})));
        QCOMPARE(columnsOf(*trace, Table::Events, {1, 3}), QStringList({"10,", "20,1", "50,"}));
        QCOMPARE(countOf(*trace, "unequal_arrays"), 1);
        QCOMPARE(gapsOf(*trace), QStringList{"20-50"});

        trace =
            opened(compactBundle(Proto().number(1, 5).number(2, 0).number(3, 1).number(4, -1).number(6, 3)));
        QCOMPARE(warningsOf(*trace), QStringList{"bad_name_index"});
        QVERIFY(textsOf(*trace)[0].endsWith("next_comm= next_pid=1 next_prio=-1"));
    }

    void stateLettersFollowTheKernel_data() {
        QTest::addColumn<QString>("kernel");
        QTest::addColumn<unsigned>("state");
        QTest::addColumn<QString>("letters");
        using Case = std::tuple<const char*, unsigned, const char*>;
        for (const auto& [kernel, state, letters] :
             {Case{"5.10.43-android", 0x100, "R+"}, Case{"4.14.0", 0x80, "I"}, Case{"4.9.1", 0x1000, "R+"},
              Case{"4.9.1", 0x100, "W"}, Case{"4.4.0", 0x800, "R+"}, Case{"4.4.0", 0x402, "D|N"},
              Case{"3.18.2", 0x400, "R+"}, Case{"3.18.2", 0x82, "D|K"}, Case{"", 0x100, "R+"},
              Case{"", 0x800, "R+"}})
            QTest::addRow("%s %x", kernel, state) << kernel << state << letters;
    }
    void stateLettersFollowTheKernel() {
        QFETCH(QString, kernel);
        QFETCH(unsigned, state);
        QFETCH(QString, letters);
        PerfettoWriter writer(Sched::Plain, 9, kernel.toStdString());
        writer.switchTo({10, 0, 0}, 1, Runnable);
        writer.switchTo({20, 0, 1}, 0, state);
        const auto trace = opened(writer.bytes());
        QCOMPARE(columnsOf(*trace, Table::Slices, {6})[0], letters);
        QCOMPARE(countOf(*trace, "unknown_kernel_version"), kernel.isEmpty() ? 1 : 0);
    }

    void everyEventShowsItsFields() {
        const auto trace = opened(assortedEvents());
        QCOMPARE(columnsOf(*trace, Table::Events, {5}),
                 QStringList({"workqueue_execute_start", "workqueue_execute_end", "ext4_sync_file_exit",
                              "sys_enter", "my_event", "described", "unknown_19000", "tracing_mark_write",
                              "0", "print"}));
        QCOMPARE(textsOf(*trace),
                 QStringList({"work=0xff function=flush_it", "function=0x9", "dev=259,3 ret=-5 field_40=new",
                              "id=1 args={7,8}", "who=me delta=-2", "level=-3", "field_1=4", "B|1|vendor",
                              "E|1", "tracing_mark_write: note: a=1"}));
        const QStringList spans = columnsOf(*trace, Table::Spans, {0, 1, 4});
        QVERIFY(spans.contains("1,1,flush_it") && spans.contains("8,1,vendor"));
        RowChoice request;
        request.eventName = "my_event";
        QVERIFY(csvOf(*trace, request).ends_with("who,delta,machine\r\n4,5,0,1,,my_event,,me,-2,\r\n"));
        request.eventName = "note";
        QCOMPARE(rowsOf(*trace, request).size(), 1);
        QCOMPARE(countOf(*trace, "unnamed_event_type"), 1);
    }

    void processTreesNameAndGroupThreads() {
        PerfettoWriter writer(Sched::Plain);
        writer.marker({1, 0, 11}, "hello");
        writer.marker({2, 0, 10}, "hello");
        writer.packet(Proto().message(
            2, Proto().message(1, Proto().number(1, 10).text(3, "com.example.long.name --flag"))));
        writer.packet(
            Proto().message(2, Proto().message(2, Proto().number(1, 11).text(2, "worker").number(3, 10))));
        const auto trace = opened(writer.bytes());
        QCOMPARE(columnsOf(*trace, Table::Events, {4}), QStringList({"worker", "com.example.long.name"}));
        const Process& process = trace->processes[trace->threads[trace->emitter(0)].process];
        QCOMPARE(process.name, "com.example.long.name");
        QCOMPARE(process.threads.size(), 2);
    }

    void compressedPacketsReadAsPlainOnes() {
        const std::string plain = mixedTrace();
        const std::string expected = csvOf(*opened(plain), {});
        for (const bool isZstd : {false, true})
            QCOMPARE(csvOf(*opened(compressedPacket(plain, isZstd)), {}), expected);
        const std::string deep =
            compressedPacket(compressedPacket(compressedPacket(plain, true), true), false);
        QCOMPARE(warningsOf(*opened(deep)), QStringList({"no_events", "damaged_packet"}));
    }

    void ftraceClocksAreConverted() {
        PerfettoWriter writer(Sched::Plain);
        writer.marker({100, 0, 1}, "global");
        writer.flush(0, Proto().number(5, 2).number(6, 150).number(7, 1150));
        writer.marker({200, 1, 1}, "raw");
        writer.flush(1, Proto().number(5, 4));
        QCOMPARE(countOf(*opened(writer.bytes()), "unconverted_clock"), 1);
        writer.packet(snapshot({{5, 0}, {3, 1000}}));
        writer.packet(snapshot({{3, 0}, {6, 5000}}));
        const auto trace = opened(writer.bytes());
        QCOMPARE(trace->times, (TimeRange{1100, 6200}));
        QCOMPARE(warningsOf(*trace), QStringList());
    }

    void lossesAreCountedAndPlaced() {
        PerfettoWriter writer(Sched::Plain);
        const auto stats = [](int phase, int overrun) {
            return Proto().message(
                34, Proto().number(1, phase).message(2, Proto().number(1, 0).number(3, overrun)));
        };
        writer.packet(stats(1, 5));
        writer.packet(
            Proto().number(10, PerfettoWriter::ftraceSequence).number(42, 1)); // a first packet: no loss
        writer.marker({10, 0, 1}, "a");
        writer.marker({15, 1, 1}, "after the buffer wrapped");
        writer.flush(1, Proto().number(10, 12));
        writer.packet(Proto().number(10, PerfettoWriter::ftraceSequence).number(42, 1));
        writer.marker({20, 0, 1}, "b");
        writer.packet(stats(2, 12));
        writer.packet(Proto().text(37, ""));
        writer.packet(Proto().text(900, ""));
        writer.packet(Proto().text(1, "").number(98, 4));
        const auto trace = opened(writer.bytes());
        QCOMPARE(gapsOf(*trace), QStringList({"10-15", "10-20", "15-20"}));
        QCOMPARE(countOf(*trace, "overwritten_events"), 7);
        QCOMPARE(countOf(*trace, "dropped_packets"), 1);
        QCOMPARE(countOf(*trace, "other_machines"), 1); // it has no events
        QVERIFY(trace->diagnostics.list().back().message.ends_with("profile_packet (1), kind 900 (1)."));
    }

    void trackEventsBecomeSpansAndCounters() {
        const auto trace = opened(trackEvents());
        QCOMPARE(rowsOf(*trace, Table::Spans),
                 QStringList({"11000,6000,21,20,draw,0,sync,1,,", "12000,2000,,20,fetch,0,async,1,,network",
                              "13000,0,21,20,tick,0,instant,1,,instants"}));
        QCOMPARE(textsOf(*trace)[0], "type=begin name=draw category=gfx size={w=3,deep=[true]}");
        QCOMPARE(columnsOf(*trace, Table::Events, {2, 3, 4})[0], ",21,ui");
        QCOMPARE(textsOf(*trace).filter("counter"),
                 QStringList({"type=counter track=bytes value=50", "type=counter track=bytes value=30",
                              "type=counter track=load value=0.5"}));
        QCOMPARE(trace->counters.size(), 2);
        QCOMPARE(trace->counters[0].name, "bytes");
        QCOMPARE(trace->counters[0].pid, 20);
        QCOMPARE(warningsOf(*trace), QStringList());

        const Proto orphan =
            Proto().number(10, 7).number(42, 1).number(13, 2).number(8, 1).message(11, Proto().number(9, 3));
        QCOMPARE(countOf(*opened(trackEvents() + framed(orphan)), "missing_state"), 1);
    }

    void aWindowTakesOverRunningSumsAndInternedNames() {
        const auto whole = opened(trackEvents());
        for (EventId first = 0; first < whole->events.size(); ++first) {
            const auto cut = cutOf(*whole, {whole->events.time(first), timeLimit});
            QCOMPARE(textsOf(*cut), textsOf(*whole).mid(first));
            QCOMPARE(cut->times, (TimeRange{whole->events.time(first), whole->times.end}));
        }
    }

    void legacyTrackEventsUseTheirThread() {
        const auto trace = opened(
            framed(snapshot({{3, 0}, {6, 7}})) +
            framed(Proto().message(44, Proto().number(1, 4).number(2, 5).number(6, 100))) +
            framed(Proto().message(
                11, Proto().number(1, 2).text(23, "task").message(6, Proto().number(2, 'X').number(3, 3)))));
        QCOMPARE(rowsOf(*trace, Table::Spans), QStringList{"102007,3000,5,4,task,0,sync,1,,"});
    }

    void aCutFileKeepsItsWholeEvents() {
        PerfettoWriter writer(Sched::Plain, 3);
        for (int event = 0; event < 8; ++event)
            writer.marker({100 + event, 0, 1}, "marker");
        const std::string whole = writer.bytes();
        const QStringList all = rowsOf(*opened(whole), Table::Events);
        for (std::size_t size = whole.find("marker"); size < whole.size(); ++size) {
            const auto trace = opened(whole.substr(0, size));
            QCOMPARE(rowsOf(*trace, Table::Events),
                     all.first(QByteArray(whole.data(), size).count("marker\n")));
            const bool endsAtPacket = whole.substr(0, size).ends_with("\x50\x02");
            QCOMPARE(countOf(*trace, "truncated_file"), endsAtPacket ? 0 : 1);
        }
    }

    void aCutCompactBundleInventsNothing() {
        const std::string whole = mixedTrace();
        const QStringList slices = rowsOf(*opened(whole), Table::Slices);
        const QStringList waits = rowsOf(*opened(whole), Table::Waits);
        for (std::size_t size = 30; size < whole.size(); size += 3) {
            const auto trace = opened(whole.substr(0, size));
            for (const QString& row : rowsOf(*trace, Table::Slices) + rowsOf(*trace, Table::Waits))
                QVERIFY2(row.contains(QRegularExpression(",0(,|,at_least|,at_most)?$")) ||
                             slices.contains(row) || waits.contains(row),
                         qPrintable(row));
        }
    }

    void damageBecomesAGap() {
        PerfettoWriter writer(Sched::Plain, 1);
        writer.marker({10, 0, 1}, "a");
        const std::size_t second = writer.bytes().size();
        writer.marker({20, 0, 1}, "b");
        writer.marker({30, 0, 1}, "c");
        for (const std::size_t at :
             {0, 1, 2, 6, 8}) { // tags and lengths of the packet, the bundle and the event
            std::string bytes = writer.bytes();
            bytes[second + at] = '\x7f';
            const auto trace = opened(bytes);
            QCOMPARE(gapsOf(*trace), QStringList{"10-30"});
            QCOMPARE(warningsOf(*trace), QStringList({"lost_events", "damaged_packet"}));
        }
    }

    void seededDamageEndsInATraceOrAnError() {
        std::mt19937 random(1);
        const int rounds = std::max(600, qEnvironmentVariableIntValue("WAKELINE_FUZZ_ROUNDS"));
        const std::array samples{mixedTrace(), assortedEvents(), trackEvents(),
                                 compressedPacket(mixedTrace(), true)};
        int readable = 0;
        for (int round = 0; round < rounds; ++round) {
            std::string bytes = samples[round % samples.size()];
            for (int change = 0; change <= round % 5; ++change)
                bytes[random() % bytes.size()] = static_cast<char>(random());
            std::shared_ptr<const Trace> trace;
            try {
                trace = load(saved(bytes, "damaged"));
            } catch (const Error& error) {
                QVERIFY2(!QByteArray(error.what()).contains("changed"), error.what());
                continue;
            }
            ++readable;
            QCOMPARE(csvOf(*trace, {}), csvOf(*load(scratchPath("damaged"), 1), {}));
        }
        QVERIFY(readable > rounds / 2);
    }

    void aReaderNoticesThatTheFileShrank() {
        for (const std::string& bytes : {assortedEvents(), trackEvents()}) {
            const QString path = saved(bytes);
            const auto trace = load(path);
            QVERIFY(QFile::resize(path, 10));
            QVERIFY_THROWS_EXCEPTION(Error, csvOf(*trace, {}));
        }
    }
};

const Suite<PerfettoTest> suite("perfetto");

} // namespace wakeline::testing::perfetto_suite

#include "tst_perfetto.moc"
