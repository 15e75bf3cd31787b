#include "model/analysis/findings/finding_text.h"
#include "model/analysis/findings/story.h"
#include "model/reports/explanation_text.h"
#include "model/trace/labels.h"
#include "tests/support/suite.h"
#include "tests/support/text_trace.h"

#include <QTest>

#include <nlohmann/json.hpp>

namespace wakeline::testing::findings_suite {

constexpr Duration us = 1000;
constexpr Duration ms = 1'000'000;
constexpr Tid victim = 5;
constexpr int victimPriority = 19;

QString recording(const QString& name) {
    return WAKELINE_SOURCE_DIR "/tests/data/recordings/" + name + ".dat";
}

Findings findingsOf(const Trace& trace, unsigned threads = 2) {
    Job job(threads);
    return diagnose(trace, {}, job);
}

/// `thread cause culprit missed` for each.
QStringList listOf(const Trace& trace) {
    QStringList lines;
    for (const Finding& one : findingsOf(trace).ranked)
        lines << QString::fromStdString(fmt::format("{} {} {} {}", nameOfThread(trace, one.thread),
                                                    one.cause->name, one.diagnosis.culpritName,
                                                    one.missedPeriods))
                     .simplified();
    return lines;
}

/// The victim runs on CPU 0 for 100 µs of every 5 ms. `trouble` writes the cycle at 100 ms, which must end
/// with CPU 0 idle before 120 ms.
template <typename Trouble>
TextTrace periodicWith(Trouble trouble) {
    TextTrace text;
    for (Timestamp time = 5 * ms; time < 200 * ms; time += 5 * ms) {
        if (time == 100 * ms)
            trouble(text, time);
        else if (time < 100 * ms || time >= 120 * ms)
            text.wakeup({time, 0, 0}, victim, 0, "d.h.")
                .switchTo({time + 10 * us, 0, 0}, victim, "R", victimPriority)
                .switchTo({time + 110 * us, 0, victim}, 0);
    }
    return text;
}

/// Thread 6 holds the CPU for 17 ms, and a tick halfway has these flags.
TextTrace heldUpBy(int priority, std::string_view tickFlags) {
    return periodicWith([&](TextTrace& text, Timestamp time) {
        text.switchTo({time - ms, 0, 0}, 6, "R", priority).wakeup({time, 0, 6}, victim, 0, "d.h.");
        text.event({time + 8 * ms, 0, 6}, "softirq_raise: vec=1 [action=TIMER]", tickFlags);
        text.event({time + 17 * ms, 0, 6},
                   fmt::format("sched_switch: prev_comm=t6 prev_pid=6 prev_prio={} prev_state=S "
                               "==> next_comm=t5 next_pid=5 next_prio=19",
                               priority));
        text.switchTo({time + 17 * ms + 100 * us, 0, victim}, 0);
    });
}

class TestFindings : public QObject {
    Q_OBJECT

private slots:
    void aRecordingGivesWhatWasPlantedInIt_data() {
        QTest::addColumn<QStringList>("findings");
        const auto row = [](const char* name, const QStringList& findings) {
            QTest::newRow(name) << findings;
        };
        row("two-faults", {"gimbal priority-inversion mapper 25", "lidar non-preemptible scanner 1"});
        row("catch-up", {"sampler pinned fft 13"});
        row("server-inversion", {"handler priority-inversion codec 0"});
        row("server-quota", {"worker cpu-quota reindex 0"});
        row("deadline-20ms", {"render deadline-overrun 6"});
        row("convoy-rt", {"ticker lock-contention 5"});
        row("overload-2cpu", {"player overload 9"});
        row("batch-at-nice-0", {"vsync higher-priority crypto-0 3"});
        row("timers-3cpu", {"pwm interrupts local_timer 4"});
        row("healthy-build", {});
        row("healthy-server", {});
    }

