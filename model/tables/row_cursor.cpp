#include "model/tables/row_cursor.h"

#include "model/tables/thread_rows.h"

#include <unordered_map>

namespace wakeline {
namespace {

/// Rows that are in order already: a lane's intervals, a counter's samples or a CPU's idle states.
struct RowRun {
    LaneRef ref = {};
    const Lane* lane = nullptr;
    const Series* series = nullptr;
    const IdleLog* idle = nullptr;
    /// Known only where all rows of the run share them.
    Tid tid = unknownTid;
    std::uint32_t cpu = noCpu;
    /// For counters.
    std::string track = {};
    Tid pid = unknownTid;
    std::uint32_t process = noProcess;

    [[nodiscard]] std::size_t size() const {
        return lane != nullptr ? lane->size() : series != nullptr ? series->size() : idle->events.size();
    }
    [[nodiscard]] EventId start(std::size_t index) const {
        if (lane != nullptr)
            return (*lane)[index].event;
        return series != nullptr ? series->event(index) : idle->events[index];
    }
    [[nodiscard]] std::size_t countBefore(EventId event) const {
        return partitionPoint(size(), [&](std::size_t index) { return start(index) < event; });
    }
};

std::vector<RowRun> counterRuns(const Trace& trace) {
    std::vector<RowRun> runs;
    for (const Counter& counter : trace.counters) {
        runs.push_back({.series = &counter.series,
                        .cpu = counter.cpu,
                        .track = counter.name,
                        .pid = counter.pid,
                        .process = counter.process});
    }
    for (std::uint32_t cpu = 0; cpu < trace.cpus.size(); ++cpu) {
        runs.push_back({.idle = &trace.cpus[cpu].idle,
                        .cpu = cpu,
                        .track = std::string("cpu").append(std::to_string(cpu)).append(" idle")});
    }
    return runs;
}

std::vector<RowRun> laneRuns(const Trace& trace, Table table) {
    std::vector<RowRun> runs;
    const auto add = [&](LaneRef ref, ThreadId thread, std::uint32_t cpu) {
        const Tid tid = thread == noThread ? unknownTid : trace.threads[thread].tid;
        runs.push_back({.ref = ref, .lane = &laneOf(trace, ref), .tid = tid, .cpu = cpu});
    };
    if (table == Table::Slices) {
        for (std::uint32_t cpu = 0; cpu < trace.cpus.size(); ++cpu)
            add(LaneRef::slices(cpu), noThread, cpu);
    } else if (table == Table::Spans) {
        for (const LaneRef ref : spanLanesOf(trace))
            ref.track != nullptr ? add(ref, ref.track->thread, ref.track->cpu) : add(ref, ref.owner, noCpu);
    } else {
        for (ThreadId thread = 0; thread < trace.threads.size(); ++thread)
            add(LaneRef::states(thread), thread, noCpu);
    }
    return runs;
}

/// Merges a table's runs.
class MergingCursor final : public RowCursor {
public:
    MergingCursor(const Trace& trace, Table table, TimeRange window, const Job& job)
        : trace_(trace), table_(table), job_(job), events_(trace.events.within(window)),
          runs_(table == Table::Counters ? counterRuns(trace) : laneRuns(trace, table)) {
        std::erase_if(runs_, [](const RowRun& run) { return run.size() == 0; });
        seek({});
    }

    void seek(const RowSeek& seek) override {
        seek_ = seek;
        heap_.clear();
        const EventRange starts = trace_.events.within(seek.starts);
        if (!seek.tid) {
            for (std::uint32_t index = 0; index < runs_.size(); ++index)
                enter(index, starts, nullptr);
        } else {
            if (!std::exchange(isIndexed_, true))
                indexByTid();
            const auto shares = sharesOfTid_.find(*seek.tid);
            for (std::size_t at = 0; shares != sharesOfTid_.end() && at < shares->second.size(); ++at) {
                const Share& share = shares->second[at];
                enter(share.run, starts, share.picks.empty() ? nullptr : &share.picks);
            }
        }
        std::make_heap(heap_.begin(), heap_.end());
    }

    const TableRow* next() override {
        while (!heap_.empty()) {
            job_.throwIfCancelled();
            std::pop_heap(heap_.begin(), heap_.end());
            Head& head = heap_.back();
            run_ = head.run;
            index_ = head.index(seek_.isDescending ? --head.last : head.first++);
            if (settle(head))
                std::push_heap(heap_.begin(), heap_.end());
            else
                heap_.pop_back();
            if (read(runs_[run_]))
                return &row_;
        }
        return nullptr;
    }

