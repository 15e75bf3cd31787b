#pragma once

#include "model/analysis/span_lengths.h"
#include "model/analysis/thread_summary.h"
#include "views/common/choice_bar.h"
#include "views/panels/chart.h"
#include "views/session/session.h"

class QLabel;
class QToolButton;

namespace wakeline {

/// The charts below the details: of the selected thread's activations, or of all the spans that are named
/// like the selected one. It hides when there is nothing to chart.
class DistributionPane : public QWidget {
    Q_OBJECT

public:
    DistributionPane(Session& session, QWidget* parent);

    /// Null until that of the selected thread is known.
    [[nodiscard]] const ThreadSummary* summary() const { return summary_.get(); }
    [[nodiscard]] BackgroundTask& task() { return task_; }
    /// What it would like of a pane that is so high; 0 while it is hidden.
    [[nodiscard]] int heightWithin(int room) const;

signals:
    void changed();

private:
    void restoreMeasure();
    void followSelection();
    void findNamesakes(IntervalRef span);
    void summarize(ThreadId thread);
    /// Null if there is none.
    [[nodiscard]] const Distribution* distribution() const;
    /// With every digit, or else with three.
    [[nodiscard]] QString textOf(std::int64_t value, bool isExact) const;
    [[nodiscard]] Chart::Axis axisOf(const Distribution& values) const;
    void redraw();
    void drawHistogram(const Distribution& values, std::optional<std::int64_t> marked);
    void drawOverTime(const Distribution& values);
    void goTo(std::size_t source);
    void step(int direction);

    Session& session_;
    SessionTask task_{session_};
    Shared<ThreadSummary> summary_;
    Shared<Namesakes> namesakes_;
    ChoiceBar* measure_;
    QWidget* steps_;
    QToolButton* previous_;
    QToolButton* next_;
    QLabel* place_;
    QLabel* figures_;
    Chart* histogram_;
    Chart* overTime_;
};

} // namespace wakeline
