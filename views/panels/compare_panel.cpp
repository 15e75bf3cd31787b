#include "model/analysis/latency.h"
#include "model/reports/results.h"
#include "model/source/advice.h"
#include "views/common/choice_bar.h"
#include "views/common/panel_layout.h"
#include "views/common/plain_label.h"
#include "views/common/task_progress.h"
#include "views/common/wording.h"
#include "views/panels/panel_kinds.h"
#include "views/panels/wait_chart.h"
#include "views/tables/table_view.h"

#include <QFileInfo>
#include <QLabel>
#include <QPushButton>
#include <QSplitter>

namespace wakeline {
namespace {

/// The waits of the open trace beside those of another. Choosing a row narrows the histograms to that name.
class ComparePanel : public QWidget {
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
    TableView* table_;
    WaitChart* histograms_;
    BackgroundTask tableTask_;
    BackgroundTask chartTask_;
    /// People open the new run and compare it with an old one.
    bool openIsAfter_ = true;
    /// The two as they were compared.
    std::array<Shared<Trace>, 2> aligned_;
    Shared<Comparison> comparison_;
};

ComparePanel::ComparePanel(Session& session)
    : session_(session), kind_(new ChoiceBar({"Wakeups", "Preemptions"})), swap_(new QPushButton("Swap")),
      summary_(plainLabel()), table_(new TableView(session, "comparison")),
      histograms_(new WaitChart(session.trace().clock(), "compared histograms")),
      tableTask_(session.threads()), chartTask_(session.threads()) {
    auto* choose = new QPushButton(QStringLiteral("Compare With…"));
    summary_->setWordWrap(true);
    swap_->setObjectName("compareSwap");
    swap_->setToolTip("Swap before and after");
    auto* body = new QSplitter;
    body->addWidget(table_);
    body->addWidget(histograms_);
    body->setSizes({7200, 2800});
    auto* progress = new TaskProgress(tableTask_);
    layOutPanel(this, {choose, swap_, kind_, summary_, progress}, summary_, body);
    connect(progress, &TaskProgress::cancelled, this,
            [this] { table_->showMessage("The comparison was cancelled."); });
    connect(choose, &QPushButton::clicked, &session, &Session::otherTraceRequested);
    connect(swap_, &QPushButton::clicked, this, [this] {
        openIsAfter_ = !openIsAfter_;
        refresh();
    });
    connect(kind_, &ChoiceBar::changed, this, &ComparePanel::refresh);
    connect(&session, &Session::otherTraceChanged, this, &ComparePanel::refresh);
    connect(table_, &TableView::chosen, this,
            [this](std::size_t row) { chart(comparison_->rows[row].name); });
    connect(&chartTask_, &BackgroundTask::failed, &session, &Session::failed);
    connect(&tableTask_, &BackgroundTask::failed, table_, &TableView::showMessage);
    refresh();
}

std::array<Shared<Trace>, 2> ComparePanel::traces() const {
    if (openIsAfter_)
        return {session_.otherTrace(), session_.sharedTrace()};
    return {session_.sharedTrace(), session_.otherTrace()};
}

void ComparePanel::refresh() {
    const bool hasOther = session_.otherTrace() != nullptr;
    swap_->setEnabled(hasOther);
    histograms_->setVisible(hasOther);
    table_->showMessage(
        hasOther ? QStringLiteral("Comparing…")
                 : "Choose another trace, such as the run before a change. Threads are matched by name.");
    if (!hasOther)
        return;
    QString summary;
    for (const Shared<Trace>& trace : traces()) {
        summary += (summary.isEmpty() ? "Before: " : "\nAfter: ") + QFileInfo(qt(trace->path)).fileName();
        if (const std::string reason = whyNoWaits(*trace, {kind()}); !reason.empty() || !trace->gaps.empty())
            summary += " (" + (reason.empty() ? "has gaps" : qt(reason)) + ')';
    }
    summary_->setText(summary);
    tableTask_.start(
        [opened = traces(), query = WaitQuery{kind()}](Job& job) {
            auto pair = opened;
            pair[0] = alignedWith(pair[0], *pair[1], query.kind, job);
            pair[1] = alignedWith(pair[1], *pair[0], query.kind, job);
            return std::pair(pair, share(compare(*pair[0], query, *pair[1], query, job)));
        },
        [this](auto result) {
            std::tie(aligned_, comparison_) = std::move(result);
            table_->setEmptyText("Neither trace has such waits.");
            table_->setRows(comparisonRows(session_.trace().clock(), comparison_));
            chart(std::nullopt);
        });
}

void ComparePanel::chart(const std::optional<std::string>& name) {
    chartTask_.start(
        [pair = aligned_, wanted = kind(), name](Job& job) {
            std::vector<WaitChart::Histogram> histograms;
            for (const Shared<Trace>& trace : pair) {
                WaitQuery query{wanted};
                if (name)
                    query.threads = threadsNamed(*trace, *name);
                histograms.push_back(
                    {(histograms.empty() ? oneLine(qt(name.value_or("All"))) + " before" : "after"),
                     waitDistribution(*trace, query, job).histogram});
            }
            return histograms;
        },
        [this](std::vector<WaitChart::Histogram> histograms) {
            histograms_->showHistograms(std::move(histograms));
        });
}

} // namespace

const PanelKind comparePanel{"Compare", "&Comparison", makePanel<ComparePanel>};

} // namespace wakeline
