#include "model/analysis/gate.h"
#include "tests/parsers/perf_writer.h"
#include "tests/parsers/perfetto_writer.h"
#include "tests/support/suite.h"
#include "tests/support/text_trace.h"

#include <QTest>

#include <deque>
#include <random>

namespace wakeline::testing::losses_suite {

constexpr std::uint32_t cpuCount = 4;
constexpr Tid firstTid = 100;
constexpr Tid threadCount = 14;

struct TrueEvent {
    At at;
    bool isSwitch = false;
    Tid subject = 0;
    TaskState state = Runnable;
    std::uint32_t lastCpu = 0;
    bool followsLoss = false;
};

/// A schedule, and every wait that really happened in it.
class Truth {
public:
    explicit Truth(unsigned seed) : random_(seed) {
        for (Tid tid = firstTid; tid < firstTid + threadCount; ++tid)
            asleep_.push_back(tid);
        for (int step = 0; step < 1500; ++step) {
            // Whole microseconds and no ties, which every format keeps as they are.
            time_ += 1000 * static_cast<Duration>(1 + random_() % 400);
            const auto cpu = static_cast<std::uint32_t>(random_() % cpuCount);
            if (random_() % 5 < 2 && !asleep_.empty())
                wakeOne(cpu);
            else if (running_[cpu] != 0 || !queues_[cpu].empty())
                switchOn(cpu);
        }
        // No CPU is left idle with a thread in its queue, as no kernel would leave it.
        for (std::uint32_t cpu = 0; cpu < cpuCount; ++cpu) {
            time_ += 1000;
            running_[cpu] != 0 || !queues_[cpu].empty() ? switchOn(cpu) : wakeOne(cpu);
        }
        for (const auto& [tid, wait] : waiting_)
            waits[tid].push_back(wait);
    }

    struct TrueWait {
        TimeRange times;
        bool followsWakeup = false;
    };
    std::vector<TrueEvent> events;
    /// One that never ends lasts until `timeLimit`.
    std::map<Tid, std::vector<TrueWait>> waits;

private:
    void wakeOne(std::uint32_t cpu) {
        if (asleep_.empty())
            return;
        std::swap(asleep_[random_() % asleep_.size()], asleep_.back());
        const Tid tid = asleep_.back();
        asleep_.pop_back();
        const std::uint32_t last = lastCpus_.try_emplace(tid, tid % cpuCount).first->second;
        events.push_back({{time_, cpu, running_[cpu]}, false, tid, Runnable, last});
        queues_[random_() % 4 == 0 ? random_() % cpuCount : last].push_back(tid);
        waiting_[tid] = {{time_, timeLimit}, true};
    }

    void switchOn(std::uint32_t cpu) {
        const Tid previous = running_[cpu];
        const Tid next = queues_[cpu].empty() ? 0 : queues_[cpu].front();
        const bool staysRunnable = previous == 0 || (next != 0 && random_() % 3 == 0);
        events.push_back({{time_, cpu, previous}, true, next, staysRunnable ? Runnable : Sleeping});
        running_[cpu] = next;
        if (next != 0) {
            queues_[cpu].pop_front();
            lastCpus_[next] = cpu;
            waits[next].push_back(waiting_.extract(next).mapped());
            waits[next].back().times.end = time_;
        }
        if (previous != 0 && staysRunnable) {
            queues_[cpu].push_back(previous);
            waiting_[previous] = {{time_, timeLimit}, false};
        } else if (previous != 0) {
            asleep_.push_back(previous);
        }
    }

