#include "model/analysis/latency.h"
#include "model/analysis/totals.h"
#include "model/filter/search.h"
#include "model/load/run_merger.h"
#include "model/trace/rows.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

#include <QTest>

#include <random>

namespace wakeline::testing::indexes_suite {

LaneTotals scanTotals(const Trace& trace, const Lane& lane, TimeRange range) {
    LaneTotals sum;
    for (std::size_t index = 0; index < lane.size(); ++index) {
        const Duration inside = lane.times(trace.events, index).overlap(range);
        sum.busy += lane[index].tag.activity() == Activity::Busy ? inside : 0;
        sum.waiting += lane[index].tag.activity() == Activity::Waiting ? inside : 0;
    }
    return sum;
}

std::optional<std::size_t> scanLongest(const Trace& trace, const Lane& lane, TimeRange range) {
    std::optional<std::size_t> best;
    for (std::size_t index = 0; index < lane.size(); ++index) {
        const TimeRange times = lane.times(trace.events, index);
        if (lane[index].tag.activity() != Activity::None && times.touches(range) &&
            (!best || times.length() > lane.times(trace.events, *best).length()))
            best = index;
    }
    return best;
}

std::vector<EventId> membersOf(const HitSet& hits, EventId size) {
    std::vector<EventId> members;
    for (EventId event = 0; event < size; ++event) {
        if (hits.contains(event))
            members.push_back(event);
    }
    return members;
}

/// Every index against a scan of all rows.
class TestIndexes : public QObject {
    Q_OBJECT

    std::mt19937_64 random_{1};

    Timestamp timeIn(TimeRange range) {
        return range.start +
               static_cast<Duration>(random_() % static_cast<std::uint64_t>(range.length() + 1));
    }
    TimeRange partOf(TimeRange range) {
        const Timestamp start = timeIn(range);
        return {start, timeIn({start, start + ((range.end - start) >> random_() % 12)})};
    }

private slots:
    void aColumnIsAVector() {
        std::mt19937 random(1);
        Arena arena;
        Column<std::uint32_t> column;
        std::vector<std::uint32_t> expected;
        for (std::uint32_t value = 0; value < 20'000; ++value) {
            if (random() % 3 == 0 && !expected.empty()) {
                column.removeLast();
                expected.pop_back();
            } else {
                column.append(arena, value);
                expected.push_back(value);
            }
            QVERIFY(column.size() == expected.size() &&
                    (expected.empty() || column.back() == expected.back()));
        }
        for (std::size_t at = 0; at < expected.size(); ++at)
            QCOMPARE(column[at], expected[at]);
    }

