#include "model/export/export.h"

#include "model/export/joined_sink.h"

#include <condition_variable>
#include <map>
#include <mutex>

namespace wakeline {
namespace {

/// Writes batches in order, whatever order they are finished in. A worker whose batch must wait leaves it
/// here and goes on; the one that brings the missing batch writes all that are ready.
class BatchQueue {
public:
    struct Batch {
        std::size_t number = 0;
        std::unique_ptr<RowSink> rows;
    };

    BatchQueue(std::size_t count, RowSink& sink, Job& job) : count_(count), sink_(sink), job_(job) {
        while (spare_.size() < std::size_t{job.threads()} + 2)
            spare_.push_back(sink.makeBatch());
    }

    /// Waits for a free buffer. Absent when no batch is left, or a worker has failed.
    std::optional<Batch> take() {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return !spare_.empty() || taken_ == count_; });
        if (taken_ == count_)
            return std::nullopt;
        Batch batch{taken_++, std::move(spare_.back())};
        spare_.pop_back();
        return batch;
    }

    void finish(Batch batch) {
        std::unique_lock lock(mutex_);
        ready_.emplace(batch.number, std::move(batch.rows));
        // While a batch is being written, it is in neither list and `written_` names it: nobody else writes.
        while (auto next = ready_.extract(written_)) {
            lock.unlock();
            job_.throwIfCancelled();
            sink_.addBatch(*next.mapped());
            lock.lock();
            job_.setProgress(++written_, count_);
            spare_.push_back(std::move(next.mapped()));
            changed_.notify_all();
        }
    }

    void abandon() {
        const std::lock_guard lock(mutex_);
        taken_ = count_;
        changed_.notify_all();
    }

private:
    std::size_t count_;
    RowSink& sink_;
    Job& job_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<std::unique_ptr<RowSink>> spare_;
    std::map<std::size_t, std::unique_ptr<RowSink>> ready_;
    std::size_t taken_ = 0;
    std::size_t written_ = 0;
};

/// `Chosen` is ChosenRows or MachineRows.
template <typename Chosen>
std::uint64_t addEventsInBatches(const Chosen& chosen, std::span<const ChosenRows> machines, RowSink& sink,
                                 Job& job) {
    const std::vector<EventsOfMachines> pieces =
        cutIntoPieces(machines, 32768 / (1 + chosen.columns().size() / 64));
    BatchQueue queue(pieces.size(), sink, job);
    std::atomic<std::uint64_t> rows = 0;
    runOnThreads(static_cast<unsigned>(std::min<std::size_t>(job.threads(), pieces.size())), [&](unsigned) {
        try {
            const std::unique_ptr<TableCursor> cursor = chosen.open(chosen.choice().range, job);
            std::uint64_t added = 0;
            while (auto batch = queue.take()) {
                const EventsOfMachines& piece = pieces[batch->number];
                for (cursor->seek({.events = piece.front(), .eventsOfMachine = piece}); cursor->next();
                     ++added)
                    batch->rows->add(cursor->row().cells);
                batch->rows->finish();
                queue.finish(std::move(*batch));
            }
            rows += added;
        } catch (...) {
            queue.abandon();
            throw;
        }
    });
    job.throwIfCancelled();
    return rows;
}

std::uint64_t addRows(TableCursor& cursor, RowSink& sink, Job& job) {
    constexpr std::uint64_t rowsBetweenReports = 256;
    std::uint64_t rows = 0;
    while (cursor.next()) {
        job.throwIfCancelled();
        sink.add(cursor.row().cells);
        if (rows++ % rowsBetweenReports == 0)
            job.setProgress(cursor.progress());
    }
    return rows;
}

template <typename Chosen>
std::uint64_t writeChosen(const Chosen& chosen, std::span<const ChosenRows> machines, RowSink& sink,
                          Job& job) {
    if (chosen.choice().table != Table::Events)
        return writeRows(*chosen.open(chosen.choice().range, job), sink, job);
    sink.begin(chosen.columns());
    const std::uint64_t count = sink.makeBatch()
                                    ? addEventsInBatches(chosen, machines, sink, job)
                                    : addRows(*chosen.open(chosen.choice().range, job), sink, job);
    sink.finish();
    return count;
}

} // namespace

std::uint64_t writeRows(TableCursor& cursor, RowSink& sink, Job& job) {
    sink.begin(cursor.columns());
    const std::uint64_t rows = addRows(cursor, sink, job);
    sink.finish();
    return rows;
}

std::uint64_t writeRows(const ChosenRows& rows, RowSink& sink, Job& job) {
    return writeChosen(rows, {&rows, 1}, sink, job);
}

std::uint64_t writeRows(const MachineRows& rows, RowSink& sink, Job& job) {
    return writeChosen(rows, rows.parts(), sink, job);
}

std::uint64_t writeRanges(const MachineRows& rows, std::span<const NamedRange> ranges, RowSink& sink,
                          Job& job) {
    JoinedSink joined(sink, "window");
    joined.begin(rows.columns());
    std::uint64_t count = 0;
    for (std::size_t at = 0; at < ranges.size(); ++at) {
        const ProgressStage stage(job, 1 / static_cast<double>(ranges.size() - at));
        joined.setLabel(ranges[at].name);
        count += addRows(*rows.open(ranges[at].times, job), joined, job);
    }
    sink.finish();
    return count;
}

std::string copiedText(const Rows& rows, std::span<const std::size_t> places,
                       std::span<const std::size_t> columns, const Job& job) {
    RowsCursor cursor(rows.exact());
    CsvWriter line(false, '\t');
    std::string text;
    for (const std::size_t place : places) {
        job.throwIfCancelled();
        cursor.moveTo(place);
        line.clear();
        for (const std::size_t column : columns)
            cursor.cell(column).isNumber() ? line.digits(cursor.text(column))
                                           : line.text(cursor.text(column));
        text.append(line.bytes().substr(0, line.bytes().size() - 1)).append("\n"); // in place of the last tab
    }
    return text;
}

} // namespace wakeline
