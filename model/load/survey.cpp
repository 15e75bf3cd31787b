#include "model/load/survey.h"

#include "model/base/memory_guard.h"

#include <atomic>
#include <map>

namespace wakeline {
namespace {

unsigned bitOf(FactGroup group) {
    return 1U << static_cast<unsigned>(group);
}

} // namespace

Providers::Providers(const SourceInfo& info, const std::vector<unsigned>& groupsOfOrigin)
    : buffers_(info.cpuCount + 1) {
    using GroupsOfBuffer = std::map<std::uint32_t, unsigned>;
    std::vector<GroupsOfBuffer> ofCpu(buffers_.size());
    GroupsOfBuffer anywhere;
    for (std::size_t index = 0; index < info.origins.size(); ++index) {
        const Origin origin = info.origins[index];
        ofCpu[std::min(origin.cpu, info.cpuCount)][origin.buffer] |= groupsOfOrigin[index];
        anywhere[origin.buffer] |= groupsOfOrigin[index];
    }
    const auto firstWith = [](const GroupsOfBuffer& buffers, FactGroup group, std::uint32_t otherwise) {
        const auto found = std::ranges::find_if(
            buffers, [&](const auto& entry) { return (entry.second & bitOf(group)) != 0; });
        return found == buffers.end() ? otherwise : found->first;
    };
    const std::uint32_t usual = firstWith(anywhere, FactGroup::Switches, 0);
    for (std::size_t cpu = 0; cpu < buffers_.size(); ++cpu) {
        const std::uint32_t schedule = firstWith(ofCpu[cpu], FactGroup::Switches, usual);
        for (std::size_t index = 0; index < factGroupCount; ++index) {
            const auto group = static_cast<FactGroup>(index);
            const bool isInSchedule = (ofCpu[cpu][schedule] & bitOf(group)) != 0;
            buffers_[cpu][index] = isInSchedule ? schedule : firstWith(ofCpu[cpu], group, schedule);
        }
    }
}

std::optional<std::uint32_t> onlyBufferInUse(const SourceInfo& info) {
    const std::uint32_t first = info.origins.empty() ? 0 : info.origins.front().buffer;
    if (std::ranges::any_of(info.origins, [&](Origin origin) { return origin.buffer != first; }))
        return std::nullopt;
    return first;
}

FactGroup groupOf(FactKind kind) {
    switch (kind) {
    case FactKind::SwitchIn:
    case FactKind::SwitchOut:
    case FactKind::Switch: return FactGroup::Switches;
    case FactKind::Waking:
    case FactKind::Wakeup: return FactGroup::Wakeups;
    case FactKind::Fork:
    case FactKind::NewThread:
    case FactKind::NewProcess: return FactGroup::Births;
    case FactKind::Rename: return FactGroup::Renames;
    case FactKind::Exec: return FactGroup::Execs;
    case FactKind::Exit: return FactGroup::Exits;
    case FactKind::Migrate: return FactGroup::Migrations;
    case FactKind::BlockedReason: return FactGroup::BlockedReasons;
    case FactKind::IrqBegin:
    case FactKind::IrqEnd: return FactGroup::Interrupts;
    case FactKind::SoftirqBegin:
    case FactKind::SoftirqEnd: return FactGroup::Softirqs;
    case FactKind::Frequency: return FactGroup::Frequencies;
    case FactKind::Idle: return FactGroup::IdleStates;
    case FactKind::CallBegin:
    case FactKind::CallEnd: return FactGroup::Calls;
    case FactKind::OwnMemory:
    case FactKind::OtherMemory:
    case FactKind::Counter:
    case FactKind::RealCounter: return FactGroup::Counters;
    case FactKind::BinderCall:
    case FactKind::BinderOneWay:
    case FactKind::BinderReply:
    case FactKind::BinderReceipt:
    case FactKind::BinderFailure:
    case FactKind::FlowStep:
    case FactKind::FlowEnd:
    case FactKind::AsyncBegin:
    case FactKind::AsyncEnd:
    case FactKind::NestedBegin:
    case FactKind::NestedEnd:
    case FactKind::SpanBegin:
    case FactKind::SpanEnd:
        return FactGroup::Markers;
        // Instants pair with nothing, so those of every buffer count.
    case FactKind::Unreadable:
    case FactKind::Instant:
    case FactKind::AsyncInstant:
    case FactKind::None: break;
    }
    return FactGroup::None;
}

Survey Survey::take(const TraceSource& source, Job& job) {
    const SourceInfo& info = source.info();
    Survey survey;
    std::vector<std::pair<std::size_t, std::size_t>> chunks;
    for (std::size_t stream = 0; stream < info.streams.size(); ++stream) {
        survey.earliestFrom.emplace_back(info.streams[stream].chunkCount, timeLimit);
        for (std::size_t chunk = 0; chunk < info.streams[stream].chunkCount; ++chunk)
            chunks.emplace_back(stream, chunk);
    }

    const ProgressStage stage(job, 0.3);
    Dictionaries unused;
    std::vector<std::unique_ptr<ChunkDecoder>> decoders(job.threads());
    std::vector<DecodedChunk> scratch(job.threads());
    std::vector<std::atomic<unsigned>> groupsOfOrigin(info.origins.size());
    parallelFor(job, chunks.size(), [&](std::size_t item, unsigned worker) {
        if (!decoders[worker])
            decoders[worker] = source.makeDecoder(unused);
        const auto [stream, chunk] = chunks[item];
        DecodedChunk& decoded = scratch[worker];
        decoded.events.clear();
        decoders[worker]->decode(stream, chunk, decoded);
        watchMemory();
        Timestamp earliest = timeLimit;
        for (const DecodedEvent& event : decoded.events) {
            earliest = std::min(earliest, event.time);
            std::atomic<unsigned>& groups = groupsOfOrigin[event.origin];
            if (const unsigned bit = bitOf(groupOf(event.fact.kind)); (groups & bit) == 0)
                groups |= bit;
        }
        survey.earliestFrom[stream][chunk] = earliest;
        job.setProgress(item, chunks.size());
    });

    for (std::vector<Timestamp>& earliest : survey.earliestFrom) {
        for (std::size_t chunk = earliest.size(); chunk > 1; --chunk)
            earliest[chunk - 2] = std::min(earliest[chunk - 2], earliest[chunk - 1]);
    }
    survey.providers = Providers(info, {groupsOfOrigin.begin(), groupsOfOrigin.end()});
    return survey;
}

} // namespace wakeline
