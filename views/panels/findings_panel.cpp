#include "model/analysis/findings/app_findings.h"
#include "model/analysis/findings/finding_text.h"
#include "model/export/export.h"
#include "model/tables/findings_table.h"
#include "model/trace/labels.h"
#include "views/panels/table_panel.h"

#include <QToolButton>

namespace wakeline {
namespace {

/// The delays that matter, the most harmful first. Choosing one tells its story in the timeline and the
/// details.
class FindingsPanel : public TablePanel {
public:
    explicit FindingsPanel(Session& session);

private:
    void refresh() override;
    void showFindings(const Shared<Findings>& findings);
    void followTour();

    QToolButton* previous_ = named(new QToolButton, "previousEpisode");
    QToolButton* next_ = named(new QToolButton, "nextEpisode");
};

Rows rowsForPeople(const Shared<Trace>& trace, const Shared<Findings>& findings) {
    const auto fill = [trace, findings](std::size_t index, TableRow& row) {
        const Finding& finding = findings->ranked[index];
        row.add(index + 1, nameOfVictim(*trace, finding), cellOfThread(*trace, finding.thread),
                harmOf(*trace, finding), titleOfCause(finding), finding.diagnosis.culpritName);
    };
    return Rows::of({{"rank", ColumnInfo::Integer, "#", 2},
                     {"comm", ColumnInfo::Text, "Thread", 8},
                     {"tid", ColumnInfo::Integer, "Tid", 4},
                     {"harm", ColumnInfo::Text, "What happened"},
                     {"cause", ColumnInfo::Text, "Cause"},
                     {"culprit", ColumnInfo::Text, "Culprit", 8}},
                    findings->ranked.size(), trace->clock(), fill);
}

FindingsPanel::FindingsPanel(Session& session) : TablePanel(session, "findings") {
    for (const auto& [button, direction] : {std::pair(previous_, -1), {next_, 1}}) {
        button->setText(direction < 0 ? "Previous" : "Next");
        button->setToolTip(direction < 0 ? "The previous episode (Shift+N)" : "The next episode (N)");
        connect(button, &QToolButton::clicked, this, [this, by = direction] { session_.tour.step(by); });
    }
    layOut({previous_, next_});
    connect(table_, &TableView::chosen, this, [this](std::size_t row) { session_.tour.goToWorst(row); });
    connect(&session.tour, &FindingTour::changed, this, &FindingsPanel::followTour);
    followTour();
}

void FindingsPanel::refresh() {
    if (session_.trace().isBeginning) // what is usual for a thread is not known yet
        return table_->showMessage("The findings come when the whole trace is loaded.");
    table_->showMessage(QStringLiteral("Looking for delays that matter…"));
    task_.start([trace = session_.sharedTrace()](Job& job) { return share(diagnose(*trace, {}, job)); },
                [this](const Shared<Findings>& findings) { showFindings(findings); });
}

void FindingsPanel::showFindings(const Shared<Findings>& findings) {
    const Shared<Trace> trace = session_.sharedTrace();
    QStringList lines{qt(headlineOfNoFinding(*trace))};
    for (const std::string& limit : limitsOfFindings(*trace))
        lines << qt(limit);
    table_->setEmptyText(lines.join('\n'));
    // An export has the columns of the table `findings`.
    table_->setRows(rowsForPeople(trace, findings), [trace, findings](const Rows& shown, Sorting,
                                                                      RowSink& sink, Job& job) {
        Rows rows = Rows::of(columnsOf(Table::Findings), shown.count, trace->clock(),
                             [&](std::size_t index, TableRow& row) {
                                 fillFindingRow(*trace, findings->ranked[index], index + 1, row);
                             });
        rows.order = shown.order;
        RowsCursor cursor(std::move(rows));
        return writeRows(cursor, sink, job);
    });
    session_.tour.setFindings(findings);
}

void FindingsPanel::followTour() {
    const Shared<Findings>& findings = session_.tour.findings();
    const std::optional<FindingTour::Stop> stop = session_.tour.stop();
    for (QToolButton* button : {previous_, next_})
        button->setVisible(findings && !findings->ranked.empty());
    table_->mark(stop ? std::optional(stop->finding) : std::nullopt);
    if (stop) {
        const Finding& finding = findings->ranked[stop->finding];
        summary_->setText(
            QStringLiteral("Episode %1 of %2%3. Esc puts the tracks back.")
                .arg(stop->episode + 1)
                .arg(finding.episodes.size())
                .arg(stop->episode == finding.worst && finding.episodes.size() > 1 ? ", the worst" : ""));
    } else if (findings) {
        summary_->setText(qt(sayChecked(*findings)));
    }
}

} // namespace

const PanelKind findingsPanel{"Findings", "&Findings", makePanel<FindingsPanel>, [](const Trace& trace) {
                                  return (trace.hasSwitches || showsApps(trace)) &&
                                         trace.clock().countsNanoseconds;
                              }};

} // namespace wakeline
