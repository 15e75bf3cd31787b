#include "views/tracks/series_track.h"

namespace wakeline {

Pointed SeriesTrack::hitTest(const Probe& probe) const {
    const Series* samples = series();
    const std::size_t count =
        samples != nullptr ? samples->countBefore(trace_.events.firstFrom(probe.time + 1)) : 0;
    return count == 0 ? Pointed()
                      : Pointed{{}, samples->event(count - 1), nullptr, sampleText(*samples, count - 1)};
}

QString SeriesTrack::extremesText(const char* unit) const {
    const Series* samples = series();
    if (samples == nullptr || samples->empty())
        return {};
    const Series::Extremes extremes = samples->extremes(0, samples->size());
    const auto shortened = [](double value) {
        for (const auto& [size, suffix] : {std::pair(1e12, " T"), {1e9, " G"}, {1e6, " M"}}) {
            if (std::abs(value) >= size && std::abs(value) < 1e15)
                return QString::number(value / size, 'g', 4) + suffix;
        }
        return QString::number(value, 'g', 6);
    };
    return shortened(extremes.lowest) + " to " + shortened(extremes.highest) + unit;
}

void SeriesTrack::paintSeries(TrackPainter& painter, const Series& series, const Band& band) const {
    const QRgb colour = painter.theme().*colour_;
    constexpr int narrowestLabelled = 30;
    Series::Extremes scale = series.extremes(0, series.size());
    scale.add({floor_, floor_});
    const int line = painter.pixels(1);
    const auto yOf = [&](double value) {
        const double share = scale.highest > scale.lowest
                                 ? (scale.highest / 2 - value / 2) / (scale.highest / 2 - scale.lowest / 2)
                                 : 1;
        return static_cast<int>(std::clamp(share, 0.0, 1.0) * (band.height - line));
    };
    const QRgb fill = blend(painter.theme().background, colour, 64);
    struct Label {
        std::size_t sample;
        int left;
        int right;
    };
    std::vector<Label> steps;
    painter.strip().reset(band.canvas.width(), band.height);
    forEachColumn(series, band, [&](int x, std::size_t first, std::size_t last) {
        if (last == 0)
            return;
        const Series::Extremes here = series.extremes(std::max<std::size_t>(first, 1) - 1, last);
        const int top = yOf(here.highest);
        const int bottom = yOf(here.lowest) + line;
        if (here.highest > floor_ || scale.lowest < floor_)
            painter.strip().set(x, 0, top, last - first > 1 ? blend(fill, colour, 170) : colour, bottom,
                                fill);
        if (steps.empty() || series.value(steps.back().sample) != series.value(last - 1) ||
            here.highest != here.lowest)
            steps.push_back({last - 1, x, x});
        steps.back().right = x;
    });
    painter.strip().paint(band.canvas, band.top);
    for (const Label& step : steps) {
        if (step.right - step.left < painter.pixels(narrowestLabelled) || series.value(step.sample) == floor_)
            continue;
        const QImage& mask = painter.labels().mask(sampleText(series, step.sample));
        const int y = yOf(series.value(step.sample));
        if (mask.width() + painter.pixels(4) <= step.right - step.left)
            band.canvas.stamp(mask,
                              {step.left + painter.pixels(3),
                               band.top + (y >= mask.height() ? y - mask.height() : y + line)},
                              mask.width(), painter.theme().text);
    }
}

} // namespace wakeline
