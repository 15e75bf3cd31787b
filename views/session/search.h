#pragma once

#include "model/filter/filter.h"
#include "model/filter/trace_filter.h"
#include "views/common/background_task.h"

#include <QTimer>
#include <array>

namespace wakeline {

class Session;

/// The text that searches and filters, and its hits, which stream in from the background.
class Search : public QObject {
    Q_OBJECT

public:
    /// Where bare words are looked for.
    struct Scope {
        const char* storedName;
        const char* title;
        SearchScope places;
    };
    static constexpr std::array<Scope, 4> scopes{{{"everything", "Everything", {true, true, true}},
                                                  {"thread-names", "Thread names", {true, false, false}},
                                                  {"span-names", "Span names", {false, true, false}},
                                                  {"event-text", "Event text", {false, false, true}}}};

    static const Scope& scopeOf(SearchScope places) {
        const auto* found = std::ranges::find(scopes, places, &Scope::places);
        return found != scopes.end() ? *found : scopes.front();
    }

    struct Query {
        std::string text;
        /// Whether it narrows the views.
        bool filters = false;
        /// An index of `scopes`.
        std::size_t scope = 0;

        bool operator==(const Query&) const = default;
    };

    explicit Search(Session& session);

    [[nodiscard]] const Query& query() const { return query_; }
    void set(Query query);
    /// Changes the text, and searches once the typing pauses.
    void type(std::string text);
    void setFiltering(bool filters);
    /// Adds a clause to the filter.
    void narrowBy(const std::string& clause);
    /// Selects the next hit after the selection, or the previous, on whichever machine it is. It wraps
    /// around.
    void step(int direction);
    /// Takes a step that was waiting for more hits.
    void resumeStep();

    /// Of this machine, the first that is not before the selected event of `other`, or else its view.
    [[nodiscard]] EventId firstEventFrom(const Session& other) const;
    /// Null while the text is empty, wrong or not parsed yet.
    [[nodiscard]] const TraceFilter* parsed() const { return parsed_.get(); }
    [[nodiscard]] const std::optional<FilterError>& mistake() const { return mistake_; }
    /// Cancelling it keeps the hits so far.
    [[nodiscard]] BackgroundTask& task() { return task_; }
    [[nodiscard]] bool isComplete() const { return isComplete_; }
    /// Null unless a search is shown. It may still be growing.
    [[nodiscard]] const HitSet* hits() const { return hits_.get(); }
    /// Null unless the search narrows the views. filterChanged() comes again when its hits are all found.
    [[nodiscard]] std::shared_ptr<const TraceFilter> filter() const { return filter_; }

    /// Gives a request for rows the filter's text and scope, if there is a filter and it fits that table.
    template <typename Request>
    [[nodiscard]] Request narrowed(Request request, Table table = Table::Events) const {
        if (filter_ && filter_->fits(table))
            std::tie(request.filter, request.scope) = std::pair(filter_->text(), filter_->scope());
        return request;
    }

signals:
    void queryChanged();
    /// The query takes effect, which one that is being typed does only at a pause.
    void committed();
    /// Of parsed(), mistake(), the task or the hits.
    void statusChanged();
    void hitsChanged();
    void filterChanged();

private:
    void restart();
    void run(std::shared_ptr<const TraceFilter> parsed);
    void publishFilter();
    void publishHits();
    /// The nearest beyond the selection of `from`, or with none the first from that end of the trace.
    [[nodiscard]] std::optional<EventId> nextHit(int direction, const Session* from) const;

    Session& session_;
    Query query_;
    QTimer typingTimer_;
    QTimer streamTimer_;
    BackgroundTask task_;
    std::shared_ptr<const TraceFilter> parsed_;
    std::optional<FilterError> mistake_;
    bool isComplete_ = false;
    /// A step that was asked for before its hit was found.
    int pendingStep_ = 0;
    std::shared_ptr<const HitSet> hits_;
    std::shared_ptr<const TraceFilter> filter_;
};

} // namespace wakeline
