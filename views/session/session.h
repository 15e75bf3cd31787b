#pragma once

#include "model/analysis/critical_path.h"
#include "model/export/export.h"
#include "model/filter/hit_set.h"
#include "model/filter/trace_filter.h"
#include "model/trace/rows.h"
#include "views/session/extra_tracks.h"
#include "views/session/track_recipes.h"
#include "views/session/viewport.h"

#include <QObject>

namespace wakeline {

/// The event that the user looks at, and the interval if one was chosen.
struct Selection {
    EventId event = 0;
    std::optional<IntervalRef> interval;

    bool operator==(const Selection&) const = default;
};

/// A named moment or window.
struct Bookmark {
    TimeRange times{0, 0};
    std::string name;
    std::string note = {};

    [[nodiscard]] bool isWindow() const { return times.length() != 0; }
    bool operator==(const Bookmark&) const = default;
};

/// Writes a table as CSV, on any thread, and returns the number of its rows.
using TableWriter = std::function<std::uint64_t(const ByteSink&, Job&)>;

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

    [[nodiscard]] std::shared_ptr<CatalogCache> catalog() const { return catalog_; }
    /// Has `task` read the names of the trace's events and fields, which takes a scan the first time.
    void readCatalog(BackgroundTask& task, const std::function<void(const EventCatalog&)>& done);
    [[nodiscard]] TrackRecipes& recipes() { return recipes_; }
    [[nodiscard]] ExtraTracks& extras() { return extras_; }
    [[nodiscard]] const ExtraTracks& extras() const { return extras_; }
    /// The one to compare with; null if there is none.
    [[nodiscard]] std::shared_ptr<const Trace> otherTrace() const { return otherTrace_; }
    void setOtherTrace(std::shared_ptr<const Trace> trace);

    [[nodiscard]] const Viewport& viewport() const { return viewport_; }
    [[nodiscard]] TimeRange visible() const { return viewport_.visible(); }
    void zoom(double factor, Timestamp anchor);
    void pan(Duration distance);
    void show(TimeRange range);
    /// Like show(), but goBack() returns from it.
    void jumpTo(TimeRange range);
    /// Jumps to these times, with some room on either side.
    void zoomAround(TimeRange times);
    void centreOn(Timestamp time);
    void goBack();
    void goForward();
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

    /// Who ended the selected sleep, or last woke the thread of the selected wait or slice.
    [[nodiscard]] std::optional<Waker> waker() const;
    /// Selects what the waker was doing then: its running state, or the interrupt's handler.
    void goToWaker();
    /// Goes to something behind the selection, such that returnFromWaker() comes back.
    void descendTo(Selection selection);
    [[nodiscard]] bool canReturnFromWaker() const { return !trail_.empty(); }
    void returnFromWaker();
    /// The selection's; null if it has none, or not yet.
    [[nodiscard]] const CriticalPath* criticalPath() const { return criticalPath_.get(); }
    void setCriticalPath(std::shared_ptr<const CriticalPath> path);

    /// The stretch of time that the user dragged over.
    [[nodiscard]] std::optional<TimeRange> window() const { return window_; }
    void setWindow(std::optional<TimeRange> window);

    [[nodiscard]] const TrackSet& tracks() const { return tracks_; }
    void setTracks(TrackSet tracks);

    /// Null unless a search is shown. It may still be growing.
    [[nodiscard]] const HitSet* hits() const { return hits_.get(); }
    void setHits(std::shared_ptr<const HitSet> hits);
    /// Null unless the search narrows the views. It is set again when its hits are all found.
    [[nodiscard]] std::shared_ptr<const TraceFilter> filter() const { return filter_; }
    void setFilter(std::shared_ptr<const TraceFilter> filter);

    /// In order of their start.
    [[nodiscard]] const std::vector<Bookmark>& bookmarks() const { return bookmarks_; }
    void setBookmarks(std::vector<Bookmark> bookmarks);
    void toggleBookmark(TimeRange times);
    void showBookmark(std::size_t index);
    void goToBookmark(int direction);

signals:
    void viewChanged();
    void selectionChanged();
    void windowChanged();
    void tracksChanged();
    void hitsChanged();
    void filterChanged();
    /// A clause to add to the filter.
    void narrowingRequested(const QString& clause);
    void bookmarksChanged();
    void criticalPathChanged();
    void otherTraceChanged();
    void revealRequested(wakeline::LaneRef lane);
    void trackRequested(wakeline::TrackId track);
    // The main window answers these, since it owns files and dialogs.
    void otherTraceRequested();
    void exportRequested(const QString& name, const wakeline::TableWriter& writer);
    void reported(const QString& message);
    /// Background work could not read the trace.
    void failed(const QString& message);

private:
    void bringIntoView(TimeRange times);

    std::shared_ptr<const Trace> trace_;
    unsigned threads_;
    std::shared_ptr<CatalogCache> catalog_;
    ExtraTracks extras_;
    TrackRecipes recipes_;
    std::shared_ptr<const Trace> otherTrace_;
    Viewport viewport_;
    /// The selections and views that going to wakers has left, the latest last.
    std::vector<std::pair<Selection, TimeRange>> trail_;
    std::shared_ptr<const CriticalPath> criticalPath_;
    std::optional<Selection> selection_;
    std::optional<TimeRange> window_;
    bool windowIsNewer_ = false;
    TrackSet tracks_;
    std::shared_ptr<const HitSet> hits_;
    std::shared_ptr<const TraceFilter> filter_;
    std::vector<Bookmark> bookmarks_;
    std::size_t lastBookmark_ = 0;
};

} // namespace wakeline