    [[nodiscard]] std::int64_t rowId() const override {
        return std::int64_t{run_} << 33 | static_cast<std::int64_t>(index_);
    }
    [[nodiscard]] double progress() const override {
        const EventId start = runs_.empty() ? 0 : runs_[run_].start(index_);
        return start > events_.first ? static_cast<double>(start - events_.first) / events_.size() : 0;
    }

private:
    using Picks = std::vector<std::uint32_t>;
    /// One thread's rows of a run: those in `picks`, or all if that is empty.
    struct Share {
        std::uint32_t run;
        Picks picks;
    };

    /// What is left of a run, or of its picks. The greatest `urgency` leaves the heap first.
    struct Head {
        std::uint64_t urgency;
        std::uint32_t run;
        std::size_t first;
        std::size_t last;
        const Picks* picks;

        [[nodiscard]] std::size_t index(std::size_t place) const {
            return picks != nullptr ? (*picks)[place] : place;
        }
        bool operator<(const Head& other) const { return urgency < other.urgency; }
    };

    void indexByTid() {
        for (std::uint32_t number = 0; number < runs_.size(); ++number) {
            const RowRun& run = runs_[number];
            if (run.tid != unknownTid)
                sharesOfTid_[run.tid].push_back({number, {}});
            else if (run.lane != nullptr)
                pickByTid(number);
        }
    }

    void pickByTid(std::uint32_t number) {
        const RowRun& run = runs_[number];
        for (std::uint32_t index = 0; index < run.size(); ++index) {
            job_.throwIfCancelled();
            if (!isRow(trace_, {run.ref, index}))
                continue;
            const ThreadId thread = table_ == Table::Slices ? (*run.lane)[index].tag.value()
                                                            : intervalOf(trace_, {run.ref, index}).thread;
            if (thread == noThread)
                continue;
            std::vector<Share>& shares = sharesOfTid_[trace_.threads[thread].tid];
            if (shares.empty() || shares.back().run != number)
                shares.push_back({number, {}});
            shares.back().picks.push_back(index);
        }
    }

    void enter(std::uint32_t index, EventRange starts, const Picks* picks) {
        const RowRun& run = runs_[index];
        if ((seek_.cpu && run.cpu != noCpu && run.cpu != *seek_.cpu) ||
            (seek_.track && run.lane == nullptr && run.track != *seek_.track))
            return;
        const std::size_t firstInWindow =
            run.lane != nullptr ? run.lane->firstEndingFrom(events_.first) : run.countBefore(events_.first);
        Head head{0, index, std::max(firstInWindow, run.countBefore(starts.first)),
                  run.countBefore(std::min(events_.last, starts.last)), picks};
        if (picks != nullptr) {
            for (std::size_t* bound : {&head.first, &head.last})
                *bound = partitionPoint(picks->size(), [&](std::size_t at) { return (*picks)[at] < *bound; });
        }
        if (settle(head))
            heap_.push_back(head);
    }

    /// Returns false if the run is used up.
    bool settle(Head& head) const {
        if (head.first >= head.last)
            return false;
        const EventId start =
            runs_[head.run].start(head.index(seek_.isDescending ? head.last - 1 : head.first));
        const std::uint64_t order = std::uint64_t{start} << 32 | head.run;
        head.urgency = seek_.isDescending ? order : ~order;
        return true;
    }

    bool read(const RowRun& run) {
        if (run.lane != nullptr)
            return readIntervalRow(trace_, table_, {run.ref, index_}, row_);
        const Cell value = run.series == nullptr  ? Cell::ofInteger(run.idle->states[index_])
                           : run.series->isReal() ? Cell::ofReal(run.series->value(index_))
                                                  : Cell::ofInteger(run.series->whole(index_));
        row_ = {{Cell::ofInteger(trace_.events.time(run.start(index_))), Cell::ofText(run.track), value,
                 cellOfTid(run.pid), cellOfCpu(run.cpu)},
                run.cpu,
                noThread,
                run.process};
        return true;
    }

    const Trace& trace_;
    Table table_;
    const Job& job_;
    EventRange events_;
    std::vector<RowRun> runs_;
    /// Made by the first seek that names a tid.
    std::unordered_map<std::int64_t, std::vector<Share>> sharesOfTid_;
    bool isIndexed_ = false;
    RowSeek seek_;
    std::vector<Head> heap_;
    std::uint32_t run_ = 0;
    std::size_t index_ = 0;
    TableRow row_;
};

} // namespace

std::unique_ptr<RowCursor> RowCursor::open(const Trace& trace, Table table, TimeRange window, Job& job) {
    if (table == Table::Threads)
        return openThreadRows(trace, window, job);
    return std::make_unique<MergingCursor>(trace, table, window, job);
}

} // namespace wakeline
