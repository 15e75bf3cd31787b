#pragma once

#include "views/session/session.h"

namespace wakeline {

/// One timeline: a Session for each of its machines, and what they share. They also have one selected range
/// and one search between them.
class Desk : public QObject {
    Q_OBJECT

    Machines machines_;
    CatalogCaches catalogs_;

public:
    /// `threads` is as for Job.
    Desk(Machines machines, unsigned threads);

    [[nodiscard]] const Machines& machines() const { return machines_; }
    [[nodiscard]] const CatalogCaches& catalogs() const { return catalogs_; }
    [[nodiscard]] bool hasSeveral() const { return machines_.size() > 1; }
    [[nodiscard]] const std::vector<std::unique_ptr<Session>>& sessions() const { return sessions_; }
    [[nodiscard]] Session& first() const { return *sessions_.front(); }
    /// Null if no machine has that name.
    [[nodiscard]] Session* sessionCalled(std::string_view machine) const;
    /// By Session::storedName().
    [[nodiscard]] Session* sessionStoredAs(std::string_view name) const {
        return name.empty() ? &first() : sessionCalled(name);
    }

    /// The one that the details, and the panels of one machine, show. Selecting something of it makes it so.
    [[nodiscard]] Session& current() const { return *current_; }
    void setCurrent(Session& session);

    /// Calls `slot` whenever that object of any session emits `signal`.
    template <typename Part, typename Signal, typename Slot>
    void connectEach(Part Session::*part, Signal signal, const QObject* receiver, const Slot& slot) const {
        for (const std::unique_ptr<Session>& session : sessions_)
            connect(&(*session.*part), signal, receiver, slot);
    }

    Navigator navigator;
    TrackTree tracks;
    Bookmarks bookmarks{navigator};
    Queries queries;
    Panes panes;
    /// The files that a workspace puts beside the first.
    std::vector<TraceFile> added;

signals:
    void currentChanged();

private:
    void follow(Session& session);

    std::vector<std::unique_ptr<Session>> sessions_;
    Session* current_;
};

} // namespace wakeline
