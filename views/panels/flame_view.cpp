#include "views/panels/flame_view.h"

#include "views/common/theme.h"
#include "views/common/wording.h"

#include <QHelpEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>

namespace wakeline {

FlameView::FlameView() {
    setObjectName("flameGraph");
    setAccessibleName("Flame graph");
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
}

void FlameView::setGraph(Shared<FlameGraph> graph, const QString& message) {
    graph_ = std::move(graph);
    message_ = message;
    isMarked_.clear();
    selected_.reset();
    zoomTo(0);
    emit selectionChanged();
}

void FlameView::setMarkedFrames(std::vector<bool> isMarked) {
    isMarked_ = std::move(isMarked);
    viewport()->update();
}

void FlameView::select(std::optional<std::uint32_t> box) {
    selected_ = box;
    if (box) {
        const QRect rect = rectOf(*box).toAlignedRect();
        QScrollBar* bar = verticalScrollBar();
        bar->setValue(bar->value() + std::min(0, rect.top()) +
                      std::max(0, rect.bottom() - viewport()->height()));
    }
    viewport()->update();
    emit selectionChanged();
}

QRectF FlameView::rectOf(std::uint32_t box) const {
    const FlameGraph::Box& own = graph_->boxes[box];
    const FlameGraph::Box& whole = graph_->boxes[zoomed_];
    const double scale = viewport()->width() / static_cast<double>(std::max<std::int64_t>(1, whole.weight));
    const double left = static_cast<double>(std::max(own.start, whole.start) - whole.start) * scale;
    const double right =
        static_cast<double>(std::min(own.start + own.weight, whole.start + whole.weight) - whole.start) *
        scale;
    return {left, static_cast<double>(own.depth) * rowHeight() - verticalScrollBar()->value(),
            std::max(0.0, right - left), static_cast<double>(rowHeight())};
}

template <typename Visit>
void FlameView::forEachWideBox(Visit visit) const {
    constexpr double narrowest = 0.75;
    for (std::uint32_t box = 0; graph_ && box < graph_->boxes.size();) {
        const QRectF rect = rectOf(box);
        if (rect.width() >= narrowest)
            visit(box, rect);
        box = rect.width() >= narrowest ? box + 1 : graph_->boxes[box].next;
    }
}

std::optional<std::uint32_t> FlameView::boxAt(QPointF point) const {
    std::optional<std::uint32_t> found;
    forEachWideBox(
        [&](std::uint32_t box, const QRectF& rect) { found = rect.contains(point) ? box : found; });
    return found;
}

void FlameView::zoomTo(std::uint32_t box) {
    zoomed_ = box;
    fitScrollBar();
    // Its caller stays in sight, as the way back.
    verticalScrollBar()->setValue(graph_ ? (static_cast<int>(graph_->boxes[box].depth) - 1) * rowHeight()
                                         : 0);
    viewport()->update();
}

void FlameView::fitScrollBar() {
    int depths = 0;
    forEachWideBox([&](std::uint32_t box, const QRectF&) {
        depths = std::max(depths, static_cast<int>(graph_->boxes[box].depth) + 1);
    });
    verticalScrollBar()->setRange(0, std::max(0, depths * rowHeight() - viewport()->height()));
    verticalScrollBar()->setSingleStep(rowHeight());
    verticalScrollBar()->setPageStep(viewport()->height());
}

void FlameView::resizeEvent(QResizeEvent* /*event*/) {
    fitScrollBar();
}

void FlameView::paintEvent(QPaintEvent* /*event*/) {
    constexpr int narrowestLabelled = 26;
    const Theme& theme = Theme::of(palette());
    QPainter painter(viewport());
    painter.fillRect(viewport()->rect(), QColor(theme.background));
    painter.setPen(QColor(theme.dimText));
    if (!graph_)
        painter.drawText(viewport()->rect().adjusted(12, 0, -12, 0), Qt::AlignCenter | Qt::TextWordWrap,
                         message_);
    forEachWideBox([&](std::uint32_t index, const QRectF& place) {
        if (place.bottom() < 0 || place.top() > viewport()->height())
            return;
        const FlameGraph::Box& box = graph_->boxes[index];
        const int left = qRound(place.left());
        const QRect rect(left, qRound(place.top()), std::max(1, qRound(place.right()) - left - 1),
                         rowHeight() - 1);
        const bool fades = isMarked_.empty() ? box.depth < graph_->boxes[zoomed_].depth
                                             : box.frame == FlameGraph::noFrame || !isMarked_[box.frame];
        const QRgb colour = blend(theme.background, graph_->colourOf(box),
                                  fades          ? 70
                                  : theme.isDark ? 215
                                                 : 256);
        painter.fillRect(rect, QColor(colour));
        if (rect.width() >= narrowestLabelled) {
            painter.setPen(QColor(textColourOn(colour)));
            painter.drawText(
                rect.adjusted(3, 0, -2, 0), Qt::AlignVCenter,
                fontMetrics().elidedText(oneLine(qt(graph_->nameOf(box))), Qt::ElideRight, rect.width() - 5));
        }
        if (index == selected_) {
            painter.setPen(QPen(QColor(theme.text), 2));
            painter.drawRect(rect.adjusted(1, 1, -1, -1));
        }
    });
}

void FlameView::mousePressEvent(QMouseEvent* event) {
    const std::optional<std::uint32_t> box = boxAt(event->position());
    if (box && graph_->boxes[*box].depth < graph_->boxes[zoomed_].depth)
        zoomTo(*box);
    select(box);
}

void FlameView::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    zoomTo(selected_.value_or(0));
}

std::optional<std::uint32_t> FlameView::neighbourOf(std::uint32_t box, int key) const {
    const FlameGraph::Box& own = graph_->boxes[box];
    if (key == Qt::Key_Up)
        return own.parent;
    std::optional<std::uint32_t> found;
    forEachWideBox([&](std::uint32_t index, const QRectF&) {
        const FlameGraph::Box& other = graph_->boxes[index];
        const bool isBetter =
            key == Qt::Key_Down
                ? index != box && other.parent == box &&
                      (!found || other.weight > graph_->boxes[*found].weight)
                : other.depth == own.depth && (key == Qt::Key_Left ? index < box : index > box && !found);
        found = isBetter ? index : found;
    });
    return found;
}

void FlameView::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    if (!graph_)
        return event->ignore();
    if (key == Qt::Key_Return || key == Qt::Key_Enter || key == Qt::Key_Backspace)
        return zoomTo(key == Qt::Key_Backspace ? 0 : selected_.value_or(0));
    if (key < Qt::Key_Left || key > Qt::Key_Down)
        return QAbstractScrollArea::keyPressEvent(event);
    select(selected_ ? neighbourOf(*selected_, key).value_or(*selected_) : zoomed_);
}

bool FlameView::viewportEvent(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QAbstractScrollArea::viewportEvent(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const std::optional<std::uint32_t> index = boxAt(help->pos());
    if (!index) {
        QToolTip::hideText();
        return true;
    }
    const FlameGraph::Box& box = graph_->boxes[*index];
    Description description{
        qt(graph_->captionOf(box)), {}, "A double click zooms in, and a click on a caller zooms out."};
    if (const Function* function =
            box.frame == FlameGraph::noFrame ? nullptr : graph_->profile->frames[box.frame].function;
        function != nullptr && !function->module.empty())
        description.properties.emplace_back("Module", qt(function->module));
    QToolTip::showText(help->globalPos(), description.toolTip(), viewport(), rectOf(*index).toAlignedRect());
    return true;
}

} // namespace wakeline
