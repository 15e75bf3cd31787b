#include "model/analysis/findings/finding_text.h"
#include "model/cache/cached_load.h"
#include "model/reports/explanation_text.h"
#include "model/sql/sql.h"
#include "tests/parsers/perfetto_writer.h"
#include "tests/parsers/trace_checks.h"
#include "tests/support/host_and_guest.h"
#include "tests/support/open_trace.h"
#include "tests/support/suite.h"
#include "tests/support/text_trace.h"

#include <QDir>

namespace wakeline::testing::machines_suite {

using Alignment = Machine::Alignment;

TraceFile fileAt(const QString& path, std::optional<Duration> offset = {}) {
    return {path.toStdString(), {}, offset};
}

Machines together(const std::vector<TraceFile>& files, const OpenOptions& options = {}) {
    Job job(2);
    return openTraces(files, options, job);
}

QStringList namesOf(const Machines& machines) {
    QStringList names;
    for (const Shared<Trace>& trace : machines)
        names << QString::fromStdString(trace->machine.name);
    return names;
}

/// With the heading.
QStringList linesOf(const std::function<void(RowSink&, Job&)>& write) {
    std::string csv;
    Job job(2);
    CsvSink sink([&](std::string_view bytes) { csv += bytes; });
    write(sink, job);
    return QString::fromStdString(csv).split("\r\n", Qt::SkipEmptyParts);
}

QStringList exported(const Machines& machines, const RowChoice& choice) {
    return linesOf([&](RowSink& sink, Job& job) {
        writeRows(MachineRows(CatalogCaches(machines), choice, job), sink, job);
    });
}

QStringList queried(const Machines& machines, const std::string& query) {
    return linesOf([&](RowSink& sink, Job& job) {
               const CatalogCaches caches(machines);
               writeRows(*openQuery(caches.get(job), {query}, job).cursor, sink, job);
           })
        .mid(1);
}

/// The rows of a table, with `offset` taken off each time.
QStringList unshifted(const Trace& trace, Table table, Duration offset) {
    QStringList rows = rowsOf(trace, table);
    for (QString& row : rows) {
        QStringList cells = row.split(',');
        for (qsizetype at = 0; at < cells.size(); ++at) {
            if (wakeline::columnsOf(table)[at].name.ends_with("ts_ns") && !cells[at].isEmpty())
                cells[at] = QString::number(cells[at].toLongLong() - offset);
        }
        row = cells.join(',');
    }
    return rows;
}

/// Thread 7 waits that long from `start`.
PerfettoWriter oneWait(Timestamp start, Duration length) {
    PerfettoWriter writer(PerfettoWriter::Sched::Plain);
    writer.switchTo({start - 10, 0, 0}, 8);
    writer.waking({start, 0, 8}, 7);
    writer.switchTo({start + length, 0, 8}, 7);
    writer.switchTo({start + length + 10, 0, 7}, 0);
    return writer;
}

std::string refusalOf(const std::vector<TraceFile>& files) {
    try {
        together(files);
    } catch (const Error& error) {
        return error.what();
    }
    return {};
}

/// What `trace-cmd report -t` prints of a host and a guest with two CPUs. It sorts the guest's events.
class GuestReport {
public:
    void event(At at, std::string_view body) {
        lines_.emplace(at.time, fmt::format("   g.dat: {:>16}-{:<5} [{:03}]     1.{:09}: {}\n", "t", at.tid,
                                            at.cpu, at.time, body));
    }
    void switchTo(At at, Tid next, std::string_view state) {
        event(at, fmt::format("sched_switch:         t:{} [120] {} ==> t:{} [120]", at.tid, state, next));
    }
    void waking(At at, Tid woken, std::uint32_t cpu = 0) {
        event(at, fmt::format("sched_waking:         comm=t pid={} prio=120 target_cpu={:03}", woken, cpu));
    }
    [[nodiscard]] Machines machines() const {
        std::string text = "host.dat: cpus=1\n   g.dat: cpus=2\n";
        for (const auto& [time, line] : lines_)
            text += line;
        return together({fileAt(saved(text))});
    }

private:
    std::multimap<Timestamp, std::string> lines_;
};

/// Several traces on one timeline, and several machines in one file.
class TestMachines : public QObject {
    Q_OBJECT

private slots:
    void eachMachineHasTheRowsThatItHasAlone() {
        constexpr Duration offset = -300'017;
        TraceWriter lossy = busySchedule(2, 3, 1500);
        lossy.lose(1, 9);
        lossy.marker({1'003'000'000, 1, 0}, "late");
        const QString first = saved(busySchedule(1, 2, 1500).bytes(), "a.dat");
        const QString second = saved(lossy.bytes(), "b.dat");
        const Machines machines = together({fileAt(first), fileAt(second, offset)});
        QCOMPARE(namesOf(machines), QStringList({"a.dat", "b.dat"}));
        QVERIFY(machines[0]->gaps.empty() && !machines[1]->gaps.empty());
        for (const Table table : allTables()) {
            QCOMPARE(rowsOf(*machines[0], table), rowsOf(*load(first), table));
            QCOMPARE(unshifted(*machines[1], table, offset), rowsOf(*load(second), table));

            QStringList expected;
            for (const Shared<Trace>& trace : machines)
                expected << exported({trace}, {table}).mid(1);
            const auto time = static_cast<int>(findColumn(wakeline::columnsOf(table), "ts_ns").value_or(0));
            if (definitionOf(table).isInTimeOrder)
                std::ranges::stable_sort(expected, {}, [&](const QString& row) {
                    return row.section(',', time, time).toLongLong();
                });
            const QStringList whole = exported(machines, {table});
            QVERIFY(whole.first().endsWith(",machine"));
            QCOMPARE(whole.mid(1), expected);
        }
    }

    void aLongExportKeepsTheMergedOrder() {
        // More than a batch of each machine has one time, and the last machine ends early.
        std::vector<TraceFile> files;
        std::vector<std::tuple<Timestamp, int, int>> order;
        for (int machine = 0; machine < 3; ++machine) {
            TextTrace text;
            for (int index = 0; index < (machine == 2 ? 900 : 50'000); ++index) {
                const Timestamp time = index < 8000     ? 1 + index / (2 + machine)
                                       : index < 42'000 ? 9000
                                                        : index + machine;
                text.event({time, 0, 1}, "tick: n=1");
                order.emplace_back(time, machine, index);
            }
            files.push_back(fileAt(saved(contentsOf(text.path()).toStdString(), QString::number(machine))));
        }
        std::ranges::sort(order);
        const Machines machines = together(files);
        for (const TimeRange range : {TimeRange(), TimeRange{700, 43'000}}) {
            QStringList expected;
            for (const auto& [time, machine, index] : order) {
                if (time >= range.start && time <= range.end)
                    expected << QString::fromStdString(
                        fmt::format("{},{},0,1,t1,tick,,n=1,{}", index, time, machine));
            }
            QCOMPARE(exported(machines, {Table::Events, range}).mid(1), expected);
        }
    }

    void sqlAndFiltersReadAllMachines() {
        TextTrace one;
        one.event({10, 0, 1}, "job: id=1 size=5").event({30, 0, 1}, "job: id=3 size=6");
        TextTrace other;
        other.event({5, 0, 1}, "tick: n=1")
            .event({20, 0, 1}, "job: id=2 machine=x")
            .event({40, 0, 1}, "tick: n=2");
        const Machines machines = together({fileAt(saved(contentsOf(one.path()).toStdString(), "one")),
                                            fileAt(saved(contentsOf(other.path()).toStdString(), "other"))});
        QCOMPARE(exported(machines, {.eventName = "job"}),
                 QStringList({"index,ts_ns,cpu,tid,comm,event,instance,id,size,field_machine,machine",
                              "0,10,0,1,t1,job,,1,5,,one", "1,20,0,1,t1,job,,2,,x,other",
                              "1,30,0,1,t1,job,,3,6,,one"}));
        QCOMPARE(queried(machines, "select ts_ns from events order by ts_ns desc"),
                 QStringList({"40", "30", "20", "10", "5"}));
        QCOMPARE(queried(machines, "select \"index\" from events order by 1"),
                 QStringList({"0", "0", "1", "1", "2"}));
        QCOMPARE(queried(machines, "select machine, count(*) from tick group by 1"),
                 QStringList({"other,2"}));
        QCOMPARE(queried(machines, "select count(*) from events where tid = 1 or ts_ns = 10"),
                 QStringList({"5"}));
        QCOMPARE(queried(machines, "select count(*) from job join threads using (tid, machine)"),
                 QStringList({"3"}));
        // A field that only one machine has is no mistake, and offsets count from the first trace.
        QCOMPARE(exported(machines, {.filter = "size == 5 || n == 2"}).size(), 3);
        QCOMPARE(exported(machines, {.filter = "machine == other && ts >= +10ns"}).size(), 3);
        QCOMPARE(exported(machines, {.table = Table::Threads, .filter = "other"}).size(), 1);
    }

    void namesakesAreToldApart() {
        for (const char* folder : {"before", "after"})
            QDir().mkpath(scratchPath(folder));
        const std::string bytes = busySchedule(1, 1, 20).bytes();
        const TraceFile before = fileAt(saved(bytes, "before/trace.dat"));
        const TraceFile after = fileAt(saved(bytes, "after/trace.dat"));
        QCOMPARE(namesOf(together({before, after})), QStringList({"before/trace.dat", "after/trace.dat"}));
        QCOMPARE(namesOf(together({before, before})), QStringList({"trace.dat #1", "trace.dat #2"}));
        QCOMPARE(namesOf(together({before})), QStringList({""}));
    }

    void whatCannotShareATimelineIsRefused() {
        TraceWriter ticks;
        ticks.useBuffer("", "counter");
        ticks.switchTo({5, 0, 0}, 1);
        QVERIFY(contains(refusalOf({fileAt(samplePath), fileAt(saved(ticks.bytes()))}),
                         "counts ticks, not time"));
        QVERIFY(
            refusalOf({fileAt(samplePath), fileAt("/no/such.dat")}).starts_with("Cannot open /no/such.dat:"));
        QVERIFY(contains(refusalOf({fileAt(saved("a.dat: cpus=1\na.dat: cpus=2\n"))}), "both called a.dat"));
        std::string crowd;
        for (std::uint32_t machine = 1; machine <= mostMachines; ++machine)
            crowd += relayed(oneWait(100, 5).bytes(), machine);
        QVERIFY(contains(refusalOf({fileAt(saved(crowd))}), "more than 64 machines"));
    }

    void aReportOfSeveralFilesHoldsSeveralMachines() {
        // Long enough for several chunks, with a loss, a message of two lines and an instance in each round.
        std::string text = "  my host.dat: cpus=1\n        g.dat: cpus=2\n";
        constexpr int rounds = 3000;
        for (int round = 0; round < rounds; ++round) {
            const auto line = [&](std::string_view file, int microsecond, std::string_view body) {
                text += fmt::format("{}{:>16}-7     [000] {:>5}.{:06}: {}\n", file, "t", 10 + round,
                                    microsecond, body);
            };
            line("  my host.dat: ", 1, "sched_waking:         comm=a pid=9 prio=120 target_cpu=000");
            text += "        g.dat: CPU:0 [5 EVENTS DROPPED]\n";
            line("", 2, "print:                tracing_mark_write: first\nsecond");
            line("         irqs: ", 3, "softirq_raise:        vec=9 [action=RCU]");
            line("  my host.dat: ", 4, "print:                tracing_mark_write: I|7|tick");
        }
        const Machines machines = together({fileAt(saved(text))});
        QCOMPARE(namesOf(machines), QStringList({"my host.dat", "g.dat", "irqs"}));
        QCOMPARE(machines[0]->events.size(), 2U * rounds);
        QCOMPARE(countOf(*machines[0], "lost_events") + countOf(*machines[0], "unread_lines"), 0);
        QCOMPARE(machines[1]->cpus.size(), 2U);
        QCOMPARE(countOf(*machines[1], "lost_events"), rounds);
        QCOMPARE(textsOf(*machines[1]), QStringList(rounds, "tracing_mark_write: first\nsecond"));
        QCOMPARE(machines[2]->events.size(), EventId{rounds});
        const auto cut = cutOf(*machines[0], {11'000'000'000, 11'500'000'000});
        QCOMPARE(textsOf(*cut), textsOf(*machines[0]).mid(2, 2));
    }

    void perfettoRelaysMachinesWithTheirOwnClocks() {
        constexpr Duration ahead = 1'000'000;
        PerfettoWriter guest = oneWait(ahead + 2000, 700);
        guest.packet(Proto().message(107, clockExchange(ahead)));
        const Machines machines =
            together({fileAt(saved(oneWait(2100, 50).bytes() + relayed(guest.bytes(), 4097)))});
        QCOMPARE(namesOf(machines), QStringList({"host", "machine 4097"}));
        QCOMPARE(machines[1]->machine.alignment, Alignment::Snapshots);
        QCOMPARE(queried(machines, "select machine, ts_ns, dur_ns, tid, complete from waits"),
                 QStringList({"machine 4097,2000,700,7,1", "host,2100,50,7,1"}));
        // A cut is of that machine alone, and on its own clock.
        QCOMPARE(columnsOf(*cutOf(*machines[1], {0, 5000}), Table::Waits, {0, 1}),
                 QStringList({"1002000,700"}));
    }

    void filesLineUpByTheTimeOfDay() {
        constexpr int realtime = 1;
        constexpr int boot = 6;
        constexpr Timestamp noon = 1'700'000'000'000'000'000;
        const auto board = [&](Timestamp uptime) {
            PerfettoWriter writer = oneWait(uptime + 500, 40);
            writer.packet(Proto().message(6, clockSnapshot({{realtime, noon}, {boot, uptime}})));
            return saved(writer.bytes());
        };
        const QString first = board(7'000);
        const QString second = board(90'000);
        const Machines machines =
            together({fileAt(first), fileAt(second), fileAt(second, 5), fileAt(samplePath)});
        QCOMPARE(machines[1]->times, machines[0]->times);
        QCOMPARE(sayAlignment(*machines[1]), "moved by -83 µs, from the clock snapshots");
        QCOMPARE(sayAlignment(*machines[2]), "moved by 5 ns, the offset that you gave");
        QCOMPARE(machines[3]->machine.alignment, Alignment::AsRecorded);
        QVERIFY(contains(sayIfApart(machines), "shares no time"));
    }

    void aGuestsWaitIsExplainedOnItsHost() {
        const HostAndGuest files;
        Job job(2);
        for (const bool hostIsFirst : {true, false}) {
            const Machines machines = hostIsFirst ? together({fileAt(files.host), fileAt(files.guest)})
                                                  : together({fileAt(files.guest), fileAt(files.host)});
            QCOMPARE(machines[1]->machine.alignment, Alignment::GuestShift);
            const Trace& guest = *machines[hostIsFirst ? 1 : 0];
            const Explanation why =
                explain(guest, stateNear(guest, 10, HostAndGuest::woken + 1).value_or(StateRef()), job);
            QCOMPARE(summaryOf(guest, why),
                     "mixer 10 waited 7.00 ms after its wakeup: the host ran hog 10 (nice 0) in place "
                     "of this virtual CPU for 7.00 ms.");
            QCOMPARE(why.shares.size(), 2U);
            QCOMPARE(why.shares[0].duration, HostAndGuest::stolen);
            QCOMPARE(why.shares[1].duration, 5000);
            const Findings findings = diagnose(guest, {}, job);
            QCOMPARE(findings.ranked.size(), 1U);
            QCOMPARE(findings.ranked[0].cause->name, "host");
            QCOMPARE(findings.ranked[0].diagnosis.culpritName, "hog on the host");
        }
    }

    void cpusThatAreShiftedApartInventNoWait() {
        constexpr Timestamp start = 1'000'000'000;
        constexpr Duration period = 40'000'000;
        // The waker's CPU comes out late: before the thread runs, while it runs, and after it has gone.
        for (const Duration late : {2000, 60'000, 300'000}) {
            for (const int wakeupCpu : {-1, 0, 1}) {
                TraceWriter w;
                const auto sample = [&](Duration offset) {
                    return w.number(1, 4) + w.number(0, 8) + w.number(static_cast<std::uint64_t>(offset), 8) +
                           w.number(1, 8);
                };
                w.addOption(12,
                            w.number(111, 8) + w.number(0, 4) + w.number(2, 4) + sample(0) + sample(late));
                w.waking({start - period, 1, 0}, 11, InIrq);
                w.switchTo({start - period + 1000, 1, 0}, 11);
                for (Timestamp time = start; time < start + 10 * period; time += period) {
                    w.waking({time, 1, 11}, 10);
                    if (wakeupCpu >= 0)
                        w.wakeup({time + 1000, static_cast<std::uint32_t>(wakeupCpu), wakeupCpu * 11}, 10);
                    w.switchTo({time + 10'000, 0, 0}, 10);
                    w.switchTo({time + 110'000, 0, 10}, 0);
                }
                const auto trace = load(w);
                RowChoice invented = requestFor(Table::Waits);
                invented.filter = "dur > 10us";
                QCOMPARE(rowsOf(*trace, invented), QStringList());
                const bool isMisordered = late > (wakeupCpu == 0 ? 1000 : 10'000);
                QCOMPARE(diagnosticCodes(*trace), isMisordered ? QStringList("shifted_cpus") : QStringList());
            }
        }
    }

    void aReportDoesNotSayHowItsCpusWereShifted() {
        constexpr Duration period = 4'000'000;
        for (const bool hasWakeups : {false, true}) {
            for (const Duration late : {0, 300'000, 1'500'000}) {
                // Thread 11 wakes 10 from another CPU, which comes out late after the first round.
                GuestReport report;
                report.switchTo({0, 1, 0}, 11, "R");
                for (Timestamp time = period; time <= 12 * period; time += period) {
                    report.waking({time + (time == period ? 0 : late), 1, 11}, 10);
                    if (hasWakeups)
                        report.event({time + 1000, 0, 0}, "sched_wakeup:         t:10 [120] CPU:000");
                    report.switchTo({time + 10'000, 0, 0}, 10, "R");
                    report.switchTo({time + 110'000, 0, 10}, 0, "S");
                }
                // This wait is real: it starts long after the last run.
                report.switchTo({19 * period, 0, 0}, 12, "R");
                report.waking({20 * period, 1, 11}, 10);
                report.switchTo({30 * period, 0, 12}, 10, "S");
                const Machines machines = report.machines();
                QCOMPARE(queried(machines, "select dur_ns from waits where complete and dur_ns > 10000"),
                         QStringList("40000000"));
                QCOMPARE(diagnosticCodes(*machines.back()).contains("shifted_cpus"), late != 0);
            }
        }
    }

    void aPreemptionThatIsSortedLateIsNoWait() {
        // Thread 10 is moved from CPU 1 to CPU 0, runs there, and sleeps for 200 ms.
        for (const Duration late : {0, 150'000, 2'000'000}) {
            GuestReport report;
            report.switchTo({0, 0, 0}, 12, "R");
            report.waking({1000, 0, 12}, 10, 1);
            report.switchTo({10'000 + late, 1, 0}, 10, "R");
            report.switchTo({100'000 + late, 1, 10}, 11, "R");
            report.event({101'000 + late, 1, 11},
                         "sched_migrate_task:   comm=t pid=10 prio=120 orig_cpu=1 dest_cpu=0");
            report.switchTo({110'000, 0, 12}, 10, "S");
            report.switchTo({200'000, 0, 10}, 0, "S");
            report.waking({200'000'000, 0, 0}, 10);
            report.switchTo({200'010'000, 0, 0}, 10, "R");
            report.switchTo({200'100'000, 1, 11}, 0, "S");
            QCOMPARE(queried(report.machines(), "select count(*), total(complete) from waits "
                                                "where dur_ns > 100000000"),
                     QStringList(late == 0 ? "0,0" : "1,0"));
        }
    }

    void aHostWithNoIdOfItsOwnIsKnownByItsListOfGuests() {
        const HostAndGuest files(true, false);
        const Machines machines = together({fileAt(files.host), fileAt(files.guest)});
        QCOMPARE(machines[1]->machine.alignment, Alignment::GuestShift);
        QVERIFY(machines[1]->machine.host == machines[0]);
    }

    void aHostIsNotBlamedUnlessTheClocksAreLinedUp() {
        const HostAndGuest files(false);
        QVERIFY(together({fileAt(files.host), fileAt(files.guest)})[1]->machine.host == nullptr);
        const Machines machines =
            together({fileAt(files.host), fileAt(files.guest, HostAndGuest::guestBehind)});
        QVERIFY(machines[1]->machine.host == machines[0]);
    }

    void aPartAndTheCacheFollowTheOffset() {
        const HostAndGuest files(false);
        const auto guestMovedBy = [&](Duration offset, const OpenOptions& options) {
            const Machines machines = together({fileAt(files.host), fileAt(files.guest, offset)}, options);
            finishCacheWrites();
            return machines[1];
        };
        const auto part = guestMovedBy(HostAndGuest::guestBehind,
                                       {{TimeArgument::parse("+100ms"), TimeArgument::parse("+101ms")}});
        QCOMPARE(part->loadedTimes().start, HostAndGuest::woken - 2000);
        CachePolicy cache{scratchPath("machine-cache").toStdString()};
        cache.slowLoad = {};
        for (const Duration offset : {7, 9, 7})
            QCOMPARE(rowsOf(*guestMovedBy(offset, {{}, cache}), Table::Waits),
                     rowsOf(*guestMovedBy(offset, {}), Table::Waits));
    }
};

const Suite<TestMachines> suite("machines");

} // namespace wakeline::testing::machines_suite

#include "tst_machines.moc"
