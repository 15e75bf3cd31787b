#include "tests/parsers/text_fixtures.h"
#include "tests/support/suite.h"

#include <QTest>

namespace wakeline::testing::text_lines_suite {

/// The first event's fields, as `name=value;`, with # before a number.
QString fieldsOf(std::string_view body) {
    const auto trace = loadText(kernelLine("sh", 7, 0, 1, body));
    const RecordAddress record = trace->events.address(0);
    std::string text = trace->source->typeName(record.type) + ": ";
    for (const FieldValue& field : trace->source->makeReader()->fields(record))
        text += fmt::format("{}={}{};", field.name, field.isNumber ? "#" : "", field.text);
    return QString::fromStdString(text);
}

/// Chosen columns of rows whose cells hold no commas.
QStringList columnsOf(const Trace& trace, Table table, const QStringList& names) {
    const QStringList lines =
        QString::fromStdString(csvOf(trace, requestFor(table))).split("\r\n", Qt::SkipEmptyParts);
    QStringList rows;
    for (const QString& line : lines.mid(1)) {
        QStringList cells;
        for (const QString& name : names)
            cells << line.section(',', int(lines[0].split(',').indexOf(name)),
                                  int(lines[0].split(',').indexOf(name)));
        rows << cells.join(',');
    }
    return rows;
}

QStringList spansOf(const Trace& trace) {
    QStringList rows = columnsOf(trace, Table::Spans, {"ts_ns", "dur_ns", "tid", "name", "depth", "kind"});
    rows.sort();
    return rows;
}

QStringList endStatesOf(const std::string& switchIn, const std::vector<std::string>& switches) {
    std::string text = "cpus=1\n";
    int time = 0;
    for (const std::string& body : switches) {
        text += kernelLine("<idle>", 0, 0, ++time, switchIn);
        text += kernelLine("t7", 7, 0, ++time, body);
    }
    QStringList states;
    for (const QString& row : columnsOf(*loadText(text), Table::Slices, {"tid", "end_state"})) {
        if (row.startsWith("7,"))
            states << row.mid(2);
    }
    return states;
}

class TextLinesTest : public QObject {
    Q_OBJECT

private slots:
    void readsTheFieldsOfTheNoiseTracers() {
        QCOMPARE(fieldsOf("#41    context    irq timer_latency      2100 ns"),
                 "timerlat: seqnum=#41;context=irq;timer_latency=#2100;");
        QCOMPARE(fieldsOf("timerlat: seq:3\tcontext:1\ttimer_latency:66288"),
                 "timerlat: seqnum=#3;context=#1;timer_latency=#66288;");
        QCOMPARE(
            fieldsOf("1000000        190  99.98100       9     18      0   1007     18      1"),
            "osnoise: runtime=#1000000;noise=#190;max_sample=#9;hw_count=#18;nmi_count=#0;irq_count=#1007;"
            "softirq_count=#18;thread_count=#1;");
        QCOMPARE(fieldsOf("#2     inner/outer(us):   12/3     ts:15.066141940 count:1"),
                 "hwlat: seqnum=#2;duration=#12;outer_duration=#3;timestamp=15.066141940;count=#1;");
        QCOMPARE(fieldsOf("irq_noise: local_timer:236 start 9.999999500 duration 5200 ns"),
                 "irq_noise: desc=local_timer;vector=#236;start=#9999999500;duration=#5200;");
        QCOMPARE(fieldsOf("thread_noise: kworker/0:1:50 start 0.000005000 duration 85 ns"),
                 "thread_noise: comm=kworker/0:1;pid=#50;start=#5000;duration=#85;");
        QCOMPARE(fieldsOf("sample_threshold: start 1.000000001 duration 8 ns interference 2"),
                 "sample_threshold: start=#1000000001;duration=#8;interference=#2;");
    }

