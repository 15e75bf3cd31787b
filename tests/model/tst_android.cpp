#include "model/analysis/arrows.h"
#include "model/analysis/binder.h"
#include "model/analysis/breakdown_text.h"
#include "model/analysis/findings/finding_text.h"
#include "model/reports/explanation_text.h"
#include "model/trace/labels.h"
#include "tests/parsers/perfetto_samples.h"
#include "tests/parsers/trace_checks.h"
#include "tests/support/android_trace.h"
#include "tests/support/open_trace.h"
#include "tests/support/suite.h"

#include <QTest>

#include <bit>
#include <random>

namespace wakeline::testing::android_suite {

using enum Transaction;

Table tableOf(std::string_view name) {
    return tableCalled(name).value_or(Table::Events);
}

/// As "tid start-end depth name", with a `?` after one that is incomplete.
QStringList spansOf(const Trace& trace) {
    QStringList spans;
    for (const LaneRef lane : spanLanesOf(trace)) {
        for (std::size_t index = 0; index < laneOf(trace, lane).size(); ++index) {
            if (!isRow(trace, {lane, index}))
                continue;
            const Span span = spanAt(trace, {lane, index});
            spans << QString::fromStdString(fmt::format("{} {}-{} {} {}{}", trace.threads[span.thread].tid,
                                                        span.times.start, span.times.end, span.depth,
                                                        span.name, span.complete ? "" : "?"));
        }
    }
    spans.sort();
    return spans;
}

QStringList partsOf(const Trace& trace, const Breakdown& breakdown) {
    QStringList parts;
    for (const Breakdown::Part& part : breakdown.parts)
        parts << QString::fromStdString(
            fmt::format("{} {}", part.duration / ms, labelOfPart(trace, breakdown, part)));
    return parts;
}

Findings findingsOf(const Trace& trace) {
    Job job(2);
    return diagnose(trace, {}, job);
}

/// Each thread has a CPU to itself.
At by(Tid tid, Timestamp time) {
    return {time, static_cast<std::uint32_t>(tid), tid};
}

std::string packetAt(Timestamp time, unsigned field, const Proto& payload) {
    return framed(Proto().number(8, time).message(field, payload));
}

/// Process 20 is expected to draw from 100 to 116 ms. It begins at 110 and misses that, and is late again
/// through no fault of its own. A frame from before the recording comes first.
std::string frameTimeline() {
    PerfettoWriter writer(PerfettoWriter::Sched::Plain);
    writer.packet(snapshot({{6, 50 * ms}}));
    writer.switchTo({90 * ms, 0, 0}, 20);
    writer.switchTo({90 * ms, 1, 0}, 21);
    writer.marker({109 * ms, 0, 20}, "B|20|Choreographer#onVsync 7");
    writer.marker({110 * ms, 0, 20}, "E");
    writer.marker({110 * ms, 0, 20}, "B|20|Choreographer#doFrame 7");
    writer.marker({113 * ms, 1, 21}, "B|20|DrawFrames 7");
    writer.marker({114 * ms, 0, 20}, "E");
    writer.marker({117 * ms, 1, 21}, "E");
    writer.switchTo({120 * ms, 0, 20}, 0);
    std::string file = writer.bytes();
    int cookie = 0;
    const auto add = [&](unsigned field, TimeRange times, Proto start) {
        file += packetAt(times.start * ms, 76, Proto().message(field, start.number(1, ++cookie)));
        file += packetAt(times.end * ms, 76, Proto().message(5, Proto().number(1, cookie)));
    };
    const auto surface = [](int token) { return Proto().number(2, token).number(4, 20).text(5, "main"); };
    add(4, {10, 40}, surface(1).number(9, 64));
    add(3, {100, 116}, surface(7));
    add(4, {110, 118}, surface(7).number(9, 64 | 128));
    add(4, {116, 130}, surface(8).number(9, 8));
    add(4, {130, 131}, surface(9).number(9, 128));
    add(1, {120, 130}, Proto().number(2, 11).number(3, 5));
    add(2, {120, 140}, Proto().number(2, 11).number(3, 5).number(7, 1));
    return file;
}

class AndroidTest : public QObject {
    Q_OBJECT

private slots:
    void aCallIsTheSameInEveryFormat() {
        struct Sent {
            At at;
            int id;
            Tid toPid;
            Transaction kind;
        };
        TextTrace text;
        PerfettoWriter perfetto(PerfettoWriter::Sched::Plain);
        TraceWriter dat;
        dat.addFormat(
            formatFile("binder_transaction", 900,
                       {{"int debug_id", 4}, {"int to_proc", 4}, {"int reply", 4}, {"unsigned int flags", 4}},
                       R"("transaction=%d", REC->debug_id)"));
        dat.addFormat(formatFile("binder_transaction_received", 901, {{"int debug_id", 4}},
                                 R"("t=%d", REC->debug_id)"));
        for (const auto& [at, id, toPid, kind] :
             {Sent{by(1, 10), 7, 2, Call}, {by(2, 30), 8, 1, Reply}, {by(1, 50), 9, 2, OneWay}}) {
            const At taken = by(toPid, at.time + 5);
            const int flags = kind == OneWay ? 0x11 : 0x10;
            const int isReply = kind == Reply ? 1 : 0;
            text.event(at, sending(id, toPid, kind)).event(taken, receiving(id));
            perfetto.event(at, 50,
                           Proto().number(1, id).number(3, toPid).number(5, isReply).number(7, flags));
            perfetto.event(taken, 51, Proto().number(1, id));
            dat.event(at, 900,
                      dat.number(id, 4) + dat.number(toPid, 4) + dat.number(isReply, 4) +
                          dat.number(flags, 4));
            dat.event(taken, 901, dat.number(id, 4));
        }
        for (const auto& trace : {text.loaded(), opened(perfetto.bytes()), load(dat)}) {
            QCOMPARE(columnsOf(*trace, Table::Spans, {0, 1, 2, 6, 7}),
                     QStringList({"10,25,1,binder,1", "15,15,2,binder_reply,1"}));
            QCOMPARE(columnsOf(*trace, tableOf("flows"), {0, 1, 2, 3, 4}),
                     QStringList({"10,5,binder,1,2", "30,5,binder_reply,2,1", "50,5,binder_async,1,2"}));
        }
    }

