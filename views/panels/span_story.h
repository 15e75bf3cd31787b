#pragma once

#include "model/analysis/breakdown.h"
#include "model/analysis/frames.h"
#include "views/common/article.h"
#include "views/session/session.h"

namespace wakeline {

/// The part of the details that says what a selected binder call waited for, why a frame janked, and where a
/// span's flows lead. In a trace with neither flows nor frames it does nothing.
class SpanStory : public QObject {
    Q_OBJECT

public:
    explicit SpanStory(Session& session);

    /// The answer in short, for the top.
    void writeLead(Article& article) const;
    void write(Article& article) const;
    /// Returns whether it was a link to an interval, as those of a breakdown are.
    bool follow(const QString& link);

signals:
    void changed();

private:
    struct Story {
        std::optional<CallExplanation> call;
        std::optional<Frame> frame;
        /// Of a frame, or of any other of a thread's spans.
        std::optional<Breakdown> breakdown;
    };

    static Story storyOf(const Trace& trace, IntervalRef span, Job& job);
    void investigate();
    void writeArrows(Article& article) const;

    Session& session_;
    SessionTask task_{session_};
    Story story_;
};

} // namespace wakeline