    void readsEveryLayout() {
        const std::vector<std::pair<std::string, QString>> cases{
            {"            bash-1994  [002]    82.063030: ", "82063030000,2,1994,bash,"},
            {"            bash-1994    (   1990) [002] d..3.    82.063030: ", "82063030000,2,1994,bash,"},
            {"          <idle>-0     (-----) [010] d..3 82.063030001: ", "82063030001,10,0,<idle>,"},
            {"            bash-1994 [008] d...2.. 99999999.999999999: ", "99999999999999999,8,1994,bash,"},
            {"           <...>-4711  [000] ....  82063031123: ", "82063031123,0,4711,,"},
            {"       <unknown>-4711  (-----) [000] .... 1.000001: ", "1000001000,0,4711,,"},
            {"            bash-1994  [002] (-----) d..3    82.063030: ", "82063030000,2,1994,bash,"},
            {"     Job [2] a-1-559   [001] .... 1.000001: ", "1000001000,1,559,Job [2] a-1,"},
            {"    a-1 [0] 1: x-559   [001] .... 1.000001: ", "1000001000,1,559,a-1 [0] 1: x,"},
            {"        #a=b (c)-559   [001] .... 1.000001: ", "1000001000,1,559,#a=b (c),"},
            {"com.example.a.long.name-23 (   23) [002] d..5 7.5: ",
             "7500000000,2,23,com.example.a.long.name,"},
            {"    bash-1994      2d..3.  137us+: ", "137000,2,1994,bash,"},
            {"    bash-1994     12d..3 1370us : ", "1370000,12,1994,bash,"},
            {"    bash-1994    2d..1. 106439.675571: ", "106439675571000,2,1994,bash,"},
            {"              ls-4734  [002]106439675570920: ", "106439675570920,2,4734,ls,"},
            {"              ls-4734  [002] d..11106439675570920: ", "106439675570920,2,4734,ls,"},
            {"              ls-4734  [002]-0x1  1.000002: (+25260) ", "1000002000,2,4734,ls,"},
            {"inst:             a: b-7     [000]  1.000002: ", "1000002000,0,7,a: b,inst"},
            {"    Net Fetch 2  2039 [001]   678.753620: sched:", "678753620000,1,2039,Net Fetch 2,"},
            {"sh  2030/2039  [001]   678.753620701:     500000 ", "678753620701,1,2039,sh,"},
            {"              sh  2039   678.753620: sched:", "678753620000,,2039,sh,"}};
        for (const auto& [header, expected] : cases) {
            const auto trace = loadText(header + "tick: n=1\n");
            QCOMPARE(columnsOf(*trace, Table::Events,
                               {"ts_ns", "cpu", "tid", "comm", "instance", "event", "details"}),
                     QStringList{expected + ",tick,n=1"});
        }
    }

    void readsALineTheSameWhateverCameBefore() {
        const std::string first = kernelLine("sh", 7, 0, 1, "tick: n=1");
        for (std::size_t at = 0; at < first.size() - 1; ++at) {
            for (const char c : std::string_view("3 h:(.")) {
                std::string second = first;
                second[at] = c;
                const auto rows = [&](const std::string& before) {
                    QStringList all = columnsOf(*loadText(before + second), Table::Events,
                                                {"ts_ns", "cpu", "tid", "event", "details"});
                    all.sort();
                    return all;
                };
                QCOMPARE(rows(first), rows("sh-7 [000] 5.000001: tick: n=1\n"));
            }
        }
    }

    void tellsTicksFromTime() {
        QVERIFY(!loadText("sh-7 [000] .... 389043258053: tick: n=1\n")->clock().countsNanoseconds);
        QVERIFY(loadText("sh-7 0d..1. 38us : tick: n=1\n")->clock().countsNanoseconds);
        const auto huge = loadText("sh-7 [000] 99999999999999999999999.5: tick: n=1\n");
        QCOMPARE(huge->events.time(0), timeLimit);
        QVERIFY(diagnosticCodes(*huge).contains("time_out_of_range"));
    }

