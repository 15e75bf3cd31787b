#pragma once

#include "model/analysis/arrows.h"
#include "views/common/theme.h"
#include "views/timeline/timeline_layout.h"

#include <QPainter>

namespace wakeline {

/// Draws the selection's arrows. One whose other end has no track on screen is a stub, with that thread's
/// name.
void paintArrows(QPainter& painter, const Trace& trace, const std::vector<Arrow>& arrows,
                 const TimelineLayout& layout, const Theme& theme);

} // namespace wakeline
