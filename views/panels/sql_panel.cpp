#include "model/base/text.h"
#include "model/sql/sql.h"
#include "views/common/panel_layout.h"
#include "views/common/plain_label.h"
#include "views/common/task_progress.h"
#include "views/common/wording.h"
#include "views/panels/panel_kinds.h"
#include "views/tables/sheet_view.h"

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

private:
    struct Result;

    static Result fetch(const EventCatalog& catalog, const SqlRequest& request, Job& job);
    void run();
    void showResult(const std::shared_ptr<const Result>& result, const SqlRequest& request);
    void listTables(QMenu& menu);
    void goToRow(std::size_t row);

    Session& session_;
    QPlainTextEdit* editor_;
    QLabel* summary_;
    SheetView* table_;
    BackgroundTask task_;
    BackgroundTask catalogTask_;
    std::shared_ptr<const Result> result_;
};

struct SqlPanel::Result {
    /// The table keeps no more. An export runs the query again, and has every row.
    static constexpr std::size_t mostCells = 2'000'000;

    std::vector<std::string> columns;
    std::vector<Sheet::Cell> cells;
    bool isCutShort = false;
    qint64 milliseconds = 0;
    std::optional<SqlError> error;

    [[nodiscard]] std::optional<std::int64_t> number(std::size_t row, std::string_view column) const {
        const auto index = static_cast<std::size_t>(std::ranges::find(columns, column) - columns.begin());
        const auto* value = index < columns.size()
                                ? std::get_if<std::int64_t>(&cells[row * columns.size() + index])
                                : nullptr;
        return value != nullptr ? std::optional(*value) : std::nullopt;
    }
};

SqlPanel::SqlPanel(Session& session)
    : session_(session), editor_(new QPlainTextEdit), summary_(plainLabel({}, QPalette::PlaceholderText)),
      table_(new SheetView(session, "query")), task_(session.threads()), catalogTask_(session.threads()) {
    editor_->setObjectName("sqlEditor");
    editor_->setAccessibleName("SQL query");
    editor_->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    editor_->setFrameShape(QFrame::NoFrame);
    editor_->setTabChangesFocus(true);
    editor_->setPlainText(
        "select ts_ns, dur_ns, tid, comm\nfrom waits\nwhere complete\norder by dur_ns desc limit 20");
    summary_->setObjectName("sqlSummary");
    auto* runButton = new QPushButton("Run (Ctrl+Enter)");
    auto* tables = new QPushButton("Tables");
    tables->setMenu(new QMenu(tables));
    auto* progress = new TaskProgress(task_);
    auto* body = new QSplitter;
    body->addWidget(editor_);
    body->addWidget(table_);
    body->setSizes({3600, 6400});
    layOutPanel(this, {runButton, tables, summary_, progress}, summary_, body);
    setFocusProxy(editor_);
    table_->showMessage("The tables are those of the export, and one for each kind of event. A row with "
                        "ts_ns leads to the timeline.");

    connect(runButton, &QPushButton::clicked, this, &SqlPanel::run);
    for (const char* keys : {"Ctrl+Return", "Ctrl+Enter"})
        new QShortcut(QKeySequence(keys), this, this, &SqlPanel::run, Qt::WidgetWithChildrenShortcut);
    connect(progress, &TaskProgress::cancelled, this,
            [this] { table_->showMessage("The query was cancelled."); });
    connect(&task_, &BackgroundTask::failed, table_, &SheetView::showMessage);
    connect(table_, &SheetView::chosen, this, &SqlPanel::goToRow);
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
    Result result;
    QElapsedTimer timer;
    timer.start();
    const auto takeRow = [&](std::span<const Cell> row) {
        result.isCutShort = result.cells.size() + row.size() > Result::mostCells;
        for (const Cell& cell : result.isCutShort ? row.first(0) : row)
            result.cells.push_back(cell.isEmpty()                     ? Sheet::Cell()
                                   : cell.type == Cell::Type::Integer ? Sheet::Cell(cell.integer)
                                   : cell.type == Cell::Type::Real    ? Sheet::Cell(cell.real())
                                                                      : Sheet::Cell(cell.toString()));
        return !result.isCutShort;
    };
    try {
        runSql(catalog, request,
               {[&](const std::vector<std::string>& columns) { result.columns = columns; }, takeRow}, job);
    } catch (const SqlError& error) {
        result.error = error;
    }
    result.milliseconds = timer.elapsed();
    return result;
}

void SqlPanel::run() {
    const SqlRequest request{editor_->toPlainText().toStdString()};
    summary_->clear();
    table_->showMessage(QStringLiteral("Running…"));
    task_.start(
        [catalog = session_.catalog(), request](Job& job) {
            return std::make_shared<const Result>(fetch(catalog->get(job), request, job));
        },
        [this, request](const std::shared_ptr<const Result>& result) { showResult(result, request); });
}

void SqlPanel::showResult(const std::shared_ptr<const Result>& result, const SqlRequest& request) {
    using Format = Sheet::Column::Format;
    if (result->error) {
        QTextCursor cursor = editor_->textCursor();
        if (result->error->offset && editor_->toPlainText().toStdString() == request.query) {
            cursor.setPosition(static_cast<int>(qt(request.query.substr(0, *result->error->offset)).size()));
            cursor.movePosition(QTextCursor::EndOfWord, QTextCursor::KeepAnchor);
        }
        editor_->setTextCursor(cursor);
        return table_->showMessage(result->error->what());
    }
    result_ = result;
    const std::size_t width = result->columns.size();
    Sheet sheet{
        {},
        width == 0 ? 0 : result->cells.size() / width,
        [result, width](std::size_t row, std::size_t column) { return result->cells[row * width + column]; },
        session_.trace().clock()};
    for (std::size_t column = 0; column < width; ++column) {
        constexpr std::size_t sampledRows = 50;
        bool hasText = false;
        for (std::size_t row = 0; row < std::min(sheet.rows, sampledRows); ++row)
            hasText = hasText || std::holds_alternative<std::string>(sheet.cell(row, column));
        sheet.columns.push_back(
            {result->columns[column], result->columns[column], hasText ? Format::Text : Format::Number});
    }
    summary_->setText((result->isCutShort ? "The first " : "") + qt(counted(sheet.rows, "row")) +
                      QStringLiteral(" in %1 ms").arg(result->milliseconds) +
                      (result->isCutShort ? ". An export has all." : ""));
    table_->setEmptyText("The query gave no rows.");
    table_->setSheet(std::move(sheet), result->isCutShort
                                           ? TableWriter([catalog = session_.catalog(),
                                                          request](const ByteSink& sink, Job& job) {
                                                 return exportSql(catalog->get(job), request, sink, job);
                                             })
                                           : nullptr);
}

void SqlPanel::goToRow(std::size_t row) {
    const Trace& trace = session_.trace();
    const std::optional<Timestamp> time = result_->number(row, "ts_ns");
    if (!time || !trace.times.contains(*time) || trace.events.empty())
        return;
    const Duration length =
        std::clamp<Duration>(result_->number(row, "dur_ns").value_or(0), 0, trace.times.end - *time);
    const std::int64_t index = result_->number(row, "index").value_or(-1);
    const bool hasIndex =
        index >= 0 && index < trace.events.size() && trace.events.time(static_cast<EventId>(index)) == *time;
    const EventId event = hasIndex ? static_cast<EventId>(index) : trace.events.firstFrom(*time);
    if (const ThreadId thread = trace.threadFinder.find(
            static_cast<Tid>(result_->number(row, "tid").value_or(unknownTid)), event);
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