    void takesContextAndProcessFromTheColumns() {
        const auto trace = loadText("a-9 (    8) [000] dNh2. 5.000001: sched_waking: comm=t7 pid=7 prio=1 "
                                    "target_cpu=000\n" +
                                    kernelLine("a", 9, 0, 3, switchText(9, "S", 7)));
        QCOMPARE(columnsOf(*trace, Table::Waits, {"dur_ns", "tid", "waker_context"}), {"2000,7,irq"});
        QCOMPARE(trace->threads[trace->emitter(0)].pid, 8);
        const auto early = loadText("               a-9     [000] (    8) 5.000001: tick: n=1\n"
                                    "               b-10    [000] (    8) 5.000002: tick: n=2\n");
        QCOMPARE(columnsOf(*early, Table::Threads, {"tid", "pid"}), QStringList({"9,8", "10,8"}));
    }

    void splitsFields() {
        const std::vector<std::pair<std::string, QString>> cases{
            {"sched_waking: comm=x pid=1 prio=2 pid=9 prio=-1 target_cpu=008",
             "sched_waking: comm=x pid=1 prio=2;pid=#9;prio=#-1;target_cpu=#8;"},
            {"sched_wakeup: kworker/2:1:29 [120] success=1 CPU:003",
             "sched_wakeup: comm=kworker/2:1;pid=#29;prio=#120;success=#1;target_cpu=#3;"},
            {"sched_switch: a ==> b:1 [2] S ==> 12:3 [4] extra=5",
             "sched_switch: prev_comm=a ==> b;prev_pid=#1;prev_prio=#2;prev_state=S;next_comm=12;next_pid=#3;"
             "next_prio=#4;extra=#5;"},
            {"load: f=foo=bar words=two words load={1 1 2} mask=0010",
             "load: f=foo=bar;words=two words;load={1,1,2};mask=0010;"},
            {"softirq_entry: vec=9 [action=RCU]", "softirq_entry: vec=#9;action=RCU;"},
            {"ext4_sync_file_enter: dev 8,13 ino 12 parent 2 datasync 0 ",
             "ext4_sync_file_enter: dev=8,13;ino=#12;parent=#2;datasync=#0;"},
            {"f2fs_write_end: dev = (7,0), ino = 4, pos = 0", "f2fs_write_end: dev=(7,0);ino=#4;pos=#0;"},
            {"clock_enable: bus clk state=1 cpu_id=2", "clock_enable: name=bus clk;state=#1;cpu_id=#2;"},
            {"sched_blocked_reason: pid=3 iowait=1 caller=lock_page+0x1c/0x40",
             "sched_blocked_reason: pid=#3;io_wait=#1;caller=lock_page;"},
            {"task_newtask: pid=8 comm=sh clone_flags=10100 oom_score_adj=0",
             "task_newtask: pid=#8;comm=sh;clone_flags=#65792;oom_score_adj=#0;"},
            {"sys_read(fd: ff, buf: 7ffe0babe8fc)", "sys_enter_read: fd=#255;buf=0x7ffe0babe8fc;"},
            {"sys_read -> 0xfffffffffffffffe", "sys_exit_read: ret=#-2;"},
            {"vfs_write <-ksys_write", "function: ip=vfs_write;parent_ip=ksys_write;"},
            {"<stack trace>\n => one\n => two", "kernel_stack: caller=one two;"},
            {"tracing_mark_write: first\nsecond", "print: ip=tracing_mark_write;buf=first\nsecond;"},
            {"tracing_mark_write+0x8c/0x1a0: hello", "print: ip=tracing_mark_write+0x8c/0x1a0;buf=hello;"},
            {"tracing_mark_write <ffffffff81000010>: E|7", "print: ip=tracing_mark_write;buf=E|7;"},
            {"tracing_mark_write <-vfs_write", "function: ip=tracing_mark_write;parent_ip=vfs_write;"},
            {"0: hello", "print: ip=0;buf=hello;"},
            {"print:    ip=tracing_mark_write buf=a b=c", "print: ip=tracing_mark_write;buf=a b=c;"},
            {"odd: [FAILED TO PARSE] a=1", "odd: a=#1;"}};
        for (const auto& [body, expected] : cases)
            QCOMPARE(fieldsOf(body), expected);
    }

