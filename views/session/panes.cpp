#include "views/session/panes.h"

namespace wakeline {

void Panes::set(State state) {
    if (std::exchange(state_, std::move(state)) != state_)
        emit changed();
}

void Panes::setShown(bool State::*pane, bool isShown) {
    State next = state_;
    next.*pane = isShown;
    set(std::move(next));
}

void Panes::showPanel(std::string title) {
    State next = state_;
    next.showsPanels = true;
    next.panel = std::move(title);
    set(std::move(next));
}

std::string Panes::choice(const std::string& name) const {
    const auto found = state_.choices.find(name);
    return found == state_.choices.end() ? std::string() : found->second;
}

} // namespace wakeline
