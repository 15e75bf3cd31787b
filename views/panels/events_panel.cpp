#include "model/base/text.h"
#include "model/tables/event_list.h"
#include "views/common/panel_layout.h"
#include "views/common/plain_label.h"
#include "views/common/task_progress.h"
#include "views/common/wording.h"
#include "views/panels/event_table_view.h"
#include "views/panels/panel_kinds.h"

#include <QComboBox>
#include <QLabel>

namespace wakeline {
namespace {

/// The event table and what chooses its rows: an event's name, the session's filter, and a column to sort by.
class EventsPanel : public QWidget {
public:
    explicit EventsPanel(Session& session);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void listNames(const EventCatalog& catalog);
    void sortBy(int column);
    void rebuildRows();
    void showRows(std::shared_ptr<const EventRows> rows);

    Session& session_;
    QComboBox* names_;
    QLabel* summary_;
    EventTableView* table_;
    BackgroundTask namesTask_;
    BackgroundTask rowsTask_;
    int sortColumn_ = -1;
    bool isDescending_ = false;
    bool isStale_ = true;
};

std::vector<EventId> eventsOf(const Trace& trace, const EventView& view, const HitSet* hits, const Job& job) {
    std::vector<EventId> events;
    for (EventId event = 0; event < trace.events.size(); ++event) {
        if (hits != nullptr && !hits->contains(event) &&
            (event = hits->firstIn({event, trace.events.size()}).value_or(noEvent)) == noEvent)
            break;
        job.throwIfCancelled();
        if (view.contains(event))
            events.push_back(event);
    }
    return events;
}

EventsPanel::EventsPanel(Session& session)
    : session_(session), names_(new QComboBox), summary_(plainLabel({}, QPalette::PlaceholderText)),
      table_(new EventTableView(session)), namesTask_(session.threads()), rowsTask_(session.threads()) {
    names_->setObjectName("eventNames");
    names_->setAccessibleName("Kind of event");
    names_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    names_->setMaxVisibleItems(24);
    names_->addItem("All events");
    summary_->setObjectName("eventsSummary");
    auto* progress = new TaskProgress(rowsTask_);
    layOutPanel(this, {names_, summary_, progress}, summary_, table_);

    connect(names_, &QComboBox::currentIndexChanged, this, [this] {
        sortColumn_ = -1;
        rebuildRows();
    });
    connect(table_, &TableView::sortRequested, this, &EventsPanel::sortBy);
    connect(table_, &EventTableView::nameRequested, this,
            [this](const QString& name) { names_->setCurrentIndex(std::max(0, names_->findData(name))); });
    connect(&session.search, &Search::filterChanged, this, &EventsPanel::rebuildRows);
    connect(&session.search, &Search::hitsChanged, this, [this] {
        if (session_.search.filter() != nullptr && !rowsTask_.isRunning())
            rebuildRows();
    });
    connect(progress, &TaskProgress::cancelled, this,
            [this] { summary_->setText("Stopped. These are the rows from before."); });
    connect(&rowsTask_, &BackgroundTask::failed, &session, &Session::failed);
    session.readCatalog(namesTask_, [this](const EventCatalog& catalog) { listNames(catalog); });
}

void EventsPanel::showEvent(QShowEvent* /*event*/) {
    if (isStale_)
        rebuildRows();
}

void EventsPanel::listNames(const EventCatalog& catalog) {
    constexpr qsizetype longestName = 60;
    for (const EventCatalog::Name& name : catalog.names())
        names_->addItem(oneLine(qt(name.name)).left(longestName) + "  (" + qt(groupedNumber(name.count)) +
                            (name.isInjected ? ", injected)" : ")"),
                        qt(name.name));
}

void EventsPanel::sortBy(int column) {
    const bool isFigure = column > EventRows::Name && names_->currentIndex() != 0;
    isDescending_ = std::exchange(sortColumn_, column) == column ? !isDescending_ : isFigure;
    rebuildRows();
}

void EventsPanel::rebuildRows() {
    isStale_ = !isVisible();
    if (isStale_)
        return;
    const std::string name = names_->currentData().toString().toStdString();
    const bool isSorted = sortColumn_ > EventRows::Time || (sortColumn_ >= 0 && isDescending_);
    if (name.empty() && session_.search.filter() == nullptr && !isSorted) {
        rowsTask_.cancel();
        return showRows(std::make_shared<const EventRows>(session_.sharedTrace()));
    }
    rowsTask_.start(
        [trace = session_.sharedTrace(), catalog = session_.catalog(), filter = session_.search.filter(),
         name, isSorted, column = sortColumn_, descending = isDescending_](Job& job) {
            EventView view = name.empty() ? EventView() : EventView(catalog->get(job), name);
            std::vector<EventId> events =
                eventsOf(*trace, view, filter ? filter->hits().get() : nullptr, job);
            if (isSorted)
                events = sortEvents(*trace, view, std::move(events), EventRows::viewColumnOf(column),
                                    descending, job);
            return std::make_shared<const EventRows>(trace, catalog, std::move(view), std::move(events),
                                                     !isSorted);
        },
        [this](std::shared_ptr<const EventRows> rows) { showRows(std::move(rows)); });
}

void EventsPanel::showRows(std::shared_ptr<const EventRows> rows) {
    const auto filter = session_.search.filter();
    const bool isAll = names_->currentIndex() == 0;
    QString text = qt(
        counted(isAll && !filter ? session_.trace().events.size() : static_cast<std::uint64_t>(rows->size()),
                "event"));
    if (filter)
        text +=
            filter->fits(Table::Events) ? ", filtered" : ": those that start the rows which the filter keeps";
    summary_->setText(text + (isAll ? ". Choose one kind to get a column for each field."
                                    : ". Right-click a field to plot it."));
    table_->setEmptyText(filter ? "No event passes the filter." : "The trace holds no events.");
    table_->setRows(std::move(rows), sortColumn_, isDescending_);
}

} // namespace

const PanelKind eventsPanel{"Events", "&Events", makePanel<EventsPanel>};

} // namespace wakeline
