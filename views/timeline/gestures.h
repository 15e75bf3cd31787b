#pragma once

#include "views/timeline/timeline_layout.h"

#include <memory>

class QPainter;

namespace wakeline {

/// What a drag over the timeline does, from the press to the release. Points are in the viewport.
class Gesture {
public:
    virtual ~Gesture() = default;

    virtual void move(const TimelineLayout& layout, QPointF point) = 0;
    virtual void finish() {}
    /// Over everything else.
    virtual void paint(QPainter& /*painter*/, const TimelineLayout& /*layout*/,
                       const Theme& /*theme*/) const {}
    /// Whether the tracks scroll while the pointer is past their edge.
    [[nodiscard]] virtual bool scrolls() const { return false; }
};

/// What the left button would take hold of at a point.
struct Grip {
    enum class Kind : std::uint8_t { Nothing, Area, Ruler, RangeEdge, Name, RowEdge, NameColumnEdge };

    /// In logical pixels: how near the pointer must be to an edge, and how far it must move to drag.
    static constexpr int reach = 4;

    Grip(const TimelineLayout& layout, QPointF at);

    [[nodiscard]] Qt::CursorShape cursor() const;
    /// Null for Nothing.
    [[nodiscard]] std::unique_ptr<Gesture> gesture(const TimelineLayout& layout) const;

    Kind kind = Kind::Nothing;
    QPointF point;
    std::optional<TimelineLayout::PlacedRow> row;
    /// The edge of the range that stays where it is.
    Timestamp fixedTime = 0;
};

} // namespace wakeline
