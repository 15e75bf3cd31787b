#pragma once

#include <QObject>
#include <map>
#include <string>

namespace wakeline {

/// Which panes are open, and what the panels are set to show.
class Panes : public QObject {
    Q_OBJECT

public:
    struct State {
        bool showsOverview = true;
        bool showsPanels = true;
        bool showsDetails = true;
        /// The title of the panel in front; empty for the one that suits the trace.
        std::string panel = {};
        /// What the user chose in a panel, under a name that the panel picks.
        std::map<std::string, std::string> choices = {};

        bool operator==(const State&) const = default;
    };

    [[nodiscard]] const State& state() const { return state_; }
    void set(State state);
    void setShown(bool State::*pane, bool isShown);
    /// Brings the panel of that title to the front, and opens the panels if they were shut.
    void showPanel(std::string title);
    /// Empty if there is none.
    [[nodiscard]] std::string choice(const std::string& name) const;
    /// For the panel that shows the choice. It emits nothing.
    void setChoice(const std::string& name, std::string value) { state_.choices[name] = std::move(value); }

signals:
    void changed();

private:
    State state_;
};

} // namespace wakeline
