#pragma once

#include "views/timeline/filter_dimmer.h"
#include "views/timeline/lane_painter.h"
#include "views/timeline/ruler.h"
#include "views/timeline/series_painter.h"
#include "views/timeline/timeline_layout.h"

class QPainter;

namespace wakeline {

/// Paints the ruler, the labels and the tracks into an image. Hover and selection are drawn over it, so that
/// they cost no more than a copy.
class TimelinePicture {
public:
    explicit TimelinePicture(const Session& session)
        : session_(session), lanes_(session), series_(session.trace()), dimmer_(session) {}

    [[nodiscard]] const FilterDimmer& dimmer() const { return dimmer_; }

    void render(const TimelineLayout& layout, const Theme& theme, const QFont& font);
    [[nodiscard]] const QImage& image() const { return image_; }

private:
    /// What stays the same for one render().
    struct Frame {
        const TimelineLayout& layout;
        const Theme& theme;
        QFont font;
        QFont boldFont;
        Ruler ruler;

        [[nodiscard]] int device(int logical) const { return qRound(logical * layout.pixelRatio); }
    };

    void paintTracks(const Frame& frame, const TimelineLayout::Pane& pane);
    void paintTrack(const Frame& frame, const Canvas& canvas, const TimelineLayout::PlacedRow& placed);
    void paintLabel(const Frame& frame, QPainter& painter, const TimelineLayout::PlacedRow& placed) const;
    void paintRuler(const Frame& frame, QPainter& painter) const;
    void paintSeries(TrackId track, const LanePainter::Band& band, const Theme& theme);

    const Session& session_;
    LanePainter lanes_;
    SeriesPainter series_;
    FilterDimmer dimmer_;
    QImage image_;
    std::vector<QRgb> backgroundLine_;
};

} // namespace wakeline
