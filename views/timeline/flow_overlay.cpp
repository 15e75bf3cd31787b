#include "views/timeline/flow_overlay.h"

#include "views/common/wording.h"

namespace wakeline {
namespace {

std::vector<QRect> bandsOfEnd(const Trace& trace, const Arrow::End& end, const TimelineLayout& layout) {
    std::vector<QRect> bands = end.interval ? layout.bandsOf(end.interval->lane) : std::vector<QRect>();
    if (const ThreadId thread = trace.emitter(end.event); bands.empty() && thread != noThread)
        bands = layout.bandsOf(LaneRef::states(thread));
    return bands;
}

void paintArrowLine(QPainter& painter, QPointF from, QPointF to, bool isDashed, const Theme& theme) {
    constexpr double headLength = 8;
    const QLineF back(to, from);
    if (back.length() < 1)
        return;
    const QPointF along = (back.unitVector().p2() - to) * headLength;
    const QPointF across(-along.y() / 2, along.x() / 2);
    const QPen halo(withAlpha(theme.background, 210), 3.6);
    painter.setPen(halo);
    painter.drawLine(from, to + along);
    painter.setPen(QPen(halo.color(), 1));
    painter.setBrush(QColor(theme.text));
    painter.drawPolygon(QPolygonF({to, to + along + across, to + along - across}));
    painter.drawEllipse(from, 3, 3);
    painter.setPen(QPen(QColor(theme.text), 1.5, isDashed ? Qt::DashLine : Qt::SolidLine));
    painter.drawLine(from, to + along);
}

/// Leaves it out if it would cover another.
void paintStubLabel(QPainter& painter, QPointF anchor, const QString& text, const TimelineLayout& layout,
                    const Theme& theme, std::vector<QRectF>& taken) {
    const QFontMetricsF metrics(painter.font());
    QRectF plate(0, 0, metrics.horizontalAdvance(text) + 10, metrics.height() + 2);
    plate.moveCenter(anchor);
    plate.moveRight(std::min<double>(plate.right(), layout.plot.right()));
    plate.moveLeft(std::max<double>(plate.left(), layout.plot.left() + 1));
    if (std::ranges::any_of(taken, [&](const QRectF& other) { return other.intersects(plate); }))
        return;
    taken.push_back(plate);
    painter.setPen(QPen(QColor(theme.text), 1));
    painter.setBrush(QColor(theme.background));
    painter.drawRoundedRect(plate, 4, 4);
    painter.drawText(plate, Qt::AlignCenter, text);
}

} // namespace

void paintArrows(QPainter& painter, const Trace& trace, const std::vector<Arrow>& arrows,
                 const TimelineLayout& layout, const Theme& theme) {
    constexpr double stubLength = 26;
    constexpr std::size_t mostLabelled = 6;
    painter.save();
    painter.setClipRect(layout.plot);
    std::vector<std::pair<QPointF, QString>> labels;
    for (const Arrow& arrow : arrows) {
        const Timestamp start = trace.events.time(arrow.from.event);
        const Timestamp end = trace.events.time(arrow.to.event);
        if (!layout.deviceScale.visible().touches({std::min(start, end), std::max(start, end)}))
            continue;
        const std::vector<QRect> fromBands = bandsOfEnd(trace, arrow.from, layout);
        const std::vector<QRect> toBands = bandsOfEnd(trace, arrow.to, layout);
        const bool isDashed = arrow.kind == Flow::Kind::BinderAsync;
        const auto pointAt = [&](Timestamp time, const QRect& band) {
            return QPointF(layout.x(time), QRectF(band).center().y());
        };
        if (!fromBands.empty() && !toBands.empty()) {
            paintArrowLine(painter, pointAt(start, fromBands.front()), pointAt(end, toBands.front()),
                           isDashed, theme);
        } else if (!fromBands.empty() || !toBands.empty()) {
            const bool leaves = toBands.empty();
            const QPointF near = leaves ? pointAt(start, fromBands.front()) : pointAt(end, toBands.front());
            const double downwards = near.y() + 2 * stubLength < layout.plot.bottom() ? 1 : -1;
            const QPointF far = near + QPointF(leaves ? 8 : -8, downwards * stubLength);
            paintArrowLine(painter, leaves ? near : far, leaves ? far : near, isDashed, theme);
            const EventId other = leaves ? arrow.to.event : arrow.from.event;
            if (arrows.size() <= mostLabelled && layout.plot.contains(near.toPoint()))
                labels.emplace_back(far + QPointF(0, downwards * (painter.fontMetrics().height() / 2.0 + 3)),
                                    (leaves ? "to " : "from ") +
                                        threadLabel(trace, trace.emitter(other), other));
        }
    }
    std::vector<QRectF> taken;
    for (const auto& [anchor, text] : labels)
        paintStubLabel(painter, anchor, text, layout, theme, taken);
    painter.restore();
}

} // namespace wakeline
