#pragma once

#include "views/session/desk.h"

#include <QWidget>
#include <array>

namespace wakeline {

/// A tab below the timeline. Its widget is made when it is first shown, which keeps it out of the time to the
/// first picture.
struct PanelKind {
    const char* title;
    /// In the Analyze menu.
    const char* menuTitle;
    QWidget* (*make)(Session& session);
    /// A trace opens on the first panel that suits it. Null suits all.
    bool (*suits)(const Trace& trace) = nullptr;
    /// Unless it is 0, the title ends with it.
    std::size_t (*count)(const Trace& trace) = nullptr;
    /// One widget, made with the first session, shows all machines. Otherwise each machine gets its own.
    bool isShared = false;
};

template <typename Panel>
QWidget* makePanel(Session& session) {
    return new Panel(session);
}

extern const PanelKind findingsPanel, waitsPanel, eventsPanel, selectionPanel, stacksPanel, pairsPanel,
    sqlPanel, comparePanel, bookmarksPanel, healthPanel;

/// In the order of the tabs, and of Ctrl+1 to Ctrl+0.
inline constexpr std::array panelKinds{&findingsPanel,  &waitsPanel, &eventsPanel, &selectionPanel,
                                       &stacksPanel,    &pairsPanel, &sqlPanel,    &comparePanel,
                                       &bookmarksPanel, &healthPanel};

} // namespace wakeline
