#include "model/csv/event_export.h"

#include "model/csv/csv_writer.h"
#include "model/csv/named_events.h"
#include "model/query/type_names.h"

#include <condition_variable>
#include <mutex>

namespace wakeline {
namespace {

constexpr std::size_t batchEvents = 16384;
constexpr std::array<std::string_view, 7> commonColumns{"index", "ts_ns", "cpu",     "tid",
                                                        "comm",  "event", "instance"};

/// Lets workers that finish in any order write in the order of their batches.
class Turnstile {
public:
    /// Returns false if another worker failed.
    bool waitFor(std::size_t turn) {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return turn_ == turn || failed_; });
        return !failed_;
    }
    void next(bool failed = false) {
        const std::lock_guard lock(mutex_);
        ++turn_;
        failed_ = failed_ || failed;
        changed_.notify_all();
    }

private:
    std::mutex mutex_;
    std::condition_variable changed_;
    std::size_t turn_ = 0;
    bool failed_ = false;
};

/// One worker's means of turning events into rows.
class EventWriter {
public:
    EventWriter(const Trace& trace, const ExportRequest& request, const NamedEvents* named)
        : trace_(trace), request_(request), named_(named), reader_(trace.source->makeReader()),
          typeNames_(*trace.source), csv_(request.verbatim) {}

    /// Returns the number of rows, which replace those of the last call in bytes().
    std::uint64_t write(EventRange events) {
        csv_.clear();
        std::uint64_t rows = 0;
        for (EventId event = events.first; event < events.last; ++event)
            rows += write(event) ? 1U : 0U;
        return rows;
    }
    [[nodiscard]] std::string_view bytes() const { return csv_.bytes(); }

private:
    bool write(EventId event) {
        const RecordAddress address = trace_.events.address(event);
        if (request_.tracks &&
            !request_.tracks->has(info_.origins[address.origin].cpu, emitter(event, address.tid)))
            return false;
        if (named_ == nullptr) {
            details_.clear();
            reader_->appendText(address, details_);
            writeCommon(event, address).text(details_).endRow();
            return true;
        }
        const auto values = named_->values(address, *reader_);
        if (!values)
            return false;
        writeCommon(event, address);
        for (const FieldValue& value : *values)
            value.isNumber ? csv_.digits(value.text) : csv_.text(value.text);
        csv_.endRow();
        return true;
    }

    CsvWriter& writeCommon(EventId event, RecordAddress address) {
        const Origin origin = info_.origins[address.origin];
        csv_.number(event).number(trace_.events.time(event));
        origin.cpu == noCpu ? csv_.empty() : csv_.number(origin.cpu);
        address.tid == unknownTid ? csv_.empty() : csv_.number(address.tid);
        csv_.text(trace_.threadName(emitter(event, address.tid), event));
        return csv_.text(typeNames_[address.type]).text(info_.buffers[origin.buffer]);
    }

    /// Trace::emitter(), but quicker for events that come in order.
    ThreadId emitter(EventId event, Tid tid) {
        ThreadId& recent = recentThreads_[static_cast<std::uint32_t>(tid) % recentThreads_.size()];
        if (recent == noThread || trace_.threads[recent].tid != tid ||
            event >= trace_.threads[recent].lastEvent)
            recent = trace_.emitter(event);
        return recent;
    }

    const Trace& trace_;
    const SourceInfo& info_ = trace_.info();
    const ExportRequest& request_;
    const NamedEvents* named_;
    std::unique_ptr<RecordReader> reader_;
    TypeNames typeNames_;
    CsvWriter csv_;
    std::string details_;
    std::array<ThreadId, 1024> recentThreads_{};
};

void writeHeader(const ExportRequest& request, const NamedEvents* named, const ByteSink& sink) {
    CsvWriter csv(request.verbatim);
    for (const std::string_view column : commonColumns)
        csv.text(column);
    if (named == nullptr) {
        csv.text("details");
    } else {
        for (const std::string& field : named->columns())
            csv.text(std::ranges::find(commonColumns, field) == commonColumns.end() ? field
                                                                                    : "field_" + field);
    }
    csv.endRow();
    sink(csv.bytes());
}

} // namespace

std::uint64_t exportEvents(const Trace& trace, const ExportRequest& request, const ByteSink& sink, Job& job) {
    const EventRange events = trace.events.within(request.window);
    const auto named = request.eventName.empty()
                           ? nullptr
                           : std::make_unique<NamedEvents>(trace, request.eventName, events, job);
    writeHeader(request, named.get(), sink);

    const std::size_t batches = (events.size() + batchEvents - 1) / batchEvents;
    std::atomic<std::size_t> nextBatch = 0;
    Turnstile turnstile;
    std::uint64_t rows = 0;
    runOnThreads(static_cast<unsigned>(std::min<std::size_t>(job.threads(), batches)), [&](unsigned) {
        try {
            EventWriter writer(trace, request, named.get());
            for (std::size_t batch = nextBatch++; batch < batches; batch = nextBatch++) {
                job.throwIfCancelled();
                const std::size_t first = events.first + batch * batchEvents;
                const std::size_t last = std::min<std::size_t>(events.last, first + batchEvents);
                const std::uint64_t written =
                    writer.write({static_cast<EventId>(first), static_cast<EventId>(last)});
                if (!turnstile.waitFor(batch))
                    return;
                sink(writer.bytes());
                rows += written;
                job.setProgress(static_cast<double>(batch + 1) / static_cast<double>(batches));
                turnstile.next();
            }
        } catch (...) {
            turnstile.next(true);
            throw;
        }
    });
    return rows;
}

} // namespace wakeline
