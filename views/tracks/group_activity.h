#pragma once

#include "views/common/time_scale.h"
#include "views/session/session.h"

namespace wakeline {

/// How much a group of tracks ran, for the heading that hides them. A process may have thousands of threads,
/// so their lanes are added up in the background. Until then, a frame stretches the last result.
class GroupActivity {
public:
    explicit GroupActivity(Session& session) : session_(session), task_(session) {}

    /// For each column, from 0 to 1. That is one CPU, or the highest load in view if it is more.
    std::vector<float> columns(const TrackNode& group, const TimeScale& scale);
    /// Call after a frame, to start on what it lacked.
    void prepare();

private:
    struct Profile {
        TimeScale scale;
        std::vector<float> columns;

        [[nodiscard]] bool isFor(const TimeScale& other) const {
            return scale.visible() == other.visible() && scale.width() == other.width();
        }
    };

    Session& session_;
    SessionTask task_;
    std::map<const TrackNode*, Profile> done_;
    std::set<const TrackNode*> missing_;
    std::optional<TimeScale> wanted_;
};

} // namespace wakeline
