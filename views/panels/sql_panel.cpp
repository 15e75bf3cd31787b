#include "model/base/text.h"
#include "model/sql/sql.h"
#include "views/common/panel_layout.h"
#include "views/common/plain_label.h"
#include "views/common/task_progress.h"
#include "views/common/wording.h"
#include "views/panels/panel_kinds.h"
#include "views/tables/table_view.h"

#include <QCheckBox>
#include <QElapsedTimer>
#include <QFontDatabase>
#include <QLabel>
#include <QMenu>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QShortcut>
#include <QSplitter>

namespace wakeline {
namespace {

/// Runs SQL over the trace. A row that has a `ts_ns` leads to the timeline.
class SqlPanel : public QWidget {
public:
    explicit SqlPanel(Session& session);

protected:
    void showEvent(QShowEvent* /*event*/) override { follow(); }

private:
    struct Result {
        StoredRows stored;
        QString notes;
        qint64 milliseconds = 0;
        std::optional<SqlError> error;
    };

    static Result fetch(const EventCatalog& catalog, const SqlRequest& request, Job& job);
    /// With the range and the filter, as far as the switches let them apply.
    [[nodiscard]] SqlRequest requestFor(const std::string& query) const;
    void run();
    /// Runs the last query again if what narrows it has changed.
    void follow();
    void start(const SqlRequest& request);
    void showResult(const Result& result, const SqlRequest& request);
    void showFailure(const QString& message);
    void listTables(QMenu& menu);
    void goToRow(std::size_t row);

