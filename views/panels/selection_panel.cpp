#include "model/analysis/latency.h"
#include "model/reports/results.h"
#include "model/source/advice.h"
#include "views/common/choice_bar.h"
#include "views/panels/table_panel.h"

namespace wakeline {
namespace {

/// Who used the selected range, or with none the whole trace: by thread, process, state or span name.
class SelectionPanel : public TablePanel {
public:
    explicit SelectionPanel(Session& session);

private:
    struct Question {
        enum class View : std::uint8_t { Threads, Processes, States, Spans };

        View view = View::Threads;
        TimeRange range;
        /// Whose spans count; empty for all.
        std::set<ThreadId> threads = {};

        bool operator==(const Question&) const = default;
    };

    struct Answer {
        Rows rows;
        QString summary;
        /// Takes the timeline to a row.
        std::function<void(Session&, std::size_t)> follow;
    };

    static Answer answer(const Shared<Trace>& trace, const Question& question, Job& job);
    [[nodiscard]] Question question() const;
    void refresh() override;

    ChoiceBar* view_ = named(new ChoiceBar({"Threads", "Processes", "States", "Spans"}), "selectionView");
    std::optional<Question> answered_;
    std::function<void(Session&, std::size_t)> follow_;
};

QString percentage(double share, double whole) {
    return QString::number(whole > 0 ? 100 * share / whole : 0, 'f', 1) + QChar::Nbsp + '%';
}

QString summaryOfTotals(const Trace& trace, const RangeTotals& totals) {
    constexpr std::size_t mostListedCpus = 8;
    const Duration length = totals.range.length();
    QString text = totals.range == trace.times ? "Whole trace (drag to select a window)."
                                               : qt(trace.clock().exactDuration(length) + " from " +
                                                    trace.clock().timeWithUnit(totals.range.start) + ".");
    if (totals.overlapsGap)
        text += " Events are missing here, and time in a gap counts to nothing.";
    QStringList loads;
    double busy = 0;
    double known = 0;
    for (std::size_t cpu = 0; cpu < totals.cpuBusy.size(); ++cpu) {
        const auto cpuBusy = static_cast<double>(totals.cpuBusy[cpu]);
        const Duration cpuKnown = totals.cpuKnown[cpu];
        if (trace.cpus[cpu].slices.empty() && cpuKnown == length)
            continue;
        busy += cpuBusy;
        known += static_cast<double>(cpuKnown);
        QString load = percentage(cpuBusy, static_cast<double>(cpuKnown));
        if (cpuKnown != length)
            load = cpuKnown == 0 ? "unknown"
                                 : load + " of the " + qt(trace.clock().roundedDuration(cpuKnown)) + " seen";
        loads << QStringLiteral("CPU\u00a0%1:\u00a0%2").arg(cpu).arg(load);
    }
    if (loads.size() > qsizetype{mostListedCpus})
        return known == 0 ? text : text + " The CPUs were " + percentage(busy, known) + " busy.";
    return loads.isEmpty() ? text : text + " Load of " + loads.join(", ") + '.';
}

SelectionPanel::SelectionPanel(Session& session) : TablePanel(session, "selection") {
    layOut({view_});
    connect(&session.selection, &Selection::rangeChanged, this, &SelectionPanel::refreshWhenShown);
    connect(&session.selection, &Selection::tracksChanged, this, &SelectionPanel::refreshWhenShown);
    connect(view_, &ChoiceBar::changed, this, [this] {
        task_.cancel();
        table_->showMessage(QStringLiteral("Adding up…"));
        answered_.reset();
        refreshWhenShown();
    });
    connect(table_, &TableView::chosen, this, [this](std::size_t row) { follow_(session_, row); });
}

SelectionPanel::Question SelectionPanel::question() const {
    Question question{static_cast<Question::View>(view_->current()),
                      session_.selection.range().value_or(session_.trace().loadedTimes())};
    if (question.view == Question::View::Spans)
        question.threads = session_.selection.tracks().threads;
    return question;
}

SelectionPanel::Answer SelectionPanel::answer(const Shared<Trace>& trace, const Question& question,
                                              Job& job) {
    const auto totals = share(totalsWithin(*trace, question.range, job));
    const QString summary = summaryOfTotals(*trace, *totals);
    if (question.view == Question::View::Threads)
        return {threadUsageRows(trace, totals), summary, [totals](Session& session, std::size_t row) {
                    session.selection.showThread(totals->threads[row].thread);
                }};
    if (question.view == Question::View::Processes) {
        const auto usage = share(usageByProcess(*trace, *totals));
        return {processUsageRows(trace, usage, question.range.length()), summary,
                [usage](Session& session, std::size_t row) {
                    session.selection.showThread(session.trace().processes[(*usage)[row].process].leader);
                }};
    }
    if (question.view == Question::View::States) {
        const auto usage = share(usageByState(*trace, question.range, job));
        return {stateUsageRows(trace, usage), summary, [usage](Session& session, std::size_t row) {
                    session.selection.showThread((*usage)[row].thread);
                }};
    }
    const auto usage = share(usageBySpan(*trace, question.range, question.threads, job));
    return {spanUsageRows(trace, usage),
            question.threads.empty()
                ? summary
                : qt("Only the spans of " + counted(question.threads.size(), "selected thread") + ". ") +
                      summary,
            [usage](Session& session, std::size_t row) {
                session.selection.goToInterval((*usage)[row].longest);
            }};
}

void SelectionPanel::refresh() {
    // A drag does not restart the work, or a slow one would never finish while the pointer moves.
    if (task_.isRunning() || answered_ == question())
        return;
    answered_.reset();
    task_.start(
        [trace = session_.sharedTrace(), asked = question()](Job& job) { return answer(trace, asked, job); },
        [this, asked = question()](Answer result) {
            answered_ = asked;
            follow_ = std::move(result.follow);
            summary_->setText(result.summary);
            table_->setEmptyText(
                asked.view == Question::View::Spans
                    ? "No span lies here. Programs make them by writing B|pid|name and E to trace_marker."
                : session_.trace().hasSwitches ? "No thread ran or waited in this window."
                                               : qt(whyNoWaits(session_.trace(), {})));
            table_->setRows(std::move(result.rows));
            refreshWhenShown();
        });
}

} // namespace

const PanelKind selectionPanel{"Selection", "Totals of the &Selection", makePanel<SelectionPanel>};

} // namespace wakeline
