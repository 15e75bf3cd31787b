#include "tests/parsers/perfetto_writer.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

#include <QTest>

#include <fmt/core.h>

#include <deque>
#include <random>

namespace wakeline::testing::same_rows_suite {

/// Writes what the kernel's `trace` file would show. Times must be whole microseconds.
class KernelTextWriter {
public:
    void switchTo(At at, Tid next, unsigned state) {
        const char* letters = state == Preempted   ? "R+"
                              : state == Sleeping  ? "S"
                              : state == DiskSleep ? "D"
                                                   : "R";
        lastCpus_[next] = at.cpu;
        line(at, InThread,
             fmt::format("sched_switch: prev_comm={} prev_pid={} prev_prio=120 prev_state={} ==> "
                         "next_comm={} next_pid={} next_prio=120",
                         comm(at.tid), at.tid, letters, comm(next), next));
    }
    void waking(At at, Tid woken, unsigned flags) {
        line(at, flags,
             fmt::format("sched_waking: comm={} pid={} prio=120 target_cpu={:03}", comm(woken), woken,
                         lastCpus_.try_emplace(woken, at.cpu).first->second));
    }
    void marker(At at, const std::string& text) {
        line(at, InThread, fmt::format("tracing_mark_write: {}", text));
    }
    void newTask(At at, Tid child, bool isThread) {
        line(at, InThread,
             fmt::format("task_newtask: pid={} comm={} clone_flags={:x} oom_score_adj=0", child, comm(child),
                         isThread ? 0x10000 : 0));
    }
    void rename(At at, const std::string& name) {
        line(at, InThread,
             fmt::format("task_rename: pid={} oldcomm={} newcomm={} oom_score_adj=0", at.tid, comm(at.tid),
                         name));
        names_[at.tid] = name;
    }
    [[nodiscard]] std::string bytes() const { return text_; }

private:
    [[nodiscard]] std::string comm(Tid tid) const {
        return names_.contains(tid) ? names_.at(tid) : fmt::format("t{}", tid);
    }
    void line(At at, unsigned flags, const std::string& event) {
        const char context = flags == InIrq ? 'h' : flags == InSoftirq ? 's' : '.';
        text_ +=
            fmt::format("{:>16}-{:<7} [{:03}] d.{}2. {:5}.{:06}: {}\n", at.tid == 0 ? "<idle>" : comm(at.tid),
                        at.tid, at.cpu, context, at.time / 1'000'000'000, at.time / 1000 % 1'000'000, event);
    }

    std::map<Tid, std::string> names_;
    std::map<Tid, std::uint32_t> lastCpus_;
    std::string text_ = "# tracer: nop\n#\n";
};

/// Each CPU starts with a switch from idle, because a compact trace cannot know what ran before that.
template <typename Writer>
std::string scenario(Writer writer) {
    constexpr std::uint32_t cpus = 3;
    std::mt19937 random(7);
    Timestamp time = 5'000'000'000;
    std::vector<Tid> running{100, 101, 102};
    std::vector<Tid> asleep{103, 104, 105, 20000, 3000000};
    std::deque<Tid> runnable;
    for (std::uint32_t cpu = 0; cpu < cpus; ++cpu)
        writer.switchTo({time += 1000, cpu, 0}, running[cpu], Runnable);
    for (int step = 0; step < 3000; ++step) {
        time += 1000 * static_cast<Duration>(1 + random() % (step % 100 == 0 ? 900'000 : 50));
        const auto cpu = static_cast<std::uint32_t>(random() % cpus);
        const At at{time, cpu, running[cpu]};
        const auto dice = random() % 100;
        if (dice < 35 && !asleep.empty()) {
            std::swap(asleep[random() % asleep.size()], asleep.back());
            writer.waking(at, asleep.back(), dice < 5 ? InIrq : dice < 10 ? InSoftirq : InThread);
            runnable.push_back(asleep.back());
            asleep.pop_back();
        } else if (dice < 55 && at.tid != 0) {
            writer.marker(at, dice % 5 < 2 ? fmt::format("B|{}|job {}", at.tid, step) : "E");
        } else if (dice == 55 && at.tid != 0) {
            writer.rename(at, fmt::format("name {}", step));
        } else if (dice == 56 && at.tid != 0) {
            writer.newTask(at, 1000 + step, step % 2 == 0);
            asleep.push_back(1000 + step);
        } else if (at.tid != 0 || !runnable.empty()) {
            running[cpu] = runnable.empty() ? 0 : runnable.front();
            if (!runnable.empty())
                runnable.pop_front();
            const TaskState state = at.tid == 0  ? Runnable
                                    : dice >= 90 ? Preempted
                                    : dice >= 80 ? DiskSleep
                                                 : Sleeping;
            writer.switchTo(at, running[cpu], state);
            if (at.tid != 0)
                state == Preempted ? runnable.push_back(at.tid) : asleep.push_back(at.tid);
        }
    }
    // Only some writers say where a woken thread is queued, which matters to a wait that has no end.
    for (; !runnable.empty(); runnable.pop_front()) {
        const At at{time += 1000, 0, std::exchange(running[0], runnable.front())};
        writer.switchTo(at, running[0], at.tid == 0 ? Runnable : Sleeping);
    }
    return writer.bytes();
}

/// Plain Perfetto events have no flags, so `waker_context` is empty, and an interrupt's waker is its
/// bystander.
QStringList withoutWakers(const QStringList& waits, const QStringList& reference) {
    constexpr int wakerTid = 7;
    constexpr int wakerContext = 8;
    QStringList rows;
    for (qsizetype row = 0; row < waits.size(); ++row) {
        QStringList cells = waits[row].split(',');
        if (reference.value(row).contains("irq,"))
            cells[wakerTid].clear();
        cells.removeAt(wakerContext);
        rows << cells.join(',');
    }
    return rows;
}

class SameRowsTest : public QObject {
    Q_OBJECT

private slots:
    void everyFormatGivesTheRowsOfTraceDat_data() {
        using Sched = PerfettoWriter::Sched;
        QTest::addColumn<QString>("path");
        QTest::addColumn<bool>("hasFlags");
        QTest::newRow("text") << saved(scenario(KernelTextWriter())) << true;
        QTest::newRow("plain Perfetto") << saved(scenario(PerfettoWriter(Sched::Plain, 70))) << false;
        QTest::newRow("compact Perfetto") << saved(scenario(PerfettoWriter(Sched::Compact, 700))) << true;
        QTest::newRow("compact Perfetto, tiny bundles")
            << saved(scenario(PerfettoWriter(Sched::Compact, 2))) << true;
    }

    void everyFormatGivesTheRowsOfTraceDat() {
        QFETCH(QString, path);
        QFETCH(bool, hasFlags);
        const auto reference = load(saved(scenario(TraceWriter())));
        const auto trace = load(path);
        QCOMPARE(trace->events.size(), reference->events.size());
        for (const Diagnostic& diagnostic : trace->diagnostics.list())
            QVERIFY2(!diagnostic.isWarning, diagnostic.message.c_str());
        for (const Table table : {Table::Slices, Table::Waits, Table::States, Table::Spans}) {
            const QStringList expected = rowsOf(*reference, table);
            QVERIFY(expected.size() > 100);
            if (table == Table::Waits && !hasFlags)
                QCOMPARE(withoutWakers(rowsOf(*trace, table), expected), withoutWakers(expected, expected));
            else
                QCOMPARE(rowsOf(*trace, table), expected);
        }
    }
};

const Suite<SameRowsTest> suite("same_rows");

} // namespace wakeline::testing::same_rows_suite

#include "tst_same_rows.moc"
