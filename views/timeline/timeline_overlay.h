#pragma once

#include "views/common/theme.h"
#include "views/timeline/timeline_layout.h"

class QPainter;

namespace wakeline {

/// Draws what changes without the tracks changing: the selected range, the selection with the arrow from its
/// waker, bookmarks, pins and the pointer.
void paintOverlay(QPainter& painter, const Session& session, const TimelineLayout& layout, const Theme& theme,
                  std::optional<QPoint> pointer);

} // namespace wakeline
