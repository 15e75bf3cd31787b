#include "model/reports/query_track.h"
#include "model/sql/sql.h"
#include "views/panels/table_panel.h"

#include <QElapsedTimer>
#include <QFontDatabase>
#include <QMenu>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QShortcut>

namespace wakeline {
namespace {

/// Runs SQL over all machines. A row that has a `ts_ns` leads to the timeline.
class SqlPanel : public TablePanel {
public:
    explicit SqlPanel(Session& session);

private:
    struct Result {
        StoredRows stored;
        QString notes;
        qint64 milliseconds = 0;
        std::optional<SqlError> error;
    };

    static Result fetch(const Catalogs& catalogs, const SqlRequest& request, Job& job);
    /// With the range and the filter, as far as the switches let them apply.
    [[nodiscard]] SqlRequest requestFor(const std::string& query) const;
    void run();
    /// Runs the last query again if what narrows it has changed.
    void refresh() override;
    void start(const SqlRequest& request);
    void showResult(const Result& result, const SqlRequest& request);
    void listTables(QMenu& menu, const std::vector<SqlTable>& tables);
    void listHistory(QMenu& menu);
    /// Unlike setPlainText(), this can be undone.
    void replaceQuery(const QString& query);
    void restoreQuery();
    void goToRow(std::size_t row);

