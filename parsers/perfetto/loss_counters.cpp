#include "parsers/perfetto/loss_counters.h"

#include "parsers/common/wire.h"
#include "parsers/perfetto/problems.h"
#include "parsers/perfetto/recording.h"

namespace wakeline::perfetto {

void LossCounters::addConfig(std::string_view message) {
    wasReadWhileRunning_ = numberIn(message, 8) != 0;
    for (Fields fields(message); fields.next();) {
        if (fields.key() != bytesKey(2))
            continue;
        const std::string_view source = bytesIn(fields.bytes(), 1);
        const bool choosesBufferByName = !bytesIn(source, 11).empty();
        if (bytesIn(source, 1) == "linux.ftrace" && !choosesBufferByName)
            ftraceBuffers_.insert(numberIn(source, 2));
    }
}

void LossCounters::addTraceStats(std::string_view message) {
    std::uint64_t buffer = 0;
    for (Fields fields(message); fields.next();) {
        if (fields.key() != bytesKey(1))
            continue;
        Totals& totals = chunks_[buffer++];
        totals = {std::max(totals.overwritten, numberIn(fields.bytes(), 3)),
                  std::max(totals.dropped, numberIn(fields.bytes(), 18))};
    }
}

void LossCounters::addCpuStats(std::string_view message, bool isStart) {
    const Totals totals{numberIn(message, 3), numberIn(message, 4) + numberIn(message, 8)};
    if (isStart)
        atStart_.try_emplace(numberIn(message, 1), totals);
    else
        atEnd_[numberIn(message, 1)] = totals;
}

void LossCounters::report(std::span<const Bundle> bundles, SourceInfo& info) const {
    reportKernelBuffers(bundles, info);
    reportRecorderBuffers(bundles, info);
}

void LossCounters::reportKernelBuffers(std::span<const Bundle> bundles, SourceInfo& info) const {
    std::set<std::uint64_t> markedCpus;
    for (const Bundle& bundle : bundles) {
        if (bundle.lostBefore || bundle.lostAfter)
            markedCpus.insert(bundle.cpu);
    }
    for (const auto& [cpu, end] : atEnd_) {
        const Totals start = atStart_.contains(cpu) ? atStart_.at(cpu) : Totals();
        const std::uint64_t overwritten = end.overwritten - std::min(start.overwritten, end.overwritten);
        const std::uint64_t dropped = end.dropped - std::min(start.dropped, end.dropped);
        info.diagnostics.add(problems::overwrittenEvents, overwritten);
        info.diagnostics.add(problems::droppedEvents, dropped);
        if (cpu >= maxCpus)
            continue;
        const Origin origin{static_cast<std::uint32_t>(cpu), 0};
        if (overwritten != 0 && !markedCpus.contains(cpu))
            info.countedLosses.push_back({CountedLoss::Kind::Overwritten, origin, addLosses(0, overwritten)});
        if (dropped != 0)
            info.countedLosses.push_back({CountedLoss::Kind::Dropped, origin, addLosses(0, dropped)});
    }
}

void LossCounters::reportRecorderBuffers(std::span<const Bundle> bundles, SourceInfo& info) const {
    bool hasWrapped = false;
    bool hasFilled = false;
    for (const auto& [buffer, totals] : chunks_) {
        if (!bundles.empty() && (ftraceBuffers_.empty() || ftraceBuffers_.contains(buffer))) {
            hasWrapped = hasWrapped || totals.overwritten != 0;
            hasFilled = hasFilled || totals.dropped != 0;
        }
    }
    // Newer recorders say where the bundle before ended, and a buffer that is read as it fills marks its
    // drops.
    const auto showsWhatWasOverwritten = [&](const Bundle& bundle) {
        return bundle.previousEnd != 0 || (wasReadWhileRunning_ && bundle.losses != 0);
    };
    if (hasWrapped && std::ranges::none_of(bundles, showsWhatWasOverwritten))
        info.countedLosses.push_back({CountedLoss::Kind::Overwritten, {noCpu, 0}, unknownLoss});
    if (hasFilled)
        info.countedLosses.push_back({CountedLoss::Kind::Dropped, {noCpu, 0}, unknownLoss});
}

} // namespace wakeline::perfetto