    void answersToInjectedNamesAndGathersAllKeys() {
        const auto trace = loadText(kernelLine("sh", 7, 0, 1, "tracing_mark_write: job: id=1") +
                                    kernelLine("sh", 7, 0, 2, "my_driver: job: id=2") +
                                    kernelLine("sh", 7, 0, 3, "bprint:   my_driver: job:   id=3") +
                                    kernelLine("sh", 7, 0, 4, "my_driver: size=4"));
        RowChoice request;
        request.eventName = "job";
        QCOMPARE(rowsOf(*trace, request),
                 QStringList({"0,5000001000,0,7,sh,print,,1", "1,5000002000,0,7,sh,my_driver,,2",
                              "2,5000003000,0,7,sh,bprint,,3"}));
        request.eventName = "my_driver";
        QCOMPARE(rowsOf(*trace, request),
                 QStringList({"1,5000002000,0,7,sh,my_driver,,2,", "3,5000004000,0,7,sh,my_driver,,,4"}));
    }

    void makesSpansAndCounters() {
        std::string text;
        int time = 0;
        for (const char* body :
             {"sys_read(fd: 3)", "ext4_da_write_begin: dev 8,1 ino 2", "ext4_da_write_end: dev 8,1 ino 2",
              "sys_read -> 0x0", "workqueue_execute_start: work struct 00ff: function flush [mod]",
              "workqueue_execute_end: work struct 00ff", "driver: B|7|a|b", "driver: E|7",
              "clock_set_rate: gpu state=300 cpu_id=0"})
            text += kernelLine("sh", 7, 0, ++time, body);
        const auto trace = loadText(text);
        QCOMPARE(trace->counters.size(), 1U);
        QCOMPARE(trace->counters[0].name, "gpu rate");
        QStringList spans = columnsOf(*trace, Table::Spans, {"ts_ns", "dur_ns", "name"});
        spans.sort();
        QCOMPARE(spans, QStringList({"5000001000,3000,sys_read", "5000002000,1000,ext4 write",
                                     "5000005000,1000,flush", "5000007000,1000,a|b"}));
    }

    void splitsPrintksWithNoNewlineButNotQuotedLines() {
        std::string first = kernelLine("sh", 7, 0, 1, "driver: no newline");
        first.pop_back();
        const std::string second = kernelLine("sh", 7, 0, 2, "driver: next");
        QCOMPARE(columnsOf(*loadText(first + second), Table::Events, {"details"}),
                 QStringList({"no newline", "next"}));
        QCOMPARE(loadText(kernelLine("sh", 7, 0, 1, "tracing_mark_write: " + second))->events.size(), 1U);
    }

    void infersWhatStatesMean() {
        const std::string rawIn = switchText(0, "0", 7);
        const std::string pluginIn = "sched_switch: swapper/0:0 [120] R ==> t7:7 [120]";
        const auto raw = [](const char* state) { return switchText(7, state, 0); };
        const auto plugin = [](const char* state) {
            return fmt::format("sched_switch: t7:7 [120] {} ==> swapper/0:0 [120]", state);
        };
        QCOMPARE(endStatesOf(rawIn, {raw("1"), raw("256"), raw("128"), raw("32")}),
                 QStringList({"S", "R+", "I", "Z"}));
        QCOMPARE(endStatesOf(rawIn, {raw("130"), raw("4096"), raw("64")}), QStringList({"D|K", "R+", "x"}));
        QCOMPARE(endStatesOf(rawIn, {raw("1"), raw("512"), raw("64")}), QStringList({"S", "R+", "x"}));
        QCOMPARE(endStatesOf(rawIn, {raw("512"), raw("1024")}), QStringList({"P", "R+"}));
        QCOMPARE(endStatesOf(switchText(0, "0x0", 7), {raw("0x0"), raw("0x1"), raw("0x100"), raw("0x20")}),
                 QStringList({"R", "S", "R+", "Z"}));
        QCOMPARE(endStatesOf(pluginIn, {plugin("x"), plugin("W"), plugin("X")}),
                 QStringList({"P", "I", "Z"}));
    }

