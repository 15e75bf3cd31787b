#pragma once

#include "model/reports/sheets.h"
#include "views/common/choice_bar.h"
#include "views/panels/wait_chart.h"
#include "views/tables/sheet_view.h"

#include <QLabel>
#include <QPushButton>

namespace wakeline {

/// The waits of the open trace beside those of another. Choosing a row narrows the histograms to that name.
class ComparePanel : public QWidget {
    Q_OBJECT

public:
    explicit ComparePanel(Session& session);

private:
    /// Before, then after. Call it only when there is another trace.
    [[nodiscard]] std::array<Shared<Trace>, 2> traces() const;
    [[nodiscard]] WaitKind kind() const {
        return kind_->current() == 0 ? WaitKind::Wakeup : WaitKind::Preempt;
    }
    void refresh();
    void chart(const std::optional<std::string>& name);

    Session& session_;
    ChoiceBar* kind_;
    QPushButton* swap_;
    QLabel* summary_;
    SheetView* table_;
    WaitChart* histograms_;
    BackgroundTask tableTask_;
    BackgroundTask chartTask_;
    /// People open the new run and compare it with an old one.
    bool openIsAfter_ = true;
    Shared<Comparison> comparison_;
};

} // namespace wakeline
