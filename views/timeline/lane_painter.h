#pragma once

#include "views/common/theme.h"
#include "views/session/session.h"
#include "views/timeline/canvas.h"
#include "views/timeline/lane_sampler.h"

namespace wakeline {

/// Paints single lanes. An interval of two pixels or more is a bar with a name; narrower ones add up to a
/// column whose height is their load and whose colour is that of the longest.
class LanePainter {
public:
    /// Where a lane goes, in device pixels.
    struct Band {
        const Canvas& canvas;
        const TimeScale& scale;
        int top;
        int height;
    };

    explicit LanePainter(const Session& session);

    void prepare(const Theme& theme, const QFont& font, qreal pixelRatio);
    void paint(LaneRef ref, const Band& band);
    /// Wakeups and search hits.
    void paintMarks(LaneRef ref, const Band& band) const;
    void paintGaps(const GapSet& gaps, const Band& band, bool strongly);

private:
    void paintInstants(const Band& band);
    void fillNamedColumns(LaneRef lane, int height);
    void fillStateColumns(ThreadId thread, const Band& band);
    void decorate(LaneRef lane, const LaneSampler::Bar& bar, const Band& band);
    void paintLoss(QRect rect, const Canvas& canvas);
    void paintWakeups(ThreadId thread, const Band& band) const;
    void paintEventTicks(std::uint32_t cpu, const Band& band) const;
    void paintHits(std::uint32_t cpu, const Band& band) const;

    QRgb colourOf(LaneRef lane, Tag tag);
    [[nodiscard]] int barTop(LaneRef lane, Tag tag, int height) const;
    std::string_view labelOf(LaneRef lane, const LaneSampler::Bar& bar);
    [[nodiscard]] int pixels(double logical) const { return std::max(1, qRound(logical * pixelRatio_)); }

    const Session& session_;
    const Trace& trace_;
    const Theme* theme_ = nullptr;
    qreal pixelRatio_ = 1;
    LaneSampler sampler_;
    ColumnStrip strip_;
    LabelCache labels_;
    /// By ThreadId and by NameId; 0 until first needed.
    std::vector<QRgb> threadColours_;
    std::vector<QRgb> spanColours_;
    std::string label_;
};

} // namespace wakeline