    void callsNestAmongMarkersAndEachOther() {
        TextTrace text;
        text.marker(by(1, 10), "B|1|HIDL::IFoo::get::client").event(by(1, 11), sending(1, 2));
        text.marker(by(1, 12), "B|1|handler").marker(by(1, 13), "E").event(by(2, 14), receiving(1));
        text.event(by(2, 15), sending(2, 1)).event(by(1, 16), receiving(2));
        text.marker(by(1, 17), "B|1|AIDL::cpp::IBack::ring::cppServer")
            .event(by(1, 18), sending(3, 2, Reply));
        text.marker(by(1, 19), "E").event(by(2, 20), receiving(3)).event(by(2, 21), sending(4, 1, Reply));
        text.event(by(1, 22), receiving(4)).marker(by(1, 23), "E");
        QCOMPARE(spansOf(*text.loaded()),
                 QStringList({"1 10-23 0 HIDL::IFoo::get::client", "1 11-22 1 IFoo::get, binder call to t2",
                              "1 12-13 2 handler", "1 16-18 2 IBack::ring, binder reply to t2",
                              "1 17-19 3 AIDL::cpp::IBack::ring::cppServer",
                              "2 14-21 0 IFoo::get, binder reply to t1",
                              "2 15-20 1 IBack::ring, binder call to t1"}));
    }

    void aFailedCallHoldsNothingThatFollows() {
        TextTrace text;
        text.marker(by(2, 1), "C|2|alive|1").event(by(1, 10), sending(1, 2));
        text.marker(by(1, 20), "B|1|later").marker(by(1, 30), "E").event(by(1, 40), sending(2, 2));
        text.event(by(1, 45), "binder_return: cmd=0x7206 BR_TRANSACTION_COMPLETE");
        text.event(by(1, 50), "binder_return: cmd=0x7212 BR_FROZEN_REPLY");
        text.event(by(1, 60), sending(3, 2)).event(by(2, 61), receiving(3));
        text.event(by(2, 70), "sched_process_exit: comm=t2 pid=2 prio=120").marker(by(1, 90), "B|1|after");
        text.marker(by(1, 95), "E");
        const auto trace = text.loaded();
        QCOMPARE(spansOf(*trace), QStringList({"1 10-10 0 binder call to t2?", "1 20-30 0 later",
                                               "1 40-50 0 binder call to t2", "1 60-70 0 binder call to t2?",
                                               "1 90-95 0 after", "2 61-70 0 binder reply to t1?"}));
        EventProbe probe(*trace);
        const IntervalRef failed{LaneRef::spans(trace->threadFinder.find(1, 0), 0), 4};
        QVERIFY(contains(sayWhatCallWaitedFor(*trace, explainCall(*trace, probe, failed, Job())),
                         "failed after 10 ns"));
    }