    void aRecordingGivesWhatWasPlantedInIt() {
        QFETCH(QStringList, findings);
        QCOMPARE(listOf(*load(recording(QTest::currentDataTag()))), findings);
    }

    void theSampleIsAudioBehindHog() {
        const auto trace = load(samplePath);
        const Findings findings = findingsOf(*trace);
        QCOMPARE(findings.ranked.size(), 1U);
        QCOMPARE(summaryOf(*trace, findings.ranked[0]),
                 "audio missed 2 of 401 periods, the worst by 6.74 ms. Higher "
                 "priority: hog (real-time 80) held CPU 1, while CPUs 0, 2 and 3 sat idle.");
        QCOMPARE(findings.ranked[0].worstEpisode().times, worstWait);
    }

    void aDriversUsualWaitForItsDeviceIsNoFinding() {
        const auto waitingEvery = [](int cycles) {
            TextTrace text;
            Timestamp time = 0;
            for (int cycle = 1; cycle <= 100; ++cycle) {
                time += (1 + cycle * cycle % 7) * ms;
                text.wakeup({time, 0, 0}, victim, 0, "d.h.")
                    .switchTo({time += 10 * us, 0, 0}, victim, "R", victimPriority);
                if (cycle % cycles == 0) {
                    text.switchTo({time += 10 * us, 0, victim}, 0, "D")
                        .wakeup({time += 12 * ms, 0, 0}, victim, 0, "d.h.");
                    text.switchTo({time += 10 * us, 0, 0}, victim, "R", victimPriority);
                }
                text.switchTo({time += 50 * us, 0, victim}, 0);
            }
            return listOf(*text.loaded());
        };
        QCOMPARE(waitingEvery(3), QStringList());
        QCOMPARE(waitingEvery(40), QStringList{"t5 io 0"});
    }

    void anActivationIsSplitExactly() {
        for (const char* name : {"two-faults", "timers-3cpu", "convoy-rt"}) {
            const auto trace = load(recording(name));
            EventProbe probe(*trace);
            std::vector<Activation> activations;
            Duration latest = 0;
            for (ThreadId thread = 0; thread < trace->threads.size(); ++thread) {
                findActivations(*trace, thread, activations);
                Duration running = 0;
                for (Activation& one : activations) {
                    refine(*trace, probe, one, std::nullopt);
                    QCOMPARE(one.late + one.waiting + one.asleep + one.uninterruptible + one.running,
                             one.times.length());
                    QVERIFY(one.late >= 0 && one.interrupted >= 0 && one.interrupted <= one.running);
                    running += one.running;
                    latest = one.hasDueTime && nameOfThread(*trace, thread) == "pwm"
                                 ? std::max(latest, one.times.length())
                                 : latest;
                }
                QCOMPARE(running, trace->threads[thread].states.totals(trace->events, trace->times).busy);
            }
            // What pwm measured of itself, from its timer's due time to the end of its work.
            QVERIFY(name != QString("timers-3cpu") || std::abs(latest - 4'378'132) < 50 * us);
        }
    }

    void whoHoldsTheCpuDecidesTheCause() {
        QCOMPARE(listOf(*heldUpBy(9, "d.h.").loaded()), QStringList("t5 higher-priority t6 3"));
        QCOMPARE(listOf(*heldUpBy(120, "dNh.").loaded()), QStringList("t5 non-preemptible t6 3"));
        QCOMPARE(listOf(*heldUpBy(120, "d.h.").loaded()), QStringList("t5 unknown 3"));
    }

    void anUnprovenCauseSaysWhatToRecord() {
        const auto trace = heldUpBy(120, "....").loaded();
        const Finding finding = findingsOf(*trace).ranked.at(0);
        QCOMPARE(titleOfCause(finding), "Probably a non-preemptible section");
        QVERIFY(QString::fromStdString(adviceOf(*trace, finding)).contains("To be sure, add -e irq"));
    }