    void readsTheOptionFields() {
        const auto trace = loadText(
            kernelLine("<idle>", 0, 0, 1,
                       "sched_waking: comm=t 7 pid=0x11 (17) prio=0x78 (120) target_cpu=0x0 (0)") +
            kernelLine("<idle>", 0, 0, 2,
                       "sched_switch: prev_comm=swapper/0 prev_pid=0x0 (0) prev_prio=0x78 (120) "
                       "prev_state=0x0 (0) next_comm=t 7 next_pid=0x11 (17) next_prio=0xffffffff (-1)") +
            kernelLine("t 7", 17, 0, 3, "print: ip=0xffffffff81000010 (-2130706416) buf=B|17|draw") +
            kernelLine("t 7", 17, 0, 5,
                       "sched_switch: next_prio=0x78 (120) next_pid=0x0 (0) next_comm=swapper/0 "
                       "prev_state=0x2 (2) prev_prio=0xffffffff (-1) prev_pid=0x11 (17) prev_comm=t 7"));
        QVERIFY(rowsOf(*trace, Table::Slices).contains("5000002000,3000,0,17,t 7,-1,D,1"));
        QCOMPARE(columnsOf(*trace, Table::Waits, {"dur_ns", "tid"}), {"1000,17"});
        QCOMPARE(columnsOf(*trace, Table::Spans, {"name", "kind"}), {"draw,sync"});
        QCOMPARE(diagnosticCodes(*trace), QStringList({"unfinished_span", "numeric_states"}));
        QCOMPARE(fieldsOf("free: ptr=0xffff888000001000 (-131391639515136) size=0x10 (16) mode=0x10 (3)"),
                 "free: ptr=0xffff888000001000;size=#16;mode=0x10 (3);");
    }

    void turnsLossesIntoGaps() {
        const auto trace =
            loadText(kernelLine("a", 7, 0, 1, "tick: n=1") + "##### CPU 1 buffer started ####\n" +
                     kernelLine("b", 8, 1, 2, "tick: n=2") + "CPU:0 [LOST 345 EVENTS]\n" +
                     kernelLine("a", 7, 0, 3, "tick: n=3") + "inst: CPU:2 [42 EVENTS DROPPED]\n" +
                     kernelLine("c", 9, 2, 4, "tick: n=4") + "CPU:1 [LOST EVENTS]\n");
        QStringList gaps;
        for (const Gap& gap : trace->gaps)
            gaps << QString::fromStdString(fmt::format("{}/{} {}-{} {}", gap.origin.buffer, gap.origin.cpu,
                                                       gap.times.start % 10000, gap.times.end % 10000,
                                                       static_cast<int>(gap.lost)));
        QCOMPARE(gaps, QStringList({"0/1 1000-2000 -1", "0/0 1000-3000 345", "1/2 1000-4000 42",
                                    "0/1 2000-4000 -1"}));
    }

