#include "model/analysis/distribution.h"

#include <cmath>

namespace wakeline {
namespace {

void addToBin(const Distribution::Sample& sample, Distribution::Bin& bin) {
    if (bin.count == 0 || sample.value < bin.least.value)
        bin.least = sample;
    if (bin.count == 0 || sample.value > bin.greatest.value)
        bin.greatest = sample;
    ++bin.count;
}

std::vector<Distribution::Sample> extremesOverTime(std::span<const Distribution::Sample> samples) {
    std::vector<Distribution::Bin> stretches(Distribution::mostPoints / 2);
    const Timestamp first = samples.front().start;
    const double perTick =
        static_cast<double>(stretches.size()) / (static_cast<double>(samples.back().start - first) + 1);
    for (const Distribution::Sample& sample : samples) {
        const auto stretch = static_cast<std::size_t>(static_cast<double>(sample.start - first) * perTick);
        addToBin(sample, stretches[std::min(stretch, stretches.size() - 1)]);
    }
    std::vector<Distribution::Sample> points;
    for (const Distribution::Bin& stretch : stretches) {
        if (stretch.count != 0)
            points.push_back(stretch.greatest);
        if (stretch.least.source != stretch.greatest.source)
            points.push_back(stretch.least);
    }
    return points;
}

} // namespace

std::size_t placeOfPercentile(std::size_t count, double percent) {
    // 99.9 % of 1,000 must be 999, although its product in binary is a little more.
    const double rank = std::ceil(static_cast<double>(count) * percent / 100 * (1 - 1e-14));
    return std::clamp<std::size_t>(static_cast<std::size_t>(rank), 1, count) - 1;
}

Spread Spread::of(std::vector<std::int64_t> values) {
    Spread spread{values.size()};
    if (values.empty())
        return spread;
    __int128_t sum = 0;
    for (const std::int64_t value : values)
        sum += value;
    spread.mean = static_cast<std::int64_t>((sum + values.size() / 2) / values.size());
    auto sorted = values.begin();
    for (const auto& [figure, percent] : {std::pair(&spread.min, 0),
                                          {&spread.p50, 50},
                                          {&spread.p90, 90},
                                          {&spread.p99, 99},
                                          {&spread.max, 100}}) {
        const auto place =
            values.begin() + static_cast<std::ptrdiff_t>(placeOfPercentile(values.size(), percent));
        std::nth_element(std::exchange(sorted, place), place, values.end());
        *figure = *place;
    }
    return spread;
}

Distribution Distribution::of(std::span<const Sample> samples) {
    constexpr std::int64_t widestEvenRatio = 100;
    Distribution result;
    if (samples.empty())
        return result;
    std::vector<std::int64_t> values(samples.size());
    std::ranges::transform(samples, values.begin(), &Sample::value);
    result.spread = Spread::of(std::move(values));
    const Spread& spread = result.spread;
    result.isLogarithmic =
        spread.max / widestEvenRatio > std::max<std::int64_t>(1, spread.min > 0 ? spread.min : spread.p50);
    result.from = result.placeOf(spread.min);
    result.to = result.placeOf(spread.max);
    if (result.from == result.to) { // so that equal values make a bar in the middle
        const double margin = std::max(1.0, result.from / 10);
        result.from -= margin;
        result.to += margin;
    }
    result.bins.resize(binCount);
    for (const Sample& sample : samples)
        addToBin(sample, result.bins[result.binOf(sample.value)]);
    result.greatest = result.bins[result.binOf(spread.max)].greatest;
    result.points =
        samples.size() > mostPoints ? extremesOverTime(samples) : std::vector(samples.begin(), samples.end());
    return result;
}

double Distribution::placeOf(std::int64_t value) const {
    return isLogarithmic ? std::log10(static_cast<double>(std::max<std::int64_t>(1, value)))
                         : static_cast<double>(value);
}

std::size_t Distribution::binOf(std::int64_t value) const {
    return static_cast<std::size_t>(
        std::clamp<double>((placeOf(value) - from) / (to - from) * binCount, 0, binCount - 1));
}

} // namespace wakeline
