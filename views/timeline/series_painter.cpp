#include "views/timeline/series_painter.h"

namespace wakeline {

void SeriesPainter::prepare(const Theme& theme, const QFont& font, qreal pixelRatio) {
    theme_ = &theme;
    pixelRatio_ = pixelRatio;
    labels_.setFont(font, pixelRatio);
}

template <typename Take>
void SeriesPainter::forEachColumn(const Series& series, const LanePainter::Band& band, Take take) const {
    const TimeRange visible = band.scale.visible();
    std::size_t first = series.countBefore(trace_.events.firstFrom(visible.start));
    for (int x = 0; x < band.canvas.width(); ++x) {
        const Timestamp end = x + 1 == band.canvas.width() ? visible.end + 1 : band.scale.time(x + 1);
        const auto isBefore = [&](std::size_t offset) {
            return first + offset < series.size() && trace_.events.time(series.event(first + offset)) < end;
        };
        // Most columns hold few samples, so look near before looking far.
        std::size_t reach = 0;
        while (isBefore(reach))
            reach = 4 * reach + 1;
        const std::size_t last = first + partitionPoint(reach, isBefore);
        take(x, std::exchange(first, last), last);
    }
}

void SeriesPainter::paintSteps(const Series& series, const LanePainter::Band& band, QRgb colour, double floor,
                               Unit unit) {
    constexpr int narrowestLabelled = 30;
    Series::Extremes scale = series.extremes(0, series.size());
    scale.add({floor, floor});
    const int line = pixels(1);
    const auto yOf = [&](double value) {
        const double share = scale.highest > scale.lowest
                                 ? (scale.highest / 2 - value / 2) / (scale.highest / 2 - scale.lowest / 2)
                                 : 1;
        return static_cast<int>(std::clamp(share, 0.0, 1.0) * (band.height - line));
    };
    const QRgb fill = blend(theme_->background, colour, 64);
    struct Label {
        std::size_t sample;
        int left;
        int right;
    };
    std::vector<Label> steps;
    strip_.reset(band.canvas.width(), band.height);
    forEachColumn(series, band, [&](int x, std::size_t first, std::size_t last) {
        if (last == 0)
            return;
        const Series::Extremes here = series.extremes(std::max<std::size_t>(first, 1) - 1, last);
        const int top = yOf(here.highest);
        const int bottom = yOf(here.lowest) + line;
        if (here.highest > floor || scale.lowest < floor)
            strip_.set(x, 0, top, last - first > 1 ? blend(fill, colour, 170) : colour, bottom, fill);
        if (steps.empty() || series.value(steps.back().sample) != series.value(last - 1) ||
            here.highest != here.lowest)
            steps.push_back({last - 1, x, x});
        steps.back().right = x;
    });
    strip_.paint(band.canvas, band.top);
    for (const Label& step : steps) {
        if (step.right - step.left < pixels(narrowestLabelled) || series.value(step.sample) == floor)
            continue;
        const QImage& mask = labels_.mask(sampleText(series, step.sample, unit));
        const int y = yOf(series.value(step.sample));
        if (mask.width() + pixels(4) <= step.right - step.left)
            band.canvas.stamp(
                mask, {step.left + pixels(3), band.top + (y >= mask.height() ? y - mask.height() : y + line)},
                mask.width(), theme_->text);
    }
}

void SeriesPainter::paintArrivals(const Series& series, const LanePainter::Band& band) {
    const int half = band.height / 2;
    forEachColumn(series, band, [&](int x, std::size_t first, std::size_t last) {
        const Series::Extremes here = series.extremes(first, last);
        if (here.highest > 0)
            band.canvas.fill({x, band.top + half, pixels(2), band.height - half}, theme_->accent);
        if (here.lowest < 0)
            band.canvas.fill({x, band.top, pixels(2), half}, theme_->dimText);
    });
}

} // namespace wakeline
