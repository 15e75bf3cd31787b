#pragma once

#include "app/files/workspace.h"

#include <QWidget>

class QLabel;
class QShortcut;
class QVBoxLayout;

namespace wakeline {

class TraceView;

/// The progress of a load, with a way to cancel it. Above that it shows the trace's beginning, once that is
/// there.
class LoadingScreen : public QWidget {
    Q_OBJECT

public:
    explicit LoadingScreen(BackgroundTask& task);

    /// Drops any beginning.
    void reset(const QString& fileName = {});
    TraceView& showBeginning(const std::shared_ptr<const Trace>& beginning, unsigned threads);
    /// Null until showBeginning().
    [[nodiscard]] TraceView* beginning() const { return view_; }
    /// Repeats in the view of the whole trace what the user has done with its beginning, if anything. Returns
    /// the widget there that should have the focus.
    QWidget* carryOver(TraceView& whole) const;

signals:
    void cancelled();

private:
    void placeProgress();

    QLabel* label_;
    QWidget* strip_;
    QShortcut* escape_;
    QVBoxLayout* layout_;
    TraceView* view_ = nullptr;
    /// Of the beginning, as it was first shown.
    Workspace untouched_;
};

} // namespace wakeline