    void realTimeThrottlingBlamesTheBusiestThread() {
        TextTrace text;
        text.switchTo({ms, 0, 0}, 6, "R", 79);
        const auto leave = [&](Timestamp time, Tid next, int priority) {
            text.event({time, 0, 6},
                       fmt::format("sched_switch: prev_comm=t6 prev_pid=6 prev_prio=79 prev_state=R ==> "
                                   "next_comm=t{0} next_pid={0} next_prio={1}",
                                   next, priority));
        };
        for (Timestamp time = 5 * ms; time < 200 * ms; time += 5 * ms) {
            if (time == 100 * ms) {
                leave(time - ms, 0, 120);
                text.wakeup({time, 0, 0}, victim, 0, "d.h.")
                    .switchTo({time + 17 * ms, 0, 0}, victim, "R", victimPriority);
                time += 15 * ms;
            } else {
                text.wakeup({time, 0, 6}, victim, 0, "d.h.");
                leave(time + 10 * us, victim, victimPriority);
            }
            text.switchTo({time + (time == 115 * ms ? 2100 : 110) * us, 0, victim}, 6, "S", 79);
        }
        QCOMPARE(listOf(*text.loaded()), QStringList("t5 rt-throttling t6 3"));
    }

    void aSleepForIoIsNamedByTheKernel() {
        const auto blocked = [](int isForIo) {
            return periodicWith([&](TextTrace& text, Timestamp time) {
                text.wakeup({time, 0, 0}, victim, 0, "d.h.")
                    .switchTo({time + 10 * us, 0, 0}, victim, "R", victimPriority);
                text.switchTo({time + 50 * us, 0, victim}, 0, "D")
                    .wakeup({time + 16 * ms, 0, 0}, victim, 0, "d.h.");
                text.event({time + 16 * ms, 0, 0},
                           fmt::format("sched_blocked_reason: pid=5 iowait={} caller=f+0x1/0x2", isForIo));
                text.switchTo({time + 17 * ms, 0, 0}, victim, "R", victimPriority)
                    .switchTo({time + 18 * ms, 0, victim}, 0);
            });
        };
        QCOMPARE(listOf(*blocked(1).loaded()), QStringList("t5 io 3"));
        QCOMPARE(listOf(*blocked(0).loaded()), QStringList("t5 unknown 3"));
    }

    void aThreadThatChoosesToSleepLongerMissesNothing() {
        QCOMPARE(listOf(*periodicWith([](TextTrace&, Timestamp) {}).loaded()), QStringList());
    }

    void aThreadAtTheTopPriorityCountsUnlessItOnlyMovesOthers() {
        const auto findingsWhere = [](bool movesOthers) {
            TextTrace text;
            std::uint32_t cpu = 0;
            text.switchTo({ms, 0, 0}, 6);
            for (Timestamp cycle = 1; cycle < 20; ++cycle) {
                const Timestamp run = cycle * cycle * cycle * 4 * ms;
                text.wakeup({run - (cycle == 10 ? 30 * ms : 10 * us), cpu, 6}, victim, cpu)
                    .switchTo({run, cpu, 6}, victim, "R", 0)
                    .switchTo({run + 100 * us, cpu, victim}, movesOthers ? 0 : 6);
                if (movesOthers) {
                    cpu = 1 - cpu;
                    text.switchTo({run + 110 * us, cpu, 0}, 6);
                }
            }
            return listOf(*text.loaded());
        };
        QCOMPARE(findingsWhere(false), QStringList{"t5 non-preemptible t6 0"});
        QCOMPARE(findingsWhere(true), QStringList());
    }

    void aStarvedThreadIsAFinding() {
        TextTrace text;
        text.switchTo({ms, 0, 0}, 6, "R", 9)
            .waking({2 * ms, 0, 6}, victim, 0, 49)
            .marker({500 * ms, 0, 6}, "end");
        const auto trace = text.loaded();
        QCOMPARE(summaryOf(*trace, findingsOf(*trace).ranked.at(0)),
                 "t5 had waited 498 ms when the trace ended. Higher priority: t6 (real-time 90) held CPU 0.");
    }

