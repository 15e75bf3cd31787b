#include "views/panels/search_bar.h"

#include "model/base/text.h"
#include "views/common/plain_label.h"
#include "views/common/theme.h"
#include "views/common/wording.h"
#include "views/session/typed_time.h"

#include <QHBoxLayout>

namespace wakeline {
namespace {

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

SearchBar::SearchBar(Session& session, QWidget* parent)
    : QWidget(parent), session_(session), search_(session.search), text_(new FilterEdit(session)),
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
        goToTimes(session_, *times);
        emit dismissed();
    });
    connect(text_, &FilterEdit::dismissed, this, [this] {
        if (!search_.query().filters)
            search_.task().cancel();
        emit dismissed();
    });
    connect(scope_, &QComboBox::activated, this, [this](int scope) {
        search_.set({search_.query().text, search_.query().filters, static_cast<std::size_t>(scope)});
    });
    connect(filters_, &QToolButton::clicked, &search_, &Search::setFiltering);
    connect(previous, &QToolButton::clicked, this, [this] { search_.step(-1); });
    connect(next, &QToolButton::clicked, this, [this] { search_.step(1); });
    connect(stop_, &QToolButton::clicked, &search_.task(), &BackgroundTask::cancel);
    connect(&search_, &Search::queryChanged, this, [this] {
        if (text_->text() != qt(search_.query().text))
            text_->setText(qt(search_.query().text));
        filters_->setChecked(search_.query().filters);
        scope_->setCurrentIndex(static_cast<int>(search_.query().scope));
    });
    connect(&search_, &Search::statusChanged, this, [this] {
        updateStatus();
        if (const auto& mistake = search_.mistake(); mistake && !timesToGoTo())
            text_->markMistake(mistake->offset, mistake->length);
    });
    connect(&session.selection, &Selection::itemChanged, this, &SearchBar::updateStatus);
}

void SearchBar::activate() {
    text_->setFocus();
    text_->selectAll();
}

std::optional<TimeRange> SearchBar::timesToGoTo() const {
    const auto times = typedTimes(session_.trace(), text_->text().toStdString());
    return times && times->touches(session_.navigator.bounds()) ? times : std::nullopt;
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
    const BackgroundTask& task = search_.task();
    const TraceFilter* parsed = search_.parsed();
    stop_->setVisible(task.isRunning() && parsed != nullptr && parsed->hits()->blockCount() > 1);
    const Clock& clock = session_.trace().clock();
    if (const auto times = timesToGoTo()) {
        showMessage({});
        return status_->setText(qt("Enter goes to " +
                                   (times->length() == 0 ? "" : clock.time(times->start) + " to ") +
                                   clock.timeWithUnit(times->end)));
    }
    if (const TimeRange bounds = session_.navigator.bounds();
        !task.isRunning() && (parsed == nullptr || parsed->hits()->count() == 0) &&
        typedTimes(session_.trace(), text_->text().toStdString()))
        return showMessage(qt("The trace runs from " + clock.time(bounds.start) + " to " +
                              clock.timeWithUnit(bounds.end) + "."));
    if (parsed == nullptr)
        return showMessage(search_.mistake() ? search_.mistake()->what() : "");
    const HitSet& hits = *parsed->hits();
    const std::size_t count = hits.count();
    if (const std::vector<std::string>& warnings = parsed->warnings(); count == 0 && !warnings.empty())
        return showMessage(qt(warnings.front()));
    const auto& selection = session_.selection.item();
    QString text = count == 0 ? "No hits" : qt(counted(count, "hit"));
    if (selection && hits.contains(selection->event))
        text = qt(groupedNumber(hits.countBefore(selection->event) + 1) + " of " + groupedNumber(count));
    if (task.isRunning())
        text += QStringLiteral(" so far (%1 %)").arg(static_cast<int>(task.progress() * 100));
    else if (!search_.isComplete())
        text += " (stopped)";
    showMessage({});
    status_->setText(text);
}

} // namespace wakeline
