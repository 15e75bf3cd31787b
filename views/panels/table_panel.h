#pragma once

#include "model/base/text.h"
#include "views/common/plain_label.h"
#include "views/common/wording.h"
#include "views/panels/panel_kinds.h"
#include "views/tables/table_view.h"

#include <QCheckBox>
#include <QSplitter>

namespace wakeline {

/// The base of a panel that is a row of controls and a summary above a table, which one task fills.
class TablePanel : public QWidget {
protected:
    /// `name` is as for TableView.
    TablePanel(Session& session, const QString& name);

    /// The summary and the task's progress follow the controls. `body` holds the table, unless that is alone.
    void layOut(std::initializer_list<QWidget*> controls, QWidget* body = nullptr);
    /// Calls refresh() now or, if the panel is out of sight, when it comes back. It is also called at first
    /// sight.
    void refreshWhenShown();
    virtual void refresh() = 0;
    /// The task has failed or was cancelled.
    virtual void showFailure(const QString& message);
    void showEvent(QShowEvent* event) override;

    /// A box that calls refreshWhenShown().
    QCheckBox* makeSwitch(const QString& text, const char* name, const QString& toolTip, bool isOn);
    /// The same, for whether the selected range applies. It also answers changes of that range.
    QCheckBox* makeRangeSwitch(const char* name);
    static QSplitter* sideBySide(std::initializer_list<QWidget*> panes, const QList<int>& widths = {});

    Session& session_;
    TableView* table_;
    QLabel* summary_ = plainLabel();
    BackgroundTask task_;

private:
    bool isStale_ = true;
};

} // namespace wakeline
