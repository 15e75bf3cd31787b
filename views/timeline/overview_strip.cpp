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

void markLongestWaits(Session& session, const std::vector<StateRef>& waits) {
    std::vector<Landmarks::Mark> marks;
    Duration longest = 0;
    for (const StateRef wait : waits) {
        const IntervalRef ref{LaneRef::states(wait.thread), wait.index};
        const TimeRange times = intervalOf(session.trace(), ref).times;
        longest = std::max(longest, times.length());
        if (times.length() >= longest / markedWaitDivisor)
            marks.push_back({times.start, describe(session.trace(), ref),
                             [&session, ref] { session.selection.goToInterval(ref); }});
    }
    if (session.landmarks.legend().isEmpty() && !marks.empty()) // a panel may have set its own meanwhile
        session.landmarks.set("Red ticks mark the longest waits.", std::move(marks));
}

} // namespace

OverviewStrip::OverviewStrip(Desk& desk, QWidget* parent) : QWidget(parent), desk_(desk) {
    setObjectName("overview");
    setAccessibleName("Overview of the whole trace");
    setFixedHeight(fontMetrics().height() * 2 + 6);
    setMouseTracking(true);
    setAttribute(Qt::WA_OpaquePaintEvent);

    connect(&desk.navigator, &Navigator::moved, this, qOverload<>(&QWidget::update));
    connect(&desk.first().selection, &Selection::rangeChanged, this, qOverload<>(&QWidget::update));
    connect(&desk.bookmarks, &Bookmarks::changed, this, qOverload<>(&QWidget::update));
    for (const std::unique_ptr<Session>& session : desk.sessions()) {
        connect(&session->search, &Search::hitsChanged, this, &OverviewStrip::invalidate);
        connect(&session->landmarks, &Landmarks::changed, this, &OverviewStrip::invalidate);
        MachineLoad& machine = machines_.emplace_back(*session);
        machine.profileTask.start([shared = session->sharedTrace()](
                                      Job& job) { return activityProfile(*shared, profileBuckets, job); },
                                  [this, &machine](std::vector<float> profile) {
                                      machine.profile = std::move(profile);
                                      invalidate();
                                  });
    }
}

void OverviewStrip::showEvent(QShowEvent* /*event*/) {
    for (MachineLoad& machine : machines_) {
        if (Session& session = machine.session; session.landmarks.legend().isEmpty())
            machine.waitsTask.start(
                [trace = session.sharedTrace()](Job& job) {
                    return worstWaits(*trace, {}, mostMarkedWaits, job);
                },
                [&session](const std::vector<StateRef>& waits) { markLongestWaits(session, waits); });
    }
}

TimeScale OverviewStrip::scale() const {
    const TimeRange bounds = desk_.navigator.bounds();
    return {bounds, bounds.start, static_cast<double>(width())};
}

void OverviewStrip::invalidate() {
    background_ = {};
    update();
}

void OverviewStrip::paintBackground(QPainter& painter) const {
    const Theme& theme = Theme::of(palette());
    painter.fillRect(rect(), QColor(theme.background));
    for (const MachineLoad& machine : machines_)
        paintMachine(painter, machine);
    painter.fillRect(0, 0, width(), 1, QColor(theme.line));
    painter.fillRect(0, height() - 1, width(), 1, QColor(theme.line));
}

