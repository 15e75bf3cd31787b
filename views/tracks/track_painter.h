#pragma once

#include "model/trace/stack_text.h"
#include "views/common/theme.h"
#include "views/tracks/canvas.h"
#include "views/tracks/group_activity.h"
#include "views/tracks/lane_sampler.h"
#include "views/tracks/on_demand.h"

namespace wakeline {

/// What all tracks paint with: the theme, cached labels, and the painting of a lane.
class TrackPainter : QObject {
public:
    explicit TrackPainter(Session& session);

    /// Call before a frame.
    void prepare(const Theme& theme, const QFont& font, qreal pixelRatio);
    /// Call after it, to start on what it lacked.
    void finishFrame();

    [[nodiscard]] const Theme& theme() const { return *theme_; }
    /// From logical pixels to the device's, and at least one.
    [[nodiscard]] int pixels(double logical) const { return std::max(1, qRound(logical * pixelRatio_)); }
    [[nodiscard]] LabelCache& labels() { return labels_; }
    [[nodiscard]] ColumnStrip& strip() { return strip_; }

    /// An interval of two pixels or more is a bar with a name. Narrower ones add up to a column whose height
    /// is their load and whose colour is that of the longest. What the filter does not keep is dimmed.
    void paintLane(LaneRef lane, const Band& band);
    void paintGaps(const GapSet& gaps, const Band& band, bool strongly);
    /// How much the tracks under `group` ran together.
    void paintActivity(const TrackNode& group, const Band& band, QRgb colour);
    /// In the middle of what is in sight of `bar`, if that has room.
    void paintName(const Canvas& canvas, QRect bar, std::string_view name, QRgb colour);
    [[nodiscard]] bool hasRoomForName(const Canvas& canvas, QRect bar) const;

private:
    void paintIntervals(LaneRef ref, const Band& band);
    void dim(LaneRef lane, const Band& band);
    void paintInstants(const Band& band);
    void fillNamedColumns(LaneRef lane, int height);
    void fillStateColumns(ThreadId thread, const Band& band);
    void decorate(LaneRef lane, const LaneSampler::Bar& bar, const Band& band);
    void paintLoss(QRect rect, const Canvas& canvas);
    QRgb colourOf(LaneRef lane, Tag tag);
    [[nodiscard]] int barTop(LaneRef lane, Tag tag, int height) const;
    std::string_view labelOf(LaneRef lane, const LaneSampler::Bar& bar, bool isBrief);

    const Session& session_;
    const Trace& trace_;
    const Theme* theme_ = nullptr;
    qreal pixelRatio_ = 1;
    /// When the filter keeps something of a lane. With these, dimming is exact at any zoom, and costs no more
    /// than the width.
    OnDemand<LaneRef, std::vector<TimeRange>> kept_;
    /// By the events that start the sleeps in view.
    OnDemand<EventId, SleepSite> sleepSites_;
    GroupActivity activity_;
    LaneSampler sampler_;
    ColumnStrip strip_;
    LabelCache labels_;
    /// By ThreadId and by NameId; 0 until first needed.
    std::vector<QRgb> threadColours_;
    std::vector<QRgb> spanColours_;
    std::string label_;
};

} // namespace wakeline
