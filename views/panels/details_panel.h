#pragma once

#include "model/analysis/explanation.h"
#include "views/common/article.h"
#include "views/panels/span_story.h"
#include "views/session/session.h"

#include <QTimer>

namespace wakeline {

class DistributionPane;
class TaskProgress;

/// All that is known of the selection: why it waited, what it depended on, and every field of its event; or
/// the summary of a thread.
class DetailsPanel : public ArticleView {
    Q_OBJECT

public:
    explicit DetailsPanel(Session& session, QWidget* parent = nullptr);

    /// The selected wait's, as text for a bug report.
    void copyExplanation();

protected:
    void showEvent(QShowEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void write(Article& article) const override;

private:
    /// What must be read from the file.
    struct Record {
        QString text;
        Properties fields;
        Properties commonFields;
        Stack stack;
    };

    static Record recordOf(const Trace& trace, EventId event);
    void placeCharts();
    void showAnswer();
    void readRecord();
    void investigate();
    void writeIntroduction(Article& article) const;
    void writeThread(ThreadId thread, Article& article) const;
    void writeInterval(IntervalRef ref, Article& article) const;
    void follow(const QString& link);

    Session& session_;
    DistributionPane* charts_;
    TaskProgress* progress_;
    SessionTask recordTask_{session_};
    SessionTask whyTask_{session_};
    SessionTask worstTask_{session_};
    SpanStory story_{session_};
    /// Answers that come within moments of each other are laid out once.
    QTimer refreshTimer_;
    Record record_;
    std::optional<Explanation> explanation_;
    /// Of a sleep.
    std::optional<StateExplanation> sleep_;
    std::shared_ptr<const CriticalPath> path_;
    /// For the introduction: one wait or none, once it is known.
    std::optional<std::vector<StateRef>> worst_;
};

} // namespace wakeline
