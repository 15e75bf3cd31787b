#pragma once

#include "model/reports/flame_graph.h"

#include <QAbstractScrollArea>

namespace wakeline {

/// Shows a flame graph from the top down. A click selects a box, and a double click or Enter widens it to
/// fill the view. The arrow keys move the selection, and Backspace or the first box goes back to all.
class FlameView : public QAbstractScrollArea {
    Q_OBJECT

public:
    FlameView();

    /// Null shows only the message.
    void setGraph(Shared<FlameGraph> graph, const QString& message = {});
    [[nodiscard]] const Shared<FlameGraph>& graph() const { return graph_; }
    /// By frame. Unless it is empty, the other frames fade.
    void setMarkedFrames(std::vector<bool> isMarked);
    [[nodiscard]] std::optional<std::uint32_t> selected() const { return selected_; }
    void select(std::optional<std::uint32_t> box);
    /// In the viewport. It is empty for a box that zooming has left out.
    [[nodiscard]] QRectF rectOf(std::uint32_t box) const;

signals:
    void selectionChanged();

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    bool viewportEvent(QEvent* event) override;

private:
    [[nodiscard]] int rowHeight() const { return fontMetrics().height() + 2; }
    /// Calls `visit(box, rect)` for those that are wide enough to be seen, at a cost that follows their
    /// number.
    template <typename Visit>
    void forEachWideBox(Visit visit) const;
    [[nodiscard]] std::optional<std::uint32_t> boxAt(QPointF point) const;
    [[nodiscard]] std::optional<std::uint32_t> neighbourOf(std::uint32_t box, int key) const;
    void zoomTo(std::uint32_t box);
    void fitScrollBar();

    Shared<FlameGraph> graph_;
    QString message_;
    std::vector<bool> isMarked_;
    std::uint32_t zoomed_ = 0;
    std::optional<std::uint32_t> selected_;
};

} // namespace wakeline
