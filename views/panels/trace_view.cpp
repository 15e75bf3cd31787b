#include "views/panels/trace_view.h"

#include "model/base/text.h"
#include "views/common/plain_label.h"
#include "views/common/task_progress.h"
#include "views/common/wording.h"
#include "views/panels/bookmarks_panel.h"
#include "views/panels/compare_panel.h"
#include "views/panels/details_panel.h"
#include "views/panels/events_panel.h"
#include "views/panels/health_panel.h"
#include "views/panels/pairs_panel.h"
#include "views/panels/search_bar.h"
#include "views/panels/selection_panel.h"
#include "views/panels/sql_panel.h"
#include "views/panels/waits_panel.h"
#include "views/timeline/overview_strip.h"
#include "views/timeline/timeline_view.h"

#include <QBoxLayout>
#include <QKeyEvent>
#include <QSplitter>
#include <QTabBar>
#include <QTabWidget>

namespace wakeline {
namespace {

/// The first part takes all that the window gains. The second starts at `secondSize`.
QSplitter* split(Qt::Orientation orientation, QWidget* first, QWidget* second, int secondSize) {
    auto* splitter = new QSplitter(orientation);
    splitter->addWidget(first);
    splitter->addWidget(second);
    splitter->setCollapsible(0, false);
    splitter->setStretchFactor(0, 1);
    splitter->setSizes({1, secondSize});
    splitter->setHandleWidth(3);
    return splitter;
}

} // namespace

TraceView::TraceView(std::shared_ptr<const Trace> trace, unsigned threads, QWidget* parent)
    : QWidget(parent), session_(std::move(trace), threads), content_(new QWidget),
      headline_(plainLabel({}, QPalette::PlaceholderText)), searchBar_(new SearchBar(session_)),
      timeline_(new TimelineView(session_)), details_(new DetailsPanel(session_)), tabs_(new QTabWidget) {
    const auto warnings = std::ranges::count_if(session_.trace().diagnostics.list(), &Diagnostic::isWarning);
    tabs_->setAccessibleName("Panels");
    tabs_->setDocumentMode(true);
    tabs_->tabBar()->setFocusPolicy(Qt::TabFocus);
    // In the order of Tab.
    for (const QString& title :
         QStringList{"Worst waits", "Events", "Selection", "Pairs", "SQL", "Compare", "Bookmarks",
                     warnings == 0 ? "Trace health" : QStringLiteral("Trace health (%1)").arg(warnings)}) {
        auto* page = new QWidget;
        (new QVBoxLayout(page))->setContentsMargins({});
        page->setAccessibleName(title);
        tabs_->addTab(page, title);
    }
    if (!session_.trace().hasSwitches)
        tabs_->setCurrentIndex(static_cast<int>(Tab::Events));
    fillCurrentTab();
    connect(tabs_, &QTabWidget::currentChanged, this, &TraceView::fillCurrentTab);

    auto* top = new QHBoxLayout;
    top->setContentsMargins(10, 4, 6, 4);
    headline_->setObjectName("headline");
    headline_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    top->addWidget(headline_, 1);
    auto* progress = new TaskProgress(session_.recipes().task());
    connect(progress, &TaskProgress::cancelled, &session_.recipes(), &TrackRecipes::dropUnfinished);
    top->addWidget(progress);
    top->addWidget(searchBar_);

    const int line = fontMetrics().height();
    // On a small screen the timeline must keep most of the room.
    const QSize room = window()->size();
    vertical_ = split(Qt::Vertical, timeline_, tabs_, std::min(line * 18, room.height() / 3));
    horizontal_ = split(Qt::Horizontal, vertical_, details_, std::min(line * 25, room.width() / 4));
    auto* column = new QVBoxLayout(content_);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addLayout(top);
    column->addWidget(new OverviewStrip(session_));
    column->addWidget(horizontal_, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(content_);

    setFocusProxy(timeline_);
    connect(searchBar_, &SearchBar::dismissed, timeline_, qOverload<>(&QWidget::setFocus));
    connect(&session_, &Session::windowChanged, this, &TraceView::updateHeadline);
    connect(&session_, &Session::tracksChanged, this, &TraceView::updateHeadline);
    updateHeadline();
}

TraceView::~TraceView() {
    delete content_; // the views refer to the session, which as a member would otherwise go first
}

void TraceView::showRange(TimeRange range) {
    if (const TimeRange bounds = session_.viewport().bounds(); bounds.touches(range))
        session_.show({std::max(bounds.start, range.start), std::min(bounds.end, range.end)});
    timeline_->updateAbsentThreads(); // at once, for the first picture
}

void TraceView::showTab(Tab tab) {
    tabs_->setCurrentIndex(static_cast<int>(tab));
    if (vertical_->sizes().last() == 0)
        vertical_->setSizes({2 * height() / 3, height() / 3});
    QWidget* panel = tabs_->currentWidget()->layout()->itemAt(0)->widget();
    auto* table = panel->findChild<TableView*>();
    (table != nullptr && panel->focusProxy() == nullptr ? table : panel)->setFocus();
}

void TraceView::fillCurrentTab() {
    QLayout* layout = tabs_->currentWidget()->layout();
    if (layout->count() != 0)
        return;
    switch (static_cast<Tab>(tabs_->currentIndex())) {
    case Tab::Waits: return layout->addWidget(new WaitsPanel(session_));
    case Tab::Events: return layout->addWidget(new EventsPanel(session_));
    case Tab::Pairs: return layout->addWidget(new PairsPanel(session_));
    case Tab::Sql: return layout->addWidget(new SqlPanel(session_));
    case Tab::Selection: return layout->addWidget(new SelectionPanel(session_));
    case Tab::Compare: return layout->addWidget(new ComparePanel(session_));
    case Tab::Bookmarks: return layout->addWidget(new BookmarksPanel(session_));
    case Tab::Health: return layout->addWidget(new HealthPanel(session_));
    }
}

QVariantList TraceView::paneSizes() const {
    return {vertical_->sizes().last(), horizontal_->sizes().last()};
}

void TraceView::setPaneSizes(const QVariantList& sizes) {
    if (sizes.size() != 2)
        return;
    vertical_->setSizes({1, sizes[0].toInt()});
    horizontal_->setSizes({1, sizes[1].toInt()});
}

void TraceView::exportTable() {
    for (TableView* table : tabs_->currentWidget()->findChildren<TableView*>()) {
        if (table->isVisible())
            return table->exportRows();
    }
    emit session_.reported("This panel has no table to export.");
}

void TraceView::updateHeadline() {
    const Trace& trace = session_.trace();
    const Clock& clock = trace.clock();
    QStringList parts;
    if (const auto window = session_.window()) {
        parts << qt("Window of " + clock.exactDuration(window->length()) + " from " +
                    clock.timeWithUnit(window->start))
              << qt(counted(trace.events.within(*window).size(), "event"));
    } else {
        const std::string length = clock.roundedDuration(trace.loadedTimes().length());
        parts << qt(trace.part ? "A part: " + length + " of " + clock.roundedDuration(trace.times.length())
                               : length)
              << qt(counted(trace.cpus.size(), "CPU")) << qt(counted(trace.threads.size() - 1, "thread"))
              << qt(counted(trace.events.within(trace.loadedTimes()).size(), "event"));
    }
    if (session_.tracks().size() != 0)
        parts << qt(counted(session_.tracks().size(), "track") + " selected");
    if (session_.window())
        parts << "Ctrl+E exports it";
    headline_->setText(parts.join(QStringLiteral("  ·  ")));
}

void TraceView::keyPressEvent(QKeyEvent* event) {
    // These are not shortcuts, because text fields and tables have their own use for them.
    if (event->key() == Qt::Key_Escape) {
        session_.select(std::nullopt);
        session_.setWindow(std::nullopt);
        session_.setTracks({});
    } else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        searchBar_->step(event->modifiers().testFlag(Qt::ShiftModifier) ? -1 : 1);
    } else {
        QWidget::keyPressEvent(event);
    }
}

} // namespace wakeline
