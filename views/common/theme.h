#pragma once

#include "model/trace/trace.h"

#include <QColor>
#include <QPalette>

namespace wakeline {

/// The colours of everything that Wakeline paints itself.
struct Theme {
    bool isDark;
    QRgb background;
    QRgb panel;
    QRgb header;
    QRgb line;
    QRgb grid;
    QRgb text;
    QRgb dimText;
    QRgb accent;
    QRgb running;
    QRgb waiting;
    QRgb stalled;
    QRgb danger;
    QRgb hit;

    static const Theme& light();
    static const Theme& dark();
    /// The one that suits a widget's palette.
    static const Theme& of(const QPalette& palette);

    [[nodiscard]] QPalette palette() const;
    /// A process keeps one hue, and its threads differ in shade.
    [[nodiscard]] QRgb threadColour(const Trace& trace, ThreadId thread) const;
    /// Digits do not count, so that `frame 1` and `frame 2` look alike.
    [[nodiscard]] QRgb spanColour(std::string_view name) const;
    /// For lines that are drawn over each other.
    [[nodiscard]] QRgb lineColour(std::size_t index) const;
};

/// `share` of 256 parts of `over`, and the rest of `under`.
constexpr QRgb blend(QRgb under, QRgb over, unsigned share) {
    const unsigned redBlue = ((under & 0xff00ff) * (256 - share) + (over & 0xff00ff) * share) >> 8 & 0xff00ff;
    const unsigned green = ((under & 0xff00) * (256 - share) + (over & 0xff00) * share) >> 8 & 0xff00;
    return 0xff000000 | redBlue | green;
}

/// Near black or white, whichever reads better on `background`.
QRgb textColourOn(QRgb background);
QColor withAlpha(QRgb colour, int alpha);
/// Whether it writes a vector image, where a cached picture would be out of place.
bool drawsShapes(const QPainter& painter);

} // namespace wakeline
