#pragma once

#include "model/analysis/critical_path.h"
#include "model/export/export.h"
#include "views/session/navigator.h"
#include "views/session/track_tree.h"

namespace wakeline {

/// What the user has picked: an event or an interval, a range of time, and tracks. The last two
/// together are an area.
class Selection : public QObject {
    Q_OBJECT

public:
    /// The event that the user looks at, and the interval if one was chosen.
    struct Item {
        EventId event = 0;
        std::optional<IntervalRef> interval;

        bool operator==(const Item&) const = default;
    };

    /// Of one machine, which has that place on the desk.
    Selection(const Trace& trace, std::size_t machine, Navigator& navigator, TrackTree& tree);

    [[nodiscard]] const std::optional<Item>& item() const { return item_; }
    [[nodiscard]] std::optional<IntervalRef> interval() const {
        return item_ ? item_->interval : std::nullopt;
    }
    /// The wait that the interval is, or that came just before it.
    [[nodiscard]] std::optional<Wait> wait() const {
        return item_ && item_->interval ? waitOf(trace_, *item_->interval) : std::nullopt;
    }
    void select(std::optional<Item> item);
    void selectInterval(IntervalRef interval);
    /// Selects an event, with the slice or span that it starts, and pans to it if it is out of sight.
    void goToEvent(EventId event);
    /// Selects an interval, zooms to it and scrolls to its track.
    void goToInterval(IntervalRef interval);
    /// Selects the next or previous interval of the same track; with none selected, the next event.
    void step(int direction);
    /// Asks the timeline to scroll to the item's track.
    void reveal();
    /// Zooms to the range or the item, whichever was picked last, or else to the whole trace.
    void fit();

    /// Who ended the selected sleep, or last woke the thread of the selected wait or slice.
    [[nodiscard]] std::optional<Waker> waker() const;
    /// Selects what the waker was doing then: its running state, or the interrupt's handler.
    void goToWaker();
    /// Goes to something behind the item, such that returnFromWaker() comes back.
    void descendTo(Item item);
    [[nodiscard]] bool canReturnFromWaker() const { return !trail_.empty(); }
    void returnFromWaker();

    /// The line that the timeline draws from thread to thread, or null. It goes when the item changes. Unless
    /// a panel sets one, it becomes the item's critical path.
    [[nodiscard]] const CriticalPath* chain() const { return chain_.get(); }
    void setChain(std::shared_ptr<const CriticalPath> path);

    /// What the user dragged over. The manual calls it the window.
    [[nodiscard]] std::optional<TimeRange> range() const { return range_; }
    /// Tracks that were dragged over go with the range that they came with.
    void setRange(std::optional<TimeRange> range);
    void setArea(TimeRange range, std::set<const TrackNode*> nodes);
    /// Whether the tracks came with the range, and were not picked by name.
    [[nodiscard]] bool tracksWereDragged() const { return tracksWereDragged_; }

    /// The selected tracks. With none, the range stands for all.
    [[nodiscard]] const std::set<const TrackNode*>& nodes() const { return nodes_; }
    /// What they show. A collapsed process stands for all that it hides.
    [[nodiscard]] const TrackContents& contents() const { return contents_; }
    [[nodiscard]] const TrackSet& tracks() const { return contents_.members; }
    void setNodes(std::set<const TrackNode*> nodes);
    void setTracks(const TrackSet& tracks);
    /// Selects the thread's track, and scrolls to it.
    void showThread(ThreadId thread);

    /// The thread whose name was clicked, or `noThread`. It takes the item's place, and goes when an item is
    /// selected or its track no longer is.
    [[nodiscard]] ThreadId thread() const { return thread_; }
    void selectThread(ThreadId thread);

signals:
    void itemChanged();
    void chainChanged();
    void rangeChanged();
    void tracksChanged();
    void threadChanged();
    void revealRequested(wakeline::LaneRef lane);
    void reported(const QString& message);

private:
    void setThread(ThreadId thread);
    void changeRange(std::optional<TimeRange> range);
    void changeNodes(std::set<const TrackNode*> nodes);

    const Trace& trace_;
    std::size_t machine_;
    Navigator& navigator_;
    TrackTree& tree_;
    std::optional<Item> item_;
    /// The items and views that going to wakers has left, the latest last.
    std::vector<std::pair<Item, TimeRange>> trail_;
    std::shared_ptr<const CriticalPath> chain_;
    std::optional<TimeRange> range_;
    bool rangeIsNewer_ = false;
    std::set<const TrackNode*> nodes_;
    bool tracksWereDragged_ = false;
    TrackContents contents_;
    ThreadId thread_ = noThread;
};

} // namespace wakeline
