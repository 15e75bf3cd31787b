#include "model/base/text.h"
#include "model/source/cut_notes.h"
#include "parsers/common/wire.h"
#include "parsers/io/memory_file.h"
#include "parsers/perfetto/machines.h"
#include "parsers/perfetto/packet_reader.h"
#include "parsers/perfetto/problems.h"
#include "parsers/perfetto/recording.h"
#include "parsers/perfetto/system_facts.h"

#include <fmt/core.h>

#include <set>
#include <utility>

namespace wakeline::perfetto {
namespace {

std::string nameOfKind(std::uint32_t kind) {
    std::string_view names =
        "4 inode_file_map 5 chrome_events 7 sys_stats 37 profile_packet 46 trigger 47 packages_list "
        "67 cpu_info 69 service_event 78 ui_state 89 trace_uuid "
        "117 generic_kernel_task_state_event 118 generic_kernel_cpu_freq_event "
        "120 generic_kernel_task_rename_event 122 generic_kernel_process_tree";
    while (!names.empty()) {
        const auto number = parseNumber<std::uint32_t>(takeUntil(names, ' '));
        if (const std::string_view name = takeUntil(names, ' '); number == kind)
            return std::string(name);
    }
    return fmt::format("kind {}", kind);
}

class Scanner {
public:
    Scanner(Recording& recording, Job& job)
        : recording_(recording), diagnostics_(recording.info.diagnostics), job_(job),
          system_(recording.info) {}

    void run() {
        scan(recording_.storage.file());
        if (isCut_)
            diagnostics_.add(Problem::TruncatedFile);
        for (const auto& [id, sequence] : sequences_)
            recording_.finalLosses[id] = sequence.drops + damage_ + (isCut_ ? 1 : 0);
        system_.finish();
        readCutNotes(cutNotes_, recording_.info);
        recording_.kernel = system_.kernel();
        recording_.info.figures.push_back({"packets", "Packets", packetCount_});
        describeMachines();
        reportNotShown();
    }

private:
    void scan(const InputFile& file) {
        PacketReader reader(file, job_);
        Packet packet;
        for (auto found = reader.next(packet); found != PacketReader::Found::End;
             found = reader.next(packet)) {
            if (found == PacketReader::Found::Damage) {
                noteDamage();
                continue;
            }
            isCut_ = isCut_ || (packet.isCut && depth_ == 0);
            take(packet);
            if (packet.isCut && !isCut_)
                noteDamage();
            if (depth_ == 0)
                job_.setProgress(reader.offset(), file.size());
        }
    }

    /// Nothing says whose packets these were, so every sequence may have lost some.
    void noteDamage(std::string_view detail = {}) {
        ++damage_;
        diagnostics_.add(problems::damagedPacket, 1, detail);
    }

    void unpack(const Packet& packet) {
        if (depth_ == deepestPackets)
            return noteDamage("Compressed packets are nested more than 2 deep.");
        std::string unpacked;
        const bool isSound = unpackPackets(packet, unpacked);
        const std::uint64_t damageBefore = damage_;
        ++depth_;
        scan(MemoryFile(std::move(unpacked)));
        --depth_;
        if (!isSound && !packet.isPayloadCut && damage_ == damageBefore)
            noteDamage("A compressed packet is unsound, or unpacks to more than 256 MiB.");
    }

