#include "model/tables/thread_rows.h"

#include <numeric>

namespace wakeline {
namespace {

struct ThreadRowFigures {
    ThreadId thread = 0;
    Duration running = 0;
    Duration waiting = 0;
    Duration blocked = 0;
    std::int64_t switches = 0;
    std::int64_t migrations = 0;
};

/// The CPU of the thread's last run before that state.
std::uint32_t cpuOfRunBefore(const Trace& trace, const Lane& states, std::size_t index) {
    while (index-- > 0) {
        if (states[index].tag.activity() == Activity::Busy)
            return trace.origin(states[index].event).cpu;
    }
    return noCpu;
}

void addUpStates(const Trace& trace, TimeRange window, EventRange events, ThreadRowFigures& figures) {
    const Lane& states = trace.threads[figures.thread].states;
    if (states.empty())
        return;
    const LaneTotals totals = states.totals(trace.events, window);
    figures.running = totals.busy;
    figures.waiting = totals.waiting;
    // By subtraction, which needs the times of only the rare states that are none of the three.
    figures.blocked = states.extent().overlap(window) - totals.busy - totals.waiting;
    const bool infersMigrations = trace.migrations.empty();
    for (std::size_t index = states.firstEndingFrom(events.first);
         index < states.size() && states[index].event < events.last; ++index) {
        const Step& step = states[index];
        const Phase phase = StateTag(step.tag).phase();
        if (phase == Phase::Unknown || phase == Phase::Dead)
            figures.blocked -= states.times(trace.events, index).overlap(window);
        if (phase != Phase::Running || step.event < events.first)
            continue;
        ++figures.switches;
        const std::uint32_t before = infersMigrations ? cpuOfRunBefore(trace, states, index) : noCpu;
        figures.migrations += before != noCpu && before != trace.origin(step.event).cpu ? 1 : 0;
    }
}

std::vector<ThreadRowFigures> threadRowFigures(const Trace& trace, TimeRange window, const Job& job) {
    const EventRange events = trace.events.within(window);
    std::vector<std::int64_t> migrations(trace.threads.size());
    for (std::size_t index =
             trace.migrations.countWhile([&](const Migration& move) { return move.event < events.first; });
         index < trace.migrations.size() && trace.migrations[index].event < events.last; ++index) {
        if (const ThreadId thread = trace.migrations[index].thread; thread != noThread)
            ++migrations[thread];
    }
    std::vector<ThreadRowFigures> rows;
    for (ThreadId thread = idleThread + 1; thread < trace.threads.size(); ++thread) {
        if (window.touches(trace.times) && trace.threads[thread].existsDuring(events))
            rows.push_back({.thread = thread, .migrations = migrations[thread]});
    }
    parallelFor(job, rows.size(),
                [&](std::size_t index, unsigned) { addUpStates(trace, window, events, rows[index]); });
    return rows;
}

class ThreadRowCursor final : public RowCursor {
public:
    ThreadRowCursor(const Trace& trace, TimeRange window, const Job& job)
        : trace_(trace), rows_(threadRowFigures(trace, window, job)), byTid_(rows_.size()),
          last_(rows_.size()) {
        std::iota(byTid_.begin(), byTid_.end(), 0);
        std::ranges::stable_sort(byTid_, {}, [&](std::size_t row) { return tidOf(row); });
    }

    void seek(const RowSeek& seek) override {
        isByTid_ = seek.tid.has_value();
        next_ = partitionPoint(rows_.size(),
                               [&](std::size_t at) { return isByTid_ && tidOf(byTid_[at]) < *seek.tid; });
        last_ = partitionPoint(rows_.size(),
                               [&](std::size_t at) { return !isByTid_ || tidOf(byTid_[at]) <= *seek.tid; });
    }

    const TableRow* next() override {
        if (next_ == last_)
            return nullptr;
        const ThreadRowFigures& figures = rows_[isByTid_ ? byTid_[next_] : next_];
        ++next_;
        const Thread& thread = trace_.threads[figures.thread];
        const auto scheduled = [&](std::int64_t value) {
            return trace_.hasSwitches ? Cell::ofInteger(value) : Cell();
        };
        row_.cells = {cellOfTid(thread.tid),
                      cellOfTid(thread.pid),
                      Cell::ofText(trace_.threadName(figures.thread)),
                      scheduled(figures.running),
                      scheduled(figures.waiting),
                      scheduled(figures.blocked),
                      scheduled(figures.switches),
                      trace_.migrations.empty() ? scheduled(figures.migrations)
                                                : Cell::ofInteger(figures.migrations)};
        row_.thread = figures.thread;
        return &row_;
    }

    [[nodiscard]] std::int64_t rowId() const override { return row_.thread; }
    [[nodiscard]] double progress() const override {
        return rows_.empty() ? 1 : static_cast<double>(next_) / static_cast<double>(rows_.size());
    }

private:
    [[nodiscard]] Tid tidOf(std::size_t row) const { return trace_.threads[rows_[row].thread].tid; }

    const Trace& trace_;
    std::vector<ThreadRowFigures> rows_;
    std::vector<std::size_t> byTid_;
    bool isByTid_ = false;
    std::size_t next_ = 0;
    std::size_t last_;
    TableRow row_;
};

} // namespace

std::unique_ptr<RowCursor> openThreadRows(const Trace& trace, TimeRange window, Job& job) {
    return std::make_unique<ThreadRowCursor>(trace, window, job);
}

} // namespace wakeline
