#pragma once

#include "views/timeline/ruler.h"
#include "views/timeline/timeline_layout.h"

class QPainter;

namespace wakeline {

/// Paints the ruler, the labels and the tracks into an image. Hover and selection are drawn over it, so that
/// they cost no more than a copy.
class TimelinePicture {
public:
    explicit TimelinePicture(const Desk& desk);

    /// With `shapes`, it paints there instead, as a vector image.
    void render(const TimelineLayout& layout, const Theme& theme, const QFont& font,
                QPainter* shapes = nullptr);
    [[nodiscard]] const QImage& image() const { return image_; }

private:
    /// What stays the same for one render().
    struct Frame {
        const TimelineLayout& layout;
        const Theme& theme;
        QFont font;
        QFont boldFont;
        Ruler ruler;
        QPainter* shapes;

        [[nodiscard]] int device(int logical) const { return qRound(logical * layout.pixelRatio); }
    };

    void paintTracks(const Frame& frame, const TimelineLayout::Pane& pane);
    void paintRuler(const Frame& frame, QPainter& painter) const;

    const Desk& desk_;
    /// By machine.
    std::deque<TrackPainter> painters_;
    QImage image_;
    std::vector<QRgb> backgroundLine_;
};

} // namespace wakeline