    void take(const Packet& packet) {
        ++number_;
        if (packet.holdsPackets())
            return unpack(packet);
        if (packet.isCut && packet.kind != FtraceEvents && (packet.isPayloadCut || packet.kind == NoPayload))
            return;
        // The recorder writes the machine after the payload, so a cut packet of another looks like the
        // host's.
        if (packet.isCut && packet.machine == 0 && machines_.size() > 1)
            return;
        if (machines_.insert(packet.machine).second && machines_.size() > mostMachines)
            throw Error(fmt::format("it holds more than {} machines", mostMachines));
        if (packet.machine != recording_.machine)
            return packet.machine == 0 ? takeFromHost(packet) : void();
        ++packetCount_;
        // The recorder writes the sequence last, so a cut takes it first.
        if (packet.isCut && !packet.sequence && packet.kind == TrackEvent && !sequences_.contains(0))
            return;
        const bool borrowsSequence =
            packet.isCut && packet.kind == FtraceEvents && !recording_.bundles.empty();
        const std::uint32_t id =
            packet.sequence.value_or(borrowsSequence ? recording_.bundles.back().sequence : 0);
        Sequence& sequence = updateSequence(id, packet);
        TrackRecord timed;
        timed.packet = number_;
        readTime(packet, id, sequence, timed);

        switch (packet.kind) {
        case FtraceEvents:
            recording_.bundles.push_back(
                {keep(packet), &internedOf(sequence), id, sequence.drops + damage_, packet.isPayloadCut});
            break;
        case TrackEvent: addTrackEvent(packet, sequence, timed); break;
        case TrackDescriptor:
            recording_.trackEvents.addDescriptor(packet.payload);
            system_.addProcessDescriptor(bytesIn(packet.payload, 3));
            system_.addThreadDescriptor(bytesIn(packet.payload, 4));
            break;
        case ThreadDescriptor:
            system_.addThreadDescriptor(packet.payload);
            sequence.pid =
                static_cast<Tid>(numberIn(packet.payload, 1, static_cast<std::uint64_t>(unknownTid)));
            sequence.tid =
                static_cast<Tid>(numberIn(packet.payload, 2, static_cast<std::uint64_t>(unknownTid)));
            sequence.latestMicroseconds = numberIn(packet.payload, 6);
            break;
        case ProcessDescriptor: system_.addProcessDescriptor(packet.payload); break;
        case ProcessTree: system_.addProcessTree(packet.payload); break;
        case MachineInfo: system_.addSystemInfo(packet.payload); break;
        case FtraceStats: system_.addFtraceStats(packet.payload, recording_.lossCounters); break;
        case TraceConfig: recording_.lossCounters.addConfig(packet.payload); break;
        case TraceStats: recording_.lossCounters.addTraceStats(packet.payload); break;
        case ClockSnapshot: addSnapshot(packet.payload, id, sequence); break;
        case RemoteClockSync: remoteClocks_.add(packet.payload, recording_.clocks); break;
        case ModuleSymbols: recording_.addedSymbols.add(packet.payload); break;
        case PerfSample:
            recording_.platformEvents.addPerfSample(
                packet.payload, keep(packet), {timed.time, timed.clock, number_},
                sequence.defaults.sampledEvent, internedOf(sequence), diagnostics_);
            break;
        case NotesOfCut:
            if (const std::string_view text = bytesIn(packet.payload, 1); text.starts_with(cutNotePrefix))
                cutNotes_ += text;
            else
                ++notShown_[packet.kind];
            break;
        case NoPayload:
        case SynchronizationMarker: break;
        default: addPlatformPacket(packet, {timed.time, timed.clock, number_});
        }
    }

    /// The host's buffers hold the packets of all machines, and its choice of clock holds for all.
    void takeFromHost(const Packet& packet) {
        if (packet.kind == TraceConfig)
            recording_.lossCounters.addConfig(packet.payload);
        else if (packet.kind == TraceStats)
            recording_.lossCounters.addTraceStats(packet.payload);
        else if (const auto primary = packet.kind == ClockSnapshot ? numberIn(packet.payload, 2) : 0)
            recording_.clocks.setPrimary(static_cast<std::uint32_t>(primary));
    }

    void describeMachines() {
        MachineLinks& links = recording_.info.links;
        if (machines_.size() > 1)
            std::ranges::transform(machines_, std::back_inserter(links.machinesInFile), nameOfMachine);
        links.toFileClock = remoteClocks_.distanceToHost(recording_.clocks.primary());
    }

