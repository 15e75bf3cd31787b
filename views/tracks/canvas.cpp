#include "views/tracks/canvas.h"

#include "views/common/theme.h"
#include "views/common/wording.h"

#include <QPainter>
#include <QPainterPath>
#include <QTextLayout>
#include <QtMath>

#include <map>

namespace wakeline {

Canvas::Canvas(QImage& image, QRect area)
    : pixels_(reinterpret_cast<QRgb*>(image.bits())), stride_(image.bytesPerLine() / 4),
      area_(area & image.rect()) {}

QRect Canvas::clipped(QRect rect) const {
    return rect.isEmpty() ? QRect() : rect & QRect(0, top(), width(), area_.height());
}

void Canvas::fill(QRect rect, QRgb colour) const {
    rect = clipped(rect);
    if (shapes_ != nullptr)
        return shapes_->fillRect(logical(rect), QColor(colour));
    for (int y = rect.top(); y <= rect.bottom(); ++y)
        std::fill_n(line(y) + rect.left(), rect.width(), colour);
}

void Canvas::outline(QRect rect, int thickness, QRgb colour) const {
    fill({rect.left(), rect.top(), rect.width(), thickness}, colour);
    fill({rect.left(), rect.bottom() + 1 - thickness, rect.width(), thickness}, colour);
    fill({rect.left(), rect.top(), thickness, rect.height()}, colour);
    fill({rect.right() + 1 - thickness, rect.top(), thickness, rect.height()}, colour);
}

void Canvas::wash(QRect rect, QRgb colour, unsigned share) const {
    rect = clipped(rect);
    if (shapes_ != nullptr)
        return shapes_->fillRect(logical(rect), withAlpha(colour, static_cast<int>(share)));
    for (int y = rect.top(); y <= rect.bottom(); ++y) {
        for (QRgb& pixel : std::span(line(y) + rect.left(), static_cast<std::size_t>(rect.width())))
            pixel = blend(pixel, colour, share);
    }
}

void Canvas::hatch(QRect rect, int period, QRgb colour, unsigned share) const {
    rect = clipped(rect);
    if (shapes_ != nullptr)
        return shapes_->fillRect(logical(rect),
                                 QBrush(withAlpha(colour, static_cast<int>(share)), Qt::BDiagPattern));
    const int stripe = std::max(1, period / 4);
    for (int y = rect.top(); y <= rect.bottom(); ++y) {
        QRgb* pixels = line(y);

        for (int start = rect.left() - (rect.left() + y) % period; start <= rect.right(); start += period) {
            for (int x = std::max(start, rect.left()); x < std::min(start + stripe, rect.right() + 1); ++x)
                pixels[x] = blend(pixels[x], colour, share);
        }
    }
}

void Canvas::triangle(int x, int baseTop, int height, QRgb colour) const {
    if (shapes_ != nullptr) {
        const QRectF box = logical({x + 1 - height, baseTop, 2 * height - 1, height});
        QPainterPath path;
        path.addPolygon(QPolygonF({box.topLeft(), box.topRight(), {box.center().x(), box.bottom()}}));
        return shapes_->fillPath(path, QColor(colour));
    }
    for (int y = std::max(baseTop, top()); y < std::min(baseTop + height, bottom()); ++y) {
        const int half = baseTop + height - 1 - y;
        for (int at = std::max(0, x - half); at < std::min(width(), x + half + 1); ++at)
            line(y)[at] = colour;
    }
}

void Canvas::fillColumns(const std::vector<QRgb>& colours) const {
    for (int y = top(); shapes_ == nullptr && y < bottom(); ++y)
        std::copy_n(colours.begin(), width(), line(y));
    for (int left = 0, right = 0; shapes_ != nullptr && left < width(); left = right) {
        while (right < width() && colours[right] == colours[left])
            ++right;
        fill({left, top(), right - left, area_.height()}, colours[left]);
    }
}

void Canvas::stamp(const QImage& mask, QPoint at, int room, QRgb colour) const {
    if (shapes_ != nullptr) {
        const QRectF box = logical({at, QSize(room, mask.height())});
        shapes_->setPen(QColor(colour));
        const QFontMetricsF metrics(shapes_->font());
        return shapes_->drawText(box.topLeft() + QPointF(0, metrics.ascent()),
                                 metrics.elidedText(mask.text("label"), Qt::ElideRight, box.width()));
    }
    const QRect rect = clipped({at, QSize(std::min(room, mask.width()), mask.height())});
    for (int y = rect.top(); y <= rect.bottom(); ++y) {
        const uchar* alphas = mask.constScanLine(y - at.y());
        QRgb* pixels = line(y);
        for (int x = rect.left(); x <= rect.right(); ++x)
            pixels[x] = blend(pixels[x], colour, alphas[x - at.x()]);
    }
}

void ColumnStrip::reset(int width, int height) {
    const auto size = static_cast<std::size_t>(width);
    height_ = height;
    first_ = size;
    last_ = 0;
    tint_.assign(size, 0);
    upper_.resize(size);
    lower_.resize(size);
    upperTop_.assign(size, height);
    lowerTop_.assign(size, height);
}

void ColumnStrip::set(int x, QRgb tint, int upperTop, QRgb upper, int lowerTop, QRgb lower) {
    const auto at = static_cast<std::size_t>(x);
    if (at >= tint_.size())
        return;
    first_ = std::min(first_, at);
    last_ = std::max(last_, at + 1);
    tint_[at] = tint;
    upperTop_[at] = upperTop;
    upper_[at] = upper;
    lowerTop_[at] = lowerTop;
    lower_[at] = lower;
}

void ColumnStrip::setBar(int left, int right, int top, QRgb colour) {
    for (int x = std::max(0, left); x < std::min(right, static_cast<int>(tint_.size())); ++x)
        set(x, 0, height_, 0, top, colour);
}

/// One path for each colour, and one rectangle for each run of equal columns, which keeps a file small.
void ColumnStrip::paintShapes(const Canvas& canvas, int top) const {
    const auto columnAt = [&](std::size_t x) {
        return std::tuple(tint_[x], upperTop_[x], upper_[x], lowerTop_[x], lower_[x]);
    };
    std::map<QRgb, QPainterPath> paths;
    for (std::size_t left = first_, right = first_; left < last_; left = right) {
        while (right < last_ && columnAt(right) == columnAt(left))
            ++right;
        const auto [tint, upperTop, upper, lowerTop, lower] = columnAt(left);
        for (const auto& [colour, from, to] : {std::tuple(tint, 0, std::min(upperTop, lowerTop)),
                                               {upper, upperTop, lowerTop},
                                               {lower, lowerTop, height_}}) {
            const QRect rect = canvas.clipped({static_cast<int>(left), top + std::max(0, from),
                                               static_cast<int>(right - left), to - std::max(0, from)});
            if (colour != 0 && !rect.isEmpty())
                paths[colour].addRect(canvas.logical(rect));
        }
    }
    for (const auto& [colour, path] : paths)
        canvas.shapes_->fillPath(path, QColor(colour));
}

void ColumnStrip::paint(const Canvas& canvas, int top) const {
    if (canvas.shapes_ != nullptr)
        return paintShapes(canvas, top);
    const std::size_t last = std::min(last_, static_cast<std::size_t>(canvas.width()));
    for (int y = std::max(top, canvas.top()); y < std::min(top + height_, canvas.bottom()); ++y) {
        QRgb* __restrict pixels = canvas.line(y);
        const int row = y - top;
        // Everything is loaded before it is chosen from, which lets the compiler vectorise the loop.
        for (std::size_t x = first_; x < last; ++x) {
            const QRgb old = pixels[x];
            const QRgb tint = tint_[x];
            const QRgb upper = upper_[x];
            const QRgb lower = lower_[x];
            QRgb colour = tint != 0 ? tint : old;
            colour = row >= upperTop_[x] ? upper : colour;
            pixels[x] = row >= lowerTop_[x] ? lower : colour;
        }
    }
}

void LabelCache::setFont(const QFont& font, qreal pixelRatio) {
    if (font == font_ && pixelRatio == pixelRatio_)
        return;
    entries_.clear();
    font_ = font;
    pixelRatio_ = pixelRatio;
    ellipsis_ = render(QStringLiteral("…"));
}

QImage LabelCache::render(const QString& text) const {
    const QFontMetricsF metrics(font_);
    QImage mask(qCeil((metrics.horizontalAdvance(text) + 1) * pixelRatio_),
                qCeil(metrics.height() * pixelRatio_), QImage::Format_ARGB32_Premultiplied);
    mask.setDevicePixelRatio(pixelRatio_);
    mask.fill(0);
    mask.setText("label", text); // for a canvas that draws shapes
    {
        QPainter painter(&mask);
        painter.setFont(font_);
        painter.drawText(QPointF(0, metrics.ascent()), text);
    }
    return mask.convertToFormat(QImage::Format_Alpha8);
}

LabelCache::Entry& LabelCache::entryOf(std::string_view text) {
    constexpr std::size_t longestLabel = 160;
    constexpr qsizetype capacity = 8192;
    const bool isTooLong = text.size() > longestLabel;
    text = text.substr(0, longestLabel + 1);
    const auto size = static_cast<qsizetype>(text.size());
    if (const auto found = entries_.find(QByteArray::fromRawData(text.data(), size)); found != entries_.end())
        return *found;
    if (entries_.size() >= capacity)
        entries_.clear();
    const QString label = oneLine(qt(text));
    return *entries_.insert(QByteArray(text.data(), size),
                            {render(isTooLong ? label.left(label.size() - 3) + QStringLiteral("…") : label)});
}

std::vector<int> LabelCache::endsOfLetters(const QString& text) const {
    QTextLayout layout(text, font_);
    layout.beginLayout();
    const QTextLine line = layout.createLine();
    layout.endLayout();
    std::vector<int> ends;
    for (int position = 0; position < text.size();) {
        position = layout.nextCursorPosition(position);
        ends.push_back(qRound(line.cursorToX(position) * pixelRatio_));
    }
    std::ranges::sort(ends); // some scripts run from the right
    return ends;
}

void LabelCache::draw(const Canvas& canvas, std::string_view text, QPoint at, int room, QRgb colour) {
    constexpr int fewestLetters = 2;
    Entry& entry = entryOf(text);
    if (entry.mask.width() <= room)
        return canvas.stamp(entry.mask, at, room, colour);
    if (entry.ends.empty())
        entry.ends = endsOfLetters(entry.mask.text("label"));
    const auto after = std::ranges::upper_bound(entry.ends, room - ellipsis_.width());
    if (after - entry.ends.begin() < fewestLetters)
        return;
    if (canvas.shapes_ != nullptr) // it elides by itself
        return canvas.stamp(entry.mask, at, room, colour);
    canvas.stamp(entry.mask, at, after[-1], colour);
    canvas.stamp(ellipsis_, at + QPoint(after[-1], 0), ellipsis_.width(), colour);
}

} // namespace wakeline