    void aCallLastsToTheEndOnlyIfItsReplyCouldBeSeen() {
        TextTrace text;
        text.event(by(1, 10), sending(1, 2)).marker(by(2, 50), "C|2|x|1");
        QCOMPARE(spansOf(*text.loaded()), QStringList("1 10-10 0 binder call to t2?"));
        text.event(by(2, 60), receiving(9));
        QCOMPARE(spansOf(*text.loaded()), QStringList("1 10-60 0 binder call to t2?"));
    }

    void aGapSpoilsOnlyTheCallsThatItCuts() {
        TextTrace text;
        text.event(by(1, 10), sending(1, 2))
            .event(by(2, 11), receiving(1))
            .lose(2)
            .marker(by(2, 20), "C|2|x|1");
        text.event(by(1, 30), receiving(2));
        text.event(by(1, 40), sending(3, 2)).event(by(2, 41), receiving(3));
        text.event(by(2, 50), sending(4, 1, Reply)).event(by(1, 51), receiving(4));
        QCOMPARE(spansOf(*text.loaded()),
                 QStringList({"1 10-30 0 binder call to t2?", "1 40-51 0 binder call to t2",
                              "2 11-11 0 binder reply to t1?", "2 41-50 0 binder reply to t1"}));
    }

    void anyOrderOfEventsGivesSoundLanesAndParts() {
        std::mt19937 random(3);
        const auto pick = [&](int count) {
            return static_cast<int>(random() % static_cast<unsigned>(count));
        };
        constexpr int count = 72'000; // enough for a partial load to prune on its way
        TextTrace text;
        int lastId = 0;
        for (int step = 0; step < count; ++step) {
            const At at = by(1 + pick(4), step * ms);
            const std::array names{"Choreographer#doFrame", "DrawFrame", "AIDL::cpp::I::f::cppServer",
                                   "work"};
            switch (pick(9)) {
            case 0:
            case 1: text.event(at, sending(++lastId, 1 + pick(4), static_cast<Transaction>(pick(3)))); break;
            case 2:
            case 3: text.event(at, receiving(lastId - pick(pick(50) == 0 ? 500 : 2))); break;
            case 4: text.marker(at, fmt::format("B|1|{}", names[pick(4)])); break;
            case 5: text.marker(at, "C|9|VSYNC-app|1"); break;
            case 6:
                text.event(
                    at, fmt::format("rss_stat: mm_id={} curr={} member=1 size={}B", pick(2), pick(2), step));
                break;
            default: text.marker(at, "E");
            }
        }
        const QString path = text.path();
        const auto whole = load(path);
        for (const LaneRef ref : spanLanesOf(*whole)) {
            const Lane& lane = laneOf(*whole, ref);
            for (std::size_t at = 0; at < lane.size(); ++at)
                QVERIFY(lane[at].event <= lane[at + 1].event &&
                        (lane[at].tag.activity() == Activity::Busy) == (at % 2 == 0));
        }
        const Findings findings = findingsOf(*whole);
        QVERIFY(!findings.ranked.empty());
        for (const Episode& episode : findings.ranked.front().episodes) {
            Duration sum = 0;
            for (const Breakdown::Part& part : episode.work->breakdown.parts)
                sum += part.duration;
            QCOMPARE(sum, episode.times.length());
        }
        for (const Timestamp start : {100 * ms, (count - 900) * ms}) {
            const TimeRange range{start, start + 400 * ms};
            Job job(2);
            const auto part = openTrace(path.toStdString(), job,
                                        {{TimeArgument::parse(fmt::format("{}ns", range.start)),
                                          TimeArgument::parse(fmt::format("{}ns", range.end))}});
            for (const Table table : {Table::Spans, Table::Counters, tableOf("flows"), tableOf("frames")}) {
                RowChoice choice = requestFor(table);
                choice.range = range;
                QVERIFY(rowsOf(*whole, choice).size() > 4);
                QCOMPARE(rowsOf(*part, choice), rowsOf(*whole, choice));
            }
        }
    }

