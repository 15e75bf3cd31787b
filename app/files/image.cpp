#include "app/files/image.h"

#include <QBuffer>
#include <QFileInfo>
#include <QImageWriter>
#include <QMimeDatabase>
#include <QPaintEngine>
#include <QPainter>
#include <QPainterPath>
#include <QSvgGenerator>

namespace wakeline {
namespace {

/// Hands on to QSvgGenerator only what lies inside the clip. Before Qt 6.7 that class ignores clipping, so
/// each table and text would spill over its neighbours.
class ClippedSvg : public QPaintDevice, private QPaintEngine {
public:
    ClippedSvg(const QWidget& widget, QIODevice& file) : QPaintEngine(AllFeatures), widget_(widget) {
        svg_.setOutputDevice(&file);
        svg_.setTitle("Wakeline");
        svg_.setDescription({});
        svg_.setResolution(widget.logicalDpiY());
        svg_.setSize(widget.size());
        svg_.setViewBox(widget.rect());
    }
    [[nodiscard]] QPaintEngine* paintEngine() const override { return const_cast<ClippedSvg*>(this); }

private:
    [[nodiscard]] int metric(PaintDeviceMetric which) const override {
        switch (which) {
        case PdmWidth: return widget_.width();
        case PdmHeight: return widget_.height();
        case PdmDevicePixelRatio: return 1;
        case PdmDevicePixelRatioScaled: return static_cast<int>(devicePixelRatioFScale());
        default: return widget_.logicalDpiY(); // of the rest, only the resolutions are read
        }
    }
    [[nodiscard]] Type type() const override { return User; }
    bool begin(QPaintDevice* /*device*/) override { return out_.begin(&svg_); }
    bool end() override { return out_.end(); }
    void updateState(const QPaintEngineState& /*changes*/) override {}

    /// Takes over the painter's state. Returns the bounds of the clip, in the painter's coordinates.
    QRectF follow(const QPen& pen, const QBrush& brush) {
        if (out_.transform() != state->transform())
            out_.setTransform(state->transform());
        out_.setPen(pen);
        out_.setBrush(brush);
        const QRectF clip = state->transform().inverted().mapRect(
            QRectF(systemClip().isEmpty() ? widget_.rect() : systemClip().boundingRect()));
        return painter()->hasClipping() ? clip & painter()->clipBoundingRect() : clip;
    }
    [[nodiscard]] bool hasHoles() const {
        return painter()->hasClipping() && painter()->clipRegion().rectCount() > 1;
    }
    void fillInside(const QRectF& clip, const QPainterPath& shape, const QBrush& brush) {
        QPainterPath inside;
        inside.addRect(clip);
        if (hasHoles())
            inside &= painter()->clipPath();
        if (brush != Qt::NoBrush && clip.intersects(shape.boundingRect()))
            out_.fillPath(shape.intersected(inside), brush);
    }
    void drawShape(const QPainterPath& path, const QBrush& brush) {
        const QRectF clip = follow(state->pen(), brush);
        const QRectF bounds = path.boundingRect();
        if (clip.contains(bounds.topLeft()) && clip.contains(bounds.bottomRight()) && !hasHoles())
            return out_.drawPath(path);
        fillInside(clip, path, brush);
        if (state->pen() != Qt::NoPen)
            fillInside(clip, QPainterPathStroker(state->pen()).createStroke(path), state->pen().brush());
    }
    void drawPath(const QPainterPath& path) override { drawShape(path, state->brush()); }
    using QPaintEngine::drawPolygon;
    void drawPolygon(const QPointF* points, int count, PolygonDrawMode mode) override {
        QPainterPath path;
        path.addPolygon(QList<QPointF>(points, points + count));
        if (mode != PolylineMode)
            path.closeSubpath();
        drawShape(path, mode == PolylineMode ? QBrush() : state->brush());
    }
    void drawPixmap(const QRectF& target, const QPixmap& pixmap, const QRectF& source) override {
        const QRectF shown = follow(Qt::NoPen, Qt::NoBrush) & target;
        const qreal scale = source.width() / target.width();
        if (!shown.isEmpty())
            out_.drawPixmap(
                shown,
                pixmap.copy(QRectF(source.topLeft() + (shown.topLeft() - target.topLeft()) * scale,
                                   shown.size() * scale)
                                .toRect()),
                {});
    }
    void drawTextItem(const QPointF& baseline, const QTextItem& item) override {
        const QRectF clip = follow(state->pen(), Qt::NoBrush);
        QPainterPath outlines;
        outlines.addText(baseline, item.font(), item.text());
        if (!clip.contains(outlines.boundingRect()))
            return fillInside(clip, outlines, state->pen().brush());
        out_.setFont(item.font());
        out_.drawText(baseline,
                      item.text().replace(' ', QChar::Nbsp)); // viewers drop plain spaces at the ends
    }

    const QWidget& widget_;
    QSvgGenerator svg_;
    QPainter out_;
};

} // namespace

std::function<std::string()> imageOf(QWidget& widget, const QString& path) {
    QByteArray format = QFileInfo(path).suffix().toLower().toUtf8();
    if (format == "svg") {
        QBuffer file;
        ClippedSvg svg(widget, file);
        QPainter painter(&svg);
        widget.render(&painter);
        painter.end();
        return [bytes = file.data()] { return bytes.toStdString(); };
    }
    if (format != "png" && !QImageWriter::supportedImageFormats().contains(format)) {
        const QString type = QMimeDatabase().mimeTypeForFile(path, QMimeDatabase::MatchExtension).name();
        if (type.startsWith("image/") || type == "application/pdf")
            throw Error("Cannot write an image as ." + format.toStdString() +
                        ". Give its name the ending .png or .svg.");
        format = "png";
    }
    QImage image(widget.size() * widget.devicePixelRatioF(), QImage::Format_RGB32);
    image.setDevicePixelRatio(widget.devicePixelRatioF());
    widget.render(&image);
    return [image, format] {
        constexpr int quickest =
            20; // of 100; the default takes half as long again, to save a twelfth of the size
        QBuffer file;
        QImageWriter writer(&file, format);
        writer.setCompression(quickest);
        if (!writer.write(image))
            throw Error("Cannot write the image: " + writer.errorString().toStdString() + '.');
        return file.data().toStdString();
    };
}

} // namespace wakeline
