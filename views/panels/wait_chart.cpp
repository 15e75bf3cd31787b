#include "views/panels/wait_chart.h"

#include "model/base/text.h"
#include "views/common/wording.h"

#include <QAreaSeries>
#include <QCategoryAxis>
#include <QChartView>
#include <QGraphicsLayout>
#include <QHelpEvent>
#include <QLegendMarker>
#include <QLineSeries>
#include <QScatterSeries>
#include <QToolTip>
#include <QVBoxLayout>

#include <cmath>

namespace wakeline {
namespace {

constexpr double binsPerDecade = WaitHistogram::binsPerDecade;
/// A count of 1 stands this many decades above the axis.
constexpr double heightOfOne = 0.35;

double decadesOf(Duration length) {
    return std::log10(static_cast<double>(std::max<Duration>(1, length)));
}

QCategoryAxis* addAxis(QChart* chart, Qt::Alignment side, double from, double to, const Theme& theme) {
    auto* axis = new QCategoryAxis;
    QFont font = chart->font();
    font.setPointSizeF(QFontInfo(font).pointSizeF() * 0.85);
    axis->setRange(from, to);
    axis->setStartValue(from - 1);
    axis->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
    axis->setLabelsFont(font);
    axis->setLabelsColor(theme.dimText);
    axis->setTruncateLabels(false);
    axis->setLinePenColor(theme.line);
    axis->setGridLineColor(theme.grid);
    chart->addAxis(axis, side);
    return axis;
}

/// A few labels, at whole powers of ten.
void labelDecades(QCategoryAxis* axis, double offset, const std::function<std::string(Duration)>& label) {
    const int step = 1 + static_cast<int>((axis->max() - axis->min()) /
                                          (axis->orientation() == Qt::Horizontal ? 3.5 : 5.5));
    for (int decade = std::max(0, static_cast<int>(std::ceil(axis->min() - offset)));
         decade + offset <= axis->max() && decade < 19; decade += step)
        axis->append(
            qt(label(WaitHistogram::edge(static_cast<std::size_t>(decade) * WaitHistogram::binsPerDecade) +
                     (decade == 0 ? 1 : 0))),
            decade + offset);
}

void attach(QChart* chart, QAbstractSeries* series) {
    chart->addSeries(series);
    for (QAbstractAxis* axis : chart->axes())
        series->attachAxis(axis);
}

} // namespace

WaitChart::WaitChart(const Clock& clock, const QString& name) : clock_(clock) {
    setObjectName(name);
    setAccessibleName("Chart: " + name);
    setMouseTracking(true);
    setAutoFillBackground(true);
    setBackgroundRole(QPalette::Base);
    (new QVBoxLayout(this))->setContentsMargins({});
}

void WaitChart::showHistograms(std::vector<Histogram> histograms) {
    histograms_ = std::move(histograms);
    rebuild();
}

void WaitChart::showWaits(std::vector<TimeRange> waits, TimeRange range) {
    waits_ = std::move(waits);
    range_ = range;
    rebuild();
}

void WaitChart::rebuild() {
    const Theme& theme = Theme::of(palette());
    delete view_;
    auto* chart = new QChart;
    chart->layout()->setContentsMargins(0, 0, 0, 0);
    chart->setMargins({2, 2, 24, 0});
    chart->setBackgroundRoundness(0);
    chart->setBackgroundBrush(QColor(theme.background));
    chart->setFont(font());
    chart->setTitleFont(font());
    chart->setTitleBrush(QColor(theme.dimText));
    chart->legend()->setLabelColor(theme.text);
    chart->legend()->setContentsMargins(0, 0, 0, 0);
    chart->legend()->setVisible(histograms_.size() > 1);
    view_ = new QChartView(chart);
    view_->setFrameShape(QFrame::NoFrame);
    view_->setRenderHint(QPainter::Antialiasing);
    view_->setAttribute(Qt::WA_TransparentForMouseEvents);
    view_->setFocusPolicy(Qt::NoFocus);
    view_->viewport()->setFocusPolicy(Qt::NoFocus);
    view_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    histograms_.empty() ? addWaits(theme) : addHistograms(theme);
    layout()->addWidget(view_);
}

void WaitChart::addHistograms(const Theme& theme) {
    std::size_t first = WaitHistogram::binCount;
    std::size_t last = 0;
    std::uint64_t most = 0;
    for (const Histogram& histogram : histograms_) {
        for (std::size_t bin = 0; bin < WaitHistogram::binCount; ++bin) {
            if (histogram.bins.counts[bin] == 0)
                continue;
            first = std::min(first, bin);
            last = std::max(last, bin);
            most = std::max(most, histogram.bins.counts[bin]);
        }
    }
    QChart* chart = view_->chart();
    chart->setTitle(most == 0 ? "No waits" : histograms_.size() == 1 ? "Waits by length" : "");
    if (most == 0)
        return;
    labelDecades(addAxis(chart, Qt::AlignBottom, std::floor(static_cast<double>(first) / binsPerDecade) - 0.1,
                         std::ceil(static_cast<double>(last + 1) / binsPerDecade) + 0.1, theme),
                 0, [this](Duration length) { return clock_.exactDuration(length); });
    labelDecades(
        addAxis(chart, Qt::AlignLeft, 0, decadesOf(static_cast<Duration>(most)) + heightOfOne + 0.15, theme),
        heightOfOne, [](Duration count) { return groupedNumber(static_cast<std::uint64_t>(count)); });
    for (const Histogram& histogram : histograms_) {
        QList<QPointF> outline;
        for (std::size_t bin = first; bin <= last; ++bin) {
            const std::uint64_t count = histogram.bins.counts[bin];
            const double top = count == 0 ? 0 : decadesOf(static_cast<Duration>(count)) + heightOfOne;
            const double left = (static_cast<double>(bin) + 0.06) / binsPerDecade;
            const double right = (static_cast<double>(bin) + 0.94) / binsPerDecade;
            outline << QPointF(left, 0) << QPointF(left, top) << QPointF(right, top) << QPointF(right, 0);
        }
        auto* area = new QAreaSeries;
        area->setUpperSeries(new QLineSeries(area));
        area->upperSeries()->replace(outline);
        area->setName(escaped(histogram.name));
        attach(chart, area);
        const QRgb colour = &histogram == histograms_.data() ? theme.accent : theme.waiting;
        area->setBrush(withAlpha(colour, histograms_.size() == 1 ? 200 : 130));
        area->setPen(QPen(Qt::transparent));
    }
}

QPointF WaitChart::valueOf(TimeRange wait) const {
    const double share = static_cast<double>(wait.start - range_.start) /
                         static_cast<double>(std::max<Duration>(1, range_.length()));
    return {std::clamp(share, 0.0, 1.0), decadesOf(wait.length())};
}

void WaitChart::addWaits(const Theme& theme) {
    QChart* chart = view_->chart();
    chart->setTitle(waits_.empty() ? "No waits" : "Longest over time");
    if (waits_.empty())
        return;
    QList<QPointF> points;
    Series::Extremes decades;
    for (const TimeRange wait : waits_) {
        points << valueOf(wait);
        decades.add({points.last().y(), points.last().y()});
    }
    QCategoryAxis* time = addAxis(chart, Qt::AlignBottom, -0.02, 1.02, theme);
    time->append(qt(clock_.time(range_.start))
                     .left(clock_.countsNanoseconds ? qt(clock_.time(range_.start)).indexOf('.') + 4 : 20),
                 0);
    time->append('+' + qt(clock_.roundedDuration(range_.length())), 1);
    labelDecades(addAxis(chart, Qt::AlignLeft, std::floor(decades.lowest) - 0.1,
                         std::ceil(decades.highest) + 0.1, theme),
                 0, [this](Duration length) { return clock_.exactDuration(length); });
    auto* series = new QScatterSeries;
    series->setMarkerSize(5);
    series->setPen(QPen(Qt::transparent));
    series->setBrush(QColor(blend(theme.waiting, theme.danger, 110)));
    series->replace(points);
    attach(chart, series);
}

QPoint WaitChart::placeOfBin(std::size_t bin) const {
    return view_->chart()
        ->mapToPosition({(static_cast<double>(bin) + 0.5) / binsPerDecade, heightOfOne / 2})
        .toPoint();
}

QPoint WaitChart::placeOfWait(std::size_t index) const {
    return view_->chart()->mapToPosition(valueOf(waits_[index])).toPoint();
}

std::optional<std::size_t> WaitChart::itemAt(QPointF point) const {
    if (view_ == nullptr || view_->chart()->series().isEmpty())
        return std::nullopt;
    if (!histograms_.empty()) {
        const double place = view_->chart()->mapToValue(point).x() * binsPerDecade;
        const auto bin = static_cast<std::size_t>(std::clamp<double>(place, 0, WaitHistogram::binCount - 1));
        const bool hasBar =
            std::ranges::any_of(histograms_, [&](const Histogram& one) { return one.bins.counts[bin] != 0; });
        return hasBar && view_->chart()->plotArea().contains(point) ? std::optional(bin) : std::nullopt;
    }
    std::optional<std::size_t> nearest;
    double reach = 10;
    for (std::size_t index = 0; index < waits_.size(); ++index) {
        if (const double distance = QLineF(point, placeOfWait(index)).length(); distance < reach) {
            reach = distance;
            nearest = index;
        }
    }
    return nearest;
}

QString WaitChart::toolTipOf(std::size_t item) const {
    if (histograms_.empty())
        return qt(clock_.exactDuration(waits_[item].length()) + " at " +
                  clock_.timeWithUnit(waits_[item].start));
    QString text = qt(clock_.roundedDuration(WaitHistogram::edge(item)) + " to " +
                      clock_.roundedDuration(WaitHistogram::edge(item + 1)));
    for (const Histogram& histogram : histograms_)
        text += '\n' + (histograms_.size() > 1 ? histogram.name + ": " : "") +
                qt(counted(histogram.bins.counts[item], "wait"));
    return "<qt>" + escaped(text) + "</qt>";
}

bool WaitChart::event(QEvent* event) {
    if (event->type() == QEvent::PaletteChange && view_ != nullptr) {
        rebuild();
    } else if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        const auto item = itemAt(help->pos());
        QToolTip::showText(help->globalPos(), item ? toolTipOf(*item) : QString(), this);
        return true;
    } else if (event->type() == QEvent::MouseMove) {
        setCursor(itemAt(static_cast<QMouseEvent*>(event)->position()) ? Qt::PointingHandCursor
                                                                       : Qt::ArrowCursor);
    } else if (event->type() == QEvent::MouseButtonPress) {
        if (const auto item = itemAt(static_cast<QMouseEvent*>(event)->position()))
            histograms_.empty() ? emit waitClicked(*item) : emit binClicked(*item);
        return true;
    }
    return QWidget::event(event);
}

} // namespace wakeline
