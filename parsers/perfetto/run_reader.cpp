#include "parsers/perfetto/run_reader.h"

#include "model/base/text.h"
#include "parsers/common/wire.h"
#include "parsers/perfetto/varint_column.h"

namespace wakeline::perfetto {

Current occupantAfter(const PlainEvent& schedSwitch) {
    return {static_cast<Tid>(numberIn(schedSwitch.payload, 6, static_cast<std::uint64_t>(unknownTid))),
            static_cast<std::int32_t>(numberIn(schedSwitch.payload, 7)), schedSwitch.time,
            untilNul(bytesIn(schedSwitch.payload, 5))};
}

void RunReader::load(const BundleRun& run, Diagnostics& diagnostics) {
    std::size_t size = 0;
    for (const Bundle& bundle : run.bundles)
        size += bundle.extent.size;
    bytes_.resize(size + columnPadding);
    contents_.clear();
    char* at = bytes_.data();
    std::uint64_t stepsBack = 0;
    for (const Bundle& bundle : run.bundles) {
        blocks_.read(bundle.extent).copy(at, bundle.extent.size);
        const std::size_t firstDoubt = contents_.doubts.size();
        const BundleHeader header = contents_.add(
            {at, bundle.extent.size}, {bundle.interned, bundle.isCut, recording_.hasCompact}, diagnostics);
        if (header.times != bundle.times)
            throwFileChanged();
        at += bundle.extent.size;
        stepsBack += header.stepsBack;
        if (bundle.eventCount == 0) // its loss was passed on to a bundle that has a time
            contents_.doubts.resize(firstDoubt);
        if (bundle.lostBefore)
            contents_.doubts.push_back({bundle.times.start, -1});
        if (bundle.lostAfter)
            contents_.doubts.push_back({bundle.times.end + 1, -1});
    }
    if (contents_.size() != run.eventCount)
        throwFileChanged();

    diagnostics.add(Problem::OutOfOrder, stepsBack);
    if (stepsBack != 0 || run.bundles.size() > 1) {
        std::ranges::stable_sort(contents_.plain, {}, &PlainEvent::time);
        std::ranges::stable_sort(contents_.switches, {}, &CompactEvent::time);
        std::ranges::stable_sort(contents_.wakings, {}, &CompactEvent::time);
    }
    contents_.plain.emplace_back().time = never;
    contents_.switches.emplace_back().time = never;
    contents_.wakings.emplace_back().time = never;

    std::ranges::sort(contents_.doubts, {}, &TimeRange::start);
    nextDoubt_ = 0;
    nextDoubtTime_ = contents_.doubts.empty() ? never : contents_.doubts.front().start;
    doubtfulUntil_ = -1;
    const Occupant<std::string>* occupant = run.occupant;
    atStart_ = occupant == nullptr
                   ? Current()
                   : Current{occupant->tid, occupant->priority, occupant->since, occupant->comm};
}

bool RunReader::passDoubts(Timestamp time) {
    const std::vector<TimeRange>& doubts = contents_.doubts;
    bool isAfterLoss = time <= doubtfulUntil_;
    for (; nextDoubt_ < doubts.size() && doubts[nextDoubt_].start <= time; ++nextDoubt_) {
        isAfterLoss = true;
        doubtfulUntil_ = std::max(doubtfulUntil_, doubts[nextDoubt_].end);
    }
    nextDoubtTime_ = time <= doubtfulUntil_       ? time
                     : nextDoubt_ < doubts.size() ? doubts[nextDoubt_].start
                                                  : never;
    return isAfterLoss;
}

} // namespace wakeline::perfetto
