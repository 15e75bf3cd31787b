#pragma once

#include "model/csv/export.h"
#include "model/query/hit_set.h"
#include "model/rows.h"
#include "views/viewport.h"

#include <QObject>

namespace wakeline {

/// The event that the user looks at, and the interval if one was chosen.
struct Selection {
    EventId event = 0;
    std::optional<IntervalRef> interval;

    bool operator==(const Selection&) const = default;
};

/// One open trace and what the user is doing with it. Views change it and follow its signals, and never talk
/// to each other, so they always show the same thing.
class Session : public QObject {
    Q_OBJECT

public:
    /// `threads` is as for Job.
    Session(std::shared_ptr<const Trace> trace, unsigned threads, QObject* parent = nullptr);

    [[nodiscard]] const Trace& trace() const { return *trace_; }
    /// For background work, which may outlive the session.
    [[nodiscard]] std::shared_ptr<const Trace> sharedTrace() const { return trace_; }
    [[nodiscard]] unsigned threads() const { return threads_; }

    [[nodiscard]] const Viewport& viewport() const { return viewport_; }
    [[nodiscard]] TimeRange visible() const { return viewport_.visible(); }
    void zoom(double factor, Timestamp anchor);
    void pan(Duration distance);
    void show(TimeRange range);
    /// Like show(), but goBack() returns from it.
    void jumpTo(TimeRange range);
    void centreOn(Timestamp time);
    void goBack();
    /// Zooms to the window or the selection, whichever was made last, or else to the whole trace.
    void fit();

    [[nodiscard]] const std::optional<Selection>& selection() const { return selection_; }
    void select(std::optional<Selection> selection);
    void selectInterval(IntervalRef interval);
    /// Selects an event, with the slice or span that it starts, and pans to it if it is out of sight.
    void goToEvent(EventId event);
    /// Selects an interval, zooms to it and scrolls to its track.
    void goToInterval(IntervalRef interval);
    /// Selects the next or previous interval of the same track; with none selected, the next event.
    void step(int direction);
    /// Asks the timeline to scroll to the selection's track.
    void revealSelection();

    /// The stretch of time that the user dragged over.
    [[nodiscard]] std::optional<TimeRange> window() const { return window_; }
    void setWindow(std::optional<TimeRange> window);

    [[nodiscard]] const TrackSet& tracks() const { return tracks_; }
    void setTracks(TrackSet tracks);

    /// Null unless a search is shown. It may still be growing.
    [[nodiscard]] const HitSet* hits() const { return hits_.get(); }
    void setHits(std::shared_ptr<const HitSet> hits);

    [[nodiscard]] const std::set<Timestamp>& bookmarks() const { return bookmarks_; }
    void toggleBookmark(Timestamp time);
    void goToBookmark(int direction);

signals:
    void viewChanged();
    void selectionChanged();
    void windowChanged();
    void tracksChanged();
    void hitsChanged();
    void bookmarksChanged();
    void revealRequested(wakeline::LaneRef lane);
    /// Background work could not read the trace.
    void failed(const QString& message);

private:
    void bringIntoView(TimeRange times);
    void zoomAround(TimeRange times);

    std::shared_ptr<const Trace> trace_;
    unsigned threads_;
    Viewport viewport_;
    std::optional<Selection> selection_;
    std::optional<TimeRange> window_;
    bool windowIsNewer_ = false;
    TrackSet tracks_;
    std::shared_ptr<const HitSet> hits_;
    std::set<Timestamp> bookmarks_;
    std::optional<Timestamp> lastBookmark_;
};

} // namespace wakeline
