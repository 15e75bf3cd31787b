#pragma once

#include "model/analysis/findings/findings.h"
#include "views/common/background_task.h"

#include <QObject>

namespace wakeline {

class Session;

/// The trace's findings, and the episode of them that the user is at. It is not saved.
class FindingTour : public QObject {
    Q_OBJECT

public:
    struct Stop {
        std::size_t finding = 0;
        std::size_t episode = 0;
    };

    FindingTour(Session& session, unsigned threads) : session_(session), chainTask_(threads) {}

    /// Null until they are set.
    [[nodiscard]] const std::shared_ptr<const Findings>& findings() const { return findings_; }
    /// Marks the episodes on the overview, and goes to the first finding unless the user is at work already,
    /// or another machine's finding comes first.
    void setFindings(std::shared_ptr<const Findings> findings, bool comesFirst = true);

    /// The last that was gone to.
    [[nodiscard]] std::optional<Stop> stop() const { return stop_; }
    /// Whether its stall is still what is selected.
    [[nodiscard]] bool isAtStop() const;

    /// Brings the finding's tracks to the top, zooms to the episode, selects its stall and draws its chain.
    void goTo(Stop stop);
    void goToWorst(std::size_t finding) { goTo({finding, findings_->ranked[finding].worst}); }
    /// To the next or previous episode in time, and after the last of a finding to the next finding, which
    /// may be another machine's.
    void step(int direction);
    /// Puts the tracks back.
    void leave();

signals:
    void changed();

private:
    void markEpisodes();
    void select(Stop stop);
    /// The next that has findings, which may be this one; null if none has.
    [[nodiscard]] FindingTour* neighbour(int direction) const;

    Session& session_;
    BackgroundTask chainTask_;
    std::shared_ptr<const Findings> findings_;
    std::optional<Stop> stop_;
};

} // namespace wakeline
