#include "parsers/perfetto/cut_packets.h"

#include "parsers/common/cut_text.h"
#include "parsers/common/wire.h"
#include "parsers/io/memory_file.h"

#include <set>

namespace wakeline::perfetto {
namespace {

/// The fields of a message for which `keeps` is true.
template <typename Keeps>
std::string fieldsWhere(std::string_view message, Keeps keeps) {
    std::string kept;
    for (Fields fields(message); fields.next();) {
        if (keeps(fields))
            kept += fields.whole();
    }
    return kept;
}

/// What the packets that were left out of one sequence have added to its running sums. The next one that is
/// kept takes that over.
struct Arrears {
    std::uint32_t defaultClock = 0;
    /// The TrackEventDefaults.
    std::string defaults;
    /// Only for incremental clocks.
    std::map<std::uint32_t, std::uint64_t> ofClock;
    std::map<std::uint64_t, std::uint64_t> ofCounter;
    std::uint64_t microseconds = 0;
};

class PacketCopier {
public:
    PacketCopier(const Recording& recording, const Cut& cut, Job& job)
        : recording_(recording), cut_(cut), job_(job) {
        for (EventId event = cut.events.first; event < cut.events.last; ++event) {
            const RecordAddress address = cut.trace.events.address(event);
            if (address.origin == recording.platformOrigin)
                wanted_.insert(recording.platformEvents.packetOf(address.locator));
            else if (address.origin >= recording.streams.size())
                wanted_.insert(recording.trackEvents[address.locator].packet);
        }
    }

    void run() {
        walk(recording_.storage.file(), 0);
        cut_.write(bytes_);
    }

private:
    /// It numbers the packets as the scanner does.
    void walk(const InputFile& file, int depth) {
        PacketReader reader(file, job_);
        Packet packet;
        for (auto found = reader.next(packet); found != PacketReader::Found::End;
             found = reader.next(packet)) {
            if (found == PacketReader::Found::Damage)
                continue;
            ++number_;
            if (std::string unpacked; packet.holdsPackets() && depth < deepestPackets) {
                unpackPackets(packet, unpacked);
                walk(MemoryFile(std::move(unpacked)), depth + 1);
            } else if (!packet.isCut && packet.machine == recording_.machine && packet.kind != FtraceEvents) {
                copy(packet);
            }
            if (depth == 0)
                job_.setProgress(reader.offset(), file.size());
        }
    }

    [[nodiscard]] bool isWanted(const Packet& packet) const {
        switch (packet.kind) {
        case ProcessTree:
        case ClockSnapshot:
        case TraceConfig:
        case ProcessDescriptor:
        case ThreadDescriptor:
        case TrackDescriptor:
        case MachineInfo:
        case PackagesList:
        case CpuInfo:
        case ModuleSymbols: return true;
        // The counts of losses are of the whole recording. The cut marks its own.
        case FtraceStats:
        case TraceStats:
        case NotesOfCut:
        case RemoteClockSync:
        case ZlibPackets:
        case ZstdPackets:
        case NoPayload: return false;
        case TrackEvent:
        case PerfSample:
        case FrameTimeline:
        case AndroidLog:
        case ProcessStats:
        case Battery:
        case Rails: return wanted_.contains(number_);
        default:
            return wanted_.contains(number_) ||
                   (packet.clock == 0 && packet.timestamp && isInWindow(bootClock, *packet.timestamp));
        }
    }

    [[nodiscard]] bool isInWindow(ClockId clock, std::uint64_t time) const {
        Diagnostics unused;
        return cut_.times.contains(recording_.clocks.convert(clock, clampedTime(time, unused), unused));
    }

    static void followState(const Packet& packet, Arrears& arrears) {
        if (packet.clearsState)
            arrears.ofCounter.clear();
        if (packet.clearsState || packet.defaults) {
            arrears.defaultClock = static_cast<std::uint32_t>(numberIn(packet.defaults.value_or(""), 58));
            arrears.defaults = bytesIn(packet.defaults.value_or(""), 11);
        }
        if (packet.kind == ThreadDescriptor)
            arrears.microseconds = 0;
    }

    static void followClocks(std::string_view snapshot, Arrears& arrears) {
        for (Fields fields(snapshot); fields.next();) {
            if (fields.key() == bytesKey(1) && numberIn(fields.bytes(), 3) != 0)
                arrears.ofClock[static_cast<std::uint32_t>(numberIn(fields.bytes(), 1))] = 0;
        }
    }

