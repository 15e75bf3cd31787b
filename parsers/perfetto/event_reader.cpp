#include "parsers/perfetto/event_reader.h"

#include "parsers/common/wire.h"
#include "parsers/perfetto/run_reader.h"
#include "parsers/perfetto/track_event_text.h"

#include <fmt/core.h>

namespace wakeline::perfetto {
namespace {

class EventReader final : public EventCopier {
public:
    explicit EventReader(const Recording& recording)
        : recording_(recording), cache_(recording.streams.size()), blocks_(recording.storage) {}

    void appendText(RecordAddress record, std::string& out) override {
        if (record.origin == recording_.platformOrigin)
            return namingFile([&] { recording_.platformEvents.appendText(record.locator, blocks_, out); });
        if (record.type == trackEventType)
            return appendTrackEventText(trackFields(record), out);
        read(record);
        values_.appendText(record.type, recording_.kernel, out);
    }

    std::vector<FieldValue> fields(RecordAddress record) override {
        if (record.origin == recording_.platformOrigin)
            return namingFile([&] { return recording_.platformEvents.fields(record.locator, blocks_); });
        if (record.type == trackEventType)
            return trackFields(record);
        read(record);
        return values_.fields();
    }

    std::vector<FieldValue> commonFields(RecordAddress record) override {
        const std::uint32_t flags = record.origin >= recording_.streams.size() ? noFlags : read(record);
        if (flags == noFlags)
            return {};
        return {{"common_flags", std::to_string(flags), true}};
    }

    std::string message(RecordAddress record) override {
        if (record.type != printType)
            return {};
        read(record);
        return std::string(values_.string(recording_.catalog[printType].indexOf("buf")));
    }

    void readStack(RecordAddress record, RecordedStack& out) override {
        namingFile([&] { recording_.platformEvents.readStack(record.locator, blocks_, callstacks_, out); });
    }

    CopiedEvent copy(RecordAddress record) override {
        const std::uint32_t flags = read(record);
        const Row& row = find(record);
        CopiedEvent copied{cache_[record.origin]->clock,
                           row.plain != nullptr ? row.plain->time : row.compact->time};
        if (row.plain == nullptr && row.type == switchType && record.tid == unknownTid) {
            const CompactEvent& event = *row.compact;
            copied.isCompact = true;
            copied.fields = varintField(2, event.stateOrTarget) + varintField(3, event.pid) +
                            varintField(4, event.priority) + bytesField(5, values_.string(NextComm)) +
                            varintField(6, 0);
            return copied;
        }
        if (record.tid != unknownTid)
            copied.fields += varintField(2, static_cast<std::uint64_t>(record.tid));
        if (flags != noFlags)
            copied.fields += varintField(5, flags);
        if (row.plain != nullptr) {
            copied.interned = row.plain->interned;
            copied.fields += row.plain->number == 0 ? "" : bytesField(row.plain->number, row.plain->payload);
            return copied;
        }
        std::string payload;
        const std::vector<EventField>& fields = recording_.catalog[row.type].fields;
        for (std::size_t at = 0; at < fields.size(); ++at) {
            if (const auto number = values_.number(at))
                payload += varintField(fields[at].number, static_cast<std::uint64_t>(*number));
            else if (fields[at].type == FieldType::Text)
                payload += bytesField(fields[at].number, values_.string(at));
        }
        copied.fields += bytesField(row.type, payload);
        return copied;
    }

private:
    /// One of the two events is set.
    struct Row {
        TypeId type = 0;
        const PlainEvent* plain = nullptr;
        const CompactEvent* compact = nullptr;
        Current previous = {};
    };
    struct CachedRun {
        CachedRun(const Recording& recording, BlockCache& blocks) : reader(recording, blocks) {}

        RunReader reader;
        std::uint32_t firstLocator = 0;
        ClockId clock = bootClock;
        std::vector<Row> rows;
    };

    template <typename Read>
    std::invoke_result_t<Read> namingFile(Read read) {
        try {
            return read();
        } catch (...) {
            rethrowNamingFile("read", recording_.storage.file().path());
        }
    }

