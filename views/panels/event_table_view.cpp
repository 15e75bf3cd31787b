#include "views/panels/event_table_view.h"

#include "model/base/text.h"
#include "views/common/wording.h"
#include "views/tables/narrowing_menu.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QScopedValueRollback>
#include <QScrollBar>

namespace wakeline {
namespace {

/// The table follows the timeline once that has come to rest, so that it takes nothing from its frames.
constexpr int followDelayMs = 60;

/// A field has no type, so one of its cells has to speak for the others.
bool mayBePlotted(const QModelIndex& cell) {
    const std::string text = cell.data().toString().toStdString();
    return text.empty() || Cell::ofText(text).asNumber().isNumber();
}

} // namespace

EventTableView::EventTableView(Session& session, QWidget* parent)
    : TableView(new EventWindowModel(session, &session), parent), session_(session),
      model_(static_cast<EventWindowModel*>(model())), scrollBar_(new QScrollBar(Qt::Vertical, this)) {
    setObjectName("eventTable");
    setAccessibleName("Table of events");
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    setAutoScroll(false);

    followTimer_.setSingleShot(true);
    followTimer_.setInterval(followDelayMs);
    connect(&followTimer_, &QTimer::timeout, this, &EventTableView::followView);
    connect(&session.navigator, &Navigator::moved, this, [this] {
        if (!isVisible())
            followView();
        else if (!isChoosing_)
            followTimer_.start();
    });
    connect(&session.selection, &Selection::itemChanged, this, &EventTableView::followSelection);
    connect(model_, &EventWindowModel::textsArrived, this, [this] {
        if (!model_->rows().view().name().empty()) // else there is only Details, which takes what is left
            widenColumns();
    });
    connect(this, &TableView::failed, &session, &Session::failed);
    connect(scrollBar_, &QScrollBar::valueChanged, this,
            [this](int value) { scrollToRow(value * rowsPerStep_); });
    setRows(model_->sharedRows(), -1, false);
}

void EventTableView::setRows(std::shared_ptr<const EventRows> rows, int sortColumn, bool isDescending) {
    const bool keepsColumns =
        model_->columnCount({}) != 0 && rows->view().name() == model_->rows().view().name();
    model_->replaceRows(std::move(rows));
    if (!keepsColumns)
        setColumns(EventWindowModel::columnsFor(model_->rows()));
    setColumnHidden(EventRows::Instance, session_.trace().info().buffers.size() == 1);
    setColumnHidden(EventRows::Name, !model_->rows().view().name().empty());
    showSortOrder(sortColumn, isDescending);
    rowsPerStep_ = model_->rows().size() / (Row{1} << 30) + 1;
    anchor_ = current_ = -1;
    scrollToRow(0);
    if (model_->rows().isInTimeOrder()) {
        followView();
        followSelection();
    }
}

void EventTableView::exportRows() {
    const std::string& name = model_->rows().view().name();
    emit session_.exportRequested(
        name.empty() ? "events" : qt(name).replace('/', '-'),
        [rows = model_->sharedRows()](const ByteSink& sink, Job& job) { return rows->writeCsv(sink, job); });
}

void EventTableView::addPlotting(QMenu& menu, int column) {
    const EventRows& rows = model_->rows();
    const EventView& view = rows.view();
    const auto plot = [this, event = view.name(),
                       field = rows.fieldName(column)](const std::string& splitBy) {
        const auto filter = session_.search.filter();
        session_.recipes.add(PlotRequest{
            event, field, filter && filter->fits(Table::Events) ? filter->text() : std::string(), splitBy});
    };
    const QString field = menuText(qt(rows.fieldName(column)));
    menu.addAction("Plot " + field, this, [plot] { plot({}); });
    QMenu* splits = menu.addMenu("Plot " + field + " for Each");
    for (int other = EventRows::Details; other < model_->columnCount({}); ++other) {
        if (other != column)
            splits->addAction(menuText(qt(rows.fieldName(other))), this,
                              [plot, name = rows.fieldName(other)] { plot(name); });
    }
    splits->addSeparator();
    for (const char* name : {"cpu", "tid"}) {
        if (view.findField(name).value_or(0) < EventView::firstFieldColumn) // no field has taken the name
            splits->addAction(QStringLiteral("%1 of the event").arg(name), this,
                              [plot, name] { plot(name); });
    }
}

void EventTableView::fillMenu(QMenu& menu, const QModelIndex& index) {
    const EventRows& rows = model_->rows();
    const Row row = index.isValid() ? firstRow() + index.row() : current_;
    if (row < 0 || rows.at(row).gap != nullptr)
        return;
    const Trace& trace = session_.trace();
    const EventId event = rows.at(row).event;
    if (rows.view().name().empty()) {
        const EventCatalog* catalog = session_.catalog()->peek();
        const std::string_view injected =
            catalog != nullptr ? catalog->injectedName(event) : std::string_view();
        const std::string name = injected.empty() ? rows.text(row, EventRows::Name) : std::string(injected);
        menu.addAction("Show the Fields of " + menuText(qt(name)), this,
                       [this, name] { emit nameRequested(qt(name)); });
        addNarrowing(menu, session_, qt(name), "event", name);
    } else if (index.column() >= EventRows::Details) {
        if (mayBePlotted(index))
            addPlotting(menu, index.column());
        const QString field = qt(rows.fieldName(index.column()));
        addNarrowing(menu, session_, field + " = " + index.data().toString(), field,
                     index.data().toString().toStdString());
    } else { // the keyboard has no column
        for (int column = EventRows::Details; column < model_->columnCount({}); ++column) {
            const QString field = menuText(qt(rows.fieldName(column)));
            if (mayBePlotted(model_->index(static_cast<int>(row - firstRow()), column)))
                addPlotting(*menu.addMenu("Field " + field), column);
        }
    }
    menu.addSeparator();
    addThreadNarrowing(menu, session_, trace.emitter(event));
    addCpuNarrowing(menu, session_, trace.origin(event).cpu);
    menu.addSeparator();
}

int EventTableView::wholeRowsOnScreen() const {
    return std::max(1, viewport()->height() / verticalHeader()->defaultSectionSize());
}

EventTableView::Row EventTableView::rowAtY(int y) const {
    return firstRow() + (y < 0 ? -1 : y / verticalHeader()->defaultSectionSize());
}

void EventTableView::updateGeometries() {
    TableView::updateGeometries();
    // The view's own bar keeps the room for this one, and must not scroll the partly visible last row.
    verticalScrollBar()->setRange(0, 0);
    scrollBar_->setGeometry(verticalScrollBar()->parentWidget()->geometry());
    scrollBar_->raise();
}

void EventTableView::resizeEvent(QResizeEvent* event) {
    TableView::resizeEvent(event);
    scrollToRow(firstRow());
}

void EventTableView::scrollToRow(Row first) {
    const int page = wholeRowsOnScreen();
    const Row lastFirst = std::max<Row>(0, model_->rows().size() - page);
    model_->showRows(std::clamp<Row>(first, 0, lastFirst), page + 1);
    showSelectedRows();

    const QSignalBlocker blocker(scrollBar_);
    scrollBar_->setRange(0, static_cast<int>((lastFirst + rowsPerStep_ - 1) / rowsPerStep_));
    scrollBar_->setPageStep(page);
    scrollBar_->setValue(static_cast<int>(firstRow() / rowsPerStep_));
}

void EventTableView::showSelectedRows() {
    const Row top = std::max<Row>(0, std::min(anchor_, current_) - firstRow());
    const Row bottom = std::min<Row>(model_->rowCount({}) - 1, std::max(anchor_, current_) - firstRow());
    QItemSelection selection;
    if (top <= bottom)
        selection.select(model_->index(static_cast<int>(top), 0),
                         model_->index(static_cast<int>(bottom), model_->columnCount({}) - 1));
    selectionModel()->select(selection, QItemSelectionModel::ClearAndSelect);
}

void EventTableView::chooseRow(Row row, bool extend) {
    if (model_->rows().size() == 0)
        return;
    current_ = std::clamp<Row>(row, 0, model_->rows().size() - 1);
    if (!extend || anchor_ < 0)
        anchor_ = current_;
    followTimer_.stop();
    scrollToRow(std::clamp(firstRow(), current_ - wholeRowsOnScreen() + 1, current_));

    const QScopedValueRollback choosing(isChoosing_, true);
    const auto [gap, event] = model_->rows().at(current_);
    if (gap == nullptr)
        return session_.selection.goToEvent(event);
    session_.selection.select(std::nullopt);
    if (!session_.navigator.visible().touches(gap->times))
        session_.navigator.centreOn(gap->times.end);
}

void EventTableView::followSelection() {
    if (isChoosing_)
        return;
    const auto& selection = session_.selection.item();
    anchor_ = current_ = selection ? model_->rows().rowOf(selection->event) : -1;
    if (selection)
        followTimer_.stop();
    const bool isOnScreen = current_ >= firstRow() && current_ < firstRow() + wholeRowsOnScreen();
    scrollToRow(current_ < 0 || isOnScreen ? firstRow() : current_ - wholeRowsOnScreen() / 3);
}

void EventTableView::followView() {
    const EventTable& events = session_.trace().events;
    const auto& selection = session_.selection.item();
    if (!model_->rows().isInTimeOrder() ||
        (current_ >= 0 && selection && session_.navigator.visible().contains(events.time(selection->event))))
        return;
    scrollToRow(model_->rows().firstRowFrom(events.firstFrom(session_.navigator.visible().start)));
}

void EventTableView::keyPressEvent(QKeyEvent* event) {
    const bool extend = event->modifiers().testFlag(Qt::ShiftModifier);
    const auto moveBy = [&](Row distance) {
        chooseRow(current_ < 0 ? firstRow() : current_ + distance, extend);
    };
    switch (event->key()) {
    case Qt::Key_Up: return moveBy(-1);
    case Qt::Key_Down: return moveBy(1);
    case Qt::Key_PageUp: return moveBy(-wholeRowsOnScreen());
    case Qt::Key_PageDown: return moveBy(wholeRowsOnScreen());
    case Qt::Key_Home: return chooseRow(0, extend);
    case Qt::Key_End: return chooseRow(model_->rows().size() - 1, extend);
    default: break;
    }
    if (event->matches(QKeySequence::Copy)) {
        copy();
    } else if (event->matches(QKeySequence::SelectAll)) {
        anchor_ = model_->rows().size() - 1;
        current_ = std::min<Row>(0, anchor_);
        showSelectedRows();
    } else {
        event->ignore();
    }
}

void EventTableView::mousePressEvent(QMouseEvent* event) {
    const Row row = rowAtY(event->pos().y());
    const bool isSelected = row >= std::min(anchor_, current_) && row <= std::max(anchor_, current_);
    if (row < model_->rows().size() && (event->button() == Qt::LeftButton || !isSelected))
        chooseRow(row, event->modifiers().testFlag(Qt::ShiftModifier));
}

void EventTableView::mouseMoveEvent(QMouseEvent* event) {
    if (event->buttons().testFlag(Qt::LeftButton) && rowAtY(event->pos().y()) != current_)
        chooseRow(rowAtY(event->pos().y()), true);
}

void EventTableView::mouseReleaseEvent(QMouseEvent* /*event*/) {}

void EventTableView::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    if (!session_.selection.item())
        return;
    session_.selection.fit();
    session_.selection.reveal();
}

void EventTableView::wheelEvent(QWheelEvent* event) {
    if (std::abs(event->angleDelta().x()) > std::abs(event->angleDelta().y()))
        return TableView::wheelEvent(event);
    constexpr int anglePerRow = 40;
    wheelRemainder_ += event->angleDelta().y();
    scrollToRow(firstRow() - wheelRemainder_ / anglePerRow);
    wheelRemainder_ %= anglePerRow;
}

void EventTableView::copy() {
    if (current_ < 0)
        return;
    const Row first = std::min(anchor_, current_);
    copyRows(std::abs(anchor_ - current_) + 1,
             [rows = model_->sharedRows(), reader = std::make_shared<EventReader>(session_.trace()), first,
              hasInstances = !isColumnHidden(EventRows::Instance)](Row index, CsvWriter& text) {
                 for (int column = 0; column < rows->columnCount(); ++column) {
                     if (column == EventRows::Instance && !hasInstances)
                         continue;
                     const std::string cell = rows->text(first + index, column, reader.get());
                     parseNumber<std::int64_t>(cell) ? text.digits(cell) : text.text(cell);
                 }
             });
}

} // namespace wakeline