    /// Adds a track event's steps in time and in incremental counters to the arrears. If the event is kept,
    /// it gets those in place of its own.
    [[nodiscard]] std::string settleTrackEvent(std::string_view event, Arrears& arrears, bool isKept) const {
        const auto settle = [&](std::uint64_t& sum, std::uint64_t step) {
            return isKept ? std::exchange(sum, 0) + step : sum += step;
        };
        const auto settleCounter = [&](std::uint64_t track, std::uint64_t value) {
            return recording_.trackEvents.isIncremental(track) ? settle(arrears.ofCounter[track], value)
                                                               : value;
        };
        std::vector<std::uint64_t> extraTracks;
        for (const std::string_view message : {event, std::string_view(arrears.defaults)}) {
            const bool isKnown = !extraTracks.empty();
            for (Fields fields(message); !isKnown && fields.next();) {
                if (fields.field() == 31)
                    fields.forEachNumber([&](std::uint64_t track) { extraTracks.push_back(track); });
            }
        }
        std::string settled;
        std::size_t extra = 0;
        const auto addExtra = [&](std::uint64_t value) {
            settled += varintField(12, extra < extraTracks.size() ? settleCounter(extraTracks[extra++], value)
                                                                  : value);
        };
        for (Fields fields(event); fields.next();) {
            if (fields.key() == numberKey(1))
                settled += varintField(1, settle(arrears.microseconds, fields.number()));
            else if (fields.key() == numberKey(30))
                settled += varintField(
                    30, settleCounter(numberIn(event, 11, numberIn(arrears.defaults, 11)), fields.number()));
            else if (fields.field() == 12)
                fields.forEachNumber(addExtra);
            else
                settled += fields.whole();
        }
        return settled;
    }

    /// Absent if the packet needs none.
    std::optional<std::string> payloadOf(const Packet& packet, Arrears& arrears) const {
        const bool isKept = isWanted(packet);
        std::string payload;
        if (packet.kind == TrackEvent) {
            payload = settleTrackEvent(packet.payload, arrears, isKept);
        } else if (packet.kind == AndroidLog) {
            payload = fieldsWhere(packet.payload, [&](const Fields& line) {
                return line.key() == bytesKey(1) && isInWindow(realtimeClock, numberIn(line.bytes(), 5));
            });
        } else if (packet.kind == Rails && !isKept) { // the first one names the rails
            payload = fieldsWhere(packet.payload, [](const Fields& field) { return field.field() == 1; });
            return payload.empty() ? std::nullopt : std::optional(payload);
        } else if (isKept) {
            payload = packet.payload;
        }
        return isKept ? std::optional(payload) : std::nullopt;
    }

    void copy(const Packet& packet) {
        Arrears& arrears = arrears_[packet.sequence.value_or(0)];
        followState(packet, arrears);
        const std::optional<std::string> payload = payloadOf(packet, arrears);
        const bool setsState = packet.clearsState || packet.defaults || !packet.internedData.empty() ||
                               packet.followsDrop || packet.startsSequence;
        const bool isWritten = payload || (setsState && !wanted_.empty() && number_ < *wanted_.rbegin());
        std::optional<std::uint64_t> time = packet.timestamp;
        if (const auto late = arrears.ofClock.find(packet.clock != 0 ? packet.clock : arrears.defaultClock);
            time && late != arrears.ofClock.end())
            time = isWritten ? std::exchange(late->second, 0) + * time : late->second += *time;
        if (packet.kind == ClockSnapshot)
            followClocks(packet.payload, arrears);
        if (!isWritten)
            return;
        const std::string rest = fieldsWhere(packet.bytes, [&](const Fields& field) {
            return field.field() != packet.kind && field.field() != 8 && field.field() != 98;
        });
        bytes_ += bytesField(1, (time ? varintField(8, *time) : "") +
                                    (payload ? bytesField(packet.kind, *payload) : "") + rest);
        writeIfLong(cut_, bytes_);
    }

    const Recording& recording_;
    const Cut& cut_;
    Job& job_;
    std::set<std::uint32_t> wanted_;
    std::uint32_t number_ = 0;
    /// By sequence.
    std::map<std::uint32_t, Arrears> arrears_;
    std::string bytes_;
};

} // namespace

void copyOtherPackets(const Recording& recording, const Cut& cut, Job& job) {
    PacketCopier(recording, cut, job).run();
}

} // namespace wakeline::perfetto
