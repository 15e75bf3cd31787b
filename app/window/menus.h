#pragma once

#include <QList>

class QAction;

namespace wakeline {

class MainWindow;
class Settings;

/// The actions that the window must know about after it has its menus.
struct MenuActions {
    /// Enabled only while a trace is shown.
    QList<QAction*> needTrace;
    /// The same, but not while only its beginning is.
    QList<QAction*> needWholeTrace;
    /// For the timeline's context menu.
    QList<QAction*> onTimeline;
};

/// Fills the window's menu bar. Its actions carry the shortcuts. `settings` may be null.
MenuActions buildMenus(MainWindow& window, Settings* settings);

} // namespace wakeline