    std::mt19937 random_;
    Timestamp time_ = 10'000'000'000;
    std::array<Tid, cpuCount> running_{};
    std::array<std::deque<Tid>, cpuCount> queues_;
    std::vector<Tid> asleep_;
    std::map<Tid, std::uint32_t> lastCpus_;
    std::map<Tid, TrueWait> waiting_;
};

enum class Format : std::uint8_t { TraceDat, Text, Perfetto, CompactPerfetto, Perf };
enum class Loss : std::uint8_t { None, Marked, Cpu, Head, Tail, Hole, Threads, Wakeups };

/// Takes out a stretch of the CPU. Unless it is marked, it ends where another thread is there than before,
/// since nothing can show a hole that leaves everything as it was.
void cutHole(std::vector<TrueEvent>& events, std::uint32_t cpu, bool isMarked, std::mt19937& random) {
    std::size_t at = events.size() / 5 + random() % (events.size() / 2);
    while (events[at].at.cpu != cpu)
        ++at;
    const Tid before = events[at].at.tid;
    for (int left = 1 + static_cast<int>(random() % 40); at < events.size();) {
        if (events[at].at.cpu != cpu)
            ++at;
        else if (--left >= 0 || (!isMarked && events[at].at.tid == before))
            events.erase(events.begin() + static_cast<std::ptrdiff_t>(at));
        else
            break;
    }
    events.at(at).followsLoss = isMarked;
}

void inflict(Loss loss, std::vector<TrueEvent>& events, std::mt19937& random) {
    // The last CPU stays, because these writers do not say how many there are.
    const auto cpu = static_cast<std::uint32_t>(random() % (cpuCount - 1));
    const Timestamp turn = events[events.size() / 4 + random() % (events.size() / 2)].at.time;
    const Tid followed = firstTid + static_cast<Tid>(random() % threadCount);
    if (loss == Loss::Marked || loss == Loss::Hole)
        return cutHole(events, cpu, loss == Loss::Marked, random);
    std::erase_if(events, [&](const TrueEvent& event) {
        switch (event.followsLoss ? Loss::None : loss) {
        case Loss::Cpu: return event.at.cpu == cpu;
        case Loss::Head: return event.at.cpu == cpu && event.at.time < turn;
        case Loss::Tail: return event.at.cpu == cpu && event.at.time > turn;
        case Loss::Threads: return event.at.tid != followed && event.subject != followed;
        case Loss::Wakeups: return !event.isSwitch && event.at.time > turn;
        default: return false;
        }
    });
}

template <typename Writer, typename Lose>
QString write(Writer writer, const std::vector<TrueEvent>& events, Lose lose) {
    for (const TrueEvent& event : events) {
        if (event.followsLoss)
            lose(writer, event.at);
        if constexpr (std::is_same_v<Writer, PerfettoWriter>) {
            if (!event.isSwitch)
                writer.setLastCpu(event.subject, event.lastCpu);
        }
        event.isSwitch ? writer.switchTo(event.at, event.subject, event.state)
                       : writer.waking(event.at, event.subject);
    }
    return saved(writer.bytes());
}

QString record(Format format, const std::vector<TrueEvent>& events) {
    if (format == Format::TraceDat)
        return write(TraceWriter(), events, [](TraceWriter& writer, At at) { writer.lose(at.cpu, 9); });
    if (format == Format::Perf)
        return write(PerfWriter(), events, [](PerfWriter& writer, At at) { writer.lost(at, 9); });
    if (format != Format::Text) {
        using enum PerfettoWriter::Sched;
        return write(PerfettoWriter(format == Format::Perfetto ? Plain : Compact, 60), events,
                     [](PerfettoWriter& writer, At at) { writer.lose(at.cpu); });
    }
    TextTrace text;
    for (const TrueEvent& event : events) {
        if (event.followsLoss)
            text.lose(event.at.cpu);
        event.isSwitch ? text.switchTo(event.at, event.subject, event.state == Sleeping ? "S" : "R")
                       : text.waking(event.at, event.subject, event.lastCpu);
    }
    return text.path();
}

bool holds(const Wait& wait, const std::vector<Truth::TrueWait>& trueWaits) {
    return wait.bound == Bound::None || std::ranges::any_of(trueWaits, [&](const Truth::TrueWait& real) {
               if (wait.bound == Bound::AtMost)
                   return real.times.end == wait.times.end && real.times.start >= wait.times.start;
               return real.times.start == wait.times.start && real.followsWakeup == wait.waker.has_value() &&
                      (wait.bound == Bound::AtLeast ? real.times.end >= wait.times.end
                                                    : real.times.end == wait.times.end);
           });
}

/// The longest wait after a wakeup that ended.
Duration worstOf(const Truth& truth) {
    Duration worst = 0;
    for (const auto& [tid, waits] : truth.waits) {
        for (const Truth::TrueWait& wait : waits)
            worst = wait.followsWakeup && wait.times.end != timeLimit ? std::max(worst, wait.times.length())
                                                                      : worst;
    }
    return worst;
}

/// A true schedule is recorded with losses. What Wakeline then vouches for must be true.
class TestLosses : public QObject {
    Q_OBJECT

private slots:
    void noVouchedWaitIsFalse_data() {
        QTest::addColumn<int>("format");
        for (const char* name : {"trace.dat", "text", "Perfetto", "compact Perfetto", "perf"}) {
            static int format = 0;
            QTest::newRow(name) << format++;
        }
    }

    void noVouchedWaitIsFalse() {
        QFETCH(int, format);
        const int rounds = std::max(40, qEnvironmentVariableIntValue("WAKELINE_FUZZ_ROUNDS"));
        std::map<Bound, int> counts;
        for (unsigned seed = 0; std::cmp_less(seed, rounds); ++seed) {
            const Truth truth(seed);
            std::mt19937 random(seed);
            std::vector<TrueEvent> events = truth.events;
            const auto loss = static_cast<Loss>(seed % 8);
            // A compact switch does not say whom it takes off, so it cannot mismatch.
            if (Format(format) == Format::CompactPerfetto && (loss == Loss::Hole || loss == Loss::Threads))
                continue;
            if (loss != Loss::None && loss != Loss::Hole && seed % 3 == 0)
                inflict(Loss::Marked, events, random);
            inflict(loss, events, random);
            const auto trace = load(record(Format(format), events));

            for (ThreadId thread = 0; thread < trace->threads.size(); ++thread) {
                for (std::size_t index = 0; index < trace->threads[thread].states.size(); ++index) {
                    const Wait wait = waitAt(*trace, thread, index).value_or(Wait());
                    ++counts[wait.bound];
                    const Tid tid = trace->threads[thread].tid;
                    QVERIFY2(holds(wait, truth.waits.at(tid)),
                             fmt::format("seed {}: thread {} at {}, {}", seed, tid, wait.times.start,
                                         boundName(wait.bound))
                                 .c_str());
                }
            }
            Job job;
            const Verdict verdict = judgeWaits(*trace, {}, worstOf(truth) - 1, job);
            QVERIFY2(verdict.outcome != Verdict::Outcome::Passes, fmt::format("seed {}", seed).c_str());
            if (loss == Loss::None) {
                QVERIFY2(trace->gaps.empty(), fmt::format("seed {}", seed).c_str());
                QCOMPARE(verdict.outcome, Verdict::Outcome::Fails);
                QCOMPARE(judgeWaits(*trace, {}, trace->times.length(), job).outcome,
                         Verdict::Outcome::Passes);
            }
        }
        QVERIFY(counts[Bound::Exact] > 3000);
        QVERIFY(counts[Bound::AtMost] > 500);
        QVERIFY(counts[Bound::AtLeast] > 5);
    }
};

const Suite<TestLosses> suite("losses");

} // namespace wakeline::testing::losses_suite

#include "tst_losses.moc"