    void addPlatformPacket(const Packet& packet, PlatformEvents::Stamp stamp) {
        using Kind = PlatformEvents::Kind;
        PlatformEvents& events = recording_.platformEvents;
        const std::string_view payload = packet.payload;
        switch (packet.kind) {
        case FrameTimeline: return events.addFrame(payload, keep(packet), stamp);
        case AndroidLog: return events.addLog(payload, keep(packet), number_);
        case ProcessStats:
            return events.addSamples(Kind::ProcessStats, samplesOfProcessStats(payload), stamp);
        case Battery: return events.addSamples(Kind::Battery, samplesOfBattery(payload), stamp);
        case Rails: return events.addSamples(Kind::PowerRails, rails_.samplesOf(payload, stamp.time), stamp);
        case SystemStats:
            if (const std::vector<Sample> samples = samplesOfSystemStats(payload); !samples.empty())
                return events.addSamples(Kind::SystemStats, samples, stamp);
            [[fallthrough]];
        default: ++notShown_[packet.kind];
        }
    }

    Sequence& updateSequence(std::uint32_t id, const Packet& packet) {
        const auto [entry, isNew] = sequences_.try_emplace(id);
        Sequence& sequence = entry->second;
        // A first packet also says that it follows a drop. A second start means two recordings joined.
        if (!isNew && (packet.followsDrop || packet.startsSequence)) {
            ++sequence.drops;
            sequence.hasState = false;
            sequence.interned = nullptr;
            diagnostics_.add(problems::droppedPackets, packet.startsSequence ? 0 : 1);
        }
        if (packet.clearsState) {
            sequence.hasState = true;
            sequence.interned = nullptr;
            sequence.defaults = {};
        }
        if (packet.defaults)
            sequence.defaults = readDefaults(*packet.defaults);
        intern(packet.internedData, sequence);
        return sequence;
    }

    void intern(std::string_view data, Sequence& sequence) {
        using enum InternedKind;
        for (Fields fields(data); fields.next();) {
            for (const InternedKind kind : {Category, EventName, AnnotationName, KernelSymbol, AnnotationText,
                                            FunctionName, BuildId, PathPiece, Frame, Callstack, Mapping}) {
                const bool isWhole = kind == Frame || kind == Callstack || kind == Mapping;
                if (fields.key() == bytesKey(static_cast<std::uint32_t>(kind)))
                    internedOf(sequence).strings.try_emplace({kind, numberIn(fields.bytes(), 1)},
                                                             isWhole ? fields.bytes()
                                                                     : bytesIn(fields.bytes(), 2));
            }
        }
    }

    static Sequence::Defaults readDefaults(std::string_view message) {
        Sequence::Defaults defaults;
        defaults.clock = static_cast<std::uint32_t>(numberIn(message, 58));
        defaults.sampledEvent = nameOfSampledEvent(message);
        for (Fields fields(bytesIn(message, 11)); fields.next();) {
            if (fields.key() == numberKey(11))
                defaults.track = fields.number();
            else if (fields.field() == 31)
                fields.forEachNumber([&](std::uint64_t track) { defaults.extraCounters.push_back(track); });
        }
        return defaults;
    }

    /// For every packet, since each one moves an incremental clock.
    void readTime(const Packet& packet, std::uint32_t id, Sequence& sequence, TrackRecord& record) {
        if (!packet.timestamp)
            return;
        const std::uint32_t clock = packet.clock != 0 ? packet.clock : sequence.defaults.clock;
        Sequence::ClockScale plain;
        const auto found = sequence.clocks.find(clock);
        Sequence::ClockScale& scale = found == sequence.clocks.end() ? plain : found->second;
        scale.latest = *packet.timestamp + (scale.isIncremental ? scale.latest : 0);
        record.clock = clock == 0 ? bootClock : clockOnSequence(clock, id);
        const __int128_t time = __int128_t{scale.latest} * scale.unitNs;
        // No other packet is worth a warning, and the platform's events take 0 for no time.
        if (packet.kind == TrackEvent || time <= timeLimit)
            record.time = clampedTime(time, diagnostics_);
    }

