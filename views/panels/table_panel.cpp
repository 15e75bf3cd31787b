#include "views/panels/table_panel.h"

#include "views/common/task_progress.h"

#include <QBoxLayout>

namespace wakeline {

TablePanel::TablePanel(Session& session, const QString& name)
    : session_(session), table_(new TableView(session, name)), task_(session.threads()) {
    summary_->setObjectName(name + "-summary");
    summary_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    summary_->setWordWrap(true);
    connect(&task_, &BackgroundTask::failed, this, &TablePanel::showFailure);
}

void TablePanel::layOut(std::initializer_list<QWidget*> controls, QWidget* body) {
    auto* progress = new TaskProgress(task_);
    connect(progress, &TaskProgress::cancelled, this, [this] { showFailure("That was cancelled."); });
    auto* row = new QHBoxLayout;
    row->setContentsMargins(6, 3, 6, 3);
    row->setSpacing(8);
    for (QWidget* control : controls)
        row->addWidget(control);
    row->addWidget(summary_, 1);
    row->addWidget(progress);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addLayout(row);
    column->addWidget(body != nullptr ? body : table_, 1);
}

void TablePanel::refreshWhenShown() {
    isStale_ = !isVisible();
    if (!isStale_)
        refresh();
}

void TablePanel::showFailure(const QString& message) {
    summary_->clear();
    table_->showMessage(message);
}

void TablePanel::showEvent(QShowEvent* /*event*/) {
    if (isStale_)
        refreshWhenShown();
}

QCheckBox* TablePanel::makeSwitch(const QString& text, const char* name, const QString& toolTip, bool isOn) {
    auto* box = named(new QCheckBox(text), name);
    box->setToolTip(toolTip);
    box->setChecked(isOn);
    connect(box, &QCheckBox::toggled, this, &TablePanel::refreshWhenShown);
    return box;
}

QCheckBox* TablePanel::makeRangeSwitch(const char* name) {
    QCheckBox* box = makeSwitch("In the window", name,
                                "Only what touches the window that you drag over the timeline", true);
    box->setEnabled(session_.selection.range().has_value());
    connect(&session_.selection, &Selection::rangeChanged, this, [this, box] {
        box->setEnabled(session_.selection.range().has_value());
        if (box->isChecked())
            refreshWhenShown();
    });
    return box;
}

QSplitter* TablePanel::sideBySide(std::initializer_list<QWidget*> panes, const QList<int>& widths) {
    auto* splitter = new QSplitter;
    for (QWidget* pane : panes)
        splitter->addWidget(pane);
    splitter->setSizes(widths);
    return splitter;
}

} // namespace wakeline