    void eventTableKeepsEveryBitOfTime() {
        std::vector<DecodedEvent> events(600'000); // more than one segment
        std::vector<const DecodedEvent*> order;
        Timestamp time = -(Timestamp{1} << 34);
        for (DecodedEvent& event : events) {
            event.time = time +=
                static_cast<Duration>(random_() % 500 == 0 ? random_() >> 28 : random_() % 3);
            event.locator = static_cast<std::uint32_t>(order.size());
            order.push_back(&event);
        }
        EventTable table;
        for (std::span rest(order); !rest.empty();) {
            const std::size_t count = std::min<std::size_t>(rest.size(), random_() % 50000);
            table.addEpochs(table.store(table.grow(count), rest.first(count)));
            rest = rest.subspan(count);
        }
        table.seal();
        for (EventId id = 0; id < events.size(); ++id)
            QVERIFY(table.time(id) == events[id].time && table.address(id).locator == id);
        for (int round = 0; round < 200; ++round) {
            const Timestamp wanted = events[random_() % events.size()].time + round % 2;
            QCOMPARE(table.firstFrom(wanted),
                     std::ranges::lower_bound(events, wanted, {}, &DecodedEvent::time) - events.begin());
        }
    }

    void mergeEqualsAStableSort() {
        for (int round = 0; round < 300; ++round) {
            const TimeRange times = round % 10 == 0 ? TimeRange() : TimeRange{0, Timestamp{1} << round % 40};
            std::vector<std::vector<DecodedEvent>> chunks(random_() % 20 + 1);
            std::vector<Run> runs;
            std::vector<const DecodedEvent*> expected;
            for (std::vector<DecodedEvent>& chunk : chunks) {
                const TimeRange part = partOf(times);
                chunk.resize(random_() % 30 + 1);
                for (DecodedEvent& event : chunk) {
                    event.time = timeIn(part);
                    expected.push_back(&event);
                }
                std::ranges::sort(chunk, {}, &DecodedEvent::time);
                runs.emplace_back(chunk);
            }
            std::ranges::stable_sort(expected, {}, &DecodedEvent::time);
            std::vector<const DecodedEvent*> order;
            mergeRuns(runs, order);
            QVERIFY(order == expected);
        }
    }

    void lanesAnswerLikeAScan_data() {
        QTest::addColumn<Duration>("longestStep");
        QTest::newRow("many ties") << Duration{2};
        QTest::newRow("microseconds") << Duration{5000};
        QTest::newRow("leaves longer than 2^32 ns") << Duration{200'000'000};
    }
    void lanesAnswerLikeAScan() {
        QFETCH(Duration, longestStep);
        const auto trace = load(busySchedule(2, 2, 20000, longestStep));
        for (int round = 0; round < 300; ++round) {
            const Lane& lane =
                round % 2 == 0 ? trace->cpus[random_() % 2].slices : trace->threads[1 + random_() % 6].states;
            const TimeRange range = partOf(trace->times);
            QCOMPARE(lane.totals(trace->events, range).busy, scanTotals(*trace, lane, range).busy);
            QCOMPARE(lane.totals(trace->events, range).waiting, scanTotals(*trace, lane, range).waiting);
            QCOMPARE(lane.longestWithin(trace->events, range), scanLongest(*trace, lane, range));
        }
    }

    void windowTotalsAgreeBetweenCpusAndThreads() {
        const auto trace = load(busySchedule(3, 4, 20000));
        Job job;
        const RangeTotals totals = totalsWithin(*trace, partOf(trace->times), job);
        Duration running = 0;
        for (const auto& thread : totals.threads) {
            QCOMPARE(thread.waiting,
                     scanTotals(*trace, trace->threads[thread.thread].states, totals.range).waiting);
            running += thread.running;
        }
        QVERIFY(running > 0);
        QCOMPARE(running, std::accumulate(totals.cpuBusy.begin(), totals.cpuBusy.end(), Duration{0}));
    }

    void longestWaitsAreTheLongest() {
        const auto trace = load(busySchedule(4, 12, 60000));
        std::vector<Duration> all;
        for (ThreadId thread = 0; thread < trace->threads.size(); ++thread) {
            for (std::size_t index = 0; index < trace->threads[thread].states.size(); ++index) {
                if (const auto wait = waitAt(*trace, thread, index); wait && wait->waker && wait->complete)
                    all.push_back(wait->times.length());
            }
        }
        std::ranges::sort(all, std::greater());
        const std::vector<StateRef> longest = worstWaits(*trace, {}, 500, Job());
        QCOMPARE(longest.size(), 500U);
        for (std::size_t rank = 0; rank < longest.size(); ++rank)
            QCOMPARE(stateAt(*trace, longest[rank].thread, longest[rank].index).times.length(), all[rank]);
    }

    void gapSetEqualsAScan() {
        for (int round = 0; round < 2000; ++round) {
            std::vector<TimeRange> gaps(random_() % 6);
            std::ranges::generate(gaps, [&] { return partOf({0, 30}); });
            const Timestamp start = timeIn({0, 30});
            const TimeRange interval{start, start + timeIn({0, 5})};
            QCOMPARE(GapSet(gaps).overlaps(interval), std::ranges::any_of(gaps, [&](TimeRange gap) {
                         return gap.start < interval.end && interval.start < gap.end;
                     }));
        }
    }

    void hitSetEqualsAScan() {
        constexpr EventId size = 4 * HitSet::blockEvents;
        HitSet hits(size);
        for (const std::size_t block : {0U, 2U, 2U}) {
            std::vector<std::uint64_t> words(HitSet::blockWords);
            for (int word = 0; word < 40; ++word)
                words[random_() % words.size()] = random_();
            hits.addToBlock(block, words);
        }
        const std::vector<EventId> members = membersOf(hits, size);
        QCOMPARE(hits.count(), members.size());
        for (int round = 0; round < 2000; ++round) {
            const TimeRange part = partOf({0, size});
            const EventRange range{static_cast<EventId>(part.start), static_cast<EventId>(part.end)};
            const auto first = std::ranges::lower_bound(members, range.first);
            const auto last = std::ranges::lower_bound(members, range.last);
            QCOMPARE(hits.countBefore(range.first), static_cast<std::size_t>(first - members.begin()));
            QCOMPARE(hits.firstIn(range).value_or(noEvent), first == last ? noEvent : *first);
            QCOMPARE(hits.lastIn(range).value_or(noEvent), first == last ? noEvent : last[-1]);
        }
    }

    void searchEqualsAScanOfTheText() {
        const auto trace = load(busySchedule(5, 4, 150000)); // more than one block of hits
        const QStringList rows = rowsOf(*trace, Table::Events);
        const auto check = [&](const char* text, SearchScope scope, const char* inRow) {
            HitSet hits(trace->events.size());
            Job job(2);
            search(*trace, text, scope, hits, job);
            std::vector<EventId> expected;
            for (EventId event = 0; event < trace->events.size(); ++event) {
                if (rows[event].contains(inRow))
                    expected.push_back(event);
            }
            std::vector<EventId> found = membersOf(hits, trace->events.size());
            return !expected.empty() && found == expected;
        };
        QVERIFY(check("T107", {true, false, false}, "next_comm=t107"));
        QVERIFY(check("job 4", {false, true, false}, "|job 4"));
        QVERIFY(check("state=r+", {false, false, true}, "prev_state=R+"));
        QVERIFY(check("sched_waking: ", {}, ",sched_waking,"));
    }
};

const Suite<TestIndexes> suite("indexes");

} // namespace wakeline::testing::indexes_suite

#include "tst_indexes.moc"
