#pragma once

#include "views/common/time_scale.h"
#include "views/session/session.h"

#include <QImage>
#include <QWidget>

namespace wakeline {

/// The whole trace in one strip: CPU load, landmarks, gaps and search hits, with the visible range as
/// a frame that can be dragged.
class OverviewStrip : public QWidget {
    Q_OBJECT

public:
    explicit OverviewStrip(Session& session, QWidget* parent = nullptr);

protected:
    bool event(QEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    enum class Grip : std::uint8_t { None, Start, End, Middle, NewRange };

    [[nodiscard]] TimeScale scale() const;
    [[nodiscard]] Grip gripAt(double x) const;
    /// Null if none is near.
    [[nodiscard]] const Landmarks::Mark* markAt(QPointF point) const;
    void markLongestWaits(const std::vector<StateRef>& waits);
    void invalidate();
    /// All that stays the same while the view moves.
    void paintBackground(QPainter& painter) const;

    Session& session_;
    SessionTask profileTask_{session_};
    std::vector<float> profile_;
    SessionTask waitsTask_{session_};
    QImage background_;

    Grip grip_ = Grip::None;
    double pressX_ = 0;
    TimeRange pressedView_;
    bool hasMoved_ = false;
};

} // namespace wakeline
