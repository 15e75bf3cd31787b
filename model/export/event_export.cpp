#include "model/export/event_export.h"

#include "model/export/csv_writer.h"
#include "model/filter/event_matcher.h"
#include "model/trace/event_parts.h"

#include <condition_variable>
#include <map>
#include <mutex>

namespace wakeline {
namespace {

constexpr std::size_t eventsInCsvBatch = 32768;

/// Writes batches in order, whatever order they are finished in. A worker whose batch must wait leaves it
/// here and goes on; the one that brings the missing batch writes all that are ready.
class BatchQueue {
public:
    struct Batch {
        std::size_t number = 0;
        CsvWriter csv;
    };

    BatchQueue(const EventParts& parts, bool verbatim, const ByteSink& sink, Job& job)
        : parts_(parts), sink_(sink), job_(job), spare_(std::size_t{job.threads()} + 2, CsvWriter(verbatim)) {
    }

    /// Waits for a free buffer. Absent when no batch is left, or a worker has failed.
    std::optional<Batch> take() {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return !spare_.empty() || taken_ == parts_.count(); });
        if (taken_ == parts_.count())
            return std::nullopt;
        Batch batch{taken_++, std::move(spare_.back())};
        spare_.pop_back();
        return batch;
    }

    void finish(Batch batch) {
        std::unique_lock lock(mutex_);
        ready_.emplace(batch.number, std::move(batch.csv));
        // While a batch is being written, it is in neither list and `written_` names it: nobody else writes.
        while (auto next = ready_.extract(written_)) {
            lock.unlock();
            job_.throwIfCancelled();
            sink_(next.mapped().bytes());
            next.mapped().clear();
            lock.lock();
            job_.setProgress(parts_.progressAfter(written_++));
            spare_.push_back(std::move(next.mapped()));
            changed_.notify_all();
        }
    }

    void abandon() {
        const std::lock_guard lock(mutex_);
        taken_ = parts_.count();
        changed_.notify_all();
    }

private:
    const EventParts& parts_;
    const ByteSink& sink_;
    Job& job_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<CsvWriter> spare_;
    std::map<std::size_t, CsvWriter> ready_;
    std::size_t taken_ = 0;
    std::size_t written_ = 0;
};

/// One worker's means of turning events into rows.
class EventWriter {
public:
    EventWriter(const Trace& trace, const EventView& view, const EventFilter* filter,
                const std::optional<TrackSet>& tracks)
        : trace_(trace), view_(view), tracks_(tracks), ownReader_(trace) {
        if (filter != nullptr)
            matcher_.emplace(*filter);
    }

    /// Returns the number of rows.
    [[gnu::flatten]] std::uint64_t write(EventRange events, CsvWriter& csv) {
        EventReader& reader = matcher_ ? matcher_->reader() : ownReader_;
        const std::size_t columns = view_.columns().size();
        std::uint64_t rows = 0;
        for (EventId event = events.first; event < events.last; ++event) {
            if (!view_.contains(event) ||
                (tracks_ && !tracks_->has(trace_.origin(event).cpu, reader.emitter(event))) ||
                (matcher_ && !matcher_->matches(event)))
                continue;
#pragma GCC unroll 7 // each column's type is then known at compile time
            for (std::size_t column = 0; column < EventView::firstFieldColumn; ++column)
                csv.cell(reader.column(event, static_cast<EventColumn>(column)));
            for (std::size_t column = EventView::firstFieldColumn; column < columns; ++column)
                csv.cell(view_.cell(reader, event, column));
            csv.endRow();
            ++rows;
        }
        return rows;
    }

private:
    const Trace& trace_;
    const EventView& view_;
    const std::optional<TrackSet>& tracks_;
    EventReader ownReader_;
    std::optional<EventMatcher> matcher_;
};

} // namespace

std::uint64_t exportEvents(const Trace& trace, const EventView& view, const EventFilter* filter,
                           const ExportRequest& request, const ByteSink& sink, Job& job) {
    CsvWriter header(request.verbatim);
    for (const ColumnInfo& column : view.columns())
        header.text(column.name);
    header.endRow();
    sink(header.bytes());

    const EventParts parts(trace.events.within(request.window), eventsInCsvBatch);
    BatchQueue queue(parts, request.verbatim, sink, job);
    std::atomic<std::uint64_t> rows = 0;
    runOnThreads(static_cast<unsigned>(std::min<std::size_t>(job.threads(), parts.count())), [&](unsigned) {
        try {
            EventWriter writer(trace, view, filter, request.tracks);
            while (auto batch = queue.take()) {
                job.throwIfCancelled();
                rows += writer.write(parts[batch->number], batch->csv);
                queue.finish(std::move(*batch));
            }
        } catch (...) {
            queue.abandon();
            throw;
        }
    });
    job.throwIfCancelled();
    return rows;
}

} // namespace wakeline
