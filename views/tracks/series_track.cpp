#include "views/tracks/series_track.h"

namespace wakeline {
namespace {

/// The unit that suits a frequency, and its size in hertz.
std::pair<const char*, double> unitOfFrequency(double hertz) {
    for (const auto& unit : {std::pair(" GHz", 1e9), {" MHz", 1e6}, {" kHz", 1e3}}) {
        if (std::abs(hertz) >= unit.second)
            return unit;
    }
    return {" Hz", 1};
}

QString shortenedValue(double value) {
    for (const auto& [size, suffix] : {std::pair(1e12, " T"), {1e9, " G"}, {1e6, " M"}}) {
        if (std::abs(value) >= size && std::abs(value) < 1e15)
            return QString::number(value / size, 'g', 4) + suffix;
    }
    return QString::number(value, 'g', 6);
}

} // namespace

double hertzPerUnit(std::string_view eventName, std::string_view field) {
    if ((eventName == "cpu_frequency" && field == "state") ||
        (eventName == "cpu_frequency_limits" && field.ends_with("_freq")))
        return 1000;
    return (eventName == "clock_set_rate" && field == "state") ||
                   (eventName == "clk_set_rate" && field == "rate")
               ? 1
               : 0;
}

/// Where values lie in a band, in device pixels from its top.
struct SeriesTrack::ValueAxis {
    Series::Extremes range;
    int height;
    int line;

