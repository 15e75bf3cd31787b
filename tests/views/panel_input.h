#pragma once

#include "tests/support/window_driver.h"

#include <QAbstractButton>
#include <QHeaderView>
#include <QMenu>
#include <QTableView>

// Clicks on the tables, bars and menus of the panels.

namespace wakeline::testing::panel_input {

inline QString cell(const WindowDriver& driver, const char* table, int row, int column) {
    WindowDriver::settle();
    return driver.find<QTableView>(table)->model()->index(row, column).data().toString();
}

inline void clickCell(WindowDriver& driver, const char* name, int row, int column) {
    WindowDriver::settle();
    auto* table = driver.find<QTableView>(name);
    driver.click(table->viewport(), table->visualRect(table->model()->index(row, column)).center());
    WindowDriver::settle();
}

inline void clickHeading(WindowDriver& driver, const char* name, int column) {
    QHeaderView* header = driver.find<QTableView>(name)->horizontalHeader();
    driver.click(header->viewport(),
                 {header->sectionViewportPosition(column) + header->sectionSize(column) / 2, 5});
    WindowDriver::settle();
}

inline void choose(WindowDriver& driver, const char* bar, int choice) {
    driver.click(driver.find<QWidget>(bar)->findChildren<QAbstractButton*>().at(choice), {5, 5});
    WindowDriver::settle();
}

inline QWidget* openMenu(QWidget* widget, QPoint point) {
    QContextMenuEvent event(QContextMenuEvent::Mouse, point, widget->mapToGlobal(point));
    QApplication::sendEvent(widget, &event);
    return QApplication::activePopupWidget();
}

/// The entry of that text in the menu or a submenu, or null.
inline QAction* actionIn(const QWidget* menu, const QString& text) {
    const QList<QAction*> actions = menu->findChildren<QAction*>();
    const auto action = std::ranges::find(actions, text, &QAction::text);
    return action == actions.end() ? nullptr : *action;
}

inline void chooseFromMenu(WindowDriver& driver, QWidget* widget, QPoint point, const QString& text) {
    QWidget* menu = openMenu(widget, point);
    QVERIFY(menu != nullptr);
    QAction* action = actionIn(menu, text);
    QVERIFY2(action != nullptr, qPrintable(text));
    action->trigger();
    menu->close();
    driver.reactivate();
}

} // namespace wakeline::testing::panel_input
