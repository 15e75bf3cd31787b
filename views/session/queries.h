#pragma once

#include <QObject>
#include <string>
#include <vector>

namespace wakeline {

/// The SQL in the editor, and the queries that were run before.
class Queries : public QObject {
    Q_OBJECT

public:
    struct State {
        /// Empty until the user has written or run something.
        std::string text = {};
        /// The latest first.
        std::vector<std::string> history = {};
    };

    [[nodiscard]] const std::string& text() const { return state_.text; }
    [[nodiscard]] const std::vector<std::string>& history() const { return state_.history; }
    /// Whether the text is the query that was run last, so that its result belongs on show.
    [[nodiscard]] bool wasRun() const { return !history().empty() && history().front() == text(); }
    [[nodiscard]] const State& state() const { return state_; }

    /// For the editor. It emits nothing.
    void setText(std::string text) { state_.text = std::move(text); }
    /// Puts a query that was run first in the history.
    void remember(std::string query);
    /// Takes over the text, unless that is empty, and adds to the history.
    void restore(const State& saved);

signals:
    void historyChanged();
    /// The editor must show text(), and run it if wasRun().
    void restored();

private:
    State state_;
};

} // namespace wakeline