    std::vector<FieldValue> trackFields(RecordAddress record) {
        const TrackRecord& event = recording_.trackEvents[record.locator];
        return namingFile(
            [&] { return trackEventFields(recording_.trackEvents, event, blocks_.read(event.extent)); });
    }

    void loadRun(RecordAddress record, CachedRun& cached) const {
        const BundleRun& run = *std::prev(std::ranges::upper_bound(
            recording_.streams[record.origin], record.locator, {}, &BundleRun::firstLocator));
        std::vector<Row>& rows = cached.rows;
        rows.clear();
        cached.firstLocator = run.firstLocator;
        cached.clock = run.bundles[0].clock;
        Diagnostics unused;
        cached.reader.load(run, unused);
        cached.reader.forEach(
            [&](const CompactEvent& event, const Current& current, bool) {
                rows.push_back({switchType, nullptr, &event, current});
            },
            [&](const CompactEvent& event, const Current&, bool) {
                rows.push_back({wakingType, nullptr, &event});
            },
            [&](const PlainEvent& event, bool) {
                rows.push_back({recording_.catalog.typeOf(event.number, event.payload), &event});
            });
    }

    const Row& find(RecordAddress record) {
        std::unique_ptr<CachedRun>& cached = cache_[record.origin];
        if (!cached)
            cached = std::make_unique<CachedRun>(recording_, blocks_);
        try {
            if (record.locator < cached->firstLocator ||
                record.locator - cached->firstLocator >= cached->rows.size())
                loadRun(record, *cached);
            const Row& row = cached->rows[record.locator - cached->firstLocator];
            if (row.type != record.type)
                throwFileChanged();
            return row;
        } catch (...) {
            rethrowNamingFile("read", recording_.storage.file().path());
        }
    }

    /// The name with which a thread came onto its CPU, unless it has been given another by `time`.
    [[nodiscard]] std::string_view nameAt(const Current& thread, Timestamp time) const {
        // Going by the old name passes over what the thread did to others, where the kernel gives no pid.
        std::string_view name = thread.comm;
        for (auto rename = recording_.renames.lower_bound({thread.tid, thread.since});
             rename != recording_.renames.end() && rename->first <= std::pair(thread.tid, time); ++rename) {
            if (rename->second.first == name)
                name = rename->second.second;
        }
        return name;
    }

    /// Fills `values_`, and returns the record's flags.
    std::uint32_t read(RecordAddress record) {
        const Row& row = find(record);
        const EventType& type = recording_.catalog[row.type];
        if (row.plain != nullptr) {
            values_.read(type, row.plain->payload, row.plain->interned);
            return row.plain->flags;
        }
        const CompactEvent& event = *row.compact;
        const Current named = occupantAfter(event, cache_[record.origin]->reader.contents());
        values_.reset(type);
        if (row.type == wakingType) {
            values_.set(WokenComm, named.comm);
            values_.set(WokenPid, named.tid);
            values_.set(WokenPrio, named.priority);
            values_.set(TargetCpu, static_cast<std::int32_t>(event.stateOrTarget));
            return event.flags;
        }
        if (row.previous.tid != unknownTid) {
            values_.set(PrevComm, nameAt(row.previous, event.time));
            values_.set(PrevPid, row.previous.tid);
            values_.set(PrevPrio, row.previous.priority);
        }
        values_.set(PrevState, event.stateOrTarget);
        values_.set(NextComm, named.comm);
        values_.set(NextPid, named.tid);
        values_.set(NextPrio, named.priority);
        return noFlags;
    }

    const Recording& recording_;
    /// By origin.
    std::vector<std::unique_ptr<CachedRun>> cache_;
    BlockCache blocks_;
    EventValues values_;
    CallstackReader callstacks_{recording_.addedSymbols};
};

} // namespace

std::unique_ptr<EventCopier> makeEventReader(const Recording& recording) {
    return std::make_unique<EventReader>(recording);
}

} // namespace wakeline::perfetto
