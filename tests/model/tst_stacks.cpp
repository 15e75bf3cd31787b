#include "model/reports/flame_graph.h"
#include "model/trace/stack_text.h"
#include "tests/support/profiled_text.h"
#include "tests/support/suite.h"

#include <QXmlStreamReader>

#include <nlohmann/json.hpp>

#include <random>

namespace wakeline::testing::stacks_suite {

QString folded(const Trace& trace, const ProfileQuery& query, bool isInverted = false, unsigned threads = 2) {
    Job job(threads);
    std::string text;
    writeFolded(
        FlameGraph(share(profileOf(trace, query, job)), isInverted, job),
        [&](std::string_view bytes) { text += bytes; }, job);
    return QString::fromStdString(text);
}

/// Stacks of sleeps and samples, and the profiles that they make.
class TestStacks : public QObject {
    Q_OBJECT

private slots:
    void aStackEventBelongsToTheSwitchBeforeItOnItsCpu() {
        const auto line = [](const char* head, const char* body) {
            return fmt::format("{} {}\n", head, body);
        };
        const auto leave = [&](const char* head, Tid tid, const char* state, Tid next) {
            return fmt::format("{} sched_switch: prev_comm=t prev_pid={} prev_prio=120 prev_state={} ==> "
                               "next_comm=t next_pid={} next_prio=120\n",
                               head, tid, state, next);
        };
        const auto trace = load(saved(
            leave("t-5 [000] d... 1.000001:", 5, "D", 0) + leave("t-6 [001] d... 1.000002:", 6, "S", 0) +
            leave("t-7 [002] d... 1.000003:", 7, "S", 0) +
            line("t-6 [001] d... 1.000004:",
                 "<stack trace>\n => __schedule\n => schedule_timeout+0x1/0x9\n => pipe_read [fs]") +
            line("t-5 [000] d... 1.000005:",
                 "<stack trace>\n => trace_event_raw_event_sched_switch\n => schedule\n => io_schedule\n => "
                 "ext4_sync_file\n => do_syscall_64") +
            line("t-5 [000] d... 1.000006:",
                 "<user stack trace>\n => /lib/libc.so.6[+0xcf545]\n =>  <00007f0000001000>") +
            line("t-0 [002] d... 1.000007:", "<stack trace>\n => elsewhere") +
            leave("t-0 [000] d... 1.000010:", 0, "R", 5) + leave("t-0 [001] d... 1.000010:", 0, "R", 6) +
            leave("t-0 [002] d... 1.000010:", 0, "R", 7)));
        const QStringList states = rowsOf(*trace, Table::States);
        QCOMPARE(states.filter("1000001000,9000,5,"), QStringList{"1000001000,9000,5,t,D,1,io_schedule,1"});
        QCOMPARE(states.filter("1000002000,8000,6,"), QStringList{"1000002000,8000,6,t,S,1,pipe_read,0"});
        QCOMPARE(states.filter("1000003000,7000,7,"), QStringList{"1000003000,7000,7,t,S,1,,"});
        QCOMPARE(
            folded(*trace, {ProfileKind::Blocked}),
            "t 7000\nt;0x7f0000001000;libc.so.6[+0xcf545];do_syscall_64;ext4_sync_file;io_schedule;schedule "
            "9000\n"
            "t;pipe_read;schedule_timeout;__schedule 8000\n");
    }

    void anExplanationNamesTheFunctionAndGivesBothStacks() {
        const QString path = drawingAndSaving().path();
        const auto json = nlohmann::json::parse(
            runWakeline({"explain", path, "--tid", "5", "--at", "0.003", "--json"}).out.toStdString());
        QCOMPARE(json["summary"].get<std::string>(),
                 "t5 5 slept uninterruptibly for 4.00 ms in io_schedule under "
                 "ext4_sync_file, called from save, until t6 6 on CPU 0 woke it.");
        QCOMPARE(json["stack"][1].get<std::string>(), "save");
        QCOMPARE(json["waker_stack"].dump(), R"(["main","end_io","try_to_wake_up"])");
        QVERIFY(runWakeline({"explain", path, "--tid", "6", "--at", "0.0075"})
                    .out.contains("preempted:\n    preempt_schedule\n    main\n"));
    }

    void aProfileCountsOneEventInWhatWasChosen() {
        const auto trace = load(drawingAndSaving().path());
        QCOMPARE(folded(*trace, {}),
                 "t5 1\nt5;main;draw 1\nt5;main;draw;shade 3\nt6;main;pack<a&b>;shade 1\n");
        QCOMPARE(folded(*trace, {.event = "page-faults"}), "t6;main 1\n");
        QCOMPARE(folded(*trace, {.range = {1'200'000, 1'300'000}, .event = "cpu-clock"}),
                 "t5;main;draw 1\nt5;main;draw;shade 1\n");
        QCOMPARE(folded(*trace, {.filter = "stack ~ pack"}, true), "shade;pack<a&b>;main;t6 1\n");
        QCOMPARE(folded(*trace, {.tracks = TrackSet{{}, {trace->threadFinder.find(6, 0)}}}).count('\n'), 1);
        QVERIFY_THROWS_EXCEPTION(Error, folded(*trace, {.event = "cycles"}));
        QCOMPARE(rowsOf(*trace, {.eventName = "cpu-clock"}).size(), 6);
    }

