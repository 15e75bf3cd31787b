#include "views/panels/search_bar.h"

#include "model/base/text.h"
#include "views/common/plain_label.h"
#include "views/common/theme.h"
#include "views/common/wording.h"
#include "views/session/typed_time.h"

#include <QHBoxLayout>

namespace wakeline {
namespace {

/// The search of all machines together.
struct HitTally {
    explicit HitTally(const Desk& desk) {
        const Session& current = desk.current();
        const auto& item = current.selection.item();
        std::size_t before = 0;
        for (const std::unique_ptr<Session>& session : desk.sessions()) {
            Search& search = session->search;
            isRunning = isRunning || search.task().isRunning();
            progress += (search.task().isRunning() ? search.task().progress() : 1) /
                        static_cast<double>(desk.sessions().size());
            if (search.parsed() == nullptr)
                continue;
            const HitSet& hits = *search.parsed()->hits();
            parsed = parsed != nullptr ? parsed : search.parsed();
            count += hits.count();
            isLong = isLong || (search.task().isRunning() && hits.blockCount() > 1);
            isComplete = isComplete && search.isComplete();
            before += item ? hits.countBefore(search.firstEventFrom(current)) : 0;
        }
        if (const TraceFilter* own = current.search.parsed();
            item && own != nullptr && own->hits()->contains(item->event))
            place = before + 1;
    }

