#include "parsers/common/wire.h"
#include "parsers/perfetto/recording.h"
#include "parsers/perfetto/run_reader.h"
#include "parsers/perfetto/varint_column.h"

#include <set>

namespace wakeline::perfetto {
namespace {

/// What a batch of bundles adds to the whole trace. Batches are merged in file order, so that the numbers of
/// types do not depend on the threads.
struct Findings {
    std::set<std::string, std::less<>> descriptors;
    std::set<std::uint32_t> numbers;
    std::map<std::string, EventType, std::less<>> generics;
    std::vector<std::vector<Clocks::Reading>> snapshots;
    Renames renames;
    bool hasCompact = false;
};

class Summariser {
public:
    Summariser(BlockCache& blocks, Findings& findings) : blocks_(blocks), findings_(findings) {}

    void summarise(Bundle& bundle) {
        bytes_.assign(blocks_.read(bundle.extent)).append(columnPadding, '\0');
        contents_.clear();
        const BundleHeader header = contents_.add({bytes_.data(), bundle.extent.size},
                                                  {.isCut = bundle.isCut, .onlyOutline = true}, unused_);
        bundle.eventCount = static_cast<std::uint32_t>(header.eventCount);
        bundle.isDoubtful = !contents_.doubts.empty() || header.stepsBack != 0;
        for (const std::string_view descriptor : header.descriptors)
            findings_.descriptors.emplace(descriptor);
        if (header.ownTime && header.bootTime && header.clock != bootClock)
            findings_.snapshots.push_back({{header.clock, *header.ownTime}, {bootClock, *header.bootTime}});
        if (header.cpu.value_or(maxCpus) >= maxCpus)
            return;
        bundle.cpu = static_cast<std::uint32_t>(header.cpu.value_or(0));
        bundle.clock = header.clock;
        bundle.times = header.times;
        bundle.previousEnd = header.previousEnd;
        bundle.lostBefore = header.followsLoss;
        notePlainEvents(bundle);
        noteCompactEvents(bundle);
    }

private:
    void notePlainEvents(Bundle& bundle) {
        const PlainEvent* lastSwitch = nullptr;
        for (const PlainEvent& event : contents_.plain) {
            if (event.number == genericType) {
                noteGeneric(event.payload);
                continue;
            }
            if (std::uint32_t& recent = recentNumbers_[event.number % recentNumbers_.size()];
                recent != event.number + 1) {
                recent = event.number + 1;
                findings_.numbers.insert(event.number);
            }
            if (event.number == switchType)
                lastSwitch = &event;
            else if (event.number == renameType)
                findings_.renames[{static_cast<Tid>(numberIn(event.payload, 1, event.tid)), event.time}] = {
                    std::string(bytesIn(event.payload, 2)), std::string(bytesIn(event.payload, 3))};
        }
        if (lastSwitch != nullptr)
            noteSwitch(occupantAfter(*lastSwitch), bundle);
    }

    void noteCompactEvents(Bundle& bundle) {
        if (!contents_.switches.empty()) {
            findings_.numbers.insert(switchType);
            noteSwitch(occupantAfter(contents_.switches.back(), contents_), bundle);
        }
        if (!contents_.wakings.empty())
            findings_.numbers.insert(wakingType);
        if (contents_.size() != contents_.plain.size())
            findings_.hasCompact = bundle.hasSchedule = true;
    }

    void noteGeneric(std::string_view payload) {
        const std::string_view name = bytesIn(payload, 1);
        auto entry = findings_.generics.find(name);
        if (entry == findings_.generics.end())
            entry = findings_.generics.emplace(name, EventType{std::string(name)}).first;
        entry->second.addGenericFields(payload);
    }

    static void noteSwitch(const Current& next, Bundle& bundle) {
        bundle.hasSchedule = true;
        if (!bundle.lastSwitch || bundle.lastSwitch->since <= next.since)
            bundle.lastSwitch = {next.tid, next.priority, next.since, std::string(next.comm)};
    }

    BlockCache& blocks_;
    Findings& findings_;
    std::string bytes_;
    BundleContents contents_;
    /// Damage is counted when the bundle is decoded.
    Diagnostics unused_;
    /// Payload numbers, plus one, that are known to be in the findings.
    std::array<std::uint32_t, 1024> recentNumbers_{};
};

void mergeFindings(std::vector<Findings>& batches, Recording& recording) {
    for (const Findings& findings : batches) {
        for (const std::string& descriptor : findings.descriptors)
            recording.catalog.addDescriptor(descriptor);
    }
    for (Findings& findings : batches) {
        for (const std::uint32_t number : findings.numbers)
            recording.catalog.addOccurrence(number);
        for (const auto& [name, generic] : findings.generics)
            recording.catalog.addGeneric(generic);
        for (std::vector<Clocks::Reading>& snapshot : findings.snapshots)
            recording.clocks.addSnapshot(std::move(snapshot));
        recording.renames.merge(findings.renames);
        recording.hasCompact = recording.hasCompact || findings.hasCompact;
    }
}

} // namespace

void summariseBundles(Recording& recording, Job& job) {
    constexpr std::size_t batchSize = 128;
    const ProgressStage stage(job, 0.1);
    std::vector<Findings> batches((recording.bundles.size() + batchSize - 1) / batchSize);
    std::vector<BlockCache> caches(job.threads(), BlockCache(recording.storage, 1));
    parallelFor(job, batches.size(), [&](std::size_t batch, unsigned worker) {
        Summariser summariser(caches[worker], batches[batch]);
        const std::size_t end = std::min(recording.bundles.size(), (batch + 1) * batchSize);
        for (std::size_t index = batch * batchSize; index < end; ++index) {
            job.throwIfCancelled();
            summariser.summarise(recording.bundles[index]);
        }
        job.setProgress(batch, batches.size());
    });
    mergeFindings(batches, recording);
}

} // namespace wakeline::perfetto
