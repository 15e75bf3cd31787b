#include "model/analysis/wait_distribution.h"

#include <algorithm>
#include <cmath>

namespace wakeline {

const WaitHistogram::Table WaitHistogram::table;

WaitHistogram::Table::Table() {
    edges.fill(std::numeric_limits<Duration>::max());
    edges[0] = 0;
    for (std::size_t bin = 1; bin < binCount; ++bin)
        edges[bin] = std::llround(std::pow(10.0L, static_cast<long double>(bin) / binsPerDecade));
    for (unsigned width = 1; width < firstBinOfWidth.size(); ++width)
        firstBinOfWidth[width] = static_cast<std::uint8_t>(
            std::ranges::upper_bound(edges, Duration{1} << (width - 1)) - edges.begin() - 1);
}

WaitTally::WaitTally(TimeRange range)
    : start_(range.start),
      stretchesPerTick_(WaitDistribution::stretches / (std::abs(static_cast<double>(range.length())) + 1)) {}

WaitDistribution WaitTally::sumOf(std::span<const WaitTally> tallies) {
    WaitDistribution sum;
    for (const WaitTally& tally : tallies) {
        for (std::size_t bound = 0; bound < sum.counts.size(); ++bound)
            sum.counts[bound] += tally.counts_[bound];
        for (std::size_t bin = 0; bin < WaitHistogram::binCount; ++bin)
            sum.histogram.counts[bin] += tally.histogram_.counts[bin];
    }
    for (std::size_t stretch = 0; stretch < WaitDistribution::stretches; ++stretch) {
        RankedWait peak;
        for (const WaitTally& tally : tallies)
            peak = std::min(peak, tally.peaks_[stretch]);
        if (peak.length >= 0)
            sum.peaks.push_back(peak.state);
    }
    return sum;
}

} // namespace wakeline
