#include "views/panels/wait_chart.h"

#include "model/base/text.h"
#include "views/common/wording.h"

#include <cmath>

namespace wakeline {

Chart::Axis WaitChart::axisOfLengths(double from, double to, double mostLabels) const {
    return Axis::ofDecades(std::floor(from) - 0.1, std::ceil(to) + 0.1, mostLabels,
                           [this](Duration length) { return clock_.exactDuration(length); });
}

void WaitChart::showHistograms(const std::vector<Histogram>& histograms, const std::string& noun) {
    Picture picture{.title = histograms.size() == 1 ? "Waits by length" : "",
                    .binWidth = 1.0 / WaitHistogram::binsPerDecade};
    Series::Extremes bins;
    for (const Histogram& histogram : histograms) {
        picture.histograms.push_back(
            {histogram.name, {histogram.bins.counts.begin(), histogram.bins.counts.end()}});
        for (std::size_t bin = 0; bin < WaitHistogram::binCount; ++bin) {
            if (histogram.bins.counts[bin] != 0)
                bins.add({static_cast<double>(bin), static_cast<double>(bin + 1)});
        }
    }
    if (bins.highest < 0)
        return draw({qt("No " + noun + "s")});
    picture.x = axisOfLengths(bins.lowest * picture.binWidth, bins.highest * picture.binWidth, 3.5);
    picture.toolTip = [this, histograms, noun](std::size_t bin) {
        QString text = qt(clock_.roundedDuration(WaitHistogram::edge(bin)) + " to " +
                          clock_.roundedDuration(WaitHistogram::edge(bin + 1)));
        for (const Histogram& histogram : histograms)
            text += '\n' + (histograms.size() > 1 ? histogram.name + ": " : "") +
                    qt(counted(histogram.bins.counts[bin], noun));
        return text;
    };
    draw(std::move(picture));
}

void WaitChart::showWaits(const std::vector<TimeRange>& waits, TimeRange range) {
    if (waits.empty())
        return draw({"No waits"});
    Picture picture{"Longest over time", Axis::ofTime(clock_, range)};
    Series::Extremes decades;
    for (const TimeRange wait : waits) {
        const double height = std::log10(static_cast<double>(std::max<Duration>(1, wait.length())));
        picture.points << QPointF(Axis::placeOfTime(wait.start, range), height);
        decades.add({height, height});
    }
    picture.y = axisOfLengths(decades.lowest, decades.highest, 5.5);
    picture.toolTip = [this, waits](std::size_t index) {
        return qt(clock_.exactDuration(waits[index].length()) + " at " +
                  clock_.timeWithUnit(waits[index].start));
    };
    draw(std::move(picture));
}

} // namespace wakeline
