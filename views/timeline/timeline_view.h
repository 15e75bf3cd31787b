#pragma once

#include "views/timeline/gestures.h"
#include "views/timeline/timeline_picture.h"

#include <QAbstractScrollArea>
#include <QTimer>

class QLineEdit;

namespace wakeline {

/// The ruler and the tracks. This class turns input into changes of the session; what
/// it shows is painted by TimelinePicture and paintOverlay().
class TimelineView : public QAbstractScrollArea {
    Q_OBJECT

public:
    explicit TimelineView(Desk& desk, QWidget* parent = nullptr);

    /// For the viewport widget.
    [[nodiscard]] TimelineLayout currentLayout() const;
    /// The time under the pointer; if that is elsewhere, the selection's, or the middle of the view.
    [[nodiscard]] Timestamp focusTime() const;

    /// Positive steps zoom in, and pan to the right.
    void zoomBy(double steps);
    void panBy(double steps);
    /// Selects what the next track has at the selection's time, or near it.
    void stepAcrossTracks(int direction);
    void toggleBookmark();
    void focusFilter();
    /// Up or down by one place.
    void moveSelectedTrack(int direction);

    [[nodiscard]] const TrackList& tracks() const { return tracks_; }
    /// Fits the rows to the range in view: their heights, and which threads are listed if that is asked for.
    /// It also happens by itself, after a jump or once the view has come to rest.
    void followView();

signals:
    void rangeDragged();

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;
    void scrollContentsBy(int dx, int dy) override;
    bool viewportEvent(QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    /// A row, and how far its top was below the top of the list's pane.
    struct Anchor {
        const TrackNode* track;
        int offset;
    };

    [[nodiscard]] Session& session() const { return desk_.current(); }
    /// Makes the machine of the row at that height the current one.
    void turnToRowAt(int y);
    void followSessions();
    void invalidate();
    /// These two keep what is in sight where it is while rows come, go or change their height.
    void rememberAnchors();
    void tracksChanged();
    void updateScrollBars();
    /// Gives the rows in sight the height that their spans need. The others get it when they come into sight.
    void fitRowsInSight();
    void showOptions();
    /// To the lane, or with none to the top of the track.
    void scrollTo(TrackNode& track, std::optional<LaneRef> lane);
    void reveal(Session& owner, LaneRef lane);
    void restoreTop(TrackTree::Top top);

    void clickLabel(const Grip& grip, Qt::KeyboardModifiers modifiers);
    void selectTrack(const Track& track, bool addToSelection);
    /// Adds the rows between this one and those that are selected.
    void selectUpTo(const TimelineLayout::PlacedRow& placed);
    void clickPlot(QPointF point);
    void scrollWithGesture();
    [[nodiscard]] QString toolTipAt(QPoint point) const;

    Desk& desk_;
    TrackList tracks_;
    TimelinePicture picture_;
    bool isPictureStale_ = true;
    QLineEdit* filter_;
    /// It lies above the list's scroll bar, and holds that of the pins.
    QWidget* besidePins_;
    QScrollBar* pinsBar_;

    QTimer restTimer_;
    /// The range that the rows are fitted to.
    TimeRange restingView_;
    bool isFitting_ = false;
    /// The best first.
    std::vector<Anchor> anchors_;

    std::optional<QPoint> pointer_;
    /// What the left button was pressed on, and what it does once the pointer has moved.
    std::optional<Grip> grip_;
    std::unique_ptr<Gesture> gesture_;
    QTimer gestureTimer_;
};

} // namespace wakeline