    Session& session_;
    QPlainTextEdit* editor_;
    QCheckBox* inRange_;
    QCheckBox* filtered_;
    QLabel* summary_;
    TableView* table_;
    BackgroundTask task_;
    BackgroundTask catalogTask_;
    std::optional<SqlRequest> last_;
    Rows rows_;
};

SqlPanel::SqlPanel(Session& session)
    : session_(session), editor_(new QPlainTextEdit), inRange_(new QCheckBox("In the window")),
      filtered_(new QCheckBox("Filtered")), summary_(plainLabel({}, QPalette::PlaceholderText)),
      table_(new TableView(session, "query")), task_(session.threads()), catalogTask_(session.threads()) {
    editor_->setObjectName("sqlEditor");
    editor_->setAccessibleName("SQL query");
    editor_->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    editor_->setFrameShape(QFrame::NoFrame);
    editor_->setTabChangesFocus(true);
    editor_->setPlainText(
        "select ts_ns, dur_ns, tid, comm\nfrom waits\nwhere complete\norder by dur_ns desc limit 20");
    summary_->setObjectName("sqlSummary");
    summary_->setWordWrap(true);
    inRange_->setObjectName("sqlInRange");
    inRange_->setToolTip("Only the rows that touch the window that you drag over the timeline");
    filtered_->setObjectName("sqlFiltered");
    filtered_->setToolTip("Only the rows that pass the filter (Ctrl+L)");
    for (QCheckBox* box : {inRange_, filtered_}) {
        box->setChecked(true);
        connect(box, &QCheckBox::toggled, this, &SqlPanel::follow);
    }
    auto* runButton = new QPushButton("Run (Ctrl+Enter)");
    auto* tables = new QPushButton("Tables");
    tables->setMenu(new QMenu(tables));
    auto* progress = new TaskProgress(task_);
    auto* body = new QSplitter;
    body->addWidget(editor_);
    body->addWidget(table_);
    body->setSizes({3600, 6400});
    layOutPanel(this, {runButton, tables, inRange_, filtered_, summary_, progress}, summary_, body);
    setFocusProxy(editor_);
    table_->showMessage("The tables are those of the export, and one for each kind of event. A row with "
                        "ts_ns leads to the timeline.");

    connect(runButton, &QPushButton::clicked, this, &SqlPanel::run);
    for (const char* keys : {"Ctrl+Return", "Ctrl+Enter"})
        new QShortcut(QKeySequence(keys), this, this, &SqlPanel::run, Qt::WidgetWithChildrenShortcut);
    connect(progress, &TaskProgress::cancelled, this, [this] { showFailure("The query was cancelled."); });
    connect(&task_, &BackgroundTask::failed, this, &SqlPanel::showFailure);
    connect(&session.selection, &Selection::rangeChanged, this, &SqlPanel::follow);
    connect(&session.search, &Search::filterChanged, this, &SqlPanel::follow);
    connect(table_, &TableView::chosen, this, &SqlPanel::goToRow);
    session.readCatalog(catalogTask_, [this, tables](const EventCatalog&) { listTables(*tables->menu()); });
}

void SqlPanel::listTables(QMenu& menu) {
    QMenu* events = nullptr;
    for (const SqlTable& table : sqlTables(*session_.catalog()->peek())) {
        if (!table.eventName.empty() && events == nullptr)
            events = menu.addMenu("Events");
        (table.eventName.empty() ? &menu : events)
            ->addAction(menuText(qt(table.name)), this, [this, name = qt(table.name)] {
                editor_->selectAll(); // unlike setPlainText(), this can be undone
                editor_->insertPlainText("select * from \"" + QString(name).replace('"', "\"\"") +
                                         "\" limit 1000");
                run();
            });
    }
}

SqlPanel::Result SqlPanel::fetch(const EventCatalog& catalog, const SqlRequest& request, Job& job) {
    constexpr std::size_t mostCells = 2'000'000; // an export runs the query again, and has every row
    const Clock& clock = catalog.trace().clock();
    Result result;
    QElapsedTimer timer;
    timer.start();
    try {
        const SqlQuery query = openQuery(catalog, request, job);
        result.stored = storeRows(*query.cursor, clock, mostCells);
        if (request.range != TimeRange())
            result.notes += qt(" Only " + clock.time(request.range.start) + " to " +
                               clock.timeWithUnit(request.range.end) + ".");
        if (!request.filter.empty())
            result.notes += oneLine(qt(" Only where " + request.filter + "."));
        for (const std::string& warning : query.warnings)
            result.notes += ' ' + qt(warning);
    } catch (const SqlError& error) {
        result.error = error;
    }
    result.milliseconds = timer.elapsed();
    return result;
}

SqlRequest SqlPanel::requestFor(const std::string& query) const {
    const auto filter = filtered_->isChecked() ? session_.search.filter() : nullptr;
    return {query, inRange_->isChecked() ? session_.selection.range().value_or(TimeRange()) : TimeRange(),
            filter ? filter->text() : "", filter ? filter->scope() : SearchScope()};
}

void SqlPanel::run() {
    summary_->clear();
    table_->showMessage(QStringLiteral("Running…"));
    start(requestFor(editor_->toPlainText().toStdString()));
}

void SqlPanel::follow() {
    inRange_->setEnabled(session_.selection.range().has_value());
    filtered_->setEnabled(session_.search.filter() != nullptr);
    if (!last_ || !isVisible())
        return;
    if (const SqlRequest now = requestFor(last_->query);
        now.range != last_->range || now.filter != last_->filter || now.scope != last_->scope)
        start(now);
}

void SqlPanel::start(const SqlRequest& request) {
    last_ = request;
    task_.start(
        [catalog = session_.catalog(), request](Job& job) { return fetch(catalog->get(job), request, job); },
        [this, request](const Result& result) { showResult(result, request); });
}

void SqlPanel::showResult(const Result& result, const SqlRequest& request) {
    if (result.error) {
        QTextCursor cursor = editor_->textCursor();
        if (result.error->offset && editor_->toPlainText().toStdString() == request.query) {
            cursor.setPosition(static_cast<int>(qt(request.query.substr(0, *result.error->offset)).size()));
            cursor.movePosition(QTextCursor::EndOfWord, QTextCursor::KeepAnchor);
        }
        editor_->setTextCursor(cursor);
        return showFailure(result.error->what());
    }
    const auto& [rows, isCutShort] = result.stored;
    rows_ = rows;
    summary_->setText((isCutShort ? "The first " : "") + qt(counted(rows.count, "row")) +
                      QStringLiteral(" in %1 ms.").arg(result.milliseconds) +
                      (isCutShort ? " An export has all." : "") + result.notes);
    table_->setEmptyText("The query gave no rows.");
    const auto exportAll = [catalog = session_.catalog(), request](const Rows&, Sorting, RowSink& sink,
                                                                   Job& job) {
        return writeRows(*openQuery(catalog->get(job), request, job).cursor, sink, job);
    };
    table_->setRows(rows, isCutShort ? TableView::Exporter(exportAll) : nullptr);
}

void SqlPanel::showFailure(const QString& message) {
    summary_->clear();
    table_->showMessage(message);
}

void SqlPanel::goToRow(std::size_t row) {
    RowsCursor cursor(rows_);
    cursor.moveTo(row);
    const auto number = [&](std::string_view name) {
        const auto column = findColumn(rows_.columns, name);
        const Cell cell = column ? cursor.cell(*column) : Cell();
        return cell.type == Cell::Type::Integer ? std::optional(cell.integer) : std::nullopt;
    };
    const Trace& trace = session_.trace();
    const std::optional<Timestamp> time = number("ts_ns");
    if (!time || !trace.times.contains(*time) || trace.events.empty())
        return;
    const Duration length = std::clamp<Duration>(number("dur_ns").value_or(0), 0, trace.times.end - *time);
    const std::int64_t index = number("index").value_or(-1);
    const bool hasIndex =
        index >= 0 && index < trace.events.size() && trace.events.time(static_cast<EventId>(index)) == *time;
    const EventId event = hasIndex ? static_cast<EventId>(index) : trace.events.firstFrom(*time);
    if (const ThreadId thread =
            trace.threadFinder.find(static_cast<Tid>(number("tid").value_or(unknownTid)), event);
        thread != noThread && length > 0) {
        const Lane& states = trace.threads[thread].states;
        const auto state = states.intervalAt(trace.events.firstFrom(*time + 1) - 1);
        if (state && states.times(trace.events, *state) == TimeRange{*time, *time + length} &&
            isRow(trace, {LaneRef::states(thread), *state}))
            return session_.selection.goToInterval({LaneRef::states(thread), *state});
    }
    if (length > 0)
        session_.navigator.zoomAround({*time, *time + length});
    session_.selection.goToEvent(event);
    session_.selection.reveal();
}

} // namespace

const PanelKind sqlPanel{"SQL", "S&QL", makePanel<SqlPanel>};

} // namespace wakeline
