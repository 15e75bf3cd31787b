#include "model/reports/event_listing.h"
#include "views/common/theme.h"
#include "views/panels/table_panel.h"
#include "views/tables/narrowing_menu.h"

#include <QComboBox>
#include <QHeaderView>

namespace wakeline {
namespace {

/// The name, in a workspace, of the kind of event on show.
constexpr const char* eventNameChoice = "events.name";

/// The table of raw events, narrowed by an event's name and by the session's filter. It follows the view and
/// the selection.
class EventsPanel : public TablePanel {
public:
    explicit EventsPanel(Session& session);

private:
    void listNames(const EventCatalog& catalog);
    void restoreName();
    void refresh() override;
    void showFailure(const QString& message) override {
        summary_->setText(message + " These are the rows from before.");
    }
    void showListing(EventListing listing);
    void putMessageLast(const Rows& rows);
    [[nodiscard]] QVariant tintOf(std::size_t index) const;
    void goToRow(std::size_t index);
    void followSelection();
    void followView();
    void fillMenu(QMenu* menu, std::size_t place, int column);
    void addPlotting(QMenu& menu, std::size_t column);

    QComboBox* names_ = named(new QComboBox, "eventNames", "Kind of event");
    EventListing listing_{session_.sharedTrace()};
    QTimer followTimer_;
};

EventsPanel::EventsPanel(Session& session) : TablePanel(session, "events") {
    // The table follows the timeline once that has come to rest, so that it takes nothing from its frames.
    constexpr int followDelayMs = 60;
    names_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    names_->setMaxVisibleItems(24);
    names_->addItem("All events");
    summary_->setForegroundRole(QPalette::PlaceholderText);
    summary_->setWordWrap(false);
    layOut({names_});

    table_->setOrderedColumns(EventListing::Time + 1);
    table_->page().tint = [this](std::size_t index) { return tintOf(index); };
    followTimer_.setSingleShot(true);

    connect(names_, &QComboBox::currentIndexChanged, this, [this] {
        session_.panes.setChoice(eventNameChoice, names_->currentData().toString().toStdString());
        refreshWhenShown();
    });
    connect(&session.panes, &Panes::changed, this, &EventsPanel::restoreName);
    connect(table_, &TableView::chosen, this, &EventsPanel::goToRow);
    connect(table_, &TableView::menuRequested, this, &EventsPanel::fillMenu);
    connect(table_, &TableView::opened, this, [this] {
        if (!session_.selection.item())
            return;
        session_.selection.fit();
        session_.selection.reveal();
    });
    connect(table_, &TableView::rowsShown, this, [this] {
        followView();
        if (!table_->isSorted())
            followSelection();
    });
    connect(&followTimer_, &QTimer::timeout, this, &EventsPanel::followView);
    connect(&session.navigator, &Navigator::moved, this,
            [this] { isVisible() ? followTimer_.start(followDelayMs) : followView(); });
    connect(&session.selection, &Selection::itemChanged, this, &EventsPanel::followSelection);
    connect(&session.search, &Search::hitsChanged, &table_->page(), &TableModel::refresh);
    connect(&session.search, &Search::filterChanged, this, &EventsPanel::refreshWhenShown);
    connect(&session.search, &Search::hitsChanged, this, [this] {
        if (session_.search.filter() != nullptr && !task_.isRunning())
            refreshWhenShown();
    });
    session.readCatalog(this, [this](const EventCatalog& catalog) { listNames(catalog); });
}

void EventsPanel::listNames(const EventCatalog& catalog) {
    constexpr qsizetype longestName = 60;
    for (const EventCatalog::Name& name : catalog.names())
        names_->addItem(oneLine(qt(name.name)).left(longestName) + "  (" + qt(groupedNumber(name.count)) +
                            (name.isInjected && !name.isRecorded ? ", injected)" : ")"),
                        qt(name.name));
    restoreName();
}

void EventsPanel::restoreName() {
    if (const int place = names_->findData(qt(session_.panes.choice(eventNameChoice))); place > 0)
        names_->setCurrentIndex(place);
}

void EventsPanel::refresh() {
    const std::string name = names_->currentData().toString().toStdString();
    if (name.empty() && session_.search.filter() == nullptr) {
        task_.cancel();
        return showListing(EventListing(session_.sharedTrace()));
    }
    task_.start(
        [trace = session_.sharedTrace(), catalog = session_.catalog(), filter = session_.search.filter(),
         name](Job& job) {
            return EventListing(trace, catalog, name, filter ? filter->hits().get() : nullptr, job);
        },
        [this](EventListing listing) { showListing(std::move(listing)); });
}

void EventsPanel::showListing(EventListing listing) {
    listing_ = std::move(listing);
    const Rows rows = listing_.rows();
    const auto filter = session_.search.filter();
    const QString name = qt(listing_.view().name());
    QString text =
        qt(counted(name.isEmpty() && !filter ? session_.trace().events.size() : rows.count, "event"));
    if (filter)
        text +=
            filter->fits(Table::Events) ? ", filtered" : ": those that start the rows which the filter keeps";
    summary_->setText(text + (name.isEmpty() ? ". Choose one kind to get a column for each field."
                                             : ". Right-click a field to plot it."));
    table_->setEmptyText(filter ? "No event passes the filter." : "The trace holds no events.");
    table_->setExportName(name.isEmpty() ? "events" : QString(name).replace('/', '-'));
    table_->setRows(rows, [all = listing_](const Rows& shown, Sorting, RowSink& sink, Job& job) {
        return all.write(shown, sink, job);
    });
    table_->setColumnHidden(EventListing::Instance, session_.trace().info().buffers.size() == 1);
    table_->setColumnHidden(EventListing::Name, !name.isEmpty());
    putMessageLast(rows);
}

/// A marker's whole text would push the fields that come from it out of sight.
void EventsPanel::putMessageLast(const Rows& rows) {
    QHeaderView* header = table_->horizontalHeader();
    for (int column = 0; column < header->count(); ++column)
        header->moveSection(header->visualIndex(column), column);
    const EventCatalog* catalog = session_.catalog()->peek();
    const EventCatalog::Name* kind = catalog != nullptr ? catalog->find(listing_.view().name()) : nullptr;
    for (const char* name : {"buf", "str", "fmt"}) {
        if (const auto column = findColumn(rows.columns, name);
            column && kind != nullptr && kind->isRecorded && kind->isInjected)
            header->moveSection(header->visualIndex(static_cast<int>(*column)), header->count() - 1);
    }
}

QVariant EventsPanel::tintOf(std::size_t index) const {
    const Theme& theme = Theme::of(palette());
    const auto [gap, event] = listing_.at(index);
    if (gap != nullptr)
        return QColor(blend(theme.background, theme.danger, 50));
    if (const HitSet* hits = session_.search.hits();
        hits != nullptr && session_.search.filter() == nullptr && hits->contains(event))
        return QColor(blend(theme.background, theme.hit, theme.isDark ? 50 : 80));
    return {};
}

void EventsPanel::goToRow(std::size_t index) {
    if (const auto [gap, event] = listing_.at(index); gap == nullptr) {
        session_.selection.goToEvent(event);
    } else {
        session_.selection.select(std::nullopt);
        if (!session_.navigator.visible().touches(gap->times))
            session_.navigator.centreOn(gap->times.end);
    }
    followTimer_.stop(); // the view has followed the table
}

void EventsPanel::followSelection() {
    const auto& item = session_.selection.item();
    if (item)
        followTimer_.stop();
    table_->mark(item ? listing_.indexOf(item->event) : std::nullopt);
}

void EventsPanel::followView() {
    const EventTable& events = session_.trace().events;
    const auto& item = session_.selection.item();
    const TimeRange visible = session_.navigator.visible();
    if (!table_->isSorted() && !(table_->hasMark() && item && visible.contains(events.time(item->event))))
        table_->scrollToPlace(
            static_cast<std::int64_t>(listing_.firstIndexFrom(events.firstFrom(visible.start))));
}

void EventsPanel::addPlotting(QMenu& menu, std::size_t column) {
    const std::vector<ColumnInfo>& columns = table_->page().rows().columns;
    const auto plot = [this, event = listing_.view().name(),
                       field = columns[column].name](const std::string& splitBy) {
        session_.recipes.add(session_.search.narrowed(PlotRequest{event, field, {}, splitBy}));
    };
    const QString field = menuText(qt(columns[column].name));
    menu.addAction("Plot " + field, this, [plot] { plot({}); });
    QMenu* splits = menu.addMenu("Plot " + field + " for Each");
    for (std::size_t other = EventListing::Details; other < columns.size(); ++other) {
        if (other != column)
            splits->addAction(menuText(qt(columns[other].name)), this,
                              [plot, name = columns[other].name] { plot(name); });
    }
    splits->addSeparator();
    for (const char* name : {"cpu", "tid"}) {
        if (listing_.view().findField(name).value_or(0) <
            EventView::firstFieldColumn) // no field has taken the name
            splits->addAction(QStringLiteral("%1 of the event").arg(name), this,
                              [plot, name] { plot(name); });
    }
}

void EventsPanel::fillMenu(QMenu* menu, std::size_t place, int column) {
    const TableModel& page = table_->page();
    const auto [gap, event] = listing_.at(page.rows().indexAt(place));
    if (gap != nullptr)
        return;
    // As a filter has it.
    const auto valueOf = [&](std::size_t field) {
        const QString text = page.text(place, field);
        const bool isFrequency =
            page.rows().columns[field].type == ColumnInfo::Frequency && text.endsWith(" MHz");
        return (isFrequency ? QString::number(qRound64(text.chopped(4).toDouble() * 1000)) : text)
            .toStdString();
    };
    // A field has no type, so one of its cells has to speak for the others.
    const auto mayBePlotted = [&](std::size_t field) {
        const std::string text = valueOf(field);
        return text.empty() || Cell::ofText(text).asNumber().isNumber();
    };
    const Trace& trace = session_.trace();
    if (listing_.view().name().empty()) {
        const EventCatalog* catalog = session_.catalog()->peek();
        const std::string_view injected =
            catalog != nullptr ? catalog->injectedName(event) : std::string_view();
        const QString name = injected.empty() ? page.text(place, EventListing::Name) : qt(injected);
        menu->addAction("Show the Fields of " + menuText(name), this,
                        [this, name] { names_->setCurrentIndex(std::max(0, names_->findData(name))); });
        addNarrowing(*menu, session_, name, "event", name.toStdString());
    } else if (column >= EventListing::Details) {
        if (mayBePlotted(column))
            addPlotting(*menu, column);
        const QString field = qt(page.rows().columns[column].name);
        addNarrowing(*menu, session_, field + " = " + page.text(place, column), field, valueOf(column));
    } else { // the keyboard has no column
        for (std::size_t field = EventListing::Details; field < page.rows().columns.size(); ++field) {
            if (mayBePlotted(field))
                addPlotting(*menu->addMenu("Field " + menuText(qt(page.rows().columns[field].name))), field);
        }
    }
    menu->addSeparator();
    addThreadNarrowing(*menu, session_, trace.emitter(event));
    addCpuNarrowing(*menu, session_, trace.origin(event).cpu);
    menu->addSeparator();
}

} // namespace

const PanelKind eventsPanel{"Events", "&Events", makePanel<EventsPanel>};

} // namespace wakeline
