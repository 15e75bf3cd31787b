#pragma once

#include "model/reports/sheets.h"
#include "views/common/choice_bar.h"
#include "views/tables/sheet_view.h"

#include <QLabel>

namespace wakeline {

/// Who used the selected window, or with none the whole trace: by thread, process, state or span name.
class SelectionPanel : public QWidget {
    Q_OBJECT

public:
    explicit SelectionPanel(Session& session);

protected:
    void showEvent(QShowEvent* event) override;

private:
    struct Question {
        enum class View : std::uint8_t { Threads, Processes, States, Spans };

        View view = View::Threads;
        TimeRange window;
        /// Whose spans count; empty for all.
        std::set<ThreadId> threads = {};

        bool operator==(const Question&) const = default;
    };

    struct Answer {
        Sheet sheet;
        QString summary;
        /// Takes the timeline to a row.
        std::function<void(Session&, std::size_t)> follow;
    };

    static Answer answer(const Shared<Trace>& trace, const Question& question, Job& job);
    [[nodiscard]] Question question() const;
    void recompute();

    Session& session_;
    BackgroundTask task_;
    ChoiceBar* view_;
    QLabel* summary_;
    SheetView* table_;
    std::optional<Question> answered_;
    std::function<void(Session&, std::size_t)> follow_;
};

} // namespace wakeline