    void nothingIsConcludedFromAGap() {
        const TextTrace text = periodicWith([](TextTrace& lossy, Timestamp time) {
            lossy.switchTo({time - ms, 0, 0}, 6, "R", 9).wakeup({time, 0, 6}, victim, 0, "d.h.").lose(0);
            lossy.switchTo({time + 17 * ms, 0, 6}, victim, "S", victimPriority)
                .switchTo({time + 18 * ms, 0, victim}, 0);
        });
        QCOMPARE(listOf(*text.loaded()), QStringList());
        const Outcome outcome = runWakeline({"diagnose", text.path(), "--fail-on-finding"});
        QCOMPARE(outcome.status, 1);
        QVERIFY2(outcome.error.contains("What can be judged: --from"), outcome.error);
    }

    void theChainRunsThroughTheHolderAndWhoDelayedIt() {
        const auto trace = load(recording("two-faults"));
        const Finding finding = findingsOf(*trace).ranked.at(0);
        QStringList cast;
        for (const LaneRef lane : castOf(finding))
            cast << QString::fromStdString(lane.kind == LaneRef::Kind::Slices
                                               ? labelOfCpu(lane.owner)
                                               : nameOfThread(*trace, lane.owner));
        QCOMPARE(cast, QStringList({"gimbal", "blackbox", "mapper", "CPU 1"}));
        const Activation& cycle = finding.worstEpisode().harm.activation;
        Timestamp done = cycle.wokenAt();
        Duration ofCulprit = 0;
        for (const CriticalPath::Segment& segment : chainOf(*trace, finding.worstEpisode(), Job()).segments) {
            QCOMPARE(segment.times.start, std::exchange(done, segment.times.end));
            ofCulprit += segment.thread == finding.diagnosis.culprit ? segment.times.length() : 0;
        }
        QCOMPARE(done, cycle.times.end);
        QVERIFY(ofCulprit > 20 * ms);
    }

    void aSleepIsExplainedThroughItsWaker() {
        const auto trace = load(recording("two-faults"));
        const StateExplanation sleep =
            explainState(*trace, findingsOf(*trace).ranked.at(0).worstEpisode().state, Job());
        const QString summary = QString::fromStdString(summaryOf(*trace, sleep));
        QVERIFY2(summary.contains(QRegularExpression(
                     "^gimbal \\d+ slept for 21.7 ms, until blackbox .* was itself waiting "
                     "for a CPU: mapper \\d+ \\(real-time 30\\) held CPU 1")),
                 qPrintable(summary));
        Duration sum = 0;
        for (const TimeShare& share : sleep.shares)
            sum += share.duration;
        QCOMPARE(sum, sleep.state.times.length());
    }

    void aWaitMayBeThrottledOrSuspended() {
        const auto causeOf = [](const TextTrace& text) {
            const auto trace = text.loaded();
            return causeName(explain(*trace, stateNear(*trace, victim, 50 * ms).value_or(StateRef()), Job())
                                 .shares.at(0)
                                 .cause);
        };
        TextTrace start;
        start.switchTo({ms, 0, 0}, victim);
        QCOMPARE(
            causeOf(TextTrace(start).switchTo({2 * ms, 0, victim}, 0, "R").switchTo({80 * ms, 0, 0}, victim)),
            "throttled");
        start.switchTo({2 * ms, 0, victim}, 0);
        QCOMPARE(
            causeOf(TextTrace(start).wakeup({9 * ms, 0, 0}, victim, 0).switchTo({80 * ms, 0, 0}, victim)),
            "idle");
        start.switchTo({3 * ms, 0, 0}, 6).wakeup({4 * ms, 0, 6}, victim, 0);
        start.event({5 * ms, 0, 6}, "suspend_resume: machine_suspend[3] begin")
            .event({900 * ms, 0, 6}, "suspend_resume: machine_suspend[3] end");
        QCOMPARE(causeOf(start.switchTo({901 * ms, 0, 6}, victim)), "suspend");
    }

