#include "views/panels/search_bar.h"

#include "model/base/text.h"
#include "model/filter/filter.h"
#include "views/common/plain_label.h"
#include "views/common/theme.h"
#include "views/common/wording.h"

#include <QHBoxLayout>

namespace wakeline {
namespace {

constexpr int typingDelayMs = 120;
constexpr int streamIntervalMs = 100;

constexpr std::array<std::pair<const char*, SearchScope>, 4> scopes{{{"Everything", {true, true, true}},
                                                                     {"Thread names", {true, false, false}},
                                                                     {"Span names", {false, true, false}},
                                                                     {"Event text", {false, false, true}}}};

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
    : QWidget(parent), session_(session), text_(new FilterEdit(session)),
      filters_(makeButton("Filter", "Narrow the tables to the hits, and dim the rest (Ctrl+L)")),
      scope_(new QComboBox), status_(plainLabel({}, QPalette::PlaceholderText)),
      stop_(makeButton("Stop", "Stop searching")), task_(session.threads()) {
    text_->setObjectName("searchText");
    text_->setAccessibleName("Search or filter");
    text_->setPlaceholderText("Search or filter: audio, next_pid == 157, dur > 1ms  ( / )");
    text_->setMinimumWidth(fontMetrics().horizontalAdvance(text_->placeholderText()) + 44);
    filters_->setCheckable(true);
    filters_->setAutoRaise(false);
    scope_->setObjectName("searchScope");
    scope_->setToolTip("Where bare words are looked for");
    scope_->setAccessibleName(scope_->toolTip());
    scope_->setFocusPolicy(Qt::TabFocus);
    for (const auto& [name, scope] : scopes)
        scope_->addItem(name);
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

    typingTimer_.setSingleShot(true);
    typingTimer_.setInterval(typingDelayMs);
    streamTimer_.setInterval(streamIntervalMs);
    connect(text_, &QLineEdit::textChanged, &typingTimer_, qOverload<>(&QTimer::start));
    connect(text_, &FilterEdit::stepRequested, this, &SearchBar::step);
    connect(text_, &FilterEdit::dismissed, this, [this] {
        if (!isFiltering())
            task_.cancel();
        emit dismissed();
    });
    connect(&typingTimer_, &QTimer::timeout, this, &SearchBar::restart);
    connect(scope_, &QComboBox::currentIndexChanged, this, &SearchBar::restart);
    connect(filters_, &QToolButton::toggled, this, &SearchBar::publishFilter);
    connect(&streamTimer_, &QTimer::timeout, this, &SearchBar::publishHits);
    connect(previous, &QToolButton::clicked, this, [this] { step(-1); });
    connect(next, &QToolButton::clicked, this, [this] { step(1); });
    connect(stop_, &QToolButton::clicked, &task_, &BackgroundTask::cancel);
    connect(&task_, &BackgroundTask::failed, &session, &Session::failed);
    connect(&task_, &BackgroundTask::runningChanged, this, [this] {
        task_.isRunning() ? streamTimer_.start() : streamTimer_.stop();
        if (query_)
            publishHits();
    });
    connect(&session, &Session::selectionChanged, this, &SearchBar::updateStatus);
    connect(&session, &Session::narrowingRequested, this, &SearchBar::narrowBy);
}

void SearchBar::activate() {
    text_->setFocus();
    text_->selectAll();
}

void SearchBar::setQuery(const QString& text, bool filters) {
    text_->setText(text);
    restart();
    setFiltering(filters);
}

void SearchBar::narrowBy(const QString& clause) {
    if (!isFiltering() || !query_)
        return setQuery(clause, true);
    const std::optional<std::string> words = bareWordsOf(query_->text());
    const QString before = words ? qt(quotedForFilter(*words)) : qt(query_->text());
    const bool needsBrackets = before.contains("||") || before.contains(" or ", Qt::CaseInsensitive);
    setQuery((needsBrackets ? '(' + before + ')' : before) + " && " + clause, true);
}

void SearchBar::restart() {
    using Parsed = std::variant<std::shared_ptr<const TraceFilter>, FilterError>;
    typingTimer_.stop();
    pendingStep_ = 0;
    query_ = nullptr;
    task_.cancel();
    showMessage({});
    if (text_->text().trimmed().isEmpty())
        return run(nullptr);
    task_.start(
        [trace = session_.sharedTrace(), catalog = session_.catalog(), text = text_->text().toStdString(),
         scope = scopes[static_cast<std::size_t>(scope_->currentIndex())].second](Job& job) -> Parsed {
            try {
                return std::make_shared<const TraceFilter>(text, scope, trace, catalog, job);
            } catch (const FilterError& mistake) {
                return mistake;
            }
        },
        [this](const Parsed& parsed) {
            const auto* mistake = std::get_if<FilterError>(&parsed);
            run(mistake == nullptr ? std::get<0>(parsed) : nullptr);
            if (mistake != nullptr && !typingTimer_.isActive()) {
                showMessage(mistake->what());
                text_->markMistake(mistake->offset, mistake->length);
            }
        });
}

void SearchBar::run(std::shared_ptr<const TraceFilter> query) {
    query_ = std::move(query);
    isComplete_ = false;
    if (query_) {
        task_.start(
            [running = query_](Job& job) {
                running->findAll(job);
                return true;
            },
            [this](bool isComplete) {
                isComplete_ = isComplete;
                publishFilter();
                updateStatus();
            });
    } else {
        publishHits();
    }
    publishFilter();
}

void SearchBar::publishFilter() {
    session_.setFilter(isFiltering() ? query_ : nullptr);
}

void SearchBar::publishHits() {
    session_.setHits(query_ ? query_->hits() : nullptr);
    if (pendingStep_ != 0 && query_)
        step(std::exchange(pendingStep_, 0));
    updateStatus();
}

void SearchBar::step(int direction) {
    if (typingTimer_.isActive())
        restart();
    if (!query_) {
        pendingStep_ = task_.isRunning() ? direction : 0;
        return;
    }
    const HitSet& hits = *query_->hits();
    const EventTable& events = session_.trace().events;
    const auto& selection = session_.selection();
    const EventId here = selection ? selection->event : events.firstFrom(session_.visible().start);
    auto hit =
        direction > 0 ? hits.firstIn({selection ? here + 1 : here, events.size()}) : hits.lastIn({0, here});
    // Until the search ends, the nearest hit may not be among those found. Small traces are not worth the
    // risk.
    if (task_.isRunning() && (!hit || hits.blockCount() == 1)) {
        pendingStep_ = direction;
        return;
    }
    if (!hit)
        hit = direction > 0 ? hits.firstIn({0, events.size()}) : hits.lastIn({0, events.size()});
    if (!hit)
        return;
    session_.goToEvent(*hit);
    if (const auto row = query_->rowStartedBy(*hit))
        session_.selectInterval(*row);
    session_.revealSelection();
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
    stop_->setVisible(task_.isRunning() && query_ && query_->hits()->blockCount() > 1);
    if (!query_)
        return;
    const HitSet& hits = *query_->hits();
    const std::size_t count = hits.count();
    if (const std::vector<std::string>& warnings = query_->warnings(); count == 0 && !warnings.empty())
        return showMessage(qt(warnings.front()));
    const auto& selection = session_.selection();
    QString text = count == 0 ? "No hits" : qt(counted(count, "hit"));
    if (selection && hits.contains(selection->event))
        text = qt(groupedNumber(hits.countBefore(selection->event) + 1) + " of " + groupedNumber(count));
    if (task_.isRunning())
        text += QStringLiteral(" so far (%1 %)").arg(static_cast<int>(task_.progress() * 100));
    else if (!isComplete_)
        text += " (stopped)";
    showMessage({});
    status_->setText(text);
}

} // namespace wakeline
