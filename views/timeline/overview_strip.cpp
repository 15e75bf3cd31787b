#include "views/timeline/overview_strip.h"

#include "model/analysis/latency.h"
#include "model/analysis/totals.h"
#include "views/common/theme.h"
#include "views/common/wording.h"
#include "views/timeline/ruler.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace wakeline {
namespace {

constexpr std::size_t profileBuckets = 1024;
constexpr std::size_t mostMarkedWaits = 20;
/// A wait is marked if it is at least this fraction of the longest.
constexpr Duration markedWaitDivisor = 4;
/// In logical pixels.
constexpr int markHeight = 9;
constexpr double gripWidth = 4;

} // namespace

OverviewStrip::OverviewStrip(Session& session, QWidget* parent) : QWidget(parent), session_(session) {
    setObjectName("overview");
    setAccessibleName("Overview of the whole trace");
    setFixedHeight(fontMetrics().height() * 2 + 6);
    setMouseTracking(true);
    setAttribute(Qt::WA_OpaquePaintEvent);

    connect(&session.search, &Search::hitsChanged, this, &OverviewStrip::invalidate);
    connect(&session.landmarks, &Landmarks::changed, this, &OverviewStrip::invalidate);
    connect(&session.navigator, &Navigator::moved, this, qOverload<>(&QWidget::update));
    connect(&session.selection, &Selection::rangeChanged, this, qOverload<>(&QWidget::update));
    connect(&session.bookmarks, &Bookmarks::changed, this, qOverload<>(&QWidget::update));
    profileTask_.start(
        [shared = session.sharedTrace()](Job& job) { return activityProfile(*shared, profileBuckets, job); },
        [this](std::vector<float> profile) {
            profile_ = std::move(profile);
            invalidate();
        });
}

void OverviewStrip::showEvent(QShowEvent* /*event*/) {
    if (session_.landmarks.legend().isEmpty())
        waitsTask_.start([trace = session_.sharedTrace()](
                             Job& job) { return worstWaits(*trace, {}, mostMarkedWaits, job); },
                         [this](const std::vector<StateRef>& waits) { markLongestWaits(waits); });
}

void OverviewStrip::markLongestWaits(const std::vector<StateRef>& waits) {
    std::vector<Landmarks::Mark> marks;
    Duration longest = 0;
    for (const StateRef wait : waits) {
        const IntervalRef ref{LaneRef::states(wait.thread), wait.index};
        const TimeRange times = intervalOf(session_.trace(), ref).times;
        longest = std::max(longest, times.length());
        if (times.length() >= longest / markedWaitDivisor)
            marks.push_back({times.start, describe(session_.trace(), ref),
                             [this, ref] { session_.selection.goToInterval(ref); }});
    }
    if (session_.landmarks.legend().isEmpty() && !marks.empty()) // a panel may have set its own meanwhile
        session_.landmarks.set("Red ticks mark the longest waits.", std::move(marks));
}

TimeScale OverviewStrip::scale() const {
    const TimeRange bounds = session_.navigator.bounds();
    return {bounds, bounds.start, static_cast<double>(width())};
}

void OverviewStrip::invalidate() {
    background_ = {};
    update();
}

void OverviewStrip::paintBackground(QPainter& painter) const {
    const Trace& trace = session_.trace();
    const Theme& theme = Theme::of(palette());
    const TimeScale whole = scale();
    const qreal ratio = devicePixelRatioF();
    painter.fillRect(rect(), QColor(theme.background));
    const auto columns = static_cast<std::size_t>(qRound(width() * ratio));
    for (std::size_t x = 0; !profile_.empty() && x < columns; ++x) {
        const auto first = profile_.begin() + static_cast<std::ptrdiff_t>(x * profile_.size() / columns);
        const auto last = profile_.begin() + static_cast<std::ptrdiff_t>((x + 1) * profile_.size() / columns);
        const float load = *std::max_element(first, std::max(last, first + 1));
        const int bar = qCeil(load * (height() - markHeight - 2) * ratio);
        painter.fillRect(
            QRectF(static_cast<double>(x) / ratio, height() - bar / ratio, 1 / ratio, bar / ratio),
            QColor(blend(theme.background, theme.accent, 140)));
    }

    int painted = 0;
    for (const TimeRange gap : trace.scheduleGaps.within(whole.visible())) {
        const int left = std::max(painted, static_cast<int>(whole.x(gap.start)));
        painted = std::max(painted, static_cast<int>(whole.x(gap.end)) + 1);
        if (painted > left) {
            painter.fillRect(left, 0, painted - left, height(), withAlpha(theme.danger, 36));
            painter.fillRect(left, 0, painted - left, height(),
                             QBrush(withAlpha(theme.danger, 110), Qt::BDiagPattern));
        }
    }
    if (const HitSet* hits = session_.search.hits()) {
        for (const int x : hitColumns(trace, *hits, whole, 2))
            painter.fillRect(x, height() - 7, 2, 6, QColor(blend(theme.hit, theme.waiting, 90)));
    }
    for (const Landmarks::Mark& mark : session_.landmarks.marks())
        painter.fillRect(qRound(whole.x(mark.time)) - 1, 2, 3, markHeight, QColor(theme.danger));
    painter.fillRect(0, 0, width(), 1, QColor(theme.line));
    painter.fillRect(0, height() - 1, width(), 1, QColor(theme.line));
}

