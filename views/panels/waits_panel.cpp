#include "model/analysis/latency.h"
#include "model/reports/results.h"
#include "model/source/advice.h"
#include "model/trace/labels.h"
#include "views/common/choice_bar.h"
#include "views/panels/table_panel.h"
#include "views/panels/wait_chart.h"

#include <QLineEdit>
#include <QToolButton>

namespace wakeline {
namespace {

/// The worst waits, the figures of each thread, and both charts, all narrowed by the same controls.
class WaitsPanel : public TablePanel {
public:
    explicit WaitsPanel(Session& session);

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
    void resizeEvent(QResizeEvent* /*event*/) override { shareWidth(); }
    void refresh() override;
    void refreshTable();
    void refreshCharts();
    void showRanking(Shared<std::vector<StateRef>> waits, const Scope& ranked);
    void chooseRow(std::size_t row);
    void chooseBin(std::optional<std::size_t> bin);
    void goToWait(StateRef wait);
    void followSelection();

    ChoiceBar* view_ = named(new ChoiceBar({"Ranked", "By thread"}), "waitsView");
    ChoiceBar* kind_ = named(new ChoiceBar({"Wakeups", "Preemptions"}), "waitsKind");
    QLineEdit* thread_ = named(new QLineEdit, "waitsThread", "Only the waits of this thread");
    QCheckBox* realTime_ =
        makeSwitch("Real-time", "waitsRealTime",
                   "Only the waits of threads with a real-time or deadline priority", false);
    QCheckBox* inRange_ = makeRangeSwitch("waitsInRange");
    QToolButton* binButton_ = new QToolButton;
    QLabel* unjudged_ = named(plainLabel({}, QPalette::PlaceholderText), "waitsUnjudged");
    WaitChart* histogram_ = new WaitChart(session_.trace().clock(), "histogram");
    WaitChart* overTime_ = new WaitChart(session_.trace().clock(), "latency over time");
    QSplitter* body_ = sideBySide({table_, histogram_, overTime_});
    SessionTask chartTask_{session_};
    /// Finds the worst wait of the thread that was clicked.
    SessionTask pickTask_{session_};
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

WaitsPanel::WaitsPanel(Session& session) : TablePanel(session, "worst-waits") {
    thread_->setPlaceholderText("Thread name or tid");
    thread_->setClearButtonEnabled(true);
    thread_->setMaximumWidth(fontMetrics().horizontalAdvance(thread_->placeholderText()) + 44);
    binButton_->setToolTip("Rank waits of every length again");
    binButton_->hide();
    body_->setCollapsible(0, false);
    summary_->setForegroundRole(QPalette::PlaceholderText);
    summary_->setWordWrap(false);
    layOut({view_, kind_, thread_, realTime_, inRange_, binButton_}, body_);
    unjudged_->setContentsMargins(8, 2, 8, 2);
    unjudged_->hide();
    layout()->addWidget(unjudged_);

    connect(body_, &QSplitter::splitterMoved, this, [this] { isSplitByUser_ = true; });
    connect(view_, &ChoiceBar::changed, this, &WaitsPanel::refreshTable);
    connect(kind_, &ChoiceBar::changed, this, &WaitsPanel::refreshWhenShown);
    connect(thread_, &QLineEdit::textChanged, this, &WaitsPanel::refreshWhenShown);
    connect(&session.search, &Search::filterChanged, this, &WaitsPanel::refreshWhenShown);
    connect(&session.selection, &Selection::itemChanged, this, &WaitsPanel::followSelection);
    connect(table_, &TableView::chosen, this, &WaitsPanel::chooseRow);
    connect(histogram_, &WaitChart::binClicked, this, &WaitsPanel::chooseBin);
    connect(binButton_, &QToolButton::clicked, this, [this] { chooseBin(std::nullopt); });
    connect(overTime_, &WaitChart::pointClicked, this,
            [this](std::size_t index) { goToWait(points_[index]); });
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
        scope.query.range = session_.selection.range().value_or(TimeRange());
    scope.query.realTimeOnly = realTime_->isChecked();
    if (const auto filter = session_.search.filter(); filter && filter->fits(Table::Waits))
        scope.query.accepts = [filter](IntervalRef wait) {
            return filter->rows(Table::Waits)->matches(wait);
        };
    return scope;
}

void WaitsPanel::refresh() {
    refreshTable();
    refreshCharts();
}

void WaitsPanel::refreshTable() {
    Scope wanted = scope();
    const std::string reason = whyNoWaits(session_.trace(), wanted.query);
    table_->setEmptyText(reason.empty() ? "No wait that can be judged matches." : qt(reason));
    binButton_->setVisible(bin_ && view_->current() == 0);
    if (view_->current() == 1) {
        return task_.start(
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
    task_.start(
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
        [this, range = wanted.query.range](const WaitDistribution& distribution) {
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
            overTime_->showWaits(times, range == TimeRange() ? trace.loadedTimes() : range);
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