    QPlainTextEdit* editor_ = named(new QPlainTextEdit, "sqlEditor", "SQL query");
    QCheckBox* inRange_ = makeRangeSwitch("sqlInRange");
    QCheckBox* filtered_ =
        makeSwitch("Filtered", "sqlFiltered", "Only the rows that pass the filter (Ctrl+L)", true);
    QPushButton* asTrack_ = named(new QPushButton("Show as a Track"), "sqlAsTrack");
    std::optional<SqlRequest> last_;
    Rows rows_;
    SessionTask tablesTask_{session_};
};

SqlPanel::SqlPanel(Session& session) : TablePanel(session, "query") {
    editor_->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    editor_->setFrameShape(QFrame::NoFrame);
    editor_->setTabChangesFocus(true);
    editor_->setPlainText(
        "select ts_ns, dur_ns, tid, comm\nfrom waits\nwhere complete\norder by dur_ns desc limit 20");
    auto* runButton = new QPushButton("Run");
    runButton->setToolTip("Ctrl+Enter");
    auto* tables = new QPushButton("Tables");
    tables->setMenu(new QMenu(tables));
    auto* history = named(new QPushButton("History"), "sqlHistory");
    history->setMenu(new QMenu(history));
    history->menu()->setToolTipsVisible(true);
    asTrack_->setToolTip("For a result with ts_ns, and with dur_ns or value");
    asTrack_->setEnabled(false);
    layOut({runButton, tables, history, asTrack_, inRange_, filtered_},
           sideBySide({editor_, table_}, {3600, 6400}));
    setFocusProxy(editor_);
    table_->showMessage("The tables are those of the export, and one for each kind of event. Ctrl+Enter runs "
                        "the query. A row with "
                        "ts_ns leads to the timeline.");

    connect(runButton, &QPushButton::clicked, this, &SqlPanel::run);
    for (const char* keys : {"Ctrl+Return", "Ctrl+Enter"})
        new QShortcut(QKeySequence(keys), this, this, &SqlPanel::run, Qt::WidgetWithChildrenShortcut);
    connect(&session.search, &Search::filterChanged, this, &SqlPanel::refreshWhenShown);
    connect(table_, &TableView::chosen, this, &SqlPanel::goToRow);
    tablesTask_.start([caches = session.desk.catalogs()](Job& job) { return sqlTables(caches.get(job)); },
                      [this, tables](const std::vector<SqlTable>& all) { listTables(*tables->menu(), all); });
    connect(history->menu(), &QMenu::aboutToShow, this, [this, history] { listHistory(*history->menu()); });
    connect(asTrack_, &QPushButton::clicked, this, [this] {
        if (last_)
            session_.desk.current().recipes.add(
                QueryTrackRequest{last_->query, last_->range, last_->filter, last_->scope});
    });
    connect(&session.queries, &Queries::restored, this, &SqlPanel::restoreQuery);
    connect(editor_, &QPlainTextEdit::textChanged, this,
            [this] { session_.queries.setText(editor_->toPlainText().toStdString()); });
    restoreQuery();
}

void SqlPanel::replaceQuery(const QString& query) {
    editor_->selectAll();
    editor_->insertPlainText(query);
}

void SqlPanel::restoreQuery() {
    const bool wasRun = session_.queries.wasRun();
    if (!session_.queries.text().empty())
        replaceQuery(qt(session_.queries.text()));
    if (wasRun)
        run();
}

void SqlPanel::listHistory(QMenu& menu) {
    constexpr int widestInLines = 40;
    menu.clear();
    for (const std::string& query : session_.queries.history()) {
        const QString line = fontMetrics().elidedText(qt(query).simplified(), Qt::ElideRight,
                                                      widestInLines * fontMetrics().height());
        menu.addAction(menuText(line), this,
                       [this, query] {
                           replaceQuery(qt(query));
                           run();
                       })
            ->setToolTip("<qt>" + escaped(qt(query)) + "</qt>");
    }
    if (menu.isEmpty())
        menu.addAction("No query was run yet")->setEnabled(false);
}

void SqlPanel::listTables(QMenu& menu, const std::vector<SqlTable>& tables) {
    QMenu* events = nullptr;
    for (const SqlTable& table : tables) {
        if (!table.eventName.empty() && events == nullptr)
            events = menu.addMenu("Events");
        (table.eventName.empty() ? &menu : events)
            ->addAction(menuText(qt(table.name)), this, [this, name = qt(table.name)] {
                replaceQuery("select * from \"" + QString(name).replace('"', "\"\"") + "\" limit 1000");
                run();
            });
    }
}

SqlPanel::Result SqlPanel::fetch(const Catalogs& catalogs, const SqlRequest& request, Job& job) {
    constexpr std::size_t mostCells = 2'000'000; // an export runs the query again, and has every row
    const Clock& clock = catalogs.front()->trace().clock();
    Result result;
    QElapsedTimer timer;
    timer.start();
    try {
        const SqlQuery query = openQuery(catalogs, request, job);
        result.stored = storeRows(*query.cursor, clock, mostCells);
        if (request.range != TimeRange())
            result.notes += qt(" Only " + clock.time(request.range.start) + " to " +
                               clock.timeWithUnit(request.range.end) + ".");
        if (!query.narrowedTable.empty())
            result.notes += oneLine(qt(" Only " + query.narrowedTable + " where " + request.filter + "."));
        else if (!request.filter.empty())
            result.notes += " The filter does not apply to this query.";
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
    const std::string query = editor_->toPlainText().toStdString();
    session_.queries.setText(query);
    if (!trimmed(query).empty())
        session_.queries.remember(query);
    start(requestFor(query));
}

void SqlPanel::refresh() {
    filtered_->setEnabled(session_.search.filter() != nullptr);
    if (!last_)
        return;
    if (const SqlRequest now = requestFor(last_->query);
        now.range != last_->range || now.filter != last_->filter || now.scope != last_->scope)
        start(now);
}

void SqlPanel::start(const SqlRequest& request) {
    last_ = request;
    asTrack_->setEnabled(false);
    task_.start([caches = session_.desk.catalogs(),
                 request](Job& job) { return fetch(caches.get(job), request, job); },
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
    asTrack_->setEnabled(rows.count != 0 && canBeTrack(rows.columns));
    summary_->setText((isCutShort ? "The first " : "") + qt(counted(rows.count, "row")) +
                      QStringLiteral(" in %1 ms.").arg(result.milliseconds) +
                      (isCutShort ? " An export has all." : "") + result.notes);
    table_->setEmptyText("The query gave no rows.");
    const auto exportAll = [caches = session_.desk.catalogs(), request](const Rows&, Sorting, RowSink& sink,
                                                                        Job& job) {
        return writeRows(*openQuery(caches.get(job), request, job).cursor, sink, job);
    };
    table_->setRows(rows, isCutShort ? TableView::Exporter(exportAll) : nullptr);
}

void SqlPanel::goToRow(std::size_t row) {
    RowsCursor cursor(rows_);
    cursor.moveTo(row);
    const auto number = [&](std::string_view name) {
        const auto column = findColumn(rows_.columns, name);
        const Cell cell = column ? cursor.cell(*column) : Cell();
        return cell.type == Cell::Type::Integer ? std::optional(cell.integer) : std::nullopt;
    };
    const auto machine = findColumn(rows_.columns, machineColumn);
    Session* named = machine ? session_.desk.sessionCalled(cursor.cell(*machine).text) : nullptr;
    Session& owner = named != nullptr ? *named : session_.desk.current();
    const Trace& trace = owner.trace();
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
            return owner.selection.goToInterval({LaneRef::states(thread), *state});
    }
    if (length > 0)
        session_.navigator.zoomAround({*time, *time + length});
    owner.selection.goToEvent(event);
    owner.selection.reveal();
}

} // namespace

const PanelKind sqlPanel{.title = "SQL", .menuTitle = "S&QL", .make = makePanel<SqlPanel>, .isShared = true};

} // namespace wakeline
