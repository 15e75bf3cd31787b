#pragma once

#include "model/analysis/arrows.h"
#include "views/common/background_task.h"

#include <QObject>

namespace wakeline {

class Session;

/// The arrows of whatever is selected, and the way along them. It is not saved.
class FlowTrail : public QObject {
    Q_OBJECT

public:
    /// The session's selection must exist.
    FlowTrail(Session& session, unsigned threads);

    /// Empty until they are found.
    [[nodiscard]] const std::vector<Arrow>& arrows() const { return arrows_; }
    /// Goes to the end of the next arrow that leaves the selection, or to the start of the last that arrives.
    /// With no arrow at all, it goes to the next or the previous bookmark.
    void follow(int direction);

signals:
    void changed();

private:
    void findArrows();

    Session& session_;
    BackgroundTask task_;
    std::vector<Arrow> arrows_;
    /// Keys that were pressed before the arrows were found.
    std::vector<int> awaited_;
};

/// The interval, if it is a span of the trace's own, and not of a track that the user made.
std::optional<IntervalRef> spanOfTrace(const Trace& trace, std::optional<IntervalRef> interval);

} // namespace wakeline
