#pragma once

#include "model/analysis/critical_path.h"
#include "views/common/theme.h"
#include "views/timeline/timeline_layout.h"

#include <QPainter>

namespace wakeline {

/// Draws a critical path: a line through the tracks of its threads, and all of it as a ribbon along the
/// bottom, since most of those tracks are out of sight. Returns the ribbon's height, or 0.
int paintCriticalPath(QPainter& painter, const Trace& trace, const CriticalPath& path,
                      const TimelineLayout& layout, const Theme& theme);

} // namespace wakeline
