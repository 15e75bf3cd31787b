#pragma once

#include "views/timeline/timeline_layout.h"

class QPainter;

namespace wakeline {

/// Draws the names of the rows in sight, and their notes.
void paintTrackLabels(QPainter& painter, const TimelineLayout& layout, const Theme& theme, const QFont& font);

QRgb backgroundOfLabel(const Track& track, const Theme& theme);

/// The name if it fits in `width`, or else so much of it that it still differs from the others.
QString shortenedName(const QString& name, const QStringList& others, const QFontMetrics& metrics, int width);

} // namespace wakeline
