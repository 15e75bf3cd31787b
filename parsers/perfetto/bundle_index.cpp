#include "parsers/perfetto/problems.h"
#include "parsers/perfetto/recording.h"

#include <tuple>
#include <utility>

namespace wakeline::perfetto {
namespace {

/// One sequence's view of one CPU, while losses are traced through the file.
struct Trail {
    /// Its last bundle with events, or failing that any.
    Bundle* last = nullptr;
    std::uint64_t losses = 0;
    bool owesLoss = false;
};

Timestamp earliestTime(const std::vector<Bundle>& bundles) {
    Timestamp earliest = timeLimit;
    for (const Bundle& bundle : bundles)
        earliest = bundle.cpu == noCpu ? earliest : std::min(earliest, bundle.times.start);
    return earliest;
}

/// A loss belongs to the next bundle of its sequence and CPU that has events, or else follows the last.
void placeLosses(Recording& recording) {
    const Timestamp earliest = earliestTime(recording.bundles);
    std::map<std::pair<std::uint32_t, std::uint32_t>, Trail> trails;
    std::uint64_t unreadable = 0;
    for (Bundle& bundle : recording.bundles) {
        if (bundle.cpu == noCpu) {
            if (!bundle.isCut && (bundle.eventCount != 0 || bundle.isDoubtful))
                ++unreadable;
            continue;
        }
        recording.info.cpuCount = std::max(recording.info.cpuCount, bundle.cpu + 1);
        Trail& trail = trails[{bundle.sequence, bundle.cpu}];
        // In a ring buffer that wrapped, each CPU's surviving data starts at another time.
        const bool startsLate = trail.last == nullptr && bundle.previousEnd > earliest;
        trail.owesLoss = trail.owesLoss || bundle.lostBefore || startsLate ||
                         (bundle.eventCount == 0 && bundle.isDoubtful);
        bundle.lostBefore = false;
        if (bundle.eventCount != 0) {
            const std::uint64_t losses = bundle.losses + unreadable;
            bundle.lostBefore = trail.owesLoss || trail.losses != losses;
            trail = {&bundle, losses};
        } else if (trail.last == nullptr) {
            trail.last = &bundle;
        }
    }
    // A CPU that never had an event, such as one that is offline, gets a gap only if the kernel reports one.
    for (const auto& [key, trail] : trails)
        trail.last->lostAfter =
            trail.owesLoss ||
            (trail.last->eventCount != 0 && trail.losses != recording.finalLosses[key.first] + unreadable);
    recording.info.diagnostics.add(problems::damagedPacket, unreadable,
                                   "A bundle of events names no valid CPU.");
    std::erase_if(recording.bundles, [](const Bundle& bundle) {
        return bundle.cpu == noCpu || (bundle.eventCount == 0 && !bundle.lostAfter && !bundle.isDoubtful);
    });
}

/// Several data sources can read one CPU, each at its own pace. Those with scheduling events share stream 0
/// of that CPU, since inference needs them together. The others get a few more, which keeps runs short.
std::map<std::uint32_t, std::size_t> streamsOfSequences(const std::vector<Bundle>& bundles) {
    constexpr std::size_t otherStreams = 4;
    std::map<std::uint32_t, std::size_t> streams;
    for (const Bundle& bundle : bundles) {
        if (bundle.hasSchedule)
            streams[bundle.sequence] = 0;
    }
    for (const Bundle& bundle : bundles)
        streams.try_emplace(bundle.sequence, 1 + streams.size() % otherStreams);
    return streams;
}

/// The first bundle, and those that overlap it or each other.
std::span<const Bundle> firstRun(std::span<const Bundle> bundles) {
    constexpr std::uint64_t mostBytes = 64 << 20;
    Timestamp end = bundles[0].times.end;
    std::uint64_t bytes = bundles[0].extent.size;
    std::size_t count = 1;
    for (; count < bundles.size() && bytes < mostBytes; ++count) {
        if (bundles[count].times.start >= end || bundles[count].clock != bundles[0].clock)
            break;
        end = std::max(end, bundles[count].times.end);
        bytes += bundles[count].extent.size;
    }
    return bundles.first(count);
}

const Occupant<std::string>* occupantAfterRun(const BundleRun& run) {
    const Occupant<std::string>* latest = nullptr;
    for (const Bundle& bundle : run.bundles) {
        if (bundle.lastSwitch && (latest == nullptr || latest->since <= bundle.lastSwitch->since))
            latest = &*bundle.lastSwitch;
    }
    const Timestamp since = latest != nullptr ? latest->since : -timeLimit;
    const bool isForgotten = std::ranges::any_of(run.bundles, [&](const Bundle& bundle) {
        return bundle.isDoubtful || (bundle.lostBefore && bundle.times.start > since) ||
               (bundle.lostAfter && bundle.times.end >= since);
    });
    return isForgotten ? nullptr : latest != nullptr ? latest : run.occupant;
}

std::vector<BundleRun> runsOf(std::span<const Bundle> bundles, const Clocks& clocks) {
    std::vector<BundleRun> runs;
    std::uint64_t locator = 0;
    Diagnostics unused;
    for (BundleRun run; !bundles.empty(); bundles = bundles.subspan(run.bundles.size())) {
        Timestamp end = -timeLimit;
        for (const Bundle& bundle : run.bundles)
            end = std::max(end, bundle.times.end);
        const bool follows =
            !runs.empty() && end <= bundles[0].times.start && run.bundles[0].clock == bundles[0].clock;
        run.notBefore =
            follows ? std::max(run.notBefore, clocks.convert(bundles[0].clock, end, unused)) : -timeLimit;
        run.occupant = follows ? occupantAfterRun(run) : nullptr;
        run.bundles = firstRun(bundles);
        run.firstLocator = static_cast<std::uint32_t>(locator);
        for (const Bundle& bundle : run.bundles)
            locator += bundle.eventCount;
        if (locator >= noEvent)
            throw Error("it has more than 4 billion events");
        run.eventCount = static_cast<std::uint32_t>(locator - run.firstLocator);
        runs.push_back(run);
    }
    return runs;
}

} // namespace

void indexBundles(Recording& recording) {
    placeLosses(recording);
    const std::map<std::uint32_t, std::size_t> streamOfSequence = streamsOfSequences(recording.bundles);
    // Sorting keys moves each bundle only once. Ties in time go to the lower CPU, then keep file order.
    std::vector<std::tuple<std::uint32_t, std::size_t, Timestamp, std::size_t>> order;
    order.reserve(recording.bundles.size());
    for (const Bundle& bundle : recording.bundles)
        order.emplace_back(bundle.cpu, streamOfSequence.at(bundle.sequence), bundle.times.start,
                           order.size());
    std::ranges::sort(order);
    std::vector<Bundle> sorted;
    sorted.reserve(order.size());
    for (const auto& [cpu, stream, start, index] : order)
        sorted.push_back(std::move(recording.bundles[index]));
    recording.bundles = std::move(sorted);

    const auto streamAt = [&](std::size_t at) {
        return std::pair(std::get<0>(order[at]), std::get<1>(order[at]));
    };
    for (std::size_t first = 0, last = 0; first < order.size(); first = last) {
        while (last < order.size() && streamAt(last) == streamAt(first))
            ++last;
        const auto origin = static_cast<OriginId>(recording.streams.size());
        recording.streams.push_back(
            runsOf(std::span(recording.bundles).subspan(first, last - first), recording.clocks));
        recording.info.origins.push_back({recording.bundles[first].cpu, 0});
        recording.info.streams.push_back({recording.streams.back().size(), origin});
    }
}

} // namespace wakeline::perfetto