    /// If each stretch between two of them looked back for the idle state, this would take a minute.
    void manyInterruptsOnAnIdleCpuAreAddedUp() {
        constexpr Timestamp count = 100'000;
        TextTrace text;
        text.switchTo({1, 0, victim}, 0).wakeup({5, 0, 0}, victim, 0);
        for (Timestamp time = 10; time < 10 + 4 * count; time += 4) {
            text.event({time, 0, 0}, "irq_handler_entry: irq=5 name=nic")
                .event({time + 1, 0, 0}, "irq_handler_exit: irq=5 ret=handled")
                .event({time + 2, 0, 0}, "cpu_idle: state=4294967295 cpu_id=0");
        }
        const auto trace = text.switchTo({10 + 4 * count, 0, 0}, victim).loaded();
        const auto shares = explain(*trace, stateNear(*trace, victim, 9).value_or(StateRef()), Job()).shares;
        QCOMPARE(shares.size(), 2U);
        QCOMPARE(shares[0].duration, 5 + 3 * count);
        QCOMPARE(shares[1].duration, count);
    }

    void theCommandsAgree() {
        const QString faulty = recording("two-faults");
        const QString healthy = recording("healthy-build");
        const auto json =
            nlohmann::json::parse(runWakeline({"diagnose", faulty, "--json"}).out.toStdString());
        const auto& first = json.at("findings").at(0);
        QCOMPARE(first.at("episodes").size(), first.at("count").get<std::size_t>());
        QCOMPARE(first.at("evidence").back().at("event").get<std::string>(), "sched_waking");
        QCOMPARE(runWakeline({"sql", faulty, "select ts_ns from findings where rank = 1"}).out,
                 "ts_ns\r\n" + QByteArray::number(first.at("ts_ns").get<qint64>()) + "\r\n");
        QCOMPARE(runWakeline({"sql", faulty,
                              "select sum(dur_ns / period_ns), count(distinct period_ns) from activations "
                              "where comm = 'gimbal'"})
                     .out.split('\n')
                     .at(1),
                 "25,1\r");

        QCOMPARE(runWakeline({"diagnose", faulty}).status, 0);
        QCOMPARE(runWakeline({"diagnose", faulty, "--fail-on-finding"}).status, 3);
        QCOMPARE(runWakeline({"diagnose", faulty, "--fail-on-finding", "--to", "+300ms"}).status, 0);
        QCOMPARE(runWakeline({"diagnose", faulty, "--fail-on-finding", "--tid", "99999"}).status, 1);
        const Outcome well = runWakeline({"diagnose", healthy, "--fail-on-finding"});
        QCOMPARE(well.status, 0);
        QVERIFY2(well.out.startsWith("Nothing is wrong") && well.out.contains("Checked "), well.out);

        const auto changes =
            nlohmann::json::parse(runWakeline({"compare", healthy, faulty, "--json"}).out.toStdString());
        QCOMPARE(changes.at("new_findings").size(), 2U);
        QVERIFY(changes.at("gone_findings").empty());
        QVERIFY(runWakeline({"compare", faulty, healthy}).out.contains("\nGone: gimbal missed 25 of"));
    }

    void theNumberOfThreadsChangesNothing() {
        const auto trace = load(recording("two-faults"));
        const Findings alone = findingsOf(*trace, 1);
        const Findings together = findingsOf(*trace, 5);
        QCOMPARE(together.ranked.size(), alone.ranked.size());
        for (std::size_t rank = 0; rank < alone.ranked.size(); ++rank)
            QCOMPARE(summaryOf(*trace, together.ranked[rank]), summaryOf(*trace, alone.ranked[rank]));
    }
};

const Suite<TestFindings> suite("findings");

} // namespace wakeline::testing::findings_suite

#include "tst_findings.moc"