    void aStartSaysWhereItsTimeWent() {
        const auto trace = appStartAndFrames().loaded();
        const Finding start = findingsOf(*trace).ranked.at(0);
        QCOMPARE(start.worstEpisode().times, (TimeRange{10 * ms, 110 * ms}));
        QCOMPARE(
            partsOf(*trace, start.worstEpisode().work->breakdown),
            QStringList({"40 in binder calls to t10", "27 running", "20 asleep in the span “nap”",
                         "5 asleep for I/O", "3 waiting behind t30 30", "3 asleep on a lock that t21 21 held",
                         "2 asleep outside any span until t10 10 woke it"}));
        QCOMPARE(
            summaryOf(*trace, start),
            "t20 took 100.0 ms for a warm start. Binder calls: its main thread ran 27.0 ms, waited 3.0 ms "
            "for a "
            "CPU and slept 70.0 ms, of which 40.0 ms in binder calls to t10 and 20.0 ms in the span “nap”.");
    }

    void aColdStartFindsItsNewProcessAndDoubtsAGap() {
        TextTrace text;
        text.switchTo({1 * ms, 0, 0}, 10).marker({10 * ms, 0, 10}, "S|10|launchingActivity#4|0");
        text.event({50 * ms, 0, 10}, "task_newtask: pid=20 comm=zygote clone_flags=11 oom_score_adj=0");
        text.switchTo({50 * ms, 1, 0}, 20);
        text.event({51 * ms, 1, 20},
                   "task_rename: pid=20 oldcomm=t20 newcomm=ple.longer.name oom_score_adj=0");
        text.marker({52 * ms, 1, 20}, "B|20|bindApplication").lose(1).marker({60 * ms, 1, 20}, "E");
        text.marker({80 * ms, 0, 10}, "F|10|launchingActivity#4|0");
        text.marker({80 * ms, 0, 10}, "I|10|launchingActivity#4:completed-cold:com.example.longer.name");
        const auto trace = text.loaded();
        const Finding start = findingsOf(*trace).ranked.at(0);
        QCOMPARE(start.app, "com.example.longer.name");
        QCOMPARE(start.kindOfStart, "cold");
        QCOMPARE(start.cause->name, "own-work");
        QCOMPARE(partsOf(*trace, start.worstEpisode().work->breakdown),
                 QStringList({"40 before the thread existed", "22 running", "8 not recorded"}));
    }

    void aSleepNamesItsCallAndWhatTheServerDid() {
        const auto trace = appStartAndFrames().loaded();
        Job job;
        const StateExplanation sleep =
            explainState(*trace, stateNear(*trace, 20, 30 * ms).value_or(StateRef()), job);
        const std::string summary = summaryOf(*trace, sleep);
        QVERIFY2(contains(summary, "in a binder call to t10") &&
                     contains(summary, "30.0 ms on a lock that t10 10 held"),
                 summary.c_str());
        for (const CriticalPath::Link& link : sleep.path.links)
            QCOMPARE(link.call.has_value(), trace->threads[link.thread].tid == 11);
        const std::vector<BinderUsage> usage = usageByServer(*trace, {0, 50 * ms}, {}, job);
        QCOMPARE(usage.size(), 1U);
        QCOMPARE(usage[0].total, 30 * ms);
        QCOMPARE(nameOfProcess(*trace, trace->processes[usage[0].server]), "t10");
    }

    void markersAndVsyncMakeFrames() {
        const auto trace = appStartAndFrames().loaded();
        QCOMPARE(rowsOf(*trace, tableOf("frames")),
                 QStringList({"150000000,5000000,20,,t20,10000000,,1",
                              "160000000,25000000,20,,t20,10000000,App Deadline Missed,1",
                              "190000000,5000000,20,,t20,10000000,,1"}));
        const Finding jank = findingsOf(*trace).ranked.at(1);
        QCOMPARE(jank.cause->name, "own-work");
        QCOMPARE(partsOf(*trace, jank.worstEpisode().work->breakdown),
                 QStringList({"22 running on t20 20", "3 running on t21 21"}));
        QCOMPARE(labelOfSpan(*trace, jank.worstEpisode().work->breakdown.spans.at(0).span), "bind");
    }

