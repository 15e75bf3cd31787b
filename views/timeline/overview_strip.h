#pragma once

#include "views/common/time_scale.h"
#include "views/session/desk.h"

#include <QImage>
#include <QWidget>
#include <deque>

namespace wakeline {

/// The whole timeline in one strip: each machine's CPU load, landmarks, gaps and search hits, with the
/// visible range as a frame that can be dragged.
class OverviewStrip : public QWidget {
    Q_OBJECT

public:
    explicit OverviewStrip(Desk& desk, QWidget* parent = nullptr);

protected:
    bool event(QEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    enum class Grip : std::uint8_t { None, Start, End, Middle, NewRange };

    struct MachineLoad {
        explicit MachineLoad(Session& owner) : session(owner) {}

        Session& session;
        SessionTask profileTask{session};
        std::vector<float> profile;
        SessionTask waitsTask{session};
    };

    [[nodiscard]] TimeScale scale() const;
    [[nodiscard]] Grip gripAt(double x) const;
    /// Null if none is near.
    [[nodiscard]] const Landmarks::Mark* markAt(QPointF point) const;
    void invalidate();
    /// All that stays the same while the view moves.
    void paintBackground(QPainter& painter) const;
    void paintMachine(QPainter& painter, const MachineLoad& machine) const;

    Desk& desk_;
    std::deque<MachineLoad> machines_;
    QImage background_;

    Grip grip_ = Grip::None;
    double pressX_ = 0;
    TimeRange pressedView_;
    bool hasMoved_ = false;
};

} // namespace wakeline
