#include "model/analysis/latency.h"
#include "model/base/text.h"
#include "model/reports/results.h"
#include "model/source/advice.h"
#include "model/trace/labels.h"
#include "views/common/choice_bar.h"
#include "views/common/panel_layout.h"
#include "views/common/plain_label.h"
#include "views/common/task_progress.h"
#include "views/common/wording.h"
#include "views/panels/panel_kinds.h"
#include "views/panels/wait_chart.h"
#include "views/tables/table_view.h"

#include <QCheckBox>
#include <QLabel>
#include <QLineEdit>
#include <QSplitter>
#include <QToolButton>

namespace wakeline {
namespace {

/// The worst waits, the figures of each thread, and both charts, all narrowed by the same controls.
class WaitsPanel : public QWidget {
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
    void showRanking(Shared<std::vector<StateRef>> waits, const Scope& ranked);
    void chooseRow(std::size_t row);
    void chooseBin(std::optional<std::size_t> bin);
    void goToWait(StateRef wait);
    void followSelection();

    Session& session_;
    ChoiceBar* view_;
    ChoiceBar* kind_;
    QLineEdit* thread_;
    QCheckBox* realTime_;
    QCheckBox* inRange_;
    QToolButton* binButton_;
    QLabel* summary_;
    QLabel* unjudged_ = plainLabel({}, QPalette::PlaceholderText);
    TableView* table_;
    WaitChart* histogram_;
    WaitChart* overTime_;
    QSplitter* body_;
    BackgroundTask tableTask_;
    BackgroundTask chartTask_;
    /// Finds the worst wait of the thread that was clicked.
    BackgroundTask pickTask_;
    bool isStale_ = true;
    bool isSplitByUser_ = false;
    /// The bar of the histogram that narrows the ranking, and whether its worst wait is still to be shown.
    std::optional<std::size_t> bin_;
    bool goesToFirst_ = false;
    /// One of these is what the table shows.
    Shared<std::vector<StateRef>> ranking_;
    Shared<LatencyReport> report_;
    WaitQuery reportQuery_;
    std::vector<StateRef> points_;
};

/// In the table. An export has them all.
constexpr std::size_t rankedWaits = 500;
/// Besides the longest of each stretch of time, so that outliers which lie close together all have their
/// point.
constexpr std::size_t chartedWorst = 200;

WaitQuery WaitsPanel::Scope::resolved(const Trace& trace) const {
    WaitQuery result = query;
    if (threadText.empty())
        return result;
    result.threads.emplace();
    const TextMatcher matcher(threadText);
    const auto tid = parseNumber<Tid>(threadText);
    for (ThreadId id = 0; id < trace.threads.size(); ++id) {
        const Thread& thread = trace.threads[id];
        if (tid ? thread.tid == *tid : std::ranges::any_of(thread.names, [&](Thread::Name name) {
                return matcher.matches(trace.strings.names[name.name]);
            }))
            result.threads->insert(id);
    }
    return result;
}

WaitsPanel::WaitsPanel(Session& session)
    : session_(session), view_(new ChoiceBar({"Ranked", "By thread"})),
      kind_(new ChoiceBar({"Wakeups", "Preemptions"})), thread_(new QLineEdit),
      realTime_(new QCheckBox("Real-time")), inRange_(new QCheckBox("In the window")),
      binButton_(new QToolButton), summary_(plainLabel({}, QPalette::PlaceholderText)),
      table_(new TableView(session, "worst-waits")),
      histogram_(new WaitChart(session.trace().clock(), "histogram")),
      overTime_(new WaitChart(session.trace().clock(), "latency over time")), body_(new QSplitter),
      tableTask_(session.threads()), chartTask_(session.threads()), pickTask_(session.threads()) {
    view_->setObjectName("waitsView");
    kind_->setObjectName("waitsKind");
    thread_->setObjectName("waitsThread");
    thread_->setPlaceholderText("Thread name or tid");
    thread_->setAccessibleName("Only the waits of this thread");
    thread_->setClearButtonEnabled(true);
    thread_->setMaximumWidth(fontMetrics().horizontalAdvance(thread_->placeholderText()) + 44);
    realTime_->setObjectName("waitsRealTime");
    realTime_->setToolTip("Only the waits of threads with a real-time or deadline priority");
    inRange_->setObjectName("waitsInRange");
    inRange_->setToolTip("Only the waits that touch the window that you drag over the timeline");
    inRange_->setChecked(true);
    inRange_->setEnabled(session.selection.range().has_value());
    binButton_->setToolTip("Rank waits of every length again");
    binButton_->hide();
    summary_->setObjectName("waitsSummary");
    for (QWidget* pane : std::initializer_list<QWidget*>{table_, histogram_, overTime_})
        body_->addWidget(pane);

    body_->setCollapsible(0, false);
    auto* progress = new TaskProgress(tableTask_);
    layOutPanel(this, {view_, kind_, thread_, realTime_, inRange_, binButton_, summary_, progress}, summary_,
                body_);
    unjudged_->setObjectName("waitsUnjudged");
    unjudged_->setContentsMargins(8, 2, 8, 2);
    unjudged_->hide();
    layout()->addWidget(unjudged_);
    connect(progress, &TaskProgress::cancelled, this,
            [this] { table_->showMessage("Cancelled. Change a choice above to start again."); });

    connect(body_, &QSplitter::splitterMoved, this, [this] { isSplitByUser_ = true; });
    connect(view_, &ChoiceBar::changed, this, &WaitsPanel::refreshTable);
    connect(kind_, &ChoiceBar::changed, this, &WaitsPanel::refresh);
    connect(thread_, &QLineEdit::textChanged, this, &WaitsPanel::refresh);
    connect(realTime_, &QCheckBox::toggled, this, &WaitsPanel::refresh);
    connect(inRange_, &QCheckBox::toggled, this, &WaitsPanel::refresh);
    connect(&session.selection, &Selection::rangeChanged, this, [this] {
        inRange_->setEnabled(session_.selection.range().has_value());
        if (inRange_->isChecked())
            refresh();
    });
    connect(&session.search, &Search::filterChanged, this, &WaitsPanel::refresh);
    connect(&session.selection, &Selection::itemChanged, this, &WaitsPanel::followSelection);
    connect(table_, &TableView::chosen, this, &WaitsPanel::chooseRow);
    connect(histogram_, &WaitChart::binClicked, this, &WaitsPanel::chooseBin);
    connect(binButton_, &QToolButton::clicked, this, [this] { chooseBin(std::nullopt); });
    connect(overTime_, &WaitChart::waitClicked, this,
            [this](std::size_t index) { goToWait(points_[index]); });
    for (const BackgroundTask* task : {&tableTask_, &chartTask_, &pickTask_})
        connect(task, &BackgroundTask::failed, &session, &Session::failed);
}

void WaitsPanel::showEvent(QShowEvent* /*event*/) {
    if (isStale_)
        refresh();
}

void WaitsPanel::resizeEvent(QResizeEvent* /*event*/) {
    shareWidth();
}

void WaitsPanel::shareWidth() {
    if (isSplitByUser_)
        return;
    const int room = width() - 2 * body_->handleWidth();
    const int narrowestChart = std::min(room / 4, 12 * fontMetrics().height());
    const int chart = std::max(narrowestChart, (room - std::max(room / 2, table_->neededWidth())) / 2);
    body_->setSizes({room - 2 * chart, chart, chart});
}

WaitsPanel::Scope WaitsPanel::scope() const {
    Scope scope{{kind_->current() == 0 ? WaitKind::Wakeup : WaitKind::Preempt},
                thread_->text().trimmed().toStdString()};
    if (inRange_->isChecked())
        scope.query.window = session_.selection.range().value_or(TimeRange());
    scope.query.realTimeOnly = realTime_->isChecked();
    if (const auto filter = session_.search.filter(); filter && filter->fits(Table::Waits))
        scope.query.accepts = [filter](IntervalRef wait) {
            return filter->rows(Table::Waits)->matches(wait);
        };
    return scope;
}

void WaitsPanel::refresh() {
    isStale_ = !isVisible();
    if (isStale_)
        return;
    refreshTable();
    refreshCharts();
}

void WaitsPanel::refreshTable() {
    Scope wanted = scope();
    const std::string reason = whyNoWaits(session_.trace(), wanted.query);
    table_->setEmptyText(reason.empty() ? "No wait that can be judged matches." : qt(reason));
    binButton_->setVisible(bin_ && view_->current() == 0);
    if (view_->current() == 1) {
        return tableTask_.start(
            [trace = session_.sharedTrace(), wanted](Job& job) {
                return share(latencyReport(*trace, wanted.resolved(*trace), job));
            },
            [this, query = wanted.query](Shared<LatencyReport> report) {
                reportQuery_ = query;
                ranking_ = nullptr;
                report_ = std::move(report);
                table_->setRows(latencyRows(session_.sharedTrace(), report_));
            });
    }
    if (bin_) {
        const Clock& clock = session_.trace().clock();
        wanted.query.shortest = WaitHistogram::edge(*bin_);
        wanted.query.longest = WaitHistogram::edge(*bin_ + 1) - 1;
        binButton_->setText(qt(clock.roundedDuration(wanted.query.shortest) + " to " +
                               clock.roundedDuration(wanted.query.longest + 1)) +
                            QStringLiteral("  ×"));
    }
    tableTask_.start(
        [trace = session_.sharedTrace(), wanted](Job& job) {
            return share(worstWaits(*trace, wanted.resolved(*trace), rankedWaits, job));
        },
        [this, wanted](Shared<std::vector<StateRef>> waits) { showRanking(std::move(waits), wanted); });
}

void WaitsPanel::showRanking(Shared<std::vector<StateRef>> waits, const Scope& ranked) {
    report_ = nullptr;
    ranking_ = std::move(waits);
    const auto exportAll = [trace = session_.sharedTrace(), ranked](const Rows&, Sorting sorting,
                                                                    RowSink& sink, Job& job) {
        RowsCursor cursor(sorting.applyTo(
            waitRows(trace, share(worstWaits(*trace, ranked.resolved(*trace), SIZE_MAX, job))), job));
        return writeRows(cursor, sink, job);
    };
    table_->setRows(waitRows(session_.sharedTrace(), ranking_), exportAll);
    shareWidth();
    if (std::exchange(goesToFirst_, false) && !ranking_->empty())
        goToWait(ranking_->front());
    followSelection();
}

void WaitsPanel::refreshCharts() {
    const Scope wanted = scope();
    chartTask_.start(
        [trace = session_.sharedTrace(), wanted](Job& job) {
            const WaitQuery query = wanted.resolved(*trace);
            WaitDistribution distribution = waitDistribution(*trace, query, job);
            std::vector<StateRef> worst = worstWaits(*trace, query, chartedWorst, job);
            // A bound is no length to plot.
            std::erase_if(worst, [&](StateRef wait) {
                return !intervalOf(*trace, {LaneRef::states(wait.thread), wait.index}).complete;
            });
            std::erase_if(distribution.peaks,
                          [&](StateRef peak) { return std::ranges::find(worst, peak) != worst.end(); });
            distribution.peaks.insert(distribution.peaks.begin(), worst.begin(), worst.end());
            return distribution;
        },
        [this, range = wanted.query.window](const WaitDistribution& distribution) {
            const Trace& trace = session_.trace();
            points_ = distribution.peaks;
            std::vector<TimeRange> times;
            times.reserve(points_.size());
            for (const StateRef wait : points_)
                times.push_back(trace.threads[wait.thread].states.times(trace.events, wait.index));
            const std::uint64_t bounded =
                distribution.count(Bound::AtLeast) + distribution.count(Bound::AtMost);
            unjudged_->setText(qt(sayUnjudged(trace, distribution.count(Bound::None))));
            unjudged_->setVisible(!unjudged_->text().isEmpty());
            const auto filter = session_.search.filter();
            summary_->setText(qt(counted(distribution.count(Bound::Exact) + bounded, "wait") +
                                 (bounded == 0 ? "" : " (" + groupedNumber(bounded) + " with only a bound)") +
                                 (!filter                      ? ""
                                  : filter->fits(Table::Waits) ? ", filtered"
                                                               : "; the filter does not apply to waits")));
            histogram_->showHistograms({{{}, distribution.histogram}});
            overTime_->showWaits(std::move(times), range == TimeRange() ? trace.loadedTimes() : range);
        });
}

void WaitsPanel::chooseRow(std::size_t row) {
    if (ranking_)
        return goToWait((*ranking_)[row]);
    const auto& [thread, statistics] = report_->threads[row];
    WaitQuery query = reportQuery_;
    query.threads = {thread};
    query.shortest = statistics.longest();
    pickTask_.start(
        [trace = session_.sharedTrace(), query](Job& job) { return worstWaits(*trace, query, 1, job); },
        [this](const std::vector<StateRef>& worst) {
            if (!worst.empty())
                goToWait(worst.front());
        });
}

void WaitsPanel::chooseBin(std::optional<std::size_t> bin) {
    bin_ = bin;
    goesToFirst_ = bin.has_value();
    view_->setCurrent(0);
    refreshTable();
}

void WaitsPanel::goToWait(StateRef wait) {
    session_.selection.goToInterval({LaneRef::states(wait.thread), wait.index});
}

void WaitsPanel::followSelection() {
    if (!ranking_)
        return;
    const auto interval = session_.selection.interval();
    const auto wait = interval ? waitStateOf(session_.trace(), *interval) : std::nullopt;
    table_->mark(wait ? std::optional<std::size_t>(std::ranges::find(*ranking_, *wait) - ranking_->begin())
                      : std::nullopt);
}

} // namespace

const PanelKind waitsPanel{"Worst waits", "Worst &Waits", makePanel<WaitsPanel>,
                           [](const Trace& trace) { return trace.hasSwitches; }};

} // namespace wakeline
