#include "views/panels/search_bar.h"

#include "model/query/search.h"
#include "model/text.h"
#include "views/widgets/plain_label.h"
#include "views/wording.h"

#include <QComboBox>
#include <QHBoxLayout>
#include <QKeyEvent>
#include <QLineEdit>
#include <QToolButton>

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
    : QWidget(parent), session_(session), text_(new QLineEdit), scope_(new QComboBox),
      status_(plainLabel({}, QPalette::PlaceholderText)), stop_(makeButton("Stop", "Stop searching")),
      task_(session.threads()) {
    text_->setObjectName("searchText");
    text_->setPlaceholderText("Search threads, spans and events  ( / )");
    text_->setClearButtonEnabled(true);
    text_->setMinimumWidth(fontMetrics().horizontalAdvance(text_->placeholderText()) + 50);
    text_->installEventFilter(this);
    scope_->setObjectName("searchScope");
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
    for (QWidget* widget : std::initializer_list<QWidget*>{status_, stop_, text_, scope_, previous, next})
        layout->addWidget(widget);

    typingTimer_.setSingleShot(true);
    typingTimer_.setInterval(typingDelayMs);
    streamTimer_.setInterval(streamIntervalMs);
    connect(text_, &QLineEdit::textChanged, &typingTimer_, qOverload<>(&QTimer::start));
    connect(&typingTimer_, &QTimer::timeout, this, &SearchBar::restart);
    connect(scope_, &QComboBox::currentIndexChanged, this, &SearchBar::restart);
    connect(&streamTimer_, &QTimer::timeout, this, &SearchBar::publish);
    connect(previous, &QToolButton::clicked, this, [this] { step(-1); });
    connect(next, &QToolButton::clicked, this, [this] { step(1); });
    connect(stop_, &QToolButton::clicked, &task_, &BackgroundTask::cancel);
    connect(&task_, &BackgroundTask::failed, &session, &Session::failed);
    connect(&task_, &BackgroundTask::runningChanged, this, [this] {
        task_.isRunning() ? streamTimer_.start() : streamTimer_.stop();
        publish();
    });
    connect(&session, &Session::selectionChanged, this, &SearchBar::updateStatus);
}

void SearchBar::activate() {
    text_->setFocus();
    text_->selectAll();
}

bool SearchBar::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() != QEvent::KeyPress)
        return QWidget::eventFilter(watched, event);
    const auto* key = static_cast<QKeyEvent*>(event);
    if (key->key() == Qt::Key_Return || key->key() == Qt::Key_Enter) {
        step(key->modifiers().testFlag(Qt::ShiftModifier) ? -1 : 1);
        return true;
    }
    if (key->key() == Qt::Key_Escape) {
        task_.cancel();
        emit dismissed();
        return true;
    }
    return false;
}

void SearchBar::restart() {
    typingTimer_.stop();
    pendingStep_ = 0;
    isComplete_ = false;
    hits_ = text_->text().isEmpty() ? nullptr : std::make_shared<HitSet>(session_.trace().events.size());
    if (!hits_) {
        task_.cancel();
        return publish();
    }
    task_.start(
        [trace = session_.sharedTrace(), hits = hits_, text = text_->text().toStdString(),
         scope = scopes[static_cast<std::size_t>(scope_->currentIndex())].second](Job& job) {
            search(*trace, text, scope, *hits, job);
            return true;
        },
        [this](bool isComplete) {
            isComplete_ = isComplete;
            updateStatus();
        });
}

void SearchBar::publish() {
    session_.setHits(hits_);
    if (pendingStep_ != 0)
        step(std::exchange(pendingStep_, 0));
    updateStatus();
}

void SearchBar::step(int direction) {
    if (typingTimer_.isActive())
        restart();
    if (!hits_)
        return;
    const EventTable& events = session_.trace().events;
    const auto& selection = session_.selection();
    const EventId here = selection ? selection->event : events.firstFrom(session_.visible().start);
    auto hit = direction > 0 ? hits_->firstIn({selection ? here + 1 : here, events.size()})
                             : hits_->lastIn({0, here});
    // Until the search ends, the nearest hit may not be among those found. Small traces are not worth the
    // risk.
    if (task_.isRunning() && (!hit || hits_->blockCount() == 1)) {
        pendingStep_ = direction;
        return;
    }
    if (!hit)
        hit = direction > 0 ? hits_->firstIn({0, events.size()}) : hits_->lastIn({0, events.size()});
    if (hit) {
        session_.goToEvent(*hit);
        session_.revealSelection();
    }
}

void SearchBar::updateStatus() {
    stop_->setVisible(task_.isRunning() && hits_ && hits_->blockCount() > 1);
    if (!hits_)
        return status_->clear();
    const std::size_t count = hits_->count();
    const auto& selection = session_.selection();
    QString text = count == 0 ? "No hits" : qt(counted(count, "hit"));
    if (selection && hits_->contains(selection->event))
        text = qt(groupedNumber(hits_->countBefore(selection->event) + 1) + " of " + groupedNumber(count));
    if (task_.isRunning())
        text += QStringLiteral(" so far (%1 %)").arg(static_cast<int>(task_.progress() * 100));
    else if (!isComplete_)
        text += " (stopped)";
    status_->setText(text);
}

} // namespace wakeline
