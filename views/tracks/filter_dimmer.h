#pragma once

#include "views/session/session.h"
#include "views/tracks/canvas.h"

#include <map>
#include <set>

namespace wakeline {

/// Dims what the session's filter does not keep. What a lane keeps is worked out in the background, once that
/// lane is in view, so the picture is exact at any zoom and a frame costs no more than its width.
class FilterDimmer : public QObject {
    Q_OBJECT

public:
    explicit FilterDimmer(const Session& session);

    void dim(LaneRef lane, const Band& band, QRgb background);
    /// Call after a frame, to start on the lanes that it missed.
    void prepare();

signals:
    void changed();

private:
    const Session& session_;
    BackgroundTask task_;
    std::map<LaneRef, std::vector<TimeRange>> kept_;
    std::set<LaneRef> missing_;
};

} // namespace wakeline
