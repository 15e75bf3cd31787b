#pragma once

#include "model/base/string_table.h"
#include "model/source/facts.h"
#include "parsers/perfetto/clocks.h"
#include "parsers/perfetto/sequence.h"
#include "parsers/perfetto/storage.h"

namespace wakeline::perfetto {

/// The values of TrackEvent's `type`, and then those of the records that an event's flows become.
enum class TrackAction : std::uint8_t { Other, Begin, End, Instant, Counter, Flow, FlowEnd };

/// A TrackEvent, as far as its fact needs. The rest stays in the file.
struct TrackRecord {
    Timestamp time = 0;
    ClockId clock = bootClock;
    Extent extent;
    const Interned* interned = nullptr;
    /// 0 for the thread's own track, or for none if there is no thread.
    std::uint64_t track = 0;
    /// A counter's value, the bits of a real one, or a flow's id.
    std::int64_t value = 0;
    NameId name = noName;
    Tid tid = unknownTid;
    Tid pid = unknownTid;
    TrackAction action = TrackAction::Other;
    bool isReal = false;
    bool followsLoss = false;
    /// Of a flow: how many records back its event is.
    std::uint16_t distance = 0;
    /// The number of its packet.
    std::uint32_t packet = 0;
};

struct Track {
    std::string name;
    std::uint64_t parent = 0;
    /// Its own, or those of its nearest ancestor that has them.
    Tid tid = unknownTid;
    Tid pid = unknownTid;
    bool isThread = false;
    bool isCounter = false;
    bool isIncremental = false;
    std::int64_t unit = 1;
};

/// The events that programs write through Perfetto's SDK, and their tracks. Each writer has its own order and
/// descriptors may come late, so they are collected and then sorted as one stream.
class TrackEvents {
public:
    void addDescriptor(std::string_view descriptor);
    /// `record` has what the packet gives: extent, interned strings, loss, and the time if `isTimed`.
    void addEvent(std::string_view event, TrackRecord record, bool isTimed, Sequence& sequence,
                  Diagnostics& diagnostics);
    void finish(const Clocks& clocks, Diagnostics& diagnostics);

    [[nodiscard]] std::size_t chunkCount() const { return (records_.size() + chunkSize - 1) / chunkSize; }
    void decode(std::size_t chunk, OriginId origin, StringCache& names, DecodedChunk& out) const;

    [[nodiscard]] const TrackRecord& operator[](std::uint32_t locator) const { return records_[locator]; }
    [[nodiscard]] const Track& trackOf(const TrackRecord& record) const;
    [[nodiscard]] bool isIncremental(std::uint64_t track) const {
        return tracks_.contains(track) && tracks_.at(track).isIncremental;
    }
    [[nodiscard]] std::string_view nameOf(const TrackRecord& record) const { return names_[record.name]; }

private:
    static constexpr std::size_t chunkSize = 4096;

    void inheritOwners();
    void nameCounters();
    void resolveCounters();
    [[nodiscard]] Fact factOf(const TrackRecord& record, StringCache& names) const;

    std::vector<TrackRecord> records_;
    std::map<std::uint64_t, Track> tracks_;
    Track undescribed_;
    StringTable names_;
};

} // namespace wakeline::perfetto
