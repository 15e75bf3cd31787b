#include "model/analysis/latency.h"
#include "views/panels/table_panel.h"

#include <QComboBox>
#include <QCompleter>
#include <QLineEdit>
#include <QPushButton>

namespace wakeline {
namespace {

QComboBox* nameBox(const QString& name, const QString& hint) {
    auto* box = named(new QComboBox, name, hint);

    box->setEditable(true);
    box->lineEdit()->setAccessibleName(hint);
    box->setInsertPolicy(QComboBox::NoInsert);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMinimumContentsLength(15);
    box->lineEdit()->setPlaceholderText(hint);
    box->completer()->setCompletionMode(QCompleter::PopupCompletion);
    box->completer()->setFilterMode(Qt::MatchContains);
    return box;
}

/// Pairs two kinds of event by a key into spans, and lists them, slowest first.
class PairsPanel : public TablePanel {
public:
    explicit PairsPanel(Session& session);

private:
    void suggestEnd();
    void suggestKey();
    void pair();
    void refresh() override;
    void goToPair(std::size_t row);

    QComboBox* begin_ = nameBox("pairBegin", "Begin event");
    QComboBox* end_ = nameBox("pairEnd", "End event");
    QLineEdit* key_ = named(new QLineEdit, "pairKey", "Key fields");
};

QString summaryOfPairs(const Clock& clock, const EventPairs& result) {
    std::vector<Duration> lengths;
    for (const EventPair& pair : result.pairs) {
        if (pair.complete)
            lengths.push_back(pair.duration);
    }
    const WaitStatistics figures = WaitStatistics::of(lengths);
    std::string text = counted(figures.count, "pair");
    if (figures.count != 0)
        text += ": p50 " + clock.roundedDuration(figures.p50) + ", p99 " +
                clock.roundedDuration(figures.p99) + ", maximum " + clock.roundedDuration(figures.max);
    for (const auto& [count, what] :
         {std::pair<std::uint64_t, const char*>(result.pairs.size() - figures.count, " incomplete"),
          {result.unmatchedBegins, " without an end"},
          {result.unmatchedEnds, " without a begin"},
          {result.undrawn, " not drawn"}}) {
        if (count != 0)
            text.append("; ").append(groupedNumber(count)).append(what);
    }
    return qt(text);
}

PairsPanel::PairsPanel(Session& session) : TablePanel(session, "pairs") {
    key_->setPlaceholderText("Key fields");
    key_->setToolTip("Such as dev,sector or tid. If the end event calls them otherwise: pid = next_pid");
    key_->setMaximumWidth(fontMetrics().averageCharWidth() * 18);
    auto* button = new QPushButton("Pair");
    layOut({begin_, plainLabel("to"), end_, plainLabel("by"), key_, button});
    setFocusProxy(begin_);

    connect(begin_, &QComboBox::currentTextChanged, this, &PairsPanel::suggestEnd);
    connect(end_, &QComboBox::currentTextChanged, this, &PairsPanel::suggestKey);
    connect(button, &QPushButton::clicked, this, &PairsPanel::pair);
    for (const QLineEdit* field : {begin_->lineEdit(), end_->lineEdit(), key_})
        connect(field, &QLineEdit::returnPressed, this, &PairsPanel::pair);
    connect(&session.recipes, &TrackRecipes::pairsChanged, this, &PairsPanel::refresh);
    connect(table_, &TableView::chosen, this, &PairsPanel::goToPair);
    session.readCatalog(this, [this](const EventCatalog& catalog) {
        for (QComboBox* box : {begin_, end_}) {
            const QSignalBlocker blocker(box);
            const QString typed = box->currentText();
            for (const EventCatalog::Name& name : catalog.names())
                box->addItem(qt(name.name));
            box->setEditText(typed);
        }
    });
}

void PairsPanel::suggestEnd() {
    for (const auto& [start, finish] : {std::pair("begin", "end"),
                                        {"enter", "exit"},
                                        {"entry", "exit"},
                                        {"issue", "complete"},
                                        {"start", "end"},
                                        {"start", "done"}}) {
        if (const QString name = begin_->currentText().replace(start, finish);
            name != begin_->currentText() && end_->findText(name) >= 0)
            end_->setEditText(name);
    }
    suggestKey();
}

void PairsPanel::suggestKey() {
    const EventCatalog* catalog = session_.catalog()->peek();
    if (catalog == nullptr || key_->isModified())
        return;
    const auto bothHave = [&](const QString& field) {
        return std::ranges::all_of(std::array{begin_, end_}, [&](const QComboBox* box) {
            const EventCatalog::Name* name = catalog->find(box->currentText().toStdString());
            return name != nullptr &&
                   std::ranges::find(name->fields, field.toStdString()) != name->fields.end();
        });
    };
    // What tells requests apart in the kernel's common pairs. Any other runs in one thread.
    const QStringList keys{"dev,sector", "dev,ino,pos", "work", "hrtimer", "timer", "cookie"};
    const auto key = std::ranges::find_if(
        keys, [&](const QString& fields) { return std::ranges::all_of(fields.split(','), bothHave); });
    key_->setText(key == keys.end() ? "tid" : *key);
}

void PairsPanel::pair() {
    const PairRequest request{begin_->currentText().trimmed().toStdString(),
                              end_->currentText().trimmed().toStdString(),
                              key_->text().section('=', 0, 0).trimmed().toStdString(),
                              key_->text().section('=', 1).trimmed().toStdString()};
    if (request.beginEvent.empty() || request.endEvent.empty() || request.beginKey.empty())
        return summary_->setText("Choose both events and a key.");
    if (!session_.recipes.task().isRunning()) // Enter in a list of completions counts twice
        session_.recipes.add(session_.search.narrowed(request));
}

void PairsPanel::refresh() {
    const auto& pairs = session_.recipes.latestPairs();
    task_.cancel();
    summary_->clear();
    table_->showMessage(pairs ? "No begin event is followed by an end event with its key."
                              : "Pair two events to see how long things took: block_rq_issue to "
                                "block_rq_complete by dev,sector, for instance.");
    if (!pairs)
        return;
    task_.start(
        [trace = session_.sharedTrace(), result = pairs->result](Job&) {
            return std::pair(pairRows(trace, result), summaryOfPairs(trace->clock(), *result));
        },
        [this, filter = qt(pairs->request.filter)](const std::pair<Rows, QString>& listing) {
            summary_->setText(listing.second + (filter.isEmpty() ? "" : " where " + filter));
            table_->setRows(listing.first);
        });
}

void PairsPanel::goToPair(std::size_t row) {
    const auto& pairs = session_.recipes.latestPairs();
    if (!pairs)
        return;
    const EventId begin = pairs->result->pairs[row].begin;
    for (std::uint32_t depth = 0; depth < pairs->result->track.lanes.size(); ++depth) {
        if (const auto span =
                busyIntervalStartedBy(session_.trace(), pairs->lane(session_.trace(), depth), begin))
            return session_.selection.goToInterval(*span);
    }
    session_.selection.goToEvent(begin);
}

} // namespace

const PanelKind pairsPanel{"Pairs", "&Pairs of Events", makePanel<PairsPanel>};

} // namespace wakeline
