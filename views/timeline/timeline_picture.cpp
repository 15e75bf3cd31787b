#include "views/timeline/timeline_picture.h"

#include "model/base/text.h"
#include "views/common/wording.h"

#include <QPainter>

namespace wakeline {
namespace {

void paintChevron(QPainter& painter, QRectF rect, bool isCollapsed, QRgb colour) {
    const QPointF c = rect.center();
    const QPolygonF points =
        isCollapsed ? QPolygonF({c + QPointF(-1.5, -4), c + QPointF(2.5, 0), c + QPointF(-1.5, 4)})
                    : QPolygonF({c + QPointF(-4, -2), c + QPointF(0, 2), c + QPointF(4, -2)});
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(QColor(colour), 1.4));
    painter.drawPolyline(points);
    painter.setRenderHint(QPainter::Antialiasing, false);
}

} // namespace

void TimelinePicture::render(const TimelineLayout& layout, const Theme& theme, const QFont& font,
                             QPainter* shapes) {
    QFont boldFont = font;
    boldFont.setBold(true);
    const Clock& clock = session_.trace().clock();
    const int tickSpacing =
        QFontMetrics(boldFont).horizontalAdvance(qt(clock.timeWithUnit(session_.navigator.visible().end))) +
        14;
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
    painter_.prepare(theme, barFont, layout.pixelRatio);
    backgroundLine_.assign(static_cast<std::size_t>(size.width()), theme.background);
    for (const Ruler::Tick& tick : frame.ruler.ticks)
        backgroundLine_[static_cast<std::size_t>(
            std::clamp(qRound(layout.deviceScale.x(tick.time)), 0, size.width() - 1))] = theme.grid;
    if (shapes != nullptr)
        shapes->setFont(barFont);
    paintTracks(frame, layout.pinned);
    paintTracks(frame, layout.scrolling);
    painter_.finishFrame();

    std::optional<QPainter> onImage;
    QPainter& painter = shapes != nullptr ? *shapes : onImage.emplace(&image_);
    painter.setClipping(false);
    painter.fillRect(0, 0, layout.labelWidth, layout.plot.bottom() + 1, QColor(theme.panel));
    for (const TimelineLayout::Pane& pane : {layout.pinned, layout.scrolling}) {
        painter.setClipRect(0, pane.top, layout.plot.right() + 1, pane.height);
        for (const TrackRow& row : pane.visibleRows())
            paintLabel(frame, painter, {row, pane.y(row)});
    }
    painter.setClipping(false);
    const int pinnedBottom = layout.pinned.top + layout.pinned.height;
    painter.fillRect(0, pinnedBottom, layout.plot.right() + 1, layout.scrolling.top - pinnedBottom,
                     QColor(blend(theme.line, theme.dimText, 90)));
    painter.fillRect(layout.labelWidth - 1, 0, 1, layout.plot.bottom() + 1, QColor(theme.line));
    paintRuler(frame, painter);

    if (layout.scrolling.rows.empty()) {
        painter.setFont(font);
        painter.setPen(QColor(theme.dimText));
        painter.drawText(
            QRect(layout.plot.left(), layout.scrolling.top, layout.plot.width(), layout.scrolling.height),
            Qt::AlignCenter,
            session_.trace().events.empty() ? "The trace holds no events." : "No track matches the filter.");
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
            canvas,     frame.layout.deviceScale,        frame.layout.pixelRatio, pane.y(row),
            row.height, frame.layout.tracks.lanesOf(row)};
        const Band whole = area.band(0, row.height);
        canvas.fill({0, whole.top + whole.height - hairline, canvas.width(), hairline}, frame.theme.grid);
        row.track->paint(painter_, area);
        row.track->paintGaps(painter_, whole);
    }
}

void TimelinePicture::paintLabel(const Frame& frame, QPainter& painter,
                                 const TimelineLayout::PlacedRow& placed) const {
    const TimelineLayout& layout = frame.layout;
    const Theme& theme = frame.theme;
    const Track& track = *placed.row.track;
    const bool isHeading = track.style == Track::Style::Heading;
    const bool hasTwoLines = track.style == Track::Style::TwoLines;
    const auto [name, detail, swatch] = track.title();
    const QRect area(0, placed.y, layout.labelWidth, placed.row.height);
    const bool isSelected = session_.selection.nodes().contains(&track);
    if (isHeading || isSelected)
        painter.fillRect(area, QColor(isSelected ? blend(theme.panel, theme.accent, 56) : theme.header));
    if (isSelected)
        painter.fillRect(0, area.top(), 3, area.height(), QColor(theme.accent));

    const QRect chevron = layout.chevron(placed);
    if (track.canCollapse())
        paintChevron(painter, chevron, session_.tracks.isCollapsed(track), theme.dimText);
    QRect text(QPoint(chevron.right() + 1, chevron.top()),
               QPoint(layout.pin(placed).left(), chevron.bottom()));
    if (swatch != noThread) {
        painter.fillRect(text.left(), text.center().y() - 3, 8, 8,
                         QColor(theme.threadColour(session_.trace(), swatch)));
        text.setLeft(text.left() + 13);
    }

    const QFont& nameFont = isHeading ? frame.boldFont : frame.font;
    const QFontMetrics metrics(nameFont);
    const int baseline =
        text.top() + (hasTwoLines ? 2 : (text.height() - metrics.height()) / 2) + metrics.ascent();
    const int room =
        text.width() - (hasTwoLines || detail.isEmpty() ? 0 : static_cast<int>(detail.size() + 1)) *
                           metrics.horizontalAdvance(QChar('0'));
    int width = metrics.horizontalAdvance(name);
    painter.setFont(nameFont);
    painter.setPen(QColor(theme.text));
    painter.drawText(text.left(), baseline,
                     width <= room ? name : metrics.elidedText(name, Qt::ElideMiddle, room));
    width = std::min(width, room);
    painter.setFont(frame.font);
    painter.setPen(QColor(theme.dimText));
    if (hasTwoLines)
        painter.drawText(text.left(), baseline + metrics.height(),
                         metrics.elidedText(detail, Qt::ElideRight, layout.labelWidth - text.left() - 4));
    else
        painter.drawText(text.left() + width + 6, baseline, detail);
    painter.drawText(layout.labelWidth + 8, baseline, track.note(layout.tracks));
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
        painter.fillRect(QRectF(x, 8, 1 / layout.pixelRatio, area.height() - 8),
                         QColor(blend(frame.theme.line, frame.theme.dimText, 100)));
        painter.setFont(isBase ? frame.boldFont : frame.font);
        painter.setPen(QColor(isBase ? frame.theme.text : frame.theme.dimText));
        if (x + 5 + painter.fontMetrics().horizontalAdvance(tick.label) <= area.right() || isBase)
            painter.drawText(QPointF(x + 5, 6 + painter.fontMetrics().ascent()), tick.label);
    }
    if (const HitSet* hits = session_.search.hits()) {
        for (const int x : hitColumns(session_.trace(), *hits, layout.deviceScale, frame.device(2)))
            painter.fillRect(QRectF(layout.labelWidth + x / layout.pixelRatio, area.bottom() - 6, 2, 6),
                             QColor(blend(frame.theme.hit, frame.theme.waiting, 90)));
    }
    painter.setClipping(false);
}

} // namespace wakeline
