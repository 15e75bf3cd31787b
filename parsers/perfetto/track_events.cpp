#include "parsers/perfetto/track_events.h"

#include "model/base/job.h"
#include "model/source/android_names.h"
#include "parsers/common/wire.h"
#include "parsers/perfetto/event_catalog.h"
#include "parsers/perfetto/problems.h"

#include <fmt/core.h>

#include <bit>
#include <cmath>

namespace wakeline::perfetto {
namespace {

constexpr std::int64_t nsPerMicrosecond = 1000;

/// The fields of a TrackEvent that do not go straight into its record.
struct EventFields {
    std::string_view name;
    std::optional<std::uint64_t> track;
    std::optional<std::int64_t> microseconds;
    std::string_view legacy;
    std::vector<std::uint64_t> extraTracks;
    std::vector<std::uint64_t> extraValues;
    std::vector<std::pair<TrackAction, std::uint64_t>> flows;
    bool isBroken = false;
};

/// The older fields hold varints, and the newer ones fixed64. Either may be packed.
void readFlows(const Fields& field, EventFields& parts) {
    constexpr std::size_t mostFlows = 0xffff;
    const TrackAction action =
        field.field() == 36 || field.field() == 47 ? TrackAction::Flow : TrackAction::FlowEnd;
    const auto add = [&](std::uint64_t id) {
        if (parts.flows.size() < mostFlows)
            parts.flows.emplace_back(action, id);
    };
    if (field.field() < 47 || !field.isBytes())
        return field.forEachNumber(add);
    for (std::string_view ids = field.bytes(); ids.size() >= 8; ids.remove_prefix(8)) {
        std::uint64_t id = 0;
        for (std::size_t byte = 0; byte < 8; ++byte)
            id |= std::uint64_t{static_cast<unsigned char>(ids[byte])} << (8 * byte);
        add(id);
    }
}

EventFields readTrackEvent(std::string_view event, Sequence& sequence, TrackRecord& record) {
    EventFields parts;
    Fields fields(event);
    while (fields.next()) {
        switch (fields.key()) {
        case numberKey(9):
            record.action =
                fields.number() <= 4 ? static_cast<TrackAction>(fields.number()) : TrackAction::Other;
            break;
        case numberKey(11): parts.track = fields.number(); break;
        case bytesKey(23): parts.name = fields.bytes(); break;
        case numberKey(10):
            parts.name = record.interned->find(InternedKind::EventName, fields.number());
            break;
        case numberKey(30):
        case doubleKey(44):
            record.value = fields.int64();
            record.isReal = fields.field() == 44;
            break;
        case numberKey(1): parts.microseconds = sequence.latestMicroseconds += fields.number(); break;
        case numberKey(16): parts.microseconds = fields.int64(); break;
        case bytesKey(6): parts.legacy = fields.bytes(); break;
        case numberKey(31):
        case bytesKey(31):
            fields.forEachNumber([&](std::uint64_t one) { parts.extraTracks.push_back(one); });
            break;
        case numberKey(12):
        case bytesKey(12):
            fields.forEachNumber([&](std::uint64_t one) { parts.extraValues.push_back(one); });
            break;
        default:
            if (fields.field() == 36 || fields.field() == 42 || fields.field() == 47 || fields.field() == 48)
                readFlows(fields, parts);
        }
    }
    parts.isBroken = fields.isBroken();
    return parts;
}

/// From a letter of Chrome's JSON format.
TrackAction actionOfPhase(std::uint64_t phase) {
    if (phase == 'B' || phase == 'X')
        return TrackAction::Begin;
    if (phase == 'E')
        return TrackAction::End;
    return phase == 'I' || phase == 'i' || phase == 'R' ? TrackAction::Instant : TrackAction::Other;
}

} // namespace

void TrackEvents::addDescriptor(std::string_view descriptor) {
    Track& track = tracks_[numberIn(descriptor, 1)];
    for (Fields fields(descriptor); fields.next();) {
        const std::string_view entry = fields.bytes();
        switch (fields.key()) {
        case numberKey(5): track.parent = fields.number(); break;
        case bytesKey(2):
        case bytesKey(10):
        case bytesKey(13): track.name = entry; break;
        case bytesKey(4):
            track.tid = static_cast<Tid>(numberIn(entry, 2, static_cast<std::uint64_t>(unknownTid)));
            track.isThread = track.tid != unknownTid;
            [[fallthrough]];
        case bytesKey(3):
            track.pid = static_cast<Tid>(numberIn(entry, 1, static_cast<std::uint64_t>(unknownTid)));
            break;
        case bytesKey(8):
            track.isCounter = true;
            track.isIncremental = numberIn(entry, 5) != 0;
            track.unit = std::max<std::int64_t>(1, static_cast<std::int64_t>(numberIn(entry, 4)));
            if (const std::uint64_t builtIn = numberIn(entry, 1); track.name.empty())
                track.name = builtIn == 1 ? "thread time" : builtIn == 2 ? "thread instructions" : "counter";
            break;
        default: break;
        }
    }
}

void TrackEvents::addEvent(std::string_view event, TrackRecord record, bool isTimed, Sequence& sequence,
                           Diagnostics& diagnostics) {
    EventFields parts = readTrackEvent(event, sequence, record);
    if (parts.isBroken || (!isTimed && !parts.microseconds)) {
        ++sequence.drops;
        return diagnostics.add(parts.isBroken ? problems::damagedPacket : problems::untimedEvent);
    }
    if (parts.microseconds) {
        record.time = clampedTime(__int128_t{*parts.microseconds} * nsPerMicrosecond, diagnostics);
        record.clock = monotonicClock;
    }
    const std::uint64_t phase = record.action == TrackAction::Other ? numberIn(parts.legacy, 2) : 0;
    if (phase != 0)
        record.action = actionOfPhase(phase);
    if (parts.name.empty() && !parts.legacy.empty())
        parts.name = record.interned->find(InternedKind::EventName, numberIn(parts.legacy, 1));
    record.name = parts.name.empty() ? noName : names_.intern(parts.name).id;
    record.track = parts.track.value_or(sequence.defaults.track.value_or(0));
    record.tid = sequence.tid;
    record.pid = sequence.pid;
    records_.push_back(record);

    // A record holds one fact, so what else the event says becomes records of its own.
    record.followsLoss = false;
    for (std::size_t at = 0; at < parts.flows.size(); ++at) {
        TrackRecord& flow = records_.emplace_back(record);
        flow.action = parts.flows[at].first;
        flow.value = static_cast<std::int64_t>(parts.flows[at].second);
        flow.distance = static_cast<std::uint16_t>(at + 1);
        flow.isReal = false;
        flow.extent = {};
    }
    if (phase == 'X') {
        TrackRecord& end = records_.emplace_back(record);
        const auto length = std::max<std::int64_t>(0, static_cast<std::int64_t>(numberIn(parts.legacy, 3)));
        end.action = TrackAction::End;
        end.time = clampedTime(record.time + __int128_t{length} * nsPerMicrosecond, diagnostics);
    }
    const std::vector<std::uint64_t>& extras =
        parts.extraTracks.empty() ? sequence.defaults.extraCounters : parts.extraTracks;
    record.action = TrackAction::Counter;
    record.name = noName;
    record.isReal = false;
    record.extent = {};
    for (std::size_t at = 0; at < std::min(extras.size(), parts.extraValues.size()); ++at) {
        record.track = extras[at];
        record.value = static_cast<std::int64_t>(parts.extraValues[at]);
        records_.push_back(record);
    }
}

const Track& TrackEvents::trackOf(const TrackRecord& record) const {
    const auto found = tracks_.find(record.track);
    return found == tracks_.end() ? undescribed_ : found->second;
}

void TrackEvents::inheritOwners() {
    constexpr int mostAncestors = 64;
    for (auto& [uuid, track] : tracks_) {
        std::uint64_t parent = track.parent;
        for (int step = 0; step < mostAncestors && parent != 0 && track.pid == unknownTid; ++step) {
            const auto ancestor = tracks_.find(parent);
            if (ancestor == tracks_.end())
                break;
            track.tid = track.tid == unknownTid ? ancestor->second.tid : track.tid;
            track.pid = ancestor->second.pid;
            parent = ancestor->second.parent;
        }
    }
}

/// The model knows a counter by its process and name, so two tracks must not share both.
void TrackEvents::nameCounters() {
    std::map<std::pair<Tid, std::string>, std::vector<Track*>> namesakes;
    for (auto& [uuid, track] : tracks_) {
        if (track.isCounter)
            namesakes[{track.pid, track.name}].push_back(&track);
    }
    for (const auto& [key, tracks] : namesakes) {
        std::map<Tid, int> seen;
        for (std::size_t at = 0; tracks.size() > 1 && at < tracks.size(); ++at) {
            Track& track = *tracks[at];
            if (track.tid != unknownTid)
                track.name += fmt::format(" (thread {})", track.tid);
            if (const int count = ++seen[track.tid]; count > 1)
                track.name += fmt::format(" ({})", count);
        }
    }
}

/// Needs file order. A sum starts again when its sequence's state is cleared.
void TrackEvents::resolveCounters() {
    struct Sum {
        std::uint64_t whole = 0;
        double real = 0;
    };
    std::map<std::pair<const Interned*, std::uint64_t>, Sum> sums;
    for (TrackRecord& record : records_) {
        if (record.action != TrackAction::Counter)
            continue;
        const Track& track = trackOf(record);
        Sum alone;
        Sum& sum = track.isIncremental ? sums[{record.interned, record.track}] : alone;
        if (record.isReal) {
            sum.real += std::bit_cast<double>(record.value) * static_cast<double>(track.unit);
            record.value = std::bit_cast<std::int64_t>(sum.real);
        } else {
            sum.whole += static_cast<std::uint64_t>(record.value) * static_cast<std::uint64_t>(track.unit);
            record.value = static_cast<std::int64_t>(sum.whole);
        }
    }
}

void TrackEvents::finish(const Clocks& clocks, Diagnostics& diagnostics) {
    if (records_.size() >= noEvent)
        throw Error("it has more than 4 billion events");
    inheritOwners();
    nameCounters();
    resolveCounters();
    for (TrackRecord& record : records_)
        record.time = clocks.convert(record.clock, record.time, diagnostics);
    if (!std::ranges::is_sorted(records_, {}, &TrackRecord::time))
        std::ranges::stable_sort(records_, {}, &TrackRecord::time);
}

Fact TrackEvents::factOf(const TrackRecord& record, StringCache& names) const {
    const Track& track = trackOf(record);
    const Tid pid = record.track == 0 ? record.pid : track.pid;
    const bool begins = record.action == TrackAction::Begin;
    Fact fact;
    if (record.action == TrackAction::Other ||
        (record.isReal && !std::isfinite(std::bit_cast<double>(record.value))))
        return fact;
    fact.subjectName = names.intern(nameOf(record));
    if (record.action == TrackAction::Flow || record.action == TrackAction::FlowEnd) {
        fact.kind = record.action == TrackAction::Flow ? FactKind::FlowStep : FactKind::FlowEnd;
        fact.subject = record.distance;
        fact.setValue(record.value);
    } else if (record.action == TrackAction::Counter) {
        fact.kind = record.isReal ? FactKind::RealCounter : FactKind::Counter;
        fact.subject = pid;
        if (!track.name.empty() || record.name == noName)
            fact.subjectName =
                names.intern(track.name.empty() ? fmt::format("counter {}", record.track) : track.name);
        fact.setValue(record.value);
    } else if (track.isThread || (record.track == 0 && record.tid != unknownTid)) {
        fact.kind = begins                              ? FactKind::SpanBegin
                    : record.action == TrackAction::End ? FactKind::SpanEnd
                                                        : FactKind::Instant;
        fact.other = pid;
        fact.setRole(begins ? roleOfMarker(nameOf(record)) : MarkerRole::None);
    } else {
        fact.kind = begins                              ? FactKind::NestedBegin
                    : record.action == TrackAction::End ? FactKind::NestedEnd
                                                        : FactKind::AsyncInstant;
        fact.subject = pid;
        fact.otherName = names.intern(track.name);
        fact.setValue(static_cast<std::int64_t>(record.track));
    }
    return fact;
}

void TrackEvents::decode(std::size_t chunk, OriginId origin, StringCache& names, DecodedChunk& out) const {
    for (std::size_t at = chunk * chunkSize; at < std::min(records_.size(), (chunk + 1) * chunkSize); ++at) {
        const TrackRecord& record = records_[at];
        const Tid owner = trackOf(record).tid;
        out.events.push_back({record.time, static_cast<std::uint32_t>(at),
                              owner != unknownTid ? owner : record.tid, trackEventType, origin,
                              record.followsLoss ? unknownLoss : 0, factOf(record, names)});
        if (out.events.back().fact.kind == FactKind::None)
            out.diagnostics.add(problems::trackEventsNotDrawn);
    }
}

} // namespace wakeline::perfetto
