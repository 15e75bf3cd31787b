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

/// The waits, spans, activations or CPU time of the open trace beside those of another. Choosing a row
/// narrows the histograms to that name.
class ComparePanel : public TablePanel {
public:
    explicit ComparePanel(Session& session);

private:
    /// In the order of the buttons.
    enum class View : std::uint8_t { Wakeups, Preemptions, Spans, Activations, CpuTime };
    struct Result {
        /// The two as they were compared.
        std::array<Shared<Trace>, 2> traces = {};
        /// Null for CPU time.
        Shared<Comparison> comparison = {};
        Rows rows = {};
        std::vector<std::string> changes = {};
    };

    static WaitKind waitKindOf(View view) {
        return view == View::Wakeups || view == View::Activations ? WaitKind::Wakeup : WaitKind::Preempt;
    }
    static std::optional<Lengths> lengthsOf(View view);
    static Result compareBy(View view, std::array<Shared<Trace>, 2> pair, Job& job);

    /// Before, then after. Call it only when there is another trace.
    [[nodiscard]] std::array<Shared<Trace>, 2> traces() const;
    [[nodiscard]] View view() const { return static_cast<View>(view_->current()); }
    void refresh() override;
    void showChanges(const std::vector<std::string>& lines);
    /// The table gets the width that it needs. Where that leaves the chart none, the maxima go: p99 is near
    /// them.
    void shareWidth();
    void resizeEvent(QResizeEvent* /*event*/) override { shareWidth(); }
    /// Of that row, or of all.
    void chart(std::optional<std::size_t> row);

    ChoiceBar* view_ =
        named(new ChoiceBar({"Wakeups", "Preemptions", "Spans", "Activations", "CPU time"}), "compareView");
    QPushButton* swap_ = named(new QPushButton("Swap"), "compareSwap");
    WaitChart* histograms_ = new WaitChart(session_.trace().clock(), "compared histograms");
    SessionTask chartTask_{session_};
    /// People open the new run and compare it with an old one.
    bool openIsAfter_ = true;
    QLabel* changes_ = named(plainLabel(), "changedFindings");
    QSplitter* body_ = sideBySide({table_, histograms_});
    Result result_;
};

ComparePanel::ComparePanel(Session& session) : TablePanel(session, "comparison") {
    auto* choose = new QPushButton(QStringLiteral("Compare With…"));
    swap_->setToolTip("Swap before and after");
    layOut({choose, swap_, view_}, body_);
    changes_->setContentsMargins(8, 2, 8, 2);
    changes_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed); // its tooltip has what is cut off
    layout()->addWidget(changes_);
    connect(choose, &QPushButton::clicked, &session, &Session::otherTraceRequested);
    connect(swap_, &QPushButton::clicked, this, [this] {
        openIsAfter_ = !openIsAfter_;
        refresh();
    });
    connect(view_, &ChoiceBar::changed, this, &ComparePanel::refresh);
    connect(&session, &Session::otherTraceChanged, this, &ComparePanel::refresh);
    connect(table_, &TableView::chosen, this, [this](std::size_t row) { chart(row); });
}

std::array<Shared<Trace>, 2> ComparePanel::traces() const {
    if (openIsAfter_)
        return {session_.otherTrace(), session_.sharedTrace()};
    return {session_.sharedTrace(), session_.otherTrace()};
}

std::optional<Lengths> ComparePanel::lengthsOf(View view) {
    if (view == View::Spans || view == View::Activations)
        return view == View::Spans ? Lengths::OfSpans : Lengths::OfActivations;
    return std::nullopt;
}

ComparePanel::Result ComparePanel::compareBy(View view, std::array<Shared<Trace>, 2> pair, Job& job) {
    const WaitQuery query{waitKindOf(view)};
    pair[0] = alignedWith(pair[0], *pair[1], query.kind, job);
    pair[1] = alignedWith(pair[1], *pair[0], query.kind, job);
    const Trace& before = *pair[0];
    const Trace& after = *pair[1];
    Result result{pair};
    if (view == View::CpuTime) {
        result.rows = cpuTimeRows(before.clock(), share(compareCpuTime({before}, {after}, job)));
        return result;
    }
    const std::optional<Lengths> what = lengthsOf(view);
    result.comparison = share(what ? compareLengths({before}, {after}, *what, job)
                                   : compare(before, query, after, query, job));
    result.rows = comparisonRows(before.clock(), result.comparison, what);
    if (!what)
        result.changes = linesOfChanges(before, after, compareFindings(before, {}, after, {}, job));
    return result;
}

