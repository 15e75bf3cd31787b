#include "model/analysis/latency.h"
#include "model/base/text.h"
#include "model/trace/labels.h"
#include "views/common/panel_layout.h"
#include "views/common/plain_label.h"
#include "views/common/wording.h"
#include "views/panels/panel_kinds.h"
#include "views/tables/sheet_view.h"

#include <QComboBox>
#include <QCompleter>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <numeric>

namespace wakeline {
namespace {

/// Pairs two kinds of event by a key into spans, and lists them, slowest first.
class PairsPanel : public QWidget {
public:
    explicit PairsPanel(Session& session);

private:
    void suggestEnd();
    void suggestKey();
    void pair();
    void showPairs();
    void goToPair(std::size_t row);

    Session& session_;
    QComboBox* begin_;
    QComboBox* end_;
    QLineEdit* key_;
    QLabel* summary_;
    SheetView* table_;
    BackgroundTask namesTask_;
    BackgroundTask tableTask_;
    /// The places of the pairs in their result, by row.
    std::shared_ptr<const std::vector<std::uint32_t>> order_;
};

struct PairListing {
    std::shared_ptr<const std::vector<std::uint32_t>> order;
    QString summary;
};

QComboBox* nameBox(const QString& name, const QString& hint) {
    auto* box = new QComboBox;
    box->setObjectName(name);
    box->setAccessibleName(hint);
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

PairListing listingOf(const Clock& clock, const EventPairs& result) {
    std::vector<std::uint32_t> order(result.pairs.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::uint32_t at) {
        return std::pair(result.pairs[at].complete, result.pairs[at].duration);
    });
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
         {std::pair<std::uint64_t, const char*>(order.size() - figures.count, " incomplete"),
          {result.unmatchedBegins, " without an end"},
          {result.unmatchedEnds, " without a begin"},
          {result.undrawn, " not drawn"}}) {
        if (count != 0)
            text.append("; ").append(groupedNumber(count)).append(what);
    }
    return {std::make_shared<const std::vector<std::uint32_t>>(std::move(order)), qt(text)};
}

Sheet pairsSheet(const std::shared_ptr<const Trace>& trace, const std::shared_ptr<const EventPairs>& result,
                 const std::shared_ptr<const std::vector<std::uint32_t>>& order) {
    using Format = Sheet::Column::Format;
    const auto cell = [trace, result, order](std::size_t row, std::size_t column) -> Sheet::Cell {
        const EventPair& pair = result->pairs[(*order)[row]];
        const Tid tid = trace->events.tid(pair.begin);
        switch (column) {
        case 0: return pair.duration;
        case 1: return nameOfThread(*trace, trace->emitter(pair.begin), pair.begin);
        case 2: return tid == unknownTid ? Sheet::Cell() : std::int64_t{tid};
        case 3: return trace->events.time(pair.begin);
        case 4: return std::int64_t{pair.complete ? 1 : 0};
        default: return pair.key;
        }
    };
    return {{{"Took", "dur_ns", Format::Duration},
             {"Begun by", "comm"},
             {"Tid", "tid", Format::Number},
             {"Start", "ts_ns", Format::Time},
             {"Complete", "complete", Format::Number},
             {"Key", "key"}},
            order->size(),
            cell,
            trace->clock()};
}

PairsPanel::PairsPanel(Session& session)
    : session_(session), begin_(nameBox("pairBegin", "Begin event")), end_(nameBox("pairEnd", "End event")),
      key_(new QLineEdit), summary_(plainLabel()), table_(new SheetView(session, "pairs")),
      namesTask_(session.threads()), tableTask_(1) {
    key_->setObjectName("pairKey");
    key_->setPlaceholderText("Key fields");
    key_->setAccessibleName("Key fields");
    key_->setToolTip("Such as dev,sector or tid. If the end event calls them otherwise: pid = next_pid");
    key_->setMaximumWidth(fontMetrics().averageCharWidth() * 18);
    summary_->setObjectName("pairsSummary");
    summary_->setWordWrap(true);
    auto* button = new QPushButton("Pair");
    layOutPanel(this, {begin_, plainLabel("to"), end_, plainLabel("by"), key_, button, summary_}, summary_,
                table_);
    setFocusProxy(begin_);

    connect(begin_, &QComboBox::currentTextChanged, this, &PairsPanel::suggestEnd);
    connect(end_, &QComboBox::currentTextChanged, this, &PairsPanel::suggestKey);
    connect(button, &QPushButton::clicked, this, &PairsPanel::pair);
    for (const QLineEdit* field : {begin_->lineEdit(), end_->lineEdit(), key_})
        connect(field, &QLineEdit::returnPressed, this, &PairsPanel::pair);
    connect(&session.recipes, &TrackRecipes::pairsChanged, this, &PairsPanel::showPairs);
    connect(table_, &SheetView::chosen, this, &PairsPanel::goToPair);
    session.readCatalog(namesTask_, [this](const EventCatalog& catalog) {
        for (QComboBox* box : {begin_, end_}) {
            const QSignalBlocker blocker(box);
            const QString typed = box->currentText();
            for (const EventCatalog::Name& name : catalog.names())
                box->addItem(qt(name.name));
            box->setEditText(typed);
        }
    });
    showPairs();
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
    const auto filter = session_.search.filter();
    const PairRequest request{begin_->currentText().trimmed().toStdString(),
                              end_->currentText().trimmed().toStdString(),
                              key_->text().section('=', 0, 0).trimmed().toStdString(),
                              key_->text().section('=', 1).trimmed().toStdString(),
                              filter && filter->fits(Table::Events) ? filter->text() : std::string()};
    if (request.beginEvent.empty() || request.endEvent.empty() || request.beginKey.empty())
        return summary_->setText("Choose both events and a key.");
    if (!session_.recipes.task().isRunning()) // Enter in a list of completions counts twice
        session_.recipes.add(request);
}

void PairsPanel::showPairs() {
    const auto& pairs = session_.recipes.latestPairs();
    tableTask_.cancel();
    summary_->clear();
    table_->showMessage(pairs ? "No begin event is followed by an end event with its key."
                              : "Pair two events to see how long things took: block_rq_issue to "
                                "block_rq_complete by dev,sector, for instance.");
    if (!pairs)
        return;
    tableTask_.start([clock = session_.trace().clock(),
                      result = pairs->result](Job&) { return listingOf(clock, *result); },
                     [this, shown = *pairs](const PairListing& listing) {
                         order_ = listing.order;
                         summary_->setText(listing.summary + (shown.request.filter.empty()
                                                                  ? ""
                                                                  : " where " + qt(shown.request.filter)));
                         table_->setSheet(pairsSheet(session_.sharedTrace(), shown.result, order_));
                     });
}

void PairsPanel::goToPair(std::size_t row) {
    const auto& pairs = session_.recipes.latestPairs();
    if (!pairs)
        return;
    const EventId begin = pairs->result->pairs[(*order_)[row]].begin;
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
