#include "views/panels/distribution_pane.h"

#include "model/base/text.h"
#include "views/common/plain_label.h"
#include "views/common/wording.h"

#include <QBoxLayout>
#include <QToolButton>

#include <cmath>

namespace wakeline {
namespace {

/// The name of the measure in a workspace, and its values by ThreadSummary::Measure.
constexpr const char* measureChoice = "details.measure";
constexpr std::array measureTitles{"Response", "Running", "Period", "Duty cycle"};

QToolButton* makeStepButton(const QString& text, const char* name, const QString& toolTip) {
    auto* button = named(new QToolButton, name);
    button->setText(text);
    button->setToolTip(toolTip);
    button->setFocusPolicy(Qt::TabFocus);
    return button;
}

/// 1, 2 or 5 times a power of ten, such that two or three of its multiples lie in a stretch of that length.
double labelStepFor(double length) {
    const double least = std::max(1.0, length / 3.5);
    const double power = std::pow(10.0, std::floor(std::log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

} // namespace

DistributionPane::DistributionPane(Session& session, QWidget* parent)
    : QWidget(parent), session_(session),
      measure_(
          named(new ChoiceBar(QStringList(measureTitles.begin(), measureTitles.end())), "activationMeasure")),
      steps_(new QWidget),
      previous_(makeStepButton("Previous", "previousSpan", "The previous span of this name")),
      next_(makeStepButton("Next", "nextSpan", "The next span of this name")),
      place_(named(plainLabel(), "spanPlace")),
      figures_(named(plainLabel({}, QPalette::PlaceholderText), "distributionFigures")),
      histogram_(new Chart("distribution")), overTime_(new Chart("values over time")) {
    setAutoFillBackground(true);
    hide();
    figures_->setWordWrap(true);
    figures_->setContentsMargins(8, 2, 4, 2);
    place_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QToolButton* slowest = makeStepButton("Slowest", "slowestSpan", "The longest span of this name");
    auto* row = new QHBoxLayout(steps_);
    row->setContentsMargins(8, 0, 4, 0);
    row->setSpacing(2);
    row->addWidget(place_, 1);
    for (QToolButton* button : {previous_, next_, slowest})
        row->addWidget(button);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 3, 0, 0);
    column->setSpacing(0);
    column->addWidget(measure_, 0, Qt::AlignLeft);
    column->addWidget(steps_);
    column->addWidget(figures_);
    column->addWidget(histogram_, 1);
    column->addWidget(overTime_, 1);

    const auto goToSample = [this](auto pick) {
        return [this, pick](std::size_t index) {
            if (const Distribution* values = distribution(); values != nullptr && values->spread.count != 0)
                goTo(pick(*values, index).source);
        };
    };
    connect(histogram_, &Chart::binClicked, this, goToSample([](const Distribution& values, std::size_t bin) {
                return values.bins[bin].greatest;
            }));
    connect(overTime_, &Chart::pointClicked, this,
            goToSample([](const Distribution& values, std::size_t point) { return values.points[point]; }));
    connect(slowest, &QToolButton::clicked, this,
            goToSample([](const Distribution& values, std::size_t) { return values.greatest; }));
    connect(previous_, &QToolButton::clicked, this, [this] { step(-1); });
    connect(next_, &QToolButton::clicked, this, [this] { step(1); });
    connect(measure_, &ChoiceBar::changed, this, [this] {
        session_.panes.setChoice(measureChoice, measureTitles.at(measure_->current()));
        redraw();
    });
    connect(&session.panes, &Panes::changed, this, &DistributionPane::restoreMeasure);
    connect(&session.selection, &Selection::itemChanged, this, &DistributionPane::followSelection);
    connect(&session.selection, &Selection::threadChanged, this, &DistributionPane::followSelection);
    connect(&session.selection, &Selection::rangeChanged, this, [this] {
        // A drag does not restart the work, or a slow one would never finish while the pointer moves.
        if (session_.selection.thread() != noThread && !task_.isRunning())
            summarize(session_.selection.thread());
    });
}

int DistributionPane::heightWithin(int room) const {
    return isHidden() ? 0 : std::min(room / 2, fontMetrics().height() * (summary_ ? 19 : 11));
}

void DistributionPane::restoreMeasure() {
    const auto* title = std::ranges::find(measureTitles, session_.panes.choice(measureChoice));
    if (title != measureTitles.end())
        measure_->setCurrent(static_cast<int>(title - measureTitles.begin()));
}

void DistributionPane::followSelection() {
    const Trace& trace = session_.trace();
    const std::optional<IntervalRef> span = session_.selection.interval();
    task_.cancel();
    summary_ = nullptr;
    if (namesakes_ && !(span && namesakes_->includes(trace, *span)))
        namesakes_ = nullptr;
    if (session_.selection.thread() != noThread)
        summarize(session_.selection.thread());
    else if (span && !namesakes_ && Namesakes::canBeFoundFor(trace, *span))
        findNamesakes(*span);
    redraw();
}

void DistributionPane::findNamesakes(IntervalRef span) {
    task_.start(
        [trace = session_.sharedTrace(), span](Job& job) { return share(Namesakes(*trace, span, job)); },
        [this](Shared<Namesakes> found) {
            namesakes_ = std::move(found);
            redraw();
        });
}

void DistributionPane::summarize(ThreadId thread) {
    const auto range = [this] { return session_.selection.range().value_or(session_.trace().loadedTimes()); };
    task_.start([trace = session_.sharedTrace(), thread,
                 asked = range()](Job& job) { return share(ThreadSummary::of(*trace, thread, asked, job)); },
                [this, range](Shared<ThreadSummary> summary) {
                    summary_ = std::move(summary);
                    redraw();
                    if (summary_->range != range())
                        summarize(summary_->thread);
                });
}

const Distribution* DistributionPane::distribution() const {
    if (summary_)
        return summary_->totals.response.count > 1 ? &summary_->measures.at(measure_->current()) : nullptr;
    return namesakes_ && namesakes_->size() > 1 ? &namesakes_->distribution() : nullptr;
}

QString DistributionPane::textOf(std::int64_t value, bool isExact) const {
    if (summary_ && measure_->current() == ThreadSummary::DutyCycle)
        return QString::number(100.0 * static_cast<double>(value) / ThreadSummary::fullDuty, 'g',
                               isExact ? 7 : 3) +
               QChar::Nbsp + '%';
    const Clock& clock = session_.trace().clock();
    return qt(isExact ? clock.exactDuration(value) : clock.roundedDuration(value)).replace(' ', QChar::Nbsp);
}

Chart::Axis DistributionPane::axisOf(const Distribution& values) const {
    const double margin = (values.to - values.from) / 25;
    Chart::Axis axis{values.from - margin, values.to + margin};
    if (values.isLogarithmic)
        return Chart::Axis::ofDecades(
            axis.from, axis.to, 4, [this](std::int64_t value) { return textOf(value, true).toStdString(); });
    const double step = labelStepFor(axis.to - axis.from);
    for (auto multiple = std::llround(std::ceil(std::max(0.0, axis.from) / step));
         static_cast<double>(multiple) * step <= axis.to && axis.labels.size() < 4; ++multiple) {
        const double place = static_cast<double>(multiple) * step;
        axis.labels.emplace_back(place, textOf(std::llround(place), true));
    }
    return axis;
}

void DistributionPane::redraw() {
    const Distribution* values = distribution();
    setVisible(values != nullptr);
    if (values == nullptr) {
        emit changed();
        return;
    }
    const Spread& spread = values->spread;
    QString figures =
        QStringLiteral("p50\u00a0%1, p99\u00a0%2, max\u00a0%3")
            .arg(textOf(spread.p50, false), textOf(spread.p99, false), textOf(spread.max, false));
    figures = spread.count == 0 ? "None could be measured" : figures;
    figures_->setToolTip(QStringLiteral("%1 measured: minimum %2, mean %3, p90 %4")
                             .arg(qt(groupedNumber(spread.count)), textOf(spread.min, false),
                                  textOf(spread.mean, false), textOf(spread.p90, false)));
    std::optional<std::int64_t> marked;
    if (const std::optional<IntervalRef> span = session_.selection.interval(); span && namesakes_) {
        const std::size_t place = namesakes_->placeOf(session_.trace(), *span);
        place_->setText(qt(groupedNumber(place + 1) + " of " + groupedNumber(namesakes_->size())));
        previous_->setEnabled(place != 0);
        next_->setEnabled(place + 1 != namesakes_->size());
        if (const Interval interval = intervalOf(session_.trace(), *span); interval.complete)
            marked = interval.times.length();
        if (namesakes_->incomplete() != 0)
            figures += qt("; " + groupedNumber(namesakes_->incomplete()) + "\u00a0incomplete");
    }
    figures_->setText(figures);
    measure_->setVisible(summary_ != nullptr);
    overTime_->setVisible(summary_ != nullptr);
    steps_->setVisible(summary_ == nullptr);
    drawHistogram(*values, marked);
    if (summary_)
        drawOverTime(*values);
    emit changed();
}

void DistributionPane::drawHistogram(const Distribution& values, std::optional<std::int64_t> marked) {
    if (values.bins.empty())
        return histogram_->draw({});
    Chart::Picture picture{.x = axisOf(values),
                           .firstEdge = values.from,
                           .binWidth = (values.to - values.from) / Distribution::binCount};
    picture.histograms.resize(1);
    for (const Distribution::Bin& bin : values.bins)
        picture.histograms.front().counts.push_back(bin.count);
    if (marked)
        picture.mark = values.placeOf(*marked);
    picture.toolTip = [this, bins = values.bins](std::size_t index) {
        const Distribution::Bin& bin = bins[index];
        return qt(counted(bin.count, summary_ ? "activation" : "span")) + " of " +
               (bin.least.value == bin.greatest.value ? "" : textOf(bin.least.value, true) + " to ") +
               textOf(bin.greatest.value, true);
    };
    histogram_->draw(std::move(picture));
}

void DistributionPane::drawOverTime(const Distribution& values) {
    if (values.points.empty())
        return overTime_->draw({});
    const auto [first, last] = std::ranges::minmax(values.points, {}, &Distribution::Sample::start);
    const TimeRange range{first.start, last.start};
    Chart::Picture picture{.x = Chart::Axis::ofTime(session_.trace().clock(), range), .y = axisOf(values)};
    for (const Distribution::Sample& sample : values.points)
        picture.points << QPointF(Chart::Axis::placeOfTime(sample.start, range),
                                  values.placeOf(sample.value));
    picture.toolTip = [this, points = values.points](std::size_t index) {
        return textOf(points[index].value, true) + " at " +
               qt(session_.trace().clock().timeWithUnit(points[index].start));
    };
    overTime_->draw(std::move(picture));
}

void DistributionPane::goTo(std::size_t source) {
    if (!summary_)
        return session_.selection.goToInterval(namesakes_->at(source));
    // It selects nothing, so that the summary stays.
    const ListedActivation& listed = summary_->activations[source];
    TimeRange times = listed.activation.times;
    if (measure_->current() == ThreadSummary::Period || measure_->current() == ThreadSummary::DutyCycle)
        times.end = listed.activation.wokenAt() + listed.interval.value_or(0);
    session_.navigator.zoomAround(times);
    emit session_.selection.revealRequested(LaneRef::states(summary_->thread));
}

void DistributionPane::step(int direction) {
    const std::optional<IntervalRef> span = session_.selection.interval();
    if (!span || !namesakes_)
        return;
    const std::size_t place =
        namesakes_->placeOf(session_.trace(), *span) + static_cast<std::size_t>(direction);
    if (place >= namesakes_->size())
        return;
    // The zoom stays, so that the spans can be compared by eye.
    const IntervalRef next = namesakes_->at(place);
    session_.navigator.bringIntoView(intervalOf(session_.trace(), next).times);
    session_.selection.selectInterval(next);
    session_.selection.reveal();
}

} // namespace wakeline
