#include "model/analysis/findings/app_findings.h"
#include "model/analysis/findings/finding_text.h"
#include "model/export/export.h"
#include "model/tables/findings_table.h"
#include "model/trace/labels.h"
#include "views/panels/table_panel.h"

#include <QToolButton>

namespace wakeline {
namespace {

/// The findings of all machines in one list. Each keeps its own order, and the weightier of two comes first.
struct FindingList {
    struct Entry {
        std::size_t machine = 0;
        std::size_t index = 0;

        bool operator==(const Entry&) const = default;
    };

    FindingList(Machines all, Job& job) : machines(std::move(all)) {
        for (const Shared<Trace>& trace : machines) {
            const ProgressStage stage(job, 1 / static_cast<double>(machines.size() - findings.size()));
            findings.push_back(share(diagnose(*trace, {}, job)));
            std::vector<Entry> own(findings.back()->ranked.size(), {findings.size() - 1});
            for (std::size_t index = 0; index < own.size(); ++index)
                own[index].index = index;
            // Not std::merge, since an app's findings come first whatever they weigh.
            auto place = entries.begin();
            for (const Entry entry : own) {
                place = std::find_if(place, entries.end(),
                                     [&](Entry one) { return at(one).weight < at(entry).weight; });
                place = entries.insert(place, entry) + 1;
            }
        }
    }

    [[nodiscard]] const Finding& at(Entry entry) const {
        return findings[entry.machine]->ranked[entry.index];
    }

    Machines machines;
    /// By machine.
    std::vector<Shared<Findings>> findings;
    std::vector<Entry> entries;
};

/// The delays that matter, the most harmful first. Choosing one tells its story in the timeline and the
/// details.
class FindingsPanel : public TablePanel {
public:
    explicit FindingsPanel(Session& session);

private:
    void refresh() override;
    void showFindings();
    void followTour();

    Desk& desk_ = session_.desk;
    QToolButton* previous_ = named(new QToolButton, "previousEpisode");
    QToolButton* next_ = named(new QToolButton, "nextEpisode");
    Shared<FindingList> list_;
};

Rows rowsForPeople(const Shared<FindingList>& list) {
    const auto fill = [list](std::size_t index, TableRow& row) {
        const FindingList::Entry entry = list->entries[index];
        const Trace& trace = *list->machines[entry.machine];
        const Finding& finding = list->at(entry);
        if (list->machines.size() > 1)
            row.add(cellOfMachine(trace));
        row.add(entry.index + 1, nameOfVictim(trace, finding), cellOfThread(trace, finding.thread),
                harmOf(trace, finding), titleOfCause(finding), finding.diagnosis.culpritName);
    };
    std::vector<ColumnInfo> columns{
        {"rank", ColumnInfo::Integer, "#", 2},  {"comm", ColumnInfo::Text, "Thread", 8},
        {"tid", ColumnInfo::Integer, "Tid", 4}, {"harm", ColumnInfo::Text, "What happened"},
        {"cause", ColumnInfo::Text, "Cause"},   {"culprit", ColumnInfo::Text, "Culprit", 8}};
    if (list->machines.size() > 1)
        columns.insert(columns.begin(), {std::string(machineColumn), ColumnInfo::Text, "Machine", 8});
    return Rows::of(std::move(columns), list->entries.size(), list->machines.front()->clock(), fill);
}

QString textOfNoFinding(const Machines& machines) {
    QStringList lines;
    for (const Shared<Trace>& trace : machines) {
        const std::string& name = trace->machine.name;
        lines << qt((name.empty() ? "" : name + ": ") + headlineOfNoFinding(*trace));
        for (const std::string& limit : limitsOfFindings(*trace))
            lines << qt(limit);
    }
    return lines.join('\n');
}

FindingsPanel::FindingsPanel(Session& session) : TablePanel(session, "findings") {
    for (const auto& [button, direction] : {std::pair(previous_, -1), {next_, 1}}) {
        button->setText(direction < 0 ? "Previous" : "Next");
        button->setToolTip(direction < 0 ? "The previous episode (Shift+N)" : "The next episode (N)");
        connect(button, &QToolButton::clicked, this,
                [this, by = direction] { desk_.current().tour.step(by); });
    }
    layOut({previous_, next_});
    connect(table_, &TableView::chosen, this, [this](std::size_t row) {
        desk_.sessions()[list_->entries[row].machine]->tour.goToWorst(list_->entries[row].index);
    });
    desk_.connectEach(&Session::tour, &FindingTour::changed, this, [this] { followTour(); });
    followTour();
}

void FindingsPanel::refresh() {
    if (session_.trace().isBeginning) // what is usual for a thread is not known yet
        return table_->showMessage("The findings come when the whole trace is loaded.");
    table_->showMessage(QStringLiteral("Looking for delays that matter…"));
    task_.start([machines = desk_.machines()](Job& job) { return share(FindingList(machines, job)); },
                [this](const Shared<FindingList>& list) {
                    list_ = list;
                    showFindings();
                });
}

void FindingsPanel::showFindings() {
    table_->setEmptyText(textOfNoFinding(list_->machines));
    // An export has the columns of the table `findings`.
    table_->setRows(
        rowsForPeople(list_), [list = list_](const Rows& shown, Sorting, RowSink& sink, Job& job) {
            Rows rows = Rows::of(
                columnsOf(Table::Findings), shown.count, shown.clock, [&](std::size_t index, TableRow& row) {
                    const FindingList::Entry entry = list->entries[index];
                    fillFindingRow(*list->machines[entry.machine], list->at(entry), entry.index + 1, row);
                });
            rows.order = shown.order;
            RowsCursor cursor(std::move(rows));
            return writeRows(cursor, sink, job);
        });
    for (const std::unique_ptr<Session>& session : desk_.sessions())
        session->tour.setFindings(list_->findings[session->machine],
                                  !list_->entries.empty() &&
                                      list_->entries.front().machine == session->machine);
}

void FindingsPanel::followTour() {
    for (QToolButton* button : {previous_, next_})
        button->setVisible(list_ && !list_->entries.empty());
    if (!list_)
        return;
    Findings checked;
    for (const std::unique_ptr<Session>& session : desk_.sessions()) {
        checked.addChecked(*list_->findings[session->machine]);
        const std::optional<FindingTour::Stop> stop = session->tour.stop();
        if (!stop)
            continue;
        const FindingList::Entry entry{session->machine, stop->finding};
        const Finding& finding = list_->at(entry);
        table_->mark(std::ranges::find(list_->entries, entry) - list_->entries.begin());
        return summary_->setText(
            QStringLiteral("Episode %1 of %2%3. Esc puts the tracks back.")
                .arg(stop->episode + 1)
                .arg(finding.episodes.size())
                .arg(stop->episode == finding.worst && finding.episodes.size() > 1 ? ", the worst" : ""));
    }
    table_->mark(std::nullopt);
    summary_->setText(qt(sayChecked(checked)));
}

} // namespace

const PanelKind findingsPanel{.title = "Findings",
                              .menuTitle = "&Findings",
                              .make = makePanel<FindingsPanel>,
                              .suits =
                                  [](const Trace& trace) {
                                      return (trace.hasSwitches || showsApps(trace)) &&
                                             trace.clock().countsNanoseconds;
                                  },
                              .isShared = true};

} // namespace wakeline
