#include "model/analysis/findings/finding_text.h"
#include "model/analysis/latency.h"
#include "model/reports/results.h"
#include "model/source/advice.h"
#include "views/common/choice_bar.h"
#include "views/panels/table_panel.h"
#include "views/panels/wait_chart.h"

#include <QFileInfo>
#include <QLayout>
#include <QPushButton>

namespace wakeline {
namespace {

/// The waits of the open trace beside those of another. Choosing a row narrows the histograms to that name.
class ComparePanel : public TablePanel {
public:
    explicit ComparePanel(Session& session);

private:
    /// Before, then after. Call it only when there is another trace.
    [[nodiscard]] std::array<Shared<Trace>, 2> traces() const;
    [[nodiscard]] WaitKind kind() const {
        return kind_->current() == 0 ? WaitKind::Wakeup : WaitKind::Preempt;
    }
    void refresh() override;
    void showChanges(const std::vector<std::string>& lines);
    void chart(const std::optional<std::string>& name);

    ChoiceBar* kind_ = new ChoiceBar({"Wakeups", "Preemptions"});
    QPushButton* swap_ = named(new QPushButton("Swap"), "compareSwap");
    WaitChart* histograms_ = new WaitChart(session_.trace().clock(), "compared histograms");
    SessionTask chartTask_{session_};
    /// People open the new run and compare it with an old one.
    bool openIsAfter_ = true;
    QLabel* changes_ = named(plainLabel(), "changedFindings");
    /// The two as they were compared.
    std::array<Shared<Trace>, 2> aligned_;
    Shared<Comparison> comparison_;
};

ComparePanel::ComparePanel(Session& session) : TablePanel(session, "comparison") {
    auto* choose = new QPushButton(QStringLiteral("Compare With…"));
    swap_->setToolTip("Swap before and after");
    layOut({choose, swap_, kind_}, sideBySide({table_, histograms_}, {7200, 2800}));
    changes_->setContentsMargins(8, 2, 8, 2);
    changes_->setWordWrap(true);
    layout()->addWidget(changes_);
    connect(choose, &QPushButton::clicked, &session, &Session::otherTraceRequested);
    connect(swap_, &QPushButton::clicked, this, [this] {
        openIsAfter_ = !openIsAfter_;
        refresh();
    });
    connect(kind_, &ChoiceBar::changed, this, &ComparePanel::refresh);
    connect(&session, &Session::otherTraceChanged, this, &ComparePanel::refresh);
    connect(table_, &TableView::chosen, this,
            [this](std::size_t row) { chart(comparison_->rows[row].name); });
}

std::array<Shared<Trace>, 2> ComparePanel::traces() const {
    if (openIsAfter_)
        return {session_.otherTrace(), session_.sharedTrace()};
    return {session_.sharedTrace(), session_.otherTrace()};
}

void ComparePanel::refresh() {
    const bool hasOther = session_.otherTrace() != nullptr;
    swap_->setEnabled(hasOther);
    changes_->hide();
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
    task_.start(
        [opened = traces(), query = WaitQuery{kind()}](Job& job) {
            auto pair = opened;
            pair[0] = alignedWith(pair[0], *pair[1], query.kind, job);
            pair[1] = alignedWith(pair[1], *pair[0], query.kind, job);
            const auto comparison = share(compare(*pair[0], query, *pair[1], query, job));
            return std::tuple(
                pair, comparison,
                linesOfChanges(*pair[0], *pair[1], compareFindings(*pair[0], {}, *pair[1], {}, job)));
        },
        [this](auto result) {
            std::vector<std::string> changes;
            std::tie(aligned_, comparison_, changes) = std::move(result);
            showChanges(changes);
            table_->setEmptyText("Neither trace has such waits.");
            table_->setRows(comparisonRows(session_.trace().clock(), comparison_));
            chart(std::nullopt);
        });
}

void ComparePanel::showChanges(const std::vector<std::string>& lines) {
    constexpr std::size_t mostShown = 3;
    QStringList shown;
    for (const std::string& line : lines)
        shown << oneLine(qt(line));
    changes_->setToolTip("<qt>" + escaped(shown.join('\n')) + "</qt>");
    if (lines.size() > mostShown)
        shown = shown.first(mostShown - 1)
                << qt("And " + counted(lines.size() - mostShown + 1, "more change") + '.');
    changes_->setText(shown.join('\n'));
    changes_->show();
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
