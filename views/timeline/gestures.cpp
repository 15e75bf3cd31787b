#include "views/timeline/gestures.h"

#include <QPainter>

namespace wakeline {
namespace {

TimeRange rangeBetween(Timestamp one, Timestamp other) {
    return {std::min(one, other), std::max(one, other)};
}

/// Selects a range of time, or moves one of its edges.
class RangeGesture : public Gesture {
public:
    RangeGesture(Timestamp fixed, bool keepsTracks) : fixed_(fixed), keepsTracks_(keepsTracks) {}

    void move(const TimelineLayout& layout, QPointF point) override {
        Selection& selection = layout.tracks.desk.current().selection;
        const TimeRange range = rangeBetween(fixed_, layout.timeAt(point.x()));
        if (keepsTracks_ && selection.tracksWereDragged())
            selection.setArea(range, selection.nodes());
        else
            selection.setRange(range);
    }

private:
    Timestamp fixed_;
    bool keepsTracks_;
};

/// Selects time by tracks.
class AreaGesture : public Gesture {
public:
    AreaGesture(const TimelineLayout& layout, const Grip& grip)
        : fixed_(grip.fixedTime), startY_(static_cast<int>(grip.point.y())),
          startsOnTop_(startY_ < layout.listed.top),
          startScroll_((startsOnTop_ ? layout.pinned : layout.listed).scroll) {}

    void move(const TimelineLayout& layout, QPointF point) override {
        const int y = static_cast<int>(point.y());
        std::set<const TrackNode*> nodes;
        for (const bool isOnTop : {true, false}) {
            const TimelineLayout::Pane& pane = isOnTop ? layout.pinned : layout.scrolling;
            const bool hasStart = isOnTop == startsOnTop_;
            if (!hasStart && (isOnTop ? y >= pane.bottom() : y < pane.top))
                continue;
            const auto inRows = [&](int at) {
                return std::max(pane.top, std::min(at, pane.bottom() - 1)) - pane.top + pane.scroll;
            };
            // The start scrolls with its row.
            const int start =
                hasStart ? startY_ - (isOnTop ? pane : layout.listed).top + startScroll_ : inRows(startY_);
            for (const TrackRow& row :
                 rowsBetween(pane.rows, std::min(start, inRows(y)), std::max(start, inRows(y)) + 1)) {
                if (!row.isOpenHeading())
                    nodes.insert(row.track);
            }
        }
        layout.tracks.desk.current().selection.setArea(rangeBetween(fixed_, layout.timeAt(point.x())),
                                                       std::move(nodes));
    }
    [[nodiscard]] bool scrolls() const override { return true; }

private:
    Timestamp fixed_;
    int startY_;
    bool startsOnTop_;
    int startScroll_;
};

/// Moves a track among its siblings, or to a place among the pins.
class MoveGesture : public Gesture {
public:
    MoveGesture(TrackTree& tree, const TimelineLayout::PlacedRow& placed)
        : tree_(tree), track_(*placed.row.track), startsOnTop_(placed.isOnTop) {}

