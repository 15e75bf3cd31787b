#include "app/window/loading_screen.h"

#include "views/common/plain_label.h"
#include "views/common/task_progress.h"
#include "views/panels/trace_view.h"

#include <QBoxLayout>
#include <QLineEdit>
#include <QShortcut>

namespace wakeline {
namespace {

/// The first bytes of a file may lack some events of their own time, so ids can differ.
std::optional<EventId> sameEventIn(const Trace& whole, const Trace& beginning, EventId event) {
    const auto traitsOf = [](const Trace& trace, EventId id) {
        return std::tuple(trace.origin(id).cpu, trace.events.tid(id),
                          trace.source->typeName(trace.events.type(id)));
    };
    const Timestamp time = beginning.events.time(event);
    std::size_t twinsBefore = 0;
    for (EventId id = beginning.events.firstFrom(time); id < event; ++id)
        twinsBefore += traitsOf(beginning, id) == traitsOf(beginning, event) ? 1 : 0;
    const EventRange sameTime = whole.events.within({time, time});
    for (EventId id = sameTime.first; id < sameTime.last; ++id) {
        if (traitsOf(whole, id) == traitsOf(beginning, event) && twinsBefore-- == 0)
            return id;
    }
    return std::nullopt;
}

} // namespace

LoadingScreen::LoadingScreen(BackgroundTask& task)
    : label_(plainLabel()), strip_(new QWidget), escape_(new QShortcut(QKeySequence::Cancel, this, this,
                                                                       [this, &task] {
                                                                           task.cancel();
                                                                           emit cancelled();
                                                                       })),
      layout_(new QVBoxLayout(this)) {
    auto* progress = new TaskProgress(task);
    progress->setObjectName("loadProgress");
    progress->setFixedWidth(360);
    connect(&task, &BackgroundTask::runningChanged, progress,
            &QWidget::show); // at once: the screen has nothing else
    connect(progress, &TaskProgress::cancelled, this, &LoadingScreen::cancelled);
    label_->setObjectName("loadLabel");
    auto* row = new QHBoxLayout(strip_);
    row->setContentsMargins(10, 4, 10, 4);
    row->addWidget(label_, 1);
    row->addWidget(progress);
    layout_->setContentsMargins({});
    layout_->setSpacing(0);
    layout_->addWidget(strip_);
    placeProgress();
}

/// Below the beginning, so that the timeline does not move when it goes.
void LoadingScreen::placeProgress() {
    layout_->setAlignment(strip_, view_ != nullptr ? Qt::Alignment() : Qt::AlignCenter);
    label_->setSizePolicy(view_ != nullptr ? QSizePolicy::Ignored : QSizePolicy::Preferred,
                          QSizePolicy::Preferred);
    escape_->setEnabled(view_ == nullptr); // the timeline has its own use for the key
    setFocusProxy(view_);
}

void LoadingScreen::reset(const QString& fileName) {
    delete std::exchange(view_, nullptr);
    label_->setText("Opening " + fileName + QStringLiteral("…"));
    placeProgress();
}

TraceView& LoadingScreen::showBeginning(const std::shared_ptr<const Trace>& beginning, unsigned threads) {
    view_ = new TraceView({beginning}, threads, this);
    layout_->insertWidget(0, view_, 1);
    view_->show();
    untouched_ = Workspace::of(view_->desk());
    label_->setText("The rest of the trace is still loading. Findings, rankings and totals are not final.");
    placeProgress();
    return *view_;
}

QWidget* LoadingScreen::carryOver(TraceView& whole) const {
    if (view_ == nullptr)
        return &whole;
    Desk& desk = whole.desk();
    if (const Workspace touched = Workspace::of(view_->desk()); touched.json() != untouched_.json()) {
        Workspace carried = Workspace::of(desk).withChanges(untouched_, touched);
        carried.view = touched.view;
        carried.selection = touched.selection;
        if (const std::optional<EventId> event = touched.selection.event)
            carried.selection.event = sameEventIn(desk.first().trace(), view_->session().trace(), *event);
        carried.applyTo(desk);
    }
    whole.setPaneSizes(view_->paneSizes());
    // Text that is being typed is in no workspace yet.
    const auto* typing = qobject_cast<const QLineEdit*>(view_->focusWidget());
    auto* edit = typing != nullptr && !typing->objectName().isEmpty()
                     ? whole.findChild<QLineEdit*>(typing->objectName())
                     : nullptr;
    if (edit == nullptr)
        return &whole;
    edit->setText(typing->text());
    edit->setCursorPosition(typing->cursorPosition());
    return edit;
}

} // namespace wakeline
