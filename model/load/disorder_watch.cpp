#include "model/load/disorder_watch.h"

namespace wakeline {

void DisorderWatch::sawRun(Tid tid, std::uint32_t cpu, Timestamp time) {
    if (const auto found = threads_.find(tid); found != threads_.end())
        found->second = {found->second.strangeAt, time, cpu};
}

void DisorderWatch::sawWakeup(Tid tid, std::uint32_t cpu, Timestamp time) {
    if (const auto found = threads_.find(tid); found != threads_.end())
        found->second.wokenAt = cpu != found->second.cpu ? std::optional(time) : std::nullopt;
}

bool DisorderWatch::doubtsWakeup(Tid tid, TimeRange offCpu) const {
    const auto found = threads_.find(tid);
    const Signs signs = found == threads_.end() ? Signs() : found->second;
    return signs.wokenAt && *signs.wokenAt <= std::max(offCpu.start, signs.ranAt) + reach_ &&
           *signs.wokenAt <= signs.ranAt + (offCpu.end - *signs.wokenAt);
}

bool DisorderWatch::doubtsPreemption(Tid tid, TimeRange offCpu) const {
    const auto found = threads_.find(tid);
    return found != threads_.end() &&
           offCpu.start <= found->second.strangeAt + std::min(reach_, offCpu.length());
}

} // namespace wakeline