    void addSnapshot(std::string_view message, std::uint32_t id, Sequence& sequence) {
        std::vector<Clocks::Reading> readings;
        for (Fields fields(message); fields.next();) {
            if (fields.key() == numberKey(2) && fields.int32() > 0)
                recording_.clocks.setPrimary(fields.int32());
            if (fields.key() != bytesKey(1))
                continue;
            const auto clock = static_cast<std::uint32_t>(numberIn(fields.bytes(), 1));
            const Sequence::ClockScale& scale = sequence.clocks[clock] = {
                std::clamp<std::uint64_t>(numberIn(fields.bytes(), 4), 1, timeLimit),
                numberIn(fields.bytes(), 3) != 0, numberIn(fields.bytes(), 2)};
            const __int128_t time = std::min<__int128_t>(__int128_t{scale.latest} * scale.unitNs, timeLimit);
            readings.push_back({clockOnSequence(clock, id), static_cast<Timestamp>(time)});
            if (clock == bootClock)
                recording_.platformEvents.setStart({readings.back().time});
        }
        recording_.clocks.addSnapshot(std::move(readings));
    }

    void addTrackEvent(const Packet& packet, Sequence& sequence, TrackRecord record) {
        if (packet.needsState && !sequence.hasState)
            return diagnostics_.add(problems::missingState);
        const std::uint64_t losses = sequence.drops + damage_;
        record.followsLoss = std::exchange(sequence.lossesSeen, losses).value_or(losses) != losses;
        record.extent = keep(packet);
        record.interned = &internedOf(sequence);
        recording_.trackEvents.addEvent(packet.payload, record, packet.timestamp.has_value(), sequence,
                                        diagnostics_);
    }

    Interned& internedOf(Sequence& sequence) {
        if (sequence.interned == nullptr)
            sequence.interned = &recording_.interned.emplace_back();
        return *sequence.interned;
    }

    Extent keep(const Packet& packet) {
        return depth_ != 0 ? recording_.storage.spool(packet.payload)
                           : Extent{packet.payloadOffset, static_cast<std::uint32_t>(packet.payload.size())};
    }

    void reportNotShown() {
        constexpr std::size_t mostKinds = 100;
        std::string kinds;
        std::uint64_t total = 0;
        std::size_t listed = 0;
        for (const auto& [kind, count] : notShown_) {
            total += count;
            if (listed++ < mostKinds)
                kinds += fmt::format("{}{} ({})", kinds.empty() ? "" : ", ", nameOfKind(kind),
                                     groupedNumber(count));
        }
        diagnostics_.add(problems::packetsNotShown, total,
                         fmt::format("By kind: {}{}.", kinds, listed > mostKinds ? " and more" : ""));
    }

    Recording& recording_;
    Diagnostics& diagnostics_;
    Job& job_;
    SystemFacts system_;
    PowerRails rails_;
    RemoteClocks remoteClocks_;
    std::set<std::uint32_t> machines_{0};
    std::map<std::uint32_t, Sequence> sequences_;
    std::map<std::uint32_t, std::uint64_t> notShown_;
    std::string cutNotes_;
    /// Of the present packet, by which a cut finds it again.
    std::uint32_t number_ = 0;
    std::uint64_t packetCount_ = 0;
    std::uint64_t damage_ = 0;
    bool isCut_ = false;
    /// How many compressed packets are around the one being read.
    int depth_ = 0;
};

} // namespace

void scanPackets(Recording& recording, Job& job) {
    const ProgressStage stage(job, 0.1);
    Scanner(recording, job).run();
}

} // namespace wakeline::perfetto
