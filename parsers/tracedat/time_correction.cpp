#include "parsers/tracedat/time_correction.h"

#include <algorithm>
#include <limits>

namespace wakeline::tracedat {
namespace {

std::uint64_t scaled(std::uint64_t time, std::uint64_t multiplier, std::uint64_t shift) {
    return static_cast<std::uint64_t>(__uint128_t{time} * multiplier >> std::min<std::uint64_t>(shift, 127));
}

} // namespace

std::uint64_t TimeCorrection::readGuestShift(Cursor& option) {
    const std::uint64_t host = option.u64();
    interpolates_ = (option.u32() & 1) != 0;
    std::vector<std::vector<Sample>> cpus;
    for (std::uint32_t left = option.u32(); left > 0; --left) {
        const std::uint32_t count = option.u32();
        if (count > option.remaining() / 24)
            throw EndOfData();
        std::vector<Sample>& samples = cpus.emplace_back(count);
        for (Sample& sample : samples)
            sample.time = option.u64();
        for (Sample& sample : samples)
            sample.offset = static_cast<std::int64_t>(option.u64());
        for (Sample& sample : samples)
            sample.scaling = option.u64();
    }
    const bool hasFractions = option.remaining() > 0;
    for (std::vector<Sample>& samples : cpus) {
        for (Sample& sample : samples)
            sample.fractionBits = hasFractions ? option.u64() : 0;
        std::ranges::stable_sort(samples, {}, &Sample::time);
        const auto isRepeat = [](const Sample& one, const Sample& other) { return one.time == other.time; };
        samples.erase(std::unique(samples.begin(), samples.end(), isRepeat), samples.end());
    }
    samplesOfCpu_ = std::move(cpus);
    return host;
}

void TimeCorrection::readCycleScale(Cursor& option) {
    const std::uint32_t multiplier = option.u32();
    shift_ = option.u32();
    multiplier_ = multiplier;
    // An offset follows, which trace-cmd does not apply either.
}

std::uint64_t TimeCorrection::shiftToHost(std::uint64_t time, const std::vector<Sample>& samples) const {
    if (samples.size() < 2)
        return samples.empty() ? time : time + static_cast<std::uint64_t>(samples.front().offset);
    const auto after =
        std::ranges::upper_bound(samples.begin() + 1, samples.end() - 1, time, {}, &Sample::time);
    const Sample& before = *std::prev(after);
    __int128_t correction = before.offset;
    if (interpolates_) {
        const __int128_t distance = after->time - before.time;
        const auto elapsed = static_cast<std::int64_t>(time - before.time);
        const auto drift = static_cast<std::int64_t>(__int128_t{after->offset} - before.offset);
        correction += (__int128_t{elapsed} * drift + distance / 2) / distance;
    }
    return scaled(time, before.scaling, before.fractionBits) + static_cast<std::uint64_t>(correction);
}

std::uint64_t TimeCorrection::apply(std::uint64_t time, std::uint32_t cpu, bool isTopBuffer) const {
    if (isTopBuffer && cpu < samplesOfCpu_.size())
        time = shiftToHost(time, samplesOfCpu_[cpu]);
    if (multiplier_ != 0)
        time = scaled(time, multiplier_, shift_);
    return time + offset_;
}

std::uint64_t TimeCorrection::spreadOfCpus() const {
    constexpr std::uint64_t steps = 8;
    std::uint64_t first = std::numeric_limits<std::uint64_t>::max();
    std::uint64_t last = 0;
    for (const std::vector<Sample>& samples : samplesOfCpu_) {
        first = samples.empty() ? first : std::min(first, samples.front().time);
        last = samples.empty() ? last : std::max(last, samples.back().time);
    }
    if (first > last)
        return 0;
    // Events also lie before and after the samples, where the CPUs' drifts are extrapolated.
    const std::uint64_t start = first - std::min(first, (last - first) / 2);
    std::uint64_t spread = 0;
    for (std::uint64_t step = 0; step <= 2 * steps; ++step) {
        std::vector<std::int64_t> times;
        for (std::uint32_t cpu = 0; cpu < samplesOfCpu_.size(); ++cpu)
            times.push_back(
                static_cast<std::int64_t>(apply(start + (last - first) / steps * step, cpu, true)));
        const auto [least, most] = std::ranges::minmax(times);
        spread = std::max(spread, static_cast<std::uint64_t>(most) - static_cast<std::uint64_t>(least));
    }
    return spread;
}

} // namespace wakeline::tracedat
