#include "views/panels/selection_panel.h"

#include "model/text.h"
#include "views/widgets/plain_label.h"
#include "views/wording.h"

#include <QVBoxLayout>

namespace wakeline {
namespace {

QString percentage(double part, Duration whole) {
    return QString::number(whole > 0 ? 100 * part / static_cast<double>(whole) : 0, 'f', 1) + " %";
}

QString summaryOf(const Trace& trace, const WindowTotals& totals) {
    constexpr std::size_t mostListedCpus = 8;
    const Clock& clock = trace.clock();
    const Duration length = totals.window.length();
    QString text =
        qt(clock.exactDuration(length) + " from " + clock.timeWithUnit(totals.window.start) + " to " +
           clock.timeWithUnit(totals.window.end) + ", " + counted(totals.events, "event") + ".");
    QStringList loads;
    double busy = 0;
    for (std::size_t cpu = 0; cpu < totals.cpuBusy.size(); ++cpu) {
        busy += static_cast<double>(totals.cpuBusy[cpu]);
        if (!trace.cpus[cpu].slices.empty())
            loads << QStringLiteral("CPU %1: %2")
                         .arg(cpu)
                         .arg(percentage(static_cast<double>(totals.cpuBusy[cpu]), length));
    }
    if (loads.size() > qsizetype{mostListedCpus})
        text += " The CPUs were " + percentage(busy / static_cast<double>(loads.size()), length) + " busy.";
    else if (!loads.isEmpty())
        text += " Load of " + loads.join(", ") + '.';
    return totals.overlapsGap
               ? text + " Events were lost in this window, so the totals include incomplete intervals."
               : text;
}

} // namespace

SelectionPanel::SelectionPanel(Session& session, QWidget* parent)
    : QWidget(parent), session_(session), task_(session.threads()), summary_(plainLabel()),
      model_(new TableModel({{"Thread", 24},
                             {"Running", 15, true},
                             {"Of a CPU", 9, true},
                             {"Waiting", 15, true},
                             {"Process", 20}},
                            this)),
      table_(new TableView(model_)) {
    setObjectName("selectionPanel");
    summary_->setWordWrap(true);
    summary_->setMargin(6);
    summary_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(summary_);
    layout->addWidget(table_, 1);

    connect(&session, &Session::windowChanged, this, &SelectionPanel::recompute);
    connect(table_, &QTableView::clicked, this, [this](const QModelIndex& index) {
        const ThreadId thread = totals_.threads[static_cast<std::size_t>(index.row())].thread;
        session_.setTracks({{}, {thread}});
        emit session_.revealRequested(LaneRef::states(thread));
    });
}

void SelectionPanel::showEvent(QShowEvent* /*event*/) {
    recompute();
}

void SelectionPanel::recompute() {
    const auto window = session_.window();
    if (!window) {
        task_.cancel();
        summary_->hide();
        model_->setRows(0, {});
        table_->setEmptyText("Drag over the timeline to select a window and see who used it.");
    } else if (isVisible() && !task_.isRunning()) {
        // A drag does not restart the work, or a slow one would never finish while the pointer moves.
        task_.start([trace = session_.sharedTrace(),
                     window = *window](Job& job) { return totalsWithin(*trace, window, job); },
                    [this](WindowTotals totals) { showTotals(std::move(totals)); });
    }
}

void SelectionPanel::showTotals(WindowTotals totals) {
    const Trace& trace = session_.trace();
    model_->setRows(0, {});
    totals_ = std::move(totals);
    summary_->setText(summaryOf(trace, totals_));
    summary_->show();
    table_->setEmptyText(trace.hasSwitches ? "No thread ran or waited in this window."
                                           : "No switch events were recorded: add -e sched_switch.");
    model_->setRows(static_cast<int>(totals_.threads.size()), [this, &trace](int row, int column) -> QString {
        const WindowTotals::ThreadTotals& entry = totals_.threads[static_cast<std::size_t>(row)];
        const Process& process = trace.processes[trace.threads[entry.thread].process];
        switch (column) {
        case 0: return threadLabel(trace, entry.thread);
        case 1: return qt(trace.clock().exactDuration(entry.running));
        case 2: return percentage(static_cast<double>(entry.running), totals_.window.length());
        case 3: return qt(trace.clock().exactDuration(entry.waiting));
        default:
            return process.pid == unknownTid
                       ? QString()
                       : threadName(trace, process.leader) + ' ' + QString::number(process.pid);
        }
    });
    if (session_.window() != totals_.window)
        recompute();
}

} // namespace wakeline
