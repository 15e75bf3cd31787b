#pragma once

#include "model/reports/sheets.h"
#include "views/common/choice_bar.h"
#include "views/panels/wait_chart.h"
#include "views/tables/sheet_view.h"

#include <QCheckBox>
#include <QLabel>
#include <QLineEdit>
#include <QSplitter>
#include <QToolButton>

namespace wakeline {

/// The worst waits, the figures of each thread, and both charts, all narrowed by the same controls.
class WaitsPanel : public QWidget {
    Q_OBJECT

public:
    explicit WaitsPanel(Session& session);

protected:
    void showEvent(QShowEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    /// What the controls say. Threads are found from the text in the background.
    struct Scope {
        WaitQuery query;
        std::string threadText;

        [[nodiscard]] WaitQuery resolved(const Trace& trace) const;
    };

    [[nodiscard]] Scope scope() const;
    /// The table gets the width that it needs, as long as the charts stay legible.
    void shareWidth();
    void refresh();
    void refreshTable();
    void refreshCharts();
    void showRanking(Shared<std::vector<StateRef>> waits);
    void chooseRow(std::size_t row);
    void chooseBin(std::optional<std::size_t> bin);
    void goToWait(StateRef wait);
    void followSelection();

    Session& session_;
    ChoiceBar* view_;
    ChoiceBar* kind_;
    QLineEdit* thread_;
    QCheckBox* realTime_;
    QCheckBox* inWindow_;
    QToolButton* binButton_;
    QLabel* summary_;
    SheetView* table_;
    WaitChart* histogram_;
    WaitChart* overTime_;
    QSplitter* body_;
    BackgroundTask tableTask_;
    BackgroundTask chartTask_;
    bool isStale_ = true;
    bool isSplitByUser_ = false;
    /// The bar of the histogram that narrows the ranking, and whether its worst wait is still to be shown.
    std::optional<std::size_t> bin_;
    bool goesToFirst_ = false;
    /// One of these is what the table shows.
    Shared<std::vector<StateRef>> ranking_;
    Shared<LatencyReport> report_;
    std::vector<StateRef> points_;
};

} // namespace wakeline