void OverviewStrip::paintMachine(QPainter& painter, const MachineLoad& machine) const {
    const Session& session = machine.session;
    const Trace& trace = session.trace();
    const std::vector<float>& profile = machine.profile;
    const Theme& theme = Theme::of(palette());
    const TimeScale whole = scale();
    const qreal ratio = devicePixelRatioF();
    const double room = (height() - markHeight - 2) / static_cast<double>(machines_.size());
    const double floor = height() - room * static_cast<double>(machines_.size() - 1 - session.machine);
    const QColor colour(
        blend(theme.background, desk_.hasSeveral() ? theme.lineColour(session.machine) : theme.accent, 140));
    const TimeRange times =
        desk_.hasSeveral() ? trace.loadedTimes().clampedTo(whole.visible()) : whole.visible();
    const int start = qRound(whole.x(times.start) * ratio);
    const auto columns = static_cast<std::size_t>(std::max(1, qRound(whole.x(times.end) * ratio) - start));
    for (std::size_t x = 0; !profile.empty() && x < columns; ++x) {
        const auto first = profile.begin() + static_cast<std::ptrdiff_t>(x * profile.size() / columns);
        const auto last = profile.begin() + static_cast<std::ptrdiff_t>((x + 1) * profile.size() / columns);
        const int bar = qCeil(*std::max_element(first, std::max(last, first + 1)) * room * ratio);
        painter.fillRect(
            QRectF((start + static_cast<double>(x)) / ratio, floor - bar / ratio, 1 / ratio, bar / ratio),
            colour);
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
    if (const HitSet* hits = session.search.hits()) {
        for (const int x : hitColumns(trace, *hits, whole, 2))
            painter.fillRect(x, height() - 7, 2, 6, QColor(blend(theme.hit, theme.waiting, 90)));
    }
    for (const Landmarks::Mark& mark : session.landmarks.marks())
        painter.fillRect(qRound(whole.x(mark.time)) - 1, 2, 3, markHeight, QColor(theme.danger));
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
    if (const auto range = desk_.current().selection.range())
        painter.fillRect(rectOf(*range), withAlpha(theme.accent, 50));
    for (const Bookmark& bookmark : desk_.bookmarks.list()) {
        painter.fillRect(qRound(whole.x(bookmark.times.start)), 0, 1, height(), QColor(theme.stalled));
        painter.fillRect(rectOf(bookmark.times).adjusted(0, height() - 4, 0, 0), QColor(theme.stalled));
    }
    if (desk_.navigator.visible() == whole.visible())
        return;
    const QRect view = rectOf(desk_.navigator.visible());
    const QColor shade = withAlpha(blend(theme.panel, theme.dimText, theme.isDark ? 0 : 60), 120);
    painter.fillRect(0, 0, view.left(), height(), shade);
    painter.fillRect(view.right() + 1, 0, width(), height(), shade);
    painter.setPen(QPen(QColor(theme.accent), 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
    painter.drawRect(view.adjusted(0, 1, 0, -1));
}

const Landmarks::Mark* OverviewStrip::markAt(QPointF point) const {
    for (const MachineLoad& machine : machines_) {
        for (const Landmarks::Mark& mark : machine.session.landmarks.marks()) {
            if (point.y() <= markHeight + gripWidth &&
                std::abs(scale().x(mark.time) - point.x()) <= gripWidth)
                return &mark;
        }
    }
    return nullptr;
}

OverviewStrip::Grip OverviewStrip::gripAt(double x) const {
    const TimeScale whole = scale();
    const double left = whole.x(desk_.navigator.visible().start);
    const double right = whole.x(desk_.navigator.visible().end);
    if (desk_.navigator.visible() == whole.visible() || x < left - gripWidth || x > right + gripWidth)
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
    const QString legend = desk_.current().trace().hasSwitches ? "CPU load over the whole trace. "
                                                               : "Events over the whole trace. ";
    QToolTip::showText(help->globalPos(),
                       mark != nullptr
                           ? mark->description.toolTip()
                           : legend + desk_.current().landmarks.legend() + "\nDrag to choose what is shown.",
                       this);
    return true;
}

void OverviewStrip::mousePressEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton)
        return;
    pressX_ = event->position().x();
    grip_ = gripAt(pressX_);
    pressedView_ = desk_.navigator.visible();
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
        desk_.navigator.jumpTo(pressedView_); // one step of history for the whole drag

    const TimeScale whole = scale();
    if (grip_ == Grip::Middle)
        return desk_.navigator.pan(pressedView_.start - desk_.navigator.visible().start +
                                   whole.duration(x - pressX_));
    const Timestamp fixed = grip_ == Grip::Start ? pressedView_.end
                            : grip_ == Grip::End ? pressedView_.start
                                                 : whole.time(pressX_);
    desk_.navigator.show({std::min(fixed, whole.time(x)), std::max(fixed, whole.time(x))});
}

void OverviewStrip::mouseReleaseEvent(QMouseEvent* event) {
    if (std::exchange(grip_, Grip::None) == Grip::None || hasMoved_)
        return;
    if (const Landmarks::Mark* mark = markAt(event->position()))
        std::function(mark->open)(); // a copy, since it may set other marks
    else
        desk_.navigator.centreOn(scale().time(pressX_));
}

} // namespace wakeline
