#pragma once

#include "views/timeline/timeline_picture.h"

#include <QAbstractScrollArea>
#include <QTimer>

class QLineEdit;

namespace wakeline {

/// The ruler and the tracks. This class turns input into changes of the session ; what
/// it shows is painted by TimelinePicture and paintOverlay().
class TimelineView : public QAbstractScrollArea {
    Q_OBJECT

public:
    explicit TimelineView(Session& session, QWidget* parent = nullptr);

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
    /// The selected tracks, or the selection's; with `groups`, their processes.
    void toggleCollapse(bool groups);
    void togglePinOfSelectedTracks();

    [[nodiscard]] const TrackList& tracks() const { return tracks_; }
    /// Lists only the threads that exist in view, if that is asked for. It also happens by itself, once the
    /// view has come to rest.
    void updateAbsentThreads();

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
    /// In logical pixels: how far the pointer must move to drag, and how near it must be to grab an edge.
    static constexpr double dragDistance = 4;

    enum class Drag : std::uint8_t { None, Undecided, Range, Pan };

    void invalidate();
    void tracksChanged();
    /// The selected tracks or, with none, that of the selection.
    [[nodiscard]] std::vector<TrackNode*> chosenTracks() const;
    /// To the lane, or with none to the top of the track.
    void scrollTo(TrackNode& track, std::optional<LaneRef> lane);
    void reveal(LaneRef lane);
    void clickLabel(QPoint point, Qt::KeyboardModifiers modifiers);
    void selectTrack(const Track& track, bool addToSelection);
    void clickPlot(QPointF point);
    /// If `x` is on an edge of the selected range, the time of its other edge.
    [[nodiscard]] std::optional<Timestamp> oppositeEdge(double x) const;
    [[nodiscard]] QString toolTipAt(QPoint point) const;

    Session& session_;
    TrackList tracks_;
    TimelinePicture picture_;
    bool isPictureStale_ = true;
    QLineEdit* filter_;

    QTimer restTimer_;

    std::optional<QPoint> pointer_;
    Drag drag_ = Drag::None;
    QPointF dragStart_;
    /// The fixed edge of a range, or the start of the view when a pan began.
    Timestamp dragTime_ = 0;
    int dragScroll_ = 0;
};

} // namespace wakeline
