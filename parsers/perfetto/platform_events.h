#pragma once

#include "model/source/trace_source.h"
#include "parsers/perfetto/callstacks.h"
#include "parsers/perfetto/clocks.h"
#include "parsers/perfetto/event_catalog.h"
#include "parsers/perfetto/statistics.h"
#include "parsers/perfetto/storage.h"

#include <array>

namespace wakeline::perfetto {

/// What Android's services and Perfetto's probes write beside the kernel's events: frames, the log,
/// statistics and a profiler's samples. Each entry becomes one event, and all are sorted as one stream.
class PlatformEvents {
public:
    /// Each is a type of event. A profiler has one for each event that it samples.
    enum class Kind : std::uint8_t { Frame, Log, ProcessStats, SystemStats, Battery, PowerRails, PerfSample };
    /// Where and when a packet was written.
    struct Stamp {
        Timestamp time = 0;
        ClockId clock = bootClock;
        std::uint32_t packet = 0;
    };

    /// These take a packet's payload, and where it can be read again.
    void addFrame(std::string_view message, Extent extent, Stamp stamp);
    void addLog(std::string_view message, Extent extent, std::uint32_t packet);
    void addSamples(Kind kind, const std::vector<Sample>& samples, Stamp stamp);
    void addPerfSample(std::string_view message, Extent extent, Stamp stamp, std::string_view event,
                       const Interned& interned, Diagnostics& diagnostics);
    /// The log and SurfaceFlinger hand over their last entries from before the recording, which may be hours
    /// old. They are skipped.
    void setStart(Stamp stamp) { start_ = start_.value_or(stamp); }
    void finish(const Clocks& clocks, EventCatalog& catalog, Diagnostics& diagnostics);

    [[nodiscard]] std::size_t chunkCount() const { return (records_.size() + chunkSize - 1) / chunkSize; }
    void decode(std::size_t chunk, OriginId origin, StringCache& names, DecodedChunk& out) const;

    [[nodiscard]] std::vector<FieldValue> fields(std::uint32_t locator, BlockCache& blocks) const;
    void appendText(std::uint32_t locator, BlockCache& blocks, std::string& out) const;
    [[nodiscard]] std::uint32_t packetOf(std::uint32_t locator) const {
        return records_[locator].stamp.packet;
    }
    [[nodiscard]] bool isSample(TypeId type) const;
    void readStack(std::uint32_t locator, BlockCache& blocks, CallstackReader& callstacks,
                   RecordedStack& out) const;

private:
    static constexpr std::size_t chunkSize = 4096;
    static constexpr std::size_t kindCount = static_cast<std::size_t>(Kind::PerfSample);

    struct Record {
        Stamp stamp;
        /// Of a frame's start, a line of the log or a profiler's sample.
        Extent extent = {};
        /// A counter's value, or the cookie that pairs a frame's start and end.
        std::int64_t value = 0;
        /// Of an actual frame.
        std::optional<TimeRange> expected = {};
        /// Of a counter, a frame or the event that is sampled.
        NameId name = noName;
        Tid pid = unknownTid;
        Tid tid = unknownTid;
        Kind kind = Kind::Frame;
        /// Of a frame, its field in FrameTimelineEvent.
        std::uint8_t frameField = 0;
        bool isReal = false;
        /// Of a frame and its end.
        bool isActual = false;
        /// Of a frame's start and its end, the time of the end if there is one; else its own.
        Timestamp end = 0;
        const Interned* interned = nullptr;
    };
    /// A frame's process, token and layer.
    using FrameKey = std::tuple<Tid, std::int64_t, NameId>;

    void convertTimes(const Clocks& clocks, Diagnostics& diagnostics);
    void pairFrames();
    void skipEarlierEntries(Timestamp start, Diagnostics& diagnostics);
    [[nodiscard]] Fact factOf(const Record& record, StringCache& names) const;
    [[nodiscard]] std::vector<std::string> frameValues(const Record& record, std::string_view message) const;

    std::vector<Record> records_;
    /// By cookie.
    std::map<std::int64_t, FrameKey> frameKeys_;
    std::optional<Stamp> start_;
    std::array<TypeId, kindCount> types_{};
    std::map<NameId, TypeId> sampleTypes_;
    StringTable names_;
};

} // namespace wakeline::perfetto