    /// The first machine's that makes sense of the text; null if none does.
    const TraceFilter* parsed = nullptr;
    std::size_t count = 0;
    /// Of the selection among the hits, from 1; 0 if it is none.
    std::size_t place = 0;
    double progress = 0;
    bool isRunning = false;
    bool isLong = false;
    bool isComplete = true;
};

QToolButton* makeButton(const QString& text, const QString& toolTip) {
    auto* button = new QToolButton;
    button->setText(text);
    button->setToolTip(toolTip);
    button->setAccessibleName(toolTip);
    button->setAutoRaise(true);
    button->setFocusPolicy(Qt::NoFocus);
    return button;
}

} // namespace

SearchBar::SearchBar(Desk& desk, QWidget* parent)
    : QWidget(parent), desk_(desk), search_(desk.first().search), text_(new FilterEdit(desk.first())),
      filters_(makeButton("Filter", "Narrow the tables to the hits, and dim the rest (Ctrl+L)")),
      scope_(new QComboBox), status_(plainLabel({}, QPalette::PlaceholderText)),
      stop_(makeButton("Stop", "Stop searching")) {
    text_->setObjectName("searchText");
    text_->setAccessibleName("Search or filter");
    text_->setPlaceholderText("Search, filter or go to: audio, dur > 1ms, +200ms  ( / )");
    text_->setMinimumWidth(fontMetrics().horizontalAdvance(text_->placeholderText()) + 44);
    filters_->setCheckable(true);
    filters_->setAutoRaise(false);
    scope_->setObjectName("searchScope");
    scope_->setToolTip("Where bare words are looked for");
    scope_->setAccessibleName(scope_->toolTip());
    scope_->setFocusPolicy(Qt::TabFocus);
    for (const Search::Scope& scope : Search::scopes)
        scope_->addItem(scope.title);
    status_->setObjectName("searchStatus");
    stop_->setObjectName("searchStop");
    stop_->hide();
    auto* previous = makeButton({}, "Previous hit (Shift+Enter)");
    auto* next = makeButton({}, "Next hit (Enter)");
    previous->setArrowType(Qt::UpArrow);
    next->setArrowType(Qt::DownArrow);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    for (QWidget* widget :
         std::initializer_list<QWidget*>{status_, stop_, text_, filters_, scope_, previous, next})
        layout->addWidget(widget);

    connect(text_, &QLineEdit::textChanged, this,
            [this](const QString& text) { search_.type(text.toStdString()); });
    connect(text_, &QLineEdit::textEdited, this, &SearchBar::updateStatus);
    connect(text_, &FilterEdit::stepRequested, this, [this](int direction) {
        const auto times = timesToGoTo();
        if (!times)
            return search_.step(direction);
        search_.set(
            {{}, false, search_.query().scope}); // it was no search, and must not dim or mark anything
        goToTimes(desk_.current(), *times);
        emit dismissed();
    });
    connect(text_, &FilterEdit::dismissed, this, [this] {
        if (!search_.query().filters)
            cancel();
        emit dismissed();
    });
    connect(scope_, &QComboBox::activated, this, [this](int scope) {
        search_.set({search_.query().text, search_.query().filters, static_cast<std::size_t>(scope)});
    });
    connect(filters_, &QToolButton::clicked, &search_, &Search::setFiltering);
    connect(previous, &QToolButton::clicked, this, [this] { search_.step(-1); });
    connect(next, &QToolButton::clicked, this, [this] { search_.step(1); });
    connect(stop_, &QToolButton::clicked, this, &SearchBar::cancel);
    connect(&search_, &Search::queryChanged, this, [this] {
        if (text_->text() != qt(search_.query().text))
            text_->setText(qt(search_.query().text));
        filters_->setChecked(search_.query().filters);
        scope_->setCurrentIndex(static_cast<int>(search_.query().scope));
    });
    desk.connectEach(&Session::search, &Search::statusChanged, this, [this] {
        updateStatus();
        if (const FilterError* wrong = mistake(); wrong != nullptr && !timesToGoTo())
            text_->markMistake(wrong->offset, wrong->length);
    });
    desk.connectEach(&Session::selection, &Selection::itemChanged, this, [this] { updateStatus(); });
}

void SearchBar::cancel() {
    for (const std::unique_ptr<Session>& session : desk_.sessions())
        session->search.task().cancel();
}

const FilterError* SearchBar::mistake() const {
    const bool isWrongForAll = std::ranges::all_of(desk_.sessions(), [](const std::unique_ptr<Session>& one) {
        return one->search.mistake().has_value();
    });
    const std::optional<FilterError>& first = search_.mistake();
    return isWrongForAll && first ? &*first : nullptr;
}

void SearchBar::activate() {
    text_->setFocus();
    text_->selectAll();
}

std::optional<TimeRange> SearchBar::timesToGoTo() const {
    const auto times = typedTimes(desk_.first().trace(), text_->text().toStdString());
    return times && times->touches(desk_.navigator.bounds()) ? times : std::nullopt;
}

void SearchBar::showMessage(const QString& message) {
    QPalette colours = palette();
    colours.setColor(QPalette::PlaceholderText, Theme::of(colours).danger);
    status_->setPalette(message.isEmpty() ? QPalette() : colours);
    status_->setText(
        fontMetrics().elidedText(oneLine(message), Qt::ElideRight,
                                 std::max(100, window()->width() - width() + status_->width() - 40)));
    status_->setToolTip(message.isEmpty() ? QString() : "<qt>" + escaped(message) + "</qt>");
}

void SearchBar::updateStatus() {
    const HitTally hits(desk_);
    stop_->setVisible(hits.isLong);
    const Clock& clock = desk_.first().trace().clock();
    if (const auto times = timesToGoTo()) {
        showMessage({});
        return status_->setText(qt("Enter goes to " +
                                   (times->length() == 0 ? "" : clock.time(times->start) + " to ") +
                                   clock.timeWithUnit(times->end)));
    }
    if (const TimeRange bounds = desk_.navigator.bounds();
        !hits.isRunning && hits.count == 0 && typedTimes(desk_.first().trace(), text_->text().toStdString()))
        return showMessage(qt("The trace runs from " + clock.time(bounds.start) + " to " +
                              clock.timeWithUnit(bounds.end) + "."));
    if (hits.parsed == nullptr)
        return showMessage(mistake() != nullptr ? mistake()->what() : "");
    if (const std::vector<std::string>& warnings = hits.parsed->warnings();
        hits.count == 0 && !warnings.empty())
        return showMessage(qt(warnings.front()));
    QString text = hits.count == 0 ? "No hits" : qt(counted(hits.count, "hit"));
    if (hits.place != 0)
        text = qt(groupedNumber(hits.place) + " of " + groupedNumber(hits.count));
    if (hits.isRunning)
        text += QStringLiteral(" so far (%1 %)").arg(static_cast<int>(hits.progress * 100));
    else if (!hits.isComplete)
        text += " (stopped)";
    showMessage({});
    status_->setText(text);
}

} // namespace wakeline
