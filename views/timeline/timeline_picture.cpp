#include "views/timeline/timeline_picture.h"

#include "model/base/text.h"
#include "views/common/wording.h"
#include "views/timeline/track_labels.h"

#include <QPainter>

namespace wakeline {
namespace {

/// Before and after a machine's own recording, an empty track does not mean that it was idle.
void shadeUnrecorded(TimeRange recorded, const Band& band, const Theme& theme) {
    const int width = band.canvas.width();
    const auto column = [&](Timestamp time) {
        return qRound(std::clamp<double>(band.scale.x(time), 0, width));
    };
    band.canvas.fill({0, band.top, column(recorded.start), band.height}, theme.header);
    band.canvas.fill({column(recorded.end), band.top, width - column(recorded.end), band.height},
                     theme.header);
}

} // namespace

TimelinePicture::TimelinePicture(const Desk& desk) : desk_(desk) {
    for (const std::unique_ptr<Session>& session : desk.sessions())
        painters_.emplace_back(*session);
}

void TimelinePicture::render(const TimelineLayout& layout, const Theme& theme, const QFont& font,
                             QPainter* shapes) {
    QFont boldFont = font;
    boldFont.setBold(true);
    const Clock& clock = desk_.first().trace().clock();
    const int tickSpacing =
        QFontMetrics(boldFont).horizontalAdvance(qt(clock.timeWithUnit(desk_.navigator.visible().end))) + 14;
    const Frame frame{
        layout, theme, font, boldFont, Ruler(layout.deviceScale, clock, tickSpacing * layout.pixelRatio),
        shapes};

    const QSize size(frame.device(layout.plot.right() + 1), frame.device(layout.plot.bottom() + 1));
    if (image_.size() != size)
        image_ = QImage(size, QImage::Format_RGB32);
    if (image_.isNull())
        return;
    image_.setDevicePixelRatio(layout.pixelRatio);

    QFont barFont = font;
    barFont.setPointSizeF(QFontInfo(font).pointSizeF() * 0.9);
    for (TrackPainter& painter : painters_)
        painter.prepare(theme, barFont, layout.pixelRatio);
    backgroundLine_.assign(static_cast<std::size_t>(size.width()), theme.background);
    for (const Ruler::Tick& tick : frame.ruler.ticks)
        backgroundLine_[static_cast<std::size_t>(
            std::clamp(qRound(layout.deviceScale.x(tick.time)), 0, size.width() - 1))] = theme.grid;
    if (shapes != nullptr)
        shapes->setFont(barFont);
    for (const TimelineLayout::Pane& pane : layout.panes()) {
        if (pane.height > 0)
            paintTracks(frame, pane);
    }
    for (TrackPainter& painter : painters_)
        painter.finishFrame();

    std::optional<QPainter> onImage;
    QPainter& painter = shapes != nullptr ? *shapes : onImage.emplace(&image_);
    painter.setClipping(false);
    painter.fillRect(0, 0, layout.labelWidth, layout.plot.bottom() + 1, QColor(theme.panel));
    painter.fillRect(layout.labelWidth - 1, 0, 1, layout.plot.bottom() + 1, QColor(theme.line));
    paintTrackLabels(painter, layout, theme, font);
    painter.fillRect(0, layout.pinned.bottom(), layout.plot.right() + 1,
                     layout.listed.top - layout.pinned.bottom(),
                     QColor(blend(theme.line, theme.dimText, 90)));
    if (layout.sticky.height > 0)
        painter.fillRect(0, layout.sticky.bottom() - 1, layout.plot.right() + 1, 1, QColor(theme.line));
    paintRuler(frame, painter);

    if (layout.scrolling.rows.empty()) {
        painter.setFont(font);
        painter.setPen(QColor(theme.dimText));
        painter.drawText(
            QRect(layout.plot.left(), layout.scrolling.top, layout.plot.width(), layout.scrolling.height),
            Qt::AlignCenter,
            desk_.first().trace().events.empty()    ? "The trace holds no events."
            : desk_.tracks.options().filter.empty() ? "All tracks are hidden. Shift+X shows them."
                                                    : "No track matches the filter.");
    }
}

void TimelinePicture::paintTracks(const Frame& frame, const TimelineLayout::Pane& pane) {
    const int left = frame.device(frame.layout.labelWidth);
    const int top = frame.device(pane.top);
    const QRect plot(left, top, image_.width() - left, frame.device(pane.top + pane.height) - top);
    if (frame.shapes != nullptr)
        frame.shapes->setClipRect(frame.layout.plot & QRect(0, pane.top, image_.width(), pane.height));
    const Canvas canvas =
        frame.shapes != nullptr ? Canvas(*frame.shapes, plot, frame.layout.pixelRatio) : Canvas(image_, plot);
    canvas.fillColumns(backgroundLine_);
    const int hairline = std::max(1, frame.device(1) / 2);
    for (const TrackRow& row : pane.visibleRows()) {
        const TrackArea area{
            canvas,     frame.layout.deviceScale,         frame.layout.pixelRatio,     pane.y(row),
            row.height, frame.layout.tracks.lanesOf(row), frame.layout.tracks.metrics, row.isFolded};
        const Band whole = area.band(0, row.height);
        canvas.fill({0, whole.top + whole.height - hairline, canvas.width(), hairline}, frame.theme.grid);
        if (desk_.hasSeveral())
            shadeUnrecorded(row.track->session().trace().loadedTimes(), whole, frame.theme);
        TrackPainter& painter = painters_[row.track->machine()];
        row.track->paint(painter, area);
        row.track->paintGaps(painter, whole);
    }
}

void TimelinePicture::paintRuler(const Frame& frame, QPainter& painter) const {
    const TimelineLayout& layout = frame.layout;
    const QRect area(layout.labelWidth, 0, layout.plot.width(), layout.rulerHeight);
    painter.fillRect(area, QColor(frame.theme.panel));
    painter.fillRect(0, area.bottom(), area.right() + 1, 1, QColor(frame.theme.line));
    painter.setClipRect(area);
    for (const Ruler::Tick& tick : frame.ruler.ticks) {
        const bool isBase = &tick == &frame.ruler.ticks.front();
        const double x = layout.labelWidth + qRound(layout.deviceScale.x(tick.time)) / layout.pixelRatio;
        painter.fillRect(QRectF(x, 3, 1 / layout.pixelRatio, area.height() - 3),
                         QColor(blend(frame.theme.line, frame.theme.dimText, 100)));
        painter.setFont(isBase ? frame.boldFont : frame.font);
        painter.setPen(QColor(isBase ? frame.theme.text : frame.theme.dimText));
        if (x + 5 + painter.fontMetrics().horizontalAdvance(tick.label) <= area.right() || isBase)
            painter.drawText(QPointF(x + 5, 2 + painter.fontMetrics().ascent()), tick.label);
    }
    for (const std::unique_ptr<Session>& session : desk_.sessions()) {
        const HitSet* hits = session->search.hits();
        if (hits == nullptr)
            continue;
        for (const int x : hitColumns(session->trace(), *hits, layout.deviceScale, frame.device(2)))
            painter.fillRect(QRectF(layout.labelWidth + x / layout.pixelRatio, area.bottom() - 6, 2, 6),
                             QColor(blend(frame.theme.hit, frame.theme.waiting, 90)));
    }
    painter.setClipping(false);
}

} // namespace wakeline