    void move(const TimelineLayout& layout, QPointF point) override {
        pointerY_ = static_cast<int>(point.y());
        isOnTop_ = startsOnTop_ || (track_.canPin() && layout.pinned.height > 0 &&
                                    pointerY_ < layout.pinned.bottom() - Grip::reach);
        const TimelineLayout::Pane& pane = isOnTop_ ? layout.pinned : layout.listed;
        target_ = nullptr;
        const auto offer = [&](const TrackNode* sibling, bool isAfter, int edge) {
            const int y = pane.top + edge - pane.scroll;
            if (target_ == nullptr || std::abs(y - pointerY_) < std::abs(lineY_ - pointerY_))
                std::tie(target_, isAfter_, lineY_) = std::tuple(sibling, isAfter, y);
        };
        for (auto row = pane.rows.begin(); row != pane.rows.end(); ++row) {
            if (isOnTop_ ? !tree_.isPinned(*row->track) : row->track->parent() != track_.parent())
                continue;
            const auto end = std::find_if(row + 1, pane.rows.end(),
                                          [&](const TrackRow& below) { return below.level <= row->level; });
            offer(row->track, false, row->top);
            offer(row->track, true, end[-1].bottom());
        }
    }
    void finish() override {
        if (target_ == &track_ || (target_ == nullptr && !isOnTop_))
            return;
        std::vector<TrackNode*> others = isOnTop_ ? tree_.pinned() : tree_.siblings(track_);
        std::erase(others, &track_);
        const auto place = static_cast<std::size_t>(std::ranges::find(others, target_) - others.begin()) +
                           (isAfter_ ? 1 : 0);
        isOnTop_ ? tree_.pinAt(track_, place) : tree_.move(track_, place);
    }
    void paint(QPainter& painter, const TimelineLayout& layout, const Theme& theme) const override {
        if (target_ != nullptr)
            painter.fillRect(0, std::max(lineY_ - 1, layout.rulerHeight), layout.plot.right() + 1, 3,
                             QColor(theme.accent));
        const QRect plate(24, pointerY_ - layout.tracks.metrics.states / 2, layout.labelWidth - 32,
                          layout.tracks.metrics.states);
        painter.setPen(QColor(theme.accent));
        painter.setBrush(withAlpha(theme.background, 225));
        painter.drawRoundedRect(plate, 4, 4);
        painter.setPen(QColor(theme.text));
        painter.drawText(
            plate, Qt::AlignCenter,
            painter.fontMetrics().elidedText(track_.title().name, Qt::ElideMiddle, plate.width() - 8));
    }
    [[nodiscard]] bool scrolls() const override { return true; }

private:
    TrackTree& tree_;
    Track& track_;
    bool startsOnTop_;
    int pointerY_ = 0;
    /// Where it would go: before or after the target.
    bool isOnTop_ = false;
    const TrackNode* target_ = nullptr;
    bool isAfter_ = false;
    int lineY_ = 0;
};

class HeightGesture : public Gesture {
public:
    HeightGesture(const TrackRow& row, double y) : track_(*row.track), top_(y - row.height) {}

    void move(const TimelineLayout& layout, QPointF point) override {
        layout.tracks.desk.tracks.setHeight(track_,
                                            std::max(layout.tracks.metrics.states, qRound(point.y() - top_)));
    }

private:
    Track& track_;
    double top_;
};

class NameWidthGesture : public Gesture {
public:
    void move(const TimelineLayout& layout, QPointF point) override {
        TrackTree& tree = layout.tracks.desk.tracks;
        TrackTree::Options options = tree.options();
        options.nameWidth = std::max(1, qRound(point.x()));
        tree.setOptions(std::move(options));
    }
};

} // namespace

Grip::Grip(const TimelineLayout& layout, QPointF at)
    : point(at), row(layout.rowAt(static_cast<int>(at.y()))), fixedTime(layout.timeAt(at.x())) {
    const auto range = layout.tracks.desk.current().selection.range();
    const auto isNear = [&](Timestamp time) { return std::abs(layout.x(time) - at.x()) <= reach; };
    if (at.x() >= layout.labelWidth - reach && at.x() <= layout.labelWidth) {
        kind = Kind::NameColumnEdge;
    } else if (at.x() < layout.labelWidth) {
        if (row)
            kind = at.y() >= row->y + row->row.height - reach && !row->row.isOpenHeading() ? Kind::RowEdge
                                                                                           : Kind::Name;
    } else if (range && (isNear(range->end) || isNear(range->start))) {
        kind = Kind::RangeEdge;
        fixedTime = isNear(range->end) ? range->start : range->end;
    } else {
        kind = at.y() < layout.rulerHeight ? Kind::Ruler : Kind::Area;
    }
}

Qt::CursorShape Grip::cursor() const {
    switch (kind) {
    case Kind::RangeEdge: return Qt::SizeHorCursor;
    case Kind::RowEdge: return Qt::SplitVCursor;
    case Kind::NameColumnEdge: return Qt::SplitHCursor;
    default: return Qt::ArrowCursor;
    }
}

std::unique_ptr<Gesture> Grip::gesture(const TimelineLayout& layout) const {
    if (kind == Kind::Area)
        return std::make_unique<AreaGesture>(layout, *this);
    if (kind == Kind::Ruler || kind == Kind::RangeEdge)
        return std::make_unique<RangeGesture>(fixedTime, kind == Kind::RangeEdge);
    if (kind == Kind::NameColumnEdge)
        return std::make_unique<NameWidthGesture>();
    if (!row)
        return nullptr;
    if (kind == Kind::RowEdge)
        return std::make_unique<HeightGesture>(row->row, point.y());
    return std::make_unique<MoveGesture>(layout.tracks.desk.tracks, *row);
}

} // namespace wakeline
