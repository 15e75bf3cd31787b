#include "model/tables/merged_table.h"

#include <unordered_map>

namespace wakeline {
namespace {

class MergingCursor final : public TableCursor {
public:
    MergingCursor(const TableDefinition& table, std::vector<RowRun> runs, ReadSample readSample,
                  const Trace& trace, TimeRange range, const Job& job)
        : TableCursor(table.columns), table_(table), readSample_(readSample), trace_(trace), job_(job),
          range_(range), events_(trace.events.within(range)), runs_(std::move(runs)) {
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

    bool next() override {
        while (!heap_.empty()) {
            job_.throwIfCancelled();
            Head head = heap_.front();
            run_ = head.run;
            index_ = head.index(seek_.isDescending ? --head.last : head.first++);
            if (!settle(head)) {
                head = heap_.back();
                heap_.pop_back();
            }
            if (!heap_.empty())
                replaceTop(head);
            if (read(runs_[run_]))
                return true;
        }
        return false;
    }

    const TableRow& row() override { return row_; }
    Cell cell(std::size_t column) override { return row_.cells[column]; }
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
            const ThreadId thread = run.ref.kind == LaneRef::Kind::Slices
                                        ? (*run.lane)[index].tag.value()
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
        const std::size_t firstInRange =
            run.lane != nullptr ? run.lane->firstEndingFrom(events_.first) : sampleInForce(run);
        Head head{0, index, std::max(firstInRange, run.countBefore(starts.first)),
                  run.countBefore(std::min(events_.last, starts.last)), picks};
        if (picks != nullptr) {
            for (std::size_t* bound : {&head.first, &head.last})
                *bound = partitionPoint(picks->size(), [&](std::size_t at) { return (*picks)[at] < *bound; });
        }
        if (settle(head))
            heap_.push_back(head);
    }

    /// Quicker than a pop and a push, because a run's next row is often near the top again.
    void replaceTop(const Head& head) {
        std::size_t place = 0;
        for (std::size_t child = 1; child < heap_.size(); child = 2 * place + 1) {
            child += child + 1 < heap_.size() && heap_[child] < heap_[child + 1] ? 1 : 0;
            if (!(head < heap_[child]))
                break;
            heap_[place] = heap_[child];
            place = child;
        }
        heap_[place] = head;
    }

    /// A sample holds until the next, so the one that is in force at the range's start belongs to the range.
    [[nodiscard]] std::size_t sampleInForce(const RowRun& run) const {
        const std::size_t next = run.countBefore(events_.first);
        const bool isAtStart = next < run.size() && trace_.events.time(run.start(next)) == range_.start;
        return next == 0 || isAtStart || !range_.touches(trace_.times) ? next : next - 1;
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
        row_.clear();
        if (run.lane == nullptr)
            readSample_(trace_, run, index_, row_);
        else if (!table_.readInterval(trace_, {run.ref, index_}, row_))
            return false;
        row_.add(cellOfMachine(trace_));
        return true;
    }

    const TableDefinition& table_;
    ReadSample readSample_;
    const Trace& trace_;
    const Job& job_;
    TimeRange range_;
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

TableDefinition mergedTable(TableDefinition table, ListRuns listRuns,
                            decltype(TableDefinition::readInterval) readInterval, ReadSample readSample) {
    table.open = [=](const TableDefinition& self, const Trace& trace, TimeRange range, Job& job) {
        return std::make_unique<MergingCursor>(self, listRuns(trace), readSample, trace, range, job);
    };
    table.isInTimeOrder = true;
    table.readInterval = readInterval;
    return table;
}

std::vector<RowRun> stateRuns(const Trace& trace) {
    std::vector<RowRun> runs;
    for (ThreadId thread = 0; thread < trace.threads.size(); ++thread)
        runs.push_back(RowRun::of(trace, LaneRef::states(thread), thread, noCpu));
    return runs;
}

} // namespace wakeline