    [[nodiscard]] int y(double value) const {
        const double share = range.highest > range.lowest
                                 ? (range.highest / 2 - value / 2) / (range.highest / 2 - range.lowest / 2)
                                 : 1;
        return static_cast<int>(std::clamp(share, 0.0, 1.0) * (height - line));
    }
};

Series::Extremes SeriesTrack::ownExtremes() const {
    const Series* samples = series();
    return samples != nullptr ? samples->extremes(0, samples->size()) : Series::Extremes();
}

Series::Extremes SeriesTrack::sharedExtremes() const {
    const std::span<TrackNode* const> group = session_.tracks.scaleGroupOf(*this);
    Series::Extremes range = group.empty() ? familyExtremes_ : Series::Extremes();
    range.add(ownExtremes());
    for (const TrackNode* other : group) {
        if (of(*other).canShareScale())
            range.add(static_cast<const SeriesTrack*>(other)->ownExtremes());
    }
    range.add({blank_.value_or(0), blank_.value_or(0)});
    return range;
}

std::vector<const SeriesTrack*> SeriesTrack::lines() const {
    std::vector<const SeriesTrack*> lines;
    for (const TrackNode* track : session_.tracks.overlayOf(*this)) {
        if (of(*track).canShareScale())
            lines.push_back(static_cast<const SeriesTrack*>(track));
    }
    return lines.empty() ? std::vector{this} : lines;
}

QString SeriesTrack::rangeText(Series::Extremes range) const {
    if (hertzPerUnit_ == 0)
        return shortenedValue(range.lowest) + " to " + shortenedValue(range.highest);
    const auto [unit, size] = unitOfFrequency(range.highest * hertzPerUnit_);
    const QString highest = QString::number(range.highest * hertzPerUnit_ / size, 'g', 4) + unit;
    return range.lowest == range.highest
               ? highest
               : QString::number(range.lowest * hertzPerUnit_ / size, 'g', 4) + " to " + highest;
}

QString SeriesTrack::extremesText(const char* unit) const {
    const Series* samples = series();
    return samples == nullptr || samples->empty() ? QString() : rangeText(ownExtremes()) + unit;
}

std::string SeriesTrack::sampleText(const Series& samples, std::size_t index) const {
    if (hertzPerUnit_ == 0)
        return samples.text(index);
    const auto [unit, size] = unitOfFrequency(samples.value(index) * hertzPerUnit_);
    return QString::number(samples.value(index) * hertzPerUnit_ / size, 'g', 15).toStdString() + unit;
}

QStringList SeriesTrack::legendOf(std::span<const SeriesTrack* const> lines) {
    QStringList names;
    QHash<QString, int> uses;
    for (const SeriesTrack* line : lines)
        ++uses[names.emplace_back(line->ownTitle().name)];
    auto name = names.begin();
    for (const SeriesTrack* line : lines) {
        if (uses[*name] > 1)
            *name += ": " + (line->caption().isEmpty() ? line->owner() : line->caption());
        ++name;
    }
    return names;
}

bool SeriesTrack::sharesScale() const {
    const std::size_t count = session_.tracks.scaleGroupOf(*this).size();
    return count > 1 || (count == 0 && familyExtremes_.lowest <= familyExtremes_.highest);
}

Track::Title SeriesTrack::title() const {
    Title title = ownTitle();
    if (const std::vector<const SeriesTrack*> all = lines(); all.size() > 1)
        title.legend = legendOf(all);
    if (sharesScale())
        title.detail = "shared scale " + rangeText(sharedExtremes());
    return title;
}

Description SeriesTrack::details() const {
    constexpr qsizetype mostListed = 16;
    Description description{ownTitle().name, {}, captionOfRow()};
    const std::vector<const SeriesTrack*> all = lines();
    if (all.size() > 1)
        description.title = qt(counted(all.size(), "line"));
    const QStringList names = all.size() > 1 ? legendOf(all) : QStringList("Values");
    for (qsizetype index = 0; canShareScale() && index < std::min(names.size(), mostListed); ++index)
        description.properties.emplace_back(names[index],
                                            all[static_cast<std::size_t>(index)]->extremesText());
    return description;
}

bool SeriesTrack::matches(const TextMatcher& filter) const {
    return filter.matches((ownTitle().name + ' ' + caption()).toStdString());
}

QString SeriesTrack::captionOfRow() const {
    QStringList captions;
    for (const SeriesTrack* line : lines())
        captions << line->caption();
    captions.removeAll(QString());
    captions.removeDuplicates();
    return captions.join("; ");
}

QString SeriesTrack::note(const TrackList& /*list*/) const {
    return series() == nullptr ? QStringLiteral("Working it out…") : captionOfRow();
}

int SeriesTrack::height(const TrackMetrics& metrics) const {
    constexpr std::size_t fewestLegendLines = 5;
    constexpr std::size_t mostLegendLines = 10;
    if (const std::size_t count = lines().size(); count > 1)
        return static_cast<int>(std::clamp(count + 1, fewestLegendLines, mostLegendLines)) * metrics.line + 6;
    return metrics.series + (caption().isEmpty() ? 0 : metrics.line);
}

int SeriesTrack::topOfValues(const TrackMetrics& metrics, int rowHeight) const {
    return 3 + (captionOfRow().isEmpty() || rowHeight < metrics.series ? 0 : metrics.line);
}

void SeriesTrack::paint(TrackPainter& painter, const TrackArea& area) const {
    const int top = topOfValues(area.metrics, area.height);
    const Band band = area.band(top, area.height - top - 2);
    if (const std::vector<const SeriesTrack*> all = lines(); all.size() > 1) {
        const ValueAxis axis{sharedExtremes(), band.height, painter.pixels(1.5)};
        paintZero(painter, band, axis);
        for (std::size_t index = all.size(); index-- > 0;)
            all[index]->paintLine(band, axis, painter.theme().lineColour(index));
    } else if (const Series* samples = series()) {
        paintSeries(painter, *samples, band);
    }
}

Pointed SeriesTrack::hitTest(const Probe& probe) const {
    constexpr qsizetype mostListed = 16;
    const std::vector<const SeriesTrack*> all = lines();
    const QStringList names = legendOf(all);
    const int top = topOfValues(probe.metrics, probe.height);
    const ValueAxis axis{sharedExtremes(), probe.height - top, 3};
    Pointed pointed;
    Description description;
    Properties values;
    int nearest = std::numeric_limits<int>::max();
    for (qsizetype index = 0; index < names.size(); ++index) {
        const SeriesTrack* line = all[static_cast<std::size_t>(index)];
        const Series* samples = line->series();
        const std::size_t count = samples != nullptr ? line->countBefore(*samples, probe.time + 1) : 0;
        if (count == 0)
            continue;
        const QString value = qt(line->sampleText(*samples, count - 1));
        if (all.size() > 1 && values.size() < mostListed)
            values.emplace_back(names[index], value);
        const int distance = std::abs(top + axis.y(samples->value(count - 1)) - probe.y);
        if (distance >= nearest)
            continue;
        nearest = distance;
        if (line->times_.empty()) {
            pointed.event = samples->event(count - 1);
            description = describeEvent(trace_, *pointed.event);
            description.properties.prepend({"Set by", description.title});
        } else {
            pointed.event.reset();
            description = {{}, {{"Since", qt(trace_.clock().timeWithUnit(line->times_[count - 1]))}}};
        }
        description.title = all.size() > 1 ? names[index] + ": " + value : value;
    }
    if (!description.title.isEmpty())
        pointed.description = {description.title, values + description.properties};
    return pointed;
}

void SeriesTrack::paintZero(TrackPainter& painter, const Band& band, const ValueAxis& axis) {
    const Theme& theme = painter.theme();
    const int y = band.top + axis.y(0);
    band.canvas.fill({0, y, band.canvas.width(), painter.pixels(1)}, blend(theme.line, theme.dimText, 60));
    if (axis.range.lowest < 0) {
        const QImage& mask = painter.labels().mask("0");
        band.canvas.stamp(mask,
                          {band.canvas.width() - mask.width() - painter.pixels(3),
                           y - band.top >= mask.height() ? y - mask.height() : y},
                          mask.width(), theme.dimText);
    }
}

void SeriesTrack::paintLine(const Band& band, const ValueAxis& axis, QRgb colour) const {
    const Series& samples = *series();
    QRect run; // of equal columns
    forEachColumn(samples, band, [&](int x, std::size_t first, std::size_t last) {
        if (last == 0)
            return;
        const Series::Extremes here = samples.extremes(std::max<std::size_t>(first, 1) - 1, last);
        const int top = axis.y(here.highest);
        const QRect column(x, band.top + top, 1, axis.y(here.lowest) + axis.line - top);
        if (column.top() == run.top() && column.height() == run.height())
            run.setRight(x);
        else
            band.canvas.fill(std::exchange(run, column), colour);
    });
    band.canvas.fill(run, colour);
}

void SeriesTrack::paintSeries(TrackPainter& painter, const Series& series, const Band& band) const {
    const ValueAxis axis{sharedExtremes(), band.height, painter.pixels(1)};
    if (!blank_)
        paintZero(painter, band, axis);
    paintValues(painter, series, band, axis);
}

void SeriesTrack::paintValues(TrackPainter& painter, const Series& series, const Band& band,
                              const ValueAxis& axis) const {
    constexpr int narrowestLabelled = 30;
    const QRgb colour = painter.theme().*colour_;
    const QRgb fill = blend(painter.theme().background, colour, 64);
    // A fill down to the bottom would make what is below zero look like an amount.
    const bool isFilled = blank_ || axis.range.lowest >= 0;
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
        if (isFilled && here.highest != blank_)
            painter.strip().set(x, 0, axis.y(here.highest),
                                last - first > 1 ? blend(fill, colour, 170) : colour,
                                axis.y(here.lowest) + axis.line, fill);
        if (steps.empty() || series.value(steps.back().sample) != series.value(last - 1) ||
            here.highest != here.lowest)
            steps.push_back({last - 1, x, x});
        steps.back().right = x;
    });
    isFilled ? painter.strip().paint(band.canvas, band.top) : paintLine(band, axis, colour);
    for (const Label& step : steps) {
        if (step.right - step.left < painter.pixels(narrowestLabelled) || series.value(step.sample) == blank_)
            continue;
        const QImage& mask = painter.labels().mask(sampleText(series, step.sample));
        const int y = axis.y(series.value(step.sample));
        if (mask.width() + painter.pixels(4) <= step.right - step.left)
            band.canvas.stamp(mask,
                              {step.left + painter.pixels(3),
                               band.top + (y >= mask.height() ? y - mask.height() : y + axis.line)},
                              mask.width(), painter.theme().text);
    }
}

} // namespace wakeline