void ComparePanel::refresh() {
    const bool hasOther = session_.otherTrace() != nullptr;
    swap_->setEnabled(hasOther);
    changes_->hide();
    chartTask_.cancel();
    histograms_->draw({});
    histograms_->setVisible(hasOther && view() != View::CpuTime);
    table_->showMessage(hasOther ? QStringLiteral("Comparing…")
                                 : "Choose another trace, such as the run before a change. Threads and spans "
                                   "are matched by name.");
    if (!hasOther)
        return;
    QString summary;
    for (const Shared<Trace>& trace : traces()) {
        summary += (summary.isEmpty() ? "Before: " : "\nAfter: ") + QFileInfo(qt(trace->path)).fileName();
        if (const std::string reason = view() == View::Spans ? "" : whyNoWaits(*trace, {waitKindOf(view())});
            !reason.empty() || !trace->gaps.empty())
            summary += " (" + (reason.empty() ? "has gaps" : qt(reason)) + ')';
    }
    summary_->setText(summary);
    task_.start([opened = traces(), chosen = view()](Job& job) { return compareBy(chosen, opened, job); },
                [this](Result result) {
                    result_ = std::move(result);
                    showChanges(result_.changes);
                    table_->setEmptyText("There is nothing of this kind to compare.");
                    table_->setRows(result_.rows);
                    shareWidth();
                    chart(std::nullopt);
                });
}

void ComparePanel::shareWidth() {
    const int narrowestChart = 11 * fontMetrics().height();
    const int room = width() - body_->handleWidth();
    const std::vector<ColumnInfo>& columns = table_->page().rows().columns;
    const auto hideMaxima = [&](bool hides) {
        for (std::size_t column = 0; column < countShown(columns); ++column)
            table_->setColumnHidden(static_cast<int>(column),
                                    hides && columns[column].name.starts_with("max_"));
    };
    hideMaxima(false);
    hideMaxima(table_->neededWidth() + narrowestChart > room);
    const int chart = std::max(narrowestChart, room - table_->neededWidth());
    body_->setSizes({room - chart, chart});
}

void ComparePanel::showChanges(const std::vector<std::string>& lines) {
    constexpr std::size_t mostShown = 2;
    QStringList shown;
    for (const std::string& line : lines)
        shown << oneLine(qt(line));
    changes_->setToolTip("<qt>" + escaped(shown.join('\n')) + "</qt>");
    if (lines.size() > mostShown)
        shown = shown.first(mostShown - 1)
                << qt("And " + counted(lines.size() - mostShown + 1, "more change") + '.');
    if (const std::string note = result_.comparison ? sayUnranked(*result_.comparison) : ""; !note.empty())
        shown << qt(note);
    changes_->setText(shown.join('\n'));
    changes_->setVisible(!shown.isEmpty());
}

void ComparePanel::chart(std::optional<std::size_t> row) {
    if (!result_.comparison)
        return;
    const std::optional<Lengths> what = lengthsOf(view());
    chartTask_.start(
        [pair = result_.traces, comparison = result_.comparison, kind = waitKindOf(view()), what,
         row](Job& job) {
            const Comparison::Row* entry = row ? &comparison->rows[*row] : nullptr;
            std::vector<WaitChart::Histogram> histograms;
            for (const Shared<Trace>& trace : pair) {
                WaitQuery query{kind};
                if (entry != nullptr)
                    query.threads = threadsNamed(*trace, entry->name);
                histograms.push_back({histograms.empty() ? "before" : "after",
                                      what ? histogramOfLengths({*trace}, *what, entry, job)
                                           : waitDistribution(*trace, query, job).histogram});
            }
            return histograms;
        },
        [this, what](const std::vector<WaitChart::Histogram>& histograms) {
            histograms_->showHistograms(histograms, !what                      ? "wait"
                                                    : what == Lengths::OfSpans ? "span"
                                                                               : "activation");
        });
}

} // namespace

const PanelKind comparePanel{"Compare", "&Comparison", makePanel<ComparePanel>};

} // namespace wakeline
