#pragma once

#include "views/common/time_scale.h"

#include <QFont>
#include <QHash>
#include <QImage>

#include <vector>

class QPainter;

namespace wakeline {

/// Direct writes to a rectangle of an RGB32 image, in device pixels. QPainter costs about a microsecond a
/// call, which a frame with tens of thousands of bars cannot afford.
class Canvas {
public:
    /// `area` is where drawing is allowed, and its left edge is x = 0.
    Canvas(QImage& image, QRect area);
    /// Draws shapes and text instead, for a vector image. The painter counts logical pixels.
    Canvas(QPainter& painter, QRect area, qreal pixelRatio)
        : area_(area), shapes_(&painter), pixelRatio_(pixelRatio) {}

    [[nodiscard]] int width() const { return area_.width(); }
    [[nodiscard]] int top() const { return area_.top(); }
    [[nodiscard]] int bottom() const { return area_.bottom() + 1; }

    void fill(QRect rect, QRgb colour) const;
    void outline(QRect rect, int thickness, QRgb colour) const;
    /// These two blend in `share` of 256 parts of the colour: all over, and in diagonal stripes.
    void wash(QRect rect, QRgb colour, unsigned share) const;
    void hatch(QRect rect, int period, QRgb colour, unsigned share) const;
    /// Pointing down.
    void triangle(int x, int baseTop, int height, QRgb colour) const;
    /// Draws a mask of a LabelCache, or its first `room` columns.
    void stamp(const QImage& mask, QPoint at, int room, QRgb colour) const;

    /// Fills all of it, with a colour for each column.
    void fillColumns(const std::vector<QRgb>& colours) const;

private:
    friend class ColumnStrip;
    friend class LabelCache;

    [[nodiscard]] QRgb* line(int y) const { return pixels_ + y * stride_ + area_.left(); }
    [[nodiscard]] QRect clipped(QRect rect) const;
    [[nodiscard]] QRectF logical(QRect rect) const {
        return {QPointF(rect.topLeft() + QPoint(area_.left(), 0)) / pixelRatio_,
                QSizeF(rect.size()) / pixelRatio_};
    }

    QRgb* pixels_ = nullptr;
    std::ptrdiff_t stride_ = 0;
    QRect area_;
    QPainter* shapes_ = nullptr;
    qreal pixelRatio_ = 1;
};

/// A strip of a canvas where a lane or a series goes, in device pixels.
struct Band {
    const Canvas& canvas;
    const TimeScale& scale;
    int top;
    int height;
};

/// Three colours down each column of a lane, which is all that bars and load need.
class ColumnStrip {
public:
    void reset(int width, int height);

    /// From the top: `tint` (0 leaves what is there), `upper` from `upperTop`, and `lower` from `lowerTop`.
    void set(int x, QRgb tint, int upperTop, QRgb upper, int lowerTop, QRgb lower);
    /// One colour from `top` down, in the columns from `left` up to `right`.
    void setBar(int left, int right, int top, QRgb colour);
    void paint(const Canvas& canvas, int top) const;

private:
    void paintShapes(const Canvas& canvas, int top) const;

    int height_ = 0;
    /// The columns that were set, so that an empty lane costs nothing.
    std::size_t first_ = 0;
    std::size_t last_ = 0;
    std::vector<QRgb> tint_;
    std::vector<QRgb> upper_;
    std::vector<QRgb> lower_;
    std::vector<int> upperTop_;
    std::vector<int> lowerTop_;
};

/// Text rendered once into masks for Canvas::stamp(). Shaping it for every frame would take most of the
/// frame.
class LabelCache {
public:
    void setFont(const QFont& font, qreal pixelRatio);
    /// Valid until the next call.
    const QImage& mask(std::string_view text) { return entryOf(text).mask; }
    /// Text that is wider than `room` ends after a whole letter, with an ellipsis. If that leaves too little
    /// to read, nothing is drawn.
    void draw(const Canvas& canvas, std::string_view text, QPoint at, int room, QRgb colour);

private:
    struct Entry {
        QImage mask;
        /// Where its letters end, once it had to be cut.
        std::vector<int> ends = {};
    };

    Entry& entryOf(std::string_view text);
    [[nodiscard]] QImage render(const QString& text) const;
    [[nodiscard]] std::vector<int> endsOfLetters(const QString& text) const;

    QFont font_;
    qreal pixelRatio_ = 0;
    QHash<QByteArray, Entry> entries_;
    QImage ellipsis_;
};

} // namespace wakeline