void OverviewStrip::paintEvent(QPaintEvent* /*event*/) {
    if (background_.size() != size() * devicePixelRatioF()) {
        background_ = QImage(size() * devicePixelRatioF(), QImage::Format_RGB32);
        background_.setDevicePixelRatio(devicePixelRatioF());
        QPainter onImage(&background_);
        paintBackground(onImage);
    }
    const Theme& theme = Theme::of(palette());
    const TimeScale whole = scale();
    QPainter painter(this);
    drawsShapes(painter) ? paintBackground(painter) : painter.drawImage(0, 0, background_);

    const auto rectOf = [&](TimeRange times) {
        const int left = std::min(width() - 3, qRound(whole.x(times.start)));
        return QRect(left, 0, std::max(3, qRound(whole.x(times.end)) - left), height());
    };
    if (const auto range = session_.selection.range())
        painter.fillRect(rectOf(*range), withAlpha(theme.accent, 50));
    for (const Bookmark& bookmark : session_.bookmarks.list()) {
        painter.fillRect(qRound(whole.x(bookmark.times.start)), 0, 1, height(), QColor(theme.stalled));
        painter.fillRect(rectOf(bookmark.times).adjusted(0, height() - 4, 0, 0), QColor(theme.stalled));
    }
    if (session_.navigator.visible() == whole.visible())
        return;
    const QRect view = rectOf(session_.navigator.visible());
    const QColor shade = withAlpha(blend(theme.panel, theme.dimText, theme.isDark ? 0 : 60), 120);
    painter.fillRect(0, 0, view.left(), height(), shade);
    painter.fillRect(view.right() + 1, 0, width(), height(), shade);
    painter.setPen(QPen(QColor(theme.accent), 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
    painter.drawRect(view.adjusted(0, 1, 0, -1));
}

const Landmarks::Mark* OverviewStrip::markAt(QPointF point) const {
    for (const Landmarks::Mark& mark : session_.landmarks.marks()) {
        if (point.y() <= markHeight + gripWidth && std::abs(scale().x(mark.time) - point.x()) <= gripWidth)
            return &mark;
    }
    return nullptr;
}

OverviewStrip::Grip OverviewStrip::gripAt(double x) const {
    const TimeScale whole = scale();
    const double left = whole.x(session_.navigator.visible().start);
    const double right = whole.x(session_.navigator.visible().end);
    if (session_.navigator.visible() == whole.visible() || x < left - gripWidth || x > right + gripWidth)
        return Grip::NewRange;
    if (right - left < 4 * gripWidth)
        return Grip::Middle;
    return x <= left + gripWidth ? Grip::Start : x >= right - gripWidth ? Grip::End : Grip::Middle;
}

bool OverviewStrip::event(QEvent* event) {
    if (event->type() == QEvent::PaletteChange)
        invalidate();
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const Landmarks::Mark* mark = markAt(help->pos());
    const QString legend =
        session_.trace().hasSwitches ? "CPU load over the whole trace. " : "Events over the whole trace. ";
    QToolTip::showText(help->globalPos(),
                       mark != nullptr
                           ? mark->description.toolTip()
                           : legend + session_.landmarks.legend() + "\nDrag to choose what is shown.",
                       this);
    return true;
}

void OverviewStrip::mousePressEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton)
        return;
    pressX_ = event->position().x();
    grip_ = gripAt(pressX_);
    pressedView_ = session_.navigator.visible();
    hasMoved_ = false;
}

void OverviewStrip::mouseMoveEvent(QMouseEvent* event) {
    const double x = event->position().x();
    if (grip_ == Grip::None) {
        const Grip grip = gripAt(x);
        const Qt::CursorShape shape = grip == Grip::NewRange ? Qt::CrossCursor
                                      : grip == Grip::Middle ? Qt::OpenHandCursor
                                                             : Qt::SizeHorCursor;
        return setCursor(markAt(event->position()) != nullptr ? Qt::PointingHandCursor : shape);
    }
    if (!hasMoved_ && std::abs(x - pressX_) < 2)
        return;
    if (!std::exchange(hasMoved_, true))
        session_.navigator.jumpTo(pressedView_); // one step of history for the whole drag

    const TimeScale whole = scale();
    if (grip_ == Grip::Middle)
        return session_.navigator.pan(pressedView_.start - session_.navigator.visible().start +
                                      whole.duration(x - pressX_));
    const Timestamp fixed = grip_ == Grip::Start ? pressedView_.end
                            : grip_ == Grip::End ? pressedView_.start
                                                 : whole.time(pressX_);
    session_.navigator.show({std::min(fixed, whole.time(x)), std::max(fixed, whole.time(x))});
}

void OverviewStrip::mouseReleaseEvent(QMouseEvent* event) {
    if (std::exchange(grip_, Grip::None) == Grip::None || hasMoved_)
        return;
    if (const Landmarks::Mark* mark = markAt(event->position()))
        std::function(mark->open)(); // a copy, since it may set other marks
    else
        session_.navigator.centreOn(scale().time(pressX_));
}

} // namespace wakeline
