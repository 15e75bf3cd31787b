#include "views/panels/chart.h"

#include "model/base/text.h"
#include "views/common/wording.h"

#include <QAreaSeries>
#include <QCategoryAxis>
#include <QChartView>
#include <QGraphicsLayout>
#include <QHelpEvent>
#include <QLegend>
#include <QLineSeries>
#include <QScatterSeries>
#include <QToolTip>
#include <QVBoxLayout>

#include <cmath>

namespace wakeline {
namespace {

/// A count of 1 stands this many decades above the axis.
constexpr double heightOfOne = 0.35;

double heightOfCount(std::uint64_t count) {
    return count == 0 ? 0 : std::log10(static_cast<double>(count)) + heightOfOne;
}

void addAxis(QChart* chart, Qt::Alignment side, const Chart::Axis& form, const Theme& theme) {
    auto* axis = new QCategoryAxis;
    QFont font = chart->font();
    font.setPointSizeF(QFontInfo(font).pointSizeF() * 0.85);
    axis->setRange(form.from, form.to);
    axis->setStartValue(form.from - 1);
    axis->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
    axis->setLabelsFont(font);
    axis->setLabelsColor(theme.dimText);
    axis->setTruncateLabels(false);
    axis->setLinePenColor(theme.line);
    axis->setGridLineColor(theme.grid);
    for (const auto& [place, label] : form.labels)
        axis->append(label.toHtmlEscaped(), place);
    chart->addAxis(axis, side);
}

void attach(QChart* chart, QAbstractSeries* series) {
    chart->addSeries(series);
    for (QAbstractAxis* axis : chart->axes())
        series->attachAxis(axis);
}

} // namespace

Chart::Axis Chart::Axis::ofDecades(double from, double to, double mostLabels,
                                   const std::function<std::string(std::int64_t)>& label, double offset) {
    Axis axis{from, to};
    const int step = 1 + static_cast<int>((to - from) / mostLabels);
    for (int decade = std::max(0, static_cast<int>(std::ceil(from - offset)));
         decade + offset <= to && decade < 19; decade += step)
        axis.labels.emplace_back(decade + offset, qt(label(std::llround(std::pow(10.0L, decade)))));
    return axis;
}

Chart::Axis Chart::Axis::ofTime(const Clock& clock, TimeRange range) {
    const QString start = qt(clock.time(range.start));
    return {-0.02,
            1.02,
            {{0, clock.countsNanoseconds ? start.left(start.indexOf('.') + 4) : start},
             {1, '+' + qt(clock.roundedDuration(range.length()))}}};
}

double Chart::Axis::placeOfTime(Timestamp time, TimeRange range) {
    return std::clamp(static_cast<double>(time - range.start) /
                          static_cast<double>(std::max<Duration>(1, range.length())),
                      0.0, 1.0);
}

Chart::Chart(const QString& name) {
    setObjectName(name);
    setAccessibleName("Chart: " + name);
    setMouseTracking(true);
    setAutoFillBackground(true);
    setBackgroundRole(QPalette::Base);
    (new QVBoxLayout(this))->setContentsMargins({});
}

void Chart::draw(Picture picture) {
    picture_ = std::move(picture);
    rebuild();
}

void Chart::rebuild() {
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
    chart->legend()->setVisible(picture_.histograms.size() > 1);
    view_ = new QChartView(chart);
    view_->setFrameShape(QFrame::NoFrame);
    view_->setRenderHint(QPainter::Antialiasing);
    view_->setAttribute(Qt::WA_TransparentForMouseEvents);
    view_->setFocusPolicy(Qt::NoFocus);
    view_->viewport()->setFocusPolicy(Qt::NoFocus);
    view_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    chart->setTitle(picture_.title.isEmpty() ? QString() : escaped(picture_.title));
    if (!picture_.histograms.empty())
        addHistograms(theme);
    else if (!picture_.points.empty())
        addPoints(theme);
    layout()->addWidget(view_);
}

void Chart::addHistograms(const Theme& theme) {
    std::uint64_t most = 0;
    for (const Bars& histogram : picture_.histograms)
        most = std::max(most, std::ranges::max(histogram.counts));
    const double top = heightOfCount(most) + 0.15;
    QChart* chart = view_->chart();
    addAxis(chart, Qt::AlignBottom, picture_.x, theme);
    const auto label = [](std::int64_t count) { return groupedNumber(static_cast<std::uint64_t>(count)); };
    Axis counts = Axis::ofDecades(0, top, 5.5, label, heightOfOne);
    if (most > 1 && most < 10) // one label alone gives no scale
        counts.labels.emplace_back(heightOfCount(most), QString::number(most));
    addAxis(chart, Qt::AlignLeft, counts, theme);
    for (const Bars& histogram : picture_.histograms) {
        QList<QPointF> outline;
        for (std::size_t bin = 0; bin < histogram.counts.size(); ++bin) {
            const double height = heightOfCount(histogram.counts[bin]);
            const double left = picture_.firstEdge + (static_cast<double>(bin) + 0.06) * picture_.binWidth;
            const double right = left + 0.88 * picture_.binWidth;
            if (height > 0)
                outline << QPointF(left, 0) << QPointF(left, height) << QPointF(right, height)
                        << QPointF(right, 0);
        }
        auto* area = new QAreaSeries;
        area->setUpperSeries(new QLineSeries(area));
        area->upperSeries()->replace(outline);
        area->setName(escaped(histogram.name));
        attach(chart, area);
        const QRgb colour = &histogram == picture_.histograms.data() ? theme.accent : theme.waiting;
        area->setBrush(withAlpha(colour, picture_.histograms.size() == 1 ? 200 : 130));
        area->setPen(QPen(Qt::transparent));
    }
    if (picture_.mark) {
        auto* line = new QLineSeries;
        line->replace({{*picture_.mark, 0}, {*picture_.mark, top}});
        attach(chart, line);
        line->setPen(QPen(QColor(theme.danger), 2));
    }
}

void Chart::addPoints(const Theme& theme) {
    QChart* chart = view_->chart();
    addAxis(chart, Qt::AlignBottom, picture_.x, theme);
    addAxis(chart, Qt::AlignLeft, picture_.y, theme);
    auto* series = new QScatterSeries;
    series->setMarkerSize(5);
    series->setPen(QPen(Qt::transparent));
    series->setBrush(QColor(blend(theme.waiting, theme.danger, 110)));
    series->replace(picture_.points);
    attach(chart, series);
}

QPoint Chart::placeOfBin(std::size_t bin) const {
    return view_->chart()
        ->mapToPosition(
            {picture_.firstEdge + (static_cast<double>(bin) + 0.5) * picture_.binWidth, heightOfOne / 2})
        .toPoint();
}

QPoint Chart::placeOfPoint(std::size_t index) const {
    return view_->chart()->mapToPosition(picture_.points[static_cast<qsizetype>(index)]).toPoint();
}

std::optional<std::size_t> Chart::itemAt(QPointF point) const {
    if (view_ == nullptr || view_->chart()->series().isEmpty())
        return std::nullopt;
    if (!picture_.histograms.empty()) {
        const double place = (view_->chart()->mapToValue(point).x() - picture_.firstEdge) / picture_.binWidth;
        const auto bin = static_cast<std::size_t>(
            std::clamp<double>(place, 0, static_cast<double>(picture_.histograms.front().counts.size() - 1)));
        const bool hasBar =
            std::ranges::any_of(picture_.histograms, [&](const Bars& one) { return one.counts[bin] != 0; });
        return hasBar && view_->chart()->plotArea().contains(point) ? std::optional(bin) : std::nullopt;
    }
    std::optional<std::size_t> nearest;
    double reach = 10;
    for (std::size_t index = 0; std::cmp_less(index, picture_.points.size()); ++index) {
        if (const double distance = QLineF(point, placeOfPoint(index)).length(); distance < reach) {
            reach = distance;
            nearest = index;
        }
    }
    return nearest;
}

bool Chart::event(QEvent* event) {
    if (event->type() == QEvent::PaletteChange && view_ != nullptr) {
        rebuild();
    } else if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        const auto item = itemAt(help->pos());
        QToolTip::showText(help->globalPos(),
                           item ? "<qt>" + escaped(picture_.toolTip(*item)) + "</qt>" : QString(), this);
        return true;
    } else if (event->type() == QEvent::MouseMove) {
        setCursor(itemAt(static_cast<QMouseEvent*>(event)->position()) ? Qt::PointingHandCursor
                                                                       : Qt::ArrowCursor);
    } else if (event->type() == QEvent::MouseButtonPress) {
        if (const auto item = itemAt(static_cast<QMouseEvent*>(event)->position()))
            picture_.histograms.empty() ? emit pointClicked(*item) : emit binClicked(*item);
        return true;
    }
    return QWidget::event(event);
}

} // namespace wakeline