    void aSleepCountsUntilItsThreadRuns() {
        const auto trace = load(drawingAndSaving().path());
        QVERIFY(folded(*trace, {ProfileKind::Blocked}).endsWith("io_schedule;schedule;__schedule 5000000\n"));
        QVERIFY(folded(*trace, {ProfileKind::Blocked, {2'500'000, 2'600'000}}).endsWith(" 100000\n"));
        QCOMPARE(folded(*trace, {.kind = ProfileKind::Blocked, .filter = "io_wait == 0"}), "");
    }

    void aFlameGraphAgreesWithCountingByHand() {
        std::mt19937 random(7);
        ProfiledText text;
        std::map<QString, int> below;
        std::map<QString, std::pair<int, int>> selfAndTotal;
        for (int sample = 1; sample <= 17'000; ++sample) {
            QStringList stack;
            do
                stack << QString(QChar('a' + static_cast<int>(random() % 3)));
            while (random() % 3 != 0 && stack.size() < 5);
            text.sample(sample, 5, stack.join(';'));
            for (qsizetype depth = 1; depth <= stack.size(); ++depth)
                ++below["all;t5;" + stack.first(depth).join(';')];
            ++selfAndTotal[stack.last()].first;
            for (const QString& name : QSet(stack.begin(), stack.end()))
                ++selfAndTotal[name].second;
        }
        Job job(3);
        const auto trace = load(text.path());
        const FlameGraph graph(share(profileOf(*trace, {}, job)), false, job);
        QCOMPARE(graph.boxes.size(), below.size() + 2);
        QStringList paths{"all"};
        for (const FlameGraph::Box& box : std::span(graph.boxes).subspan(1)) {
            paths << paths[box.parent] + ';' + QString::fromStdString(std::string(graph.nameOf(box)));
            QCOMPARE(box.weight, box.depth == 1 ? 17'000 : below[paths.last()]);
        }
        for (const FunctionTotal& one : functionTotals(*graph.profile))
            QCOMPARE((std::pair<int, int>(one.self, one.total)),
                     selfAndTotal[graph.profile->frames[one.frame].name.c_str()]);
        QCOMPARE(folded(*load(text.path()), {}, true, 1), folded(*trace, {}, true));
    }

    void theCommandWritesEachForm() {
        const QString path = drawingAndSaving().path();
        const Outcome plain = runWakeline({"profile", path, "--tid", "6"});
        QCOMPARE(plain.out, "t6;main;pack<a&b>;shade 1\n");
        QVERIFY(plain.error.contains("--event chooses among"));
        QCOMPARE(runWakeline({"profile", path, "-o", scratchPath("f.csv")}).status, 0);
        QVERIFY(
            contentsOf(scratchPath("f.csv")).startsWith("function,self,total,share,module\r\nshade,4,4,"));

        QCOMPARE(runWakeline({"profile", path, "-o", scratchPath("f.SVG")}).status, 0);
        QXmlStreamReader svg(contentsOf(scratchPath("f.SVG")));
        QStringList texts;
        while (!svg.atEnd())
            texts << (svg.readNext() == QXmlStreamReader::Characters ? svg.text().toString() : QString());
        QVERIFY(!svg.hasError() && texts.contains("pack<a&b>: 1 sample, 16.7 %"));

        const Outcome none = runWakeline({"profile", samplePath});
        QVERIFY(none.status == 1 && none.error.contains("No samples were recorded"));
        QCOMPARE(runWakeline({"profile", path, "--kind", "wakeup"}).status, 2);
        QCOMPARE(runWakeline({"--kind", "all", "profile", path}).status, 2);
        QCOMPARE(runWakeline({"latency", path, "--kind", "blocked"}).status, 2);
    }

    void oneSentenceSaysWhichSymbolsAreMissing() {
        const Function named{"main", "app"};
        const Function inLibrary{"libc.so.6+0x10", "libc.so.6", false, false};
        const Function inNoFile{"[vdso]+0x10", "[vdso]", false, false};
        QCOMPARE(sayMissingSymbols({&named, &inNoFile}), "");
        QVERIFY(sayMissingSymbols({&named, &inLibrary}).starts_with("Symbols are missing for libc.so.6: "));
    }
};

const Suite<TestStacks> suite("stacks");

} // namespace wakeline::testing::stacks_suite

#include "tst_stacks.moc"
