#pragma once

#include "views/common/background_task.h"
#include "views/session/track_id.h"

#include <QObject>

#include <map>

namespace wakeline {

/// The tracks that are worked out after the load: those that the user adds, and a CPU's details once they are
/// in view. It also finds the trace's own, so that painting need not tell them apart.
class ExtraTracks : public QObject {
    Q_OBJECT

public:
    /// A plot or a track of pairs.
    struct Added {
        std::string title;
        std::shared_ptr<const Series> series;
        std::shared_ptr<const SpanTrack> spans;
        /// The tracks of one recipe come and go together.
        int recipe = 0;
        /// A removed track keeps its place and its data, which selections may still point at.
        bool isShown = true;
        /// For the label, if the title is too long for it.
        std::string shortTitle = {};
    };

    ExtraTracks(std::shared_ptr<const Trace> trace, unsigned threads);

    /// Null until it has been worked out.
    [[nodiscard]] const Series* series(TrackId track) const;
    [[nodiscard]] const SpanTrack& spans(TrackId track) const;
    [[nodiscard]] LaneRef lane(TrackId track, std::uint32_t depth) const {
        return {LaneRef::Kind::Track, track.index, depth, &spans(track)};
    }
    /// Starts to work out whichever of these need it, unless such work is under way.
    void prepare(const std::vector<TrackId>& tracks);

    [[nodiscard]] const std::vector<Added>& added() const { return added_; }
    [[nodiscard]] TrackId idOfAdded(std::size_t index) const;
    /// Null for a track that the user did not add.
    [[nodiscard]] const Added* findAdded(TrackId track) const;
    TrackId add(Added track);
    void removeRecipe(int recipe);

signals:
    void changed();
    void failed(const QString& message);

private:
    std::shared_ptr<const Trace> trace_;
    BackgroundTask task_;
    std::map<TrackId, Series> cpuSeries_;
    std::vector<Added> added_;
};

} // namespace wakeline
