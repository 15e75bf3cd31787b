#include "views/panels/waits_table.h"

#include "views/wording.h"

#include <QScopedValueRollback>

namespace wakeline {
namespace {

TableModel* makeModel(Session& session) {
    const Trace& trace = session.trace();
    const auto timeDigits = static_cast<int>(trace.clock().time(trace.times.end).size());
    auto* model = new TableModel({{"Waited", 14, true},
                                  {"Thread", 22},
                                  {"Priority", 7, true},
                                  {"CPU", 4, true},
                                  {"Woken at", timeDigits + 1, true},
                                  {"Woken by", 20}},
                                 &session);
    model->setRows(static_cast<int>(trace.longestWaits.size()), [&trace](int row, int column) -> QString {
        const StateRef ref = trace.longestWaits[static_cast<std::size_t>(row)];
        const Wait wait = waitAt(trace, ref.thread, ref.index).value_or(Wait());
        switch (column) {
        case 0: return qt(trace.clock().exactDuration(wait.times.length()));
        case 1: return threadLabel(trace, wait.thread, wait.startEvent);
        case 2: return wait.priority ? QString::number(*wait.priority) : QString();
        case 3: return wait.cpu ? QString::number(*wait.cpu) : QString();
        case 4: return qt(trace.clock().time(wait.times.start));
        default: return wait.waker ? wakerLabel(trace, *wait.waker) : QString();
        }
    });
    return model;
}

} // namespace

WaitsTable::WaitsTable(Session& session, QWidget* parent)
    : TableView(makeModel(session), parent), session_(session) {
    setObjectName("waitsTable");
    const Trace& trace = session.trace();
    if (!trace.hasSwitches)
        setEmptyText("No switch events were recorded: add -e sched_switch.");
    else if (!trace.hasWakeups)
        setEmptyText("No wakeup events were recorded: add -e sched_waking.");
    else
        setEmptyText("No wait was seen from its wakeup to its end with no events lost in between.");

    // Not currentChanged, which also fires when the table merely gets the focus.
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this](const QItemSelection& added) {
                if (!added.isEmpty())
                    goToRow(added.last().bottomRight());
            });
    connect(this, &QTableView::activated, this, &WaitsTable::goToRow);
    connect(&session, &Session::selectionChanged, this, &WaitsTable::followSelection);
}

void WaitsTable::goToRow(const QModelIndex& index) {
    if (isSyncing_)
        return;
    const QScopedValueRollback syncing(isSyncing_, true);
    const StateRef wait = session_.trace().longestWaits[static_cast<std::size_t>(index.row())];
    session_.goToInterval({LaneRef::states(wait.thread), wait.index});
}

void WaitsTable::followSelection() {
    if (isSyncing_)
        return;
    const QScopedValueRollback syncing(isSyncing_, true);
    const Trace& trace = session_.trace();
    const auto& selection = session_.selection();
    const auto wait = selection && selection->interval ? waitOf(trace, *selection->interval) : std::nullopt;
    const auto row = std::ranges::find_if(trace.longestWaits, [&](StateRef ref) {
        return wait && wait->thread == ref.thread &&
               trace.threads[ref.thread].states[ref.index].event == wait->startEvent;
    });
    if (row == trace.longestWaits.end())
        clearSelection();
    else
        selectRow(static_cast<int>(row - trace.longestWaits.begin()));
}

} // namespace wakeline