    void readsFunctionGraph() {
        const QStringList expected{"1000000000,49000,7,vfs_read,0,function",
                                   "1000001000,541,7,check,1,function", "1000002000,1000,7,copy,1,function",
                                   "1000003000,0,7,tiny,1,function", "1000003000,46000,7,work,0,sync"};
        const auto graph = [](const char* thread) {
            return fmt::format("# tracer: function_graph\n"
                               "  1.000000 |   1) {0}               |  vfs_read() {{\n"
                               "  1.000001 |   1) {0}   0.541 us    |    check();\n"
                               "  1.000002 |   1) {0}   1.400 us    |    copy(); /* = 0x0 */\n"
                               "  1.000003 |   1) {0}   0.200 us    |    tiny();\n"
                               "  1.000003 |   1) {0}               |    /* B|7|work */\n"
                               "  1.000004 |   1) {0}   ==========> |\n"
                               "  1.000049 |   1) {0} + 49.370 us   |  }} /* vfs_read */\n"
                               " ------------------------------------------\n"
                               " 1)   sh-7    =>    <idle>-0   \n"
                               " ------------------------------------------\n\n",
                               thread);
        };
        for (const char* thread : {"", "   sh-7     |", "   sh-7     |  d..1. |"}) {
            const auto trace = loadText(graph(thread));
            QCOMPARE(spansOf(*trace), expected);
            QCOMPARE(diagnosticCodes(*trace), QStringList({"no_switch_events", "unfinished_span"}));
        }
        QCOMPARE(spansOf(*loadText("sh-7 [001] 1.000001: funcgraph_entry:   ! 157.585 us |  unlock();\n")),
                 {"1000001000,157585,7,unlock,0,function"});
        QVERIFY(errorOfText("# tracer: function_graph\n 1)   0.541 us    |    check();\n")
                    .contains("funcgraph-abstime"));
    }

    void readsPerfsOwnRecords() {
        const std::string records =
            "  perf     0 [000] 0.000000: PERF_RECORD_COMM: old one:5/5\n"
            "   app     7 [001] 1.000010: PERF_RECORD_SWITCH_CPU_WIDE IN           prev pid/tid:     0/0\n"
            "   app     7 [001] 1.000015:   1000 cycles:u: \n\t  ffff8100 work+0x10 (app)\n\n"
            "   app     7 [001] 1.000020: PERF_RECORD_SWITCH_CPU_WIDE OUT preempt  next pid/tid:     5/5\n"
            "    :5     5 [001] 1.000021: PERF_RECORD_SWITCH_CPU_WIDE IN           prev pid/tid:     7/7\n"
            "   :-1    -1 [001] 1.000030: PERF_RECORD_SWITCH_CPU_WIDE OUT          next pid/tid:     0/0\n";
        const QStringList columns{"ts_ns", "dur_ns", "tid", "comm", "end_state", "complete"};
        const auto trace = loadText(records);
        QCOMPARE(columnsOf(*trace, Table::Slices, columns),
                 QStringList({"1000010000,10000,7,app,R+,1", "1000021000,9000,5,old one,,1"}));
        QCOMPARE(trace->events.size(), 5U);
        QCOMPARE(diagnosticCodes(*trace), {"no_wakeup_events"});
        const auto both =
            loadText(records + "  t9     9 [000] 1.000040: sched:" + switchText(9, "S", 0) + "\n");
        QVERIFY(!columnsOf(*both, Table::Slices, {"tid"}).contains("7"));
    }

    void perfsRecordsEndAThread() {
        const std::string later = "  b 8 [000] 1.000090:   1000 cycles:u: \n";
        const auto check = [&](const std::string& text) {
            const auto trace = loadText(text + later);
            QCOMPARE(columnsOf(*trace, Table::Slices, {"dur_ns", "tid", "complete"}), {"20000,7,1"});
            QVERIFY(columnsOf(*trace, Table::Threads, {"tid", "blocked_ns"}).contains("7,0"));
        };
        const std::string chosen = "  a 7 [001] 1.000010: PERF_RECORD_SWITCH IN\n"
                                   "  a 7 [001] 1.000030: PERF_RECORD_EXIT(7:7):(1:1)\n";
        check(chosen);
        const std::string wide =
            "  a 7 [001] 1.000010: PERF_RECORD_SWITCH_CPU_WIDE IN  prev pid/tid: 0/0\n"
            "  a 7 [001] 1.000011: PERF_RECORD_SWITCH IN\n"
            "  a 7 [001] 1.000020: PERF_RECORD_EXIT(7:7):(1:1)\n"
            ":-1 -1 [001] 1.000030: PERF_RECORD_SWITCH_CPU_WIDE OUT  next pid/tid: 0/0\n";
        check(wide);
    }
};

const Suite<TextLinesTest> suite("text_lines");

} // namespace wakeline::testing::text_lines_suite

#include "tst_text_lines.moc"
