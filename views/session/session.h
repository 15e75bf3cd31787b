#pragma once

#include "views/session/bookmarks.h"
#include "views/session/finding_tour.h"
#include "views/session/flow_trail.h"
#include "views/session/landmarks.h"
#include "views/session/panes.h"
#include "views/session/queries.h"
#include "views/session/search.h"
#include "views/session/selection.h"
#include "views/session/track_recipes.h"
#include "views/session/track_tree.h"

namespace wakeline {

class Desk;

/// Writes a table, on any thread, and returns the number of its rows.
using TableWriter = std::function<std::uint64_t(RowSink&, Job&)>;

/// One machine's trace and what the user is doing with it. Views change its objects and follow their signals,
/// and never talk to each other, so they always show the same thing.
class Session : public QObject {
    Q_OBJECT

    std::shared_ptr<const Trace> trace_;
    unsigned threads_;
    std::shared_ptr<CatalogCache> catalog_;
    std::shared_ptr<const Trace> otherTrace_;

public:
    /// `place` is among the desk's machines, and `threads` is as for Job.
    Session(Desk& owner, std::size_t place, unsigned threads);

    [[nodiscard]] const Trace& trace() const { return *trace_; }
    /// For background work, which may outlive the session.
    [[nodiscard]] std::shared_ptr<const Trace> sharedTrace() const { return trace_; }
    /// What a workspace calls it. The first has no name there, whether or not others are beside it.
    [[nodiscard]] std::string_view storedName() const {
        return machine == 0 ? std::string_view() : trace_->machine.name;
    }
    /// The track that shows this lane, or null.
    [[nodiscard]] TrackNode* trackOf(LaneRef lane) const { return tracks.find(lane, machine); }
    [[nodiscard]] unsigned threads() const { return threads_; }
    [[nodiscard]] std::shared_ptr<CatalogCache> catalog() const { return catalog_; }
    /// Reads the names of the trace's events and fields in the background, which takes a scan the first time.
    void readCatalog(QObject* owner, const std::function<void(const EventCatalog&)>& done);
    /// The one to compare with; null if there is none.
    [[nodiscard]] std::shared_ptr<const Trace> otherTrace() const { return otherTrace_; }
    void setOtherTrace(std::shared_ptr<const Trace> trace);

    Desk& desk;
    const std::size_t machine;

    // A workspace is these eight, of which the references are to the desk's.
    Navigator& navigator;
    TrackTree& tracks;
    Bookmarks& bookmarks;
    Queries& queries;
    Panes& panes;
    Selection selection;
    Search search;
    TrackRecipes recipes;

    Landmarks landmarks;
    FindingTour tour;
    FlowTrail flows{*this, threads_};

signals:
    void otherTraceChanged();
    // The main window answers these, since it owns files and dialogs.
    void otherTraceRequested();
    void symbolsRequested();
    void recordingRequested(wakeline::Lack lack);
    void exportRequested(const QString& name, const wakeline::TableWriter& writer);
    void reported(const QString& message);
    /// Background work could not read the trace.
    void failed(const QString& message);
};

/// A task that may use all of the session's threads, and whose failures the window reports.
class SessionTask : public BackgroundTask {
public:
    explicit SessionTask(const Session& session, QObject* parent = nullptr)
        : BackgroundTask(session.threads(), parent) {
        connect(this, &BackgroundTask::failed, &session, &Session::failed);
    }
};

} // namespace wakeline