    void onlyJankAndSlowStartsFailTheGate() {
        const QString path = appStartAndFrames().path();
        const auto statusWith = [&](const QStringList& more) {
            return runWakeline(QStringList{"diagnose", path, "--fail-on-finding"} + more).status;
        };
        QCOMPARE(statusWith({}), 3);
        QCOMPARE(statusWith({"--to", "120ms"}), 0);
        QCOMPARE(statusWith({"--filter", R"(symptom == "app-start" && dur_ns > 90ms)"}), 3);
        QCOMPARE(statusWith({"--filter", R"(symptom == "app-start" && dur_ns > 200ms)"}), 0);
        TextTrace slow;
        slow.marker(by(1, 0), "S|1|launching: gone|0").marker(by(1, 6000 * ms), "F|1|launching: gone|0");
        QCOMPARE(runWakeline({"diagnose", slow.path(), "--fail-on-finding"}).status, 3);
    }

    void theTimelineGivesFramesAndTheirSpans() {
        const auto trace = opened(frameTimeline());
        QCOMPARE(rowsOf(*trace, tableOf("frames")),
                 QStringList(
                     {R"(110000000,8000000,20,7,main,16000000,"App Deadline Missed, Buffer Stuffing",1)",
                      "116000000,14000000,20,8,main,,Display HAL,1", "120000000,20000000,5,11,,10000000,,1",
                      "130000000,1000000,20,9,main,,Buffer Stuffing,1"}));
        QCOMPARE(countOf(*trace, "earlier_entries"), 2);
        // The frames outlast the kernel's events, and no thread is known to run then.
        QCOMPARE(trace->cpus[1].slices.extent().end, 120 * ms);

        const Findings findings = findingsOf(*trace);
        QCOMPARE(findings.ranked.size(), 2U);
        const AppWork& work = *findings.ranked[0].worstEpisode().work;
        QCOMPARE(partsOf(*trace, work.breakdown), QStringList({"13 running on t20 20", "4 running on t21 21",
                                                               "1 after its threads were done"}));
        QVERIFY(contains(harmOf(*trace, findings.ranked[0]), "began 10.0 ms late"));
        QCOMPARE(findings.ranked[1].cause->name, "compositor");
        QStringList led;
        for (const Arrow& arrow : arrowsOf(*trace, 0, work.span, Job()))
            led << QString::fromStdString(labelOfSpan(*trace, arrow.to.interval.value_or(work.span)));
        QCOMPARE(led, QStringList({"Choreographer#doFrame 7", "DrawFrames 7"}));
    }

    void trackEventsHaveFlows() {
        std::string file;
        for (const Tid tid : {21, 22})
            file += framed(
                Proto().message(60, Proto().number(1, tid).message(4, Proto().number(1, 20).number(2, tid))));
        const auto add = [&](Timestamp time, Tid tid, Proto event) {
            file += packetAt(time, 11, event.number(9, 1).number(11, tid).text(23, "step"));
            file += packetAt(time + 5, 11, Proto().number(9, 2).number(11, tid));
        };
        const auto fixedFive = std::bit_cast<double>(std::uint64_t{5});
        add(10, 21, Proto().real(47, fixedFive).number(36, 6));
        add(20, 22, Proto().packed(36, {5}));
        add(30, 21, Proto().real(48, fixedFive));
        add(40, 22, Proto().number(36, 5).number(42, 6));
        const auto trace = opened(file);
        QCOMPARE(
            columnsOf(*trace, tableOf("flows"), {0, 1, 2, 3, 4}),
            QStringList({"10,10,track_event,21,22", "10,30,track_event,21,22", "20,10,track_event,22,21"}));
        const std::vector<Arrow> arrows = arrowsOf(*trace, 0, intervalStartedBy(*trace, 0), Job());
        QCOMPARE(arrows.size(), 2U);
        QCOMPARE(intervalOf(*trace, arrows[0].to.interval.value_or(IntervalRef())).times,
                 (TimeRange{20, 25}));
    }

    void statisticsBecomeCounters() {
        PerfettoWriter writer(PerfettoWriter::Sched::Plain);
        writer.packet(Proto().message(2, Proto().message(2, Proto().number(1, 21).number(3, 20))));
        const auto rss = [&](At at, int size, int isCurrent, int space) {
            writer.event(at, 313, Proto().number(1, 1).number(2, size).number(3, isCurrent).number(4, space));
        };
        rss({10, 0, 21}, 4096, 1, 7);
        rss({20, 0, 99}, 8192, 0, 7);
        rss({21, 0, 99}, 1, 0, 8);
        writer.event({25, 0, 0}, 332, Proto().number(1, 0).number(2, 434'000));
        std::string file = writer.bytes();
        file += packetAt(30, 9, Proto().message(1, Proto().number(1, 20).number(4, 12).number(10, -100)));
        file += packetAt(40, 7,
                         Proto()
                             .message(1, Proto().number(1, 2).number(2, 3))
                             .message(2, Proto().number(1, 1).number(2, 9)));
        file += packetAt(50, 38, Proto().number(3, -5));
        file += packetAt(60, 40, Proto().message(1, Proto().number(1, 0).text(2, "cpu")));
        for (const int time : {1, 3})
            file += packetAt(70, 40,
                             Proto().message(2, Proto().number(1, 0).number(2, time).number(3, 100 * time)));
        const auto trace = opened(file);
        QCOMPARE(
            columnsOf(*trace, Table::Counters, {0, 1, 2, 3}),
            QStringList({"10,mem.rss.anon,4096,20", "20,mem.rss.anon,8192,20", "25,gpu0 frequency,434000,",
                         "30,mem.rss.anon,12288,20", "30,oom_score_adj,-100,20", "40,meminfo.MemFree,3072,",
                         "40,vmstat.nr_free_pages,9,", "50,batt.current_ua,-5,", "1000000,power.cpu_uws,100,",
                         "1000000,power.cpu_mw,100,", "3000000,power.cpu_uws,300,"}));
        QCOMPARE(std::ranges::count(trace->counters, "mem.rss.anon", &Counter::name), 1);

        TextTrace text;
        text.event(by(1, 5), "rss_stat: mm_id=7 curr=1 type=MM_SWAPENTS size=8B")
            .event(by(1, 6), "rss_stat: member=0 size=4B");
        QCOMPARE(columnsOf(*text.loaded(), Table::Counters, {1, 2, 3}),
                 QStringList({"mem.swap,8,1", "mem.rss.file,4,1"}));
    }

    void theLogBecomesEventsOnTheTracesClock() {
        const auto line = [](Timestamp time) {
            return Proto().number(3, 21).number(5, time).text(6, "Tag").number(7, 5);
        };
        const std::string log =
            packetAt(9, 39,
                     Proto()
                         .message(1, line(900).text(8, "old"))
                         .message(1, line(1020).text(8, "hello\n"))
                         .message(1, line(1030).message(9, Proto().text(1, "n").number(2, -4))));
        const std::string file = framed(snapshot({{1, 1000}, {6, 100}})) + log;
        for (const std::string& bytes : {file, compressedPacket(file, true)}) {
            const auto trace = opened(bytes);
            QCOMPARE(textsOf(*trace), QStringList({"W Tag: hello", "W Tag: n=-4"}));
            QCOMPARE(trace->times, (TimeRange{120, 130}));
            QCOMPARE(trace->events.tid(0), 21);
        }
        QCOMPARE(countOf(*opened(mixedTrace() + log), "untimed_entry"), 3);
    }

    void missingSymbolsAreNamed() {
        PerfettoWriter writer(PerfettoWriter::Sched::Plain);
        writer.event({5, 0, 1}, 18, Proto().number(1, 2).number(2, 10).number(3, 0));
        const auto trace = opened(writer.bytes());
        QCOMPARE(countOf(*trace, "no_kernel_symbols"), 1);
        const BlockedReason& reason = trace->threads[trace->threadFinder.find(2, 0)].blockedReasons.at(0);
        QVERIFY(contains(labelOfBlockedReason(*trace, reason), "symbolize_ksyms"));
    }
};

const Suite<AndroidTest> suite("android");

} // namespace wakeline::testing::android_suite

#include "tst_android.moc"
