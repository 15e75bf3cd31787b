#include "views/panels/trace_view.h"

#include "model/base/text.h"
#include "views/common/plain_label.h"
#include "views/common/task_progress.h"
#include "views/common/wording.h"
#include "views/panels/details_panel.h"
#include "views/panels/search_bar.h"
#include "views/tables/table_view.h"
#include "views/timeline/overview_strip.h"
#include "views/timeline/timeline_view.h"

#include <QBoxLayout>
#include <QKeyEvent>
#include <QSplitter>
#include <QTabBar>
#include <QTabWidget>

namespace wakeline {
namespace {

/// The first pane takes all that the window gains. The second starts at `secondSize`.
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
    tabs_->setAccessibleName("Panels");
    tabs_->setDocumentMode(true);
    tabs_->tabBar()->setFocusPolicy(Qt::TabFocus);
    const Trace& opened = session_.trace();
    for (const PanelKind* kind : panelKinds) {
        const std::size_t count = kind->count != nullptr ? kind->count(opened) : 0;
        auto* tab = new QWidget;
        (new QVBoxLayout(tab))->setContentsMargins({});
        tab->setAccessibleName(kind->title + (count == 0 ? QString() : QStringLiteral(" (%1)").arg(count)));
        tabs_->addTab(tab, tab->accessibleName());
    }
    tabs_->setCurrentIndex(std::ranges::find_if(panelKinds,
                                                [&](const PanelKind* kind) {
                                                    return kind->suits == nullptr || kind->suits(opened);
                                                }) -
                           panelKinds.begin());
    fillCurrentTab();
    connect(tabs_, &QTabWidget::currentChanged, this, &TraceView::fillCurrentTab);

    auto* top = new QHBoxLayout;
    top->setContentsMargins(10, 4, 6, 4);
    headline_->setObjectName("headline");
    headline_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    top->addWidget(headline_, 1);
    auto* progress = new TaskProgress(session_.recipes.task());
    connect(progress, &TaskProgress::cancelled, &session_.recipes, &TrackRecipes::dropUnfinished);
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
    connect(&session_.panes, &Panes::changed, this, [this] {
        for (int tab = 0; tab < tabs_->count(); ++tab) {
            if (panelKinds.at(tab)->title == session_.panes.state().panel)
                tabs_->setCurrentIndex(tab);
        }
    });
    connect(tabs_, &QTabWidget::currentChanged, this,
            [this](int tab) { session_.panes.showPanel(panelKinds.at(tab)->title); });
    connect(searchBar_, &SearchBar::dismissed, timeline_, qOverload<>(&QWidget::setFocus));
    connect(&session_.selection, &Selection::rangeChanged, this, &TraceView::updateHeadline);
    connect(&session_.selection, &Selection::tracksChanged, this, &TraceView::updateHeadline);
    updateHeadline();
}

TraceView::~TraceView() {
    delete content_; // the views refer to the session, which as a member would otherwise go first
}

void TraceView::showRange(TimeRange range) {
    if (const TimeRange bounds = session_.navigator.bounds(); bounds.touches(range))
        session_.navigator.show({std::max(bounds.start, range.start), std::min(bounds.end, range.end)});
    timeline_->updateAbsentThreads(); // at once, for the first picture
}

void TraceView::showPanel(const PanelKind& kind) {
    tabs_->setCurrentIndex(std::ranges::find(panelKinds, &kind) - panelKinds.begin());
    if (vertical_->sizes().last() == 0)
        vertical_->setSizes({2 * height() / 3, height() / 3});
    QWidget* panel = tabs_->currentWidget()->layout()->itemAt(0)->widget();
    auto* table = panel->findChild<TableView*>();
    (table != nullptr && panel->focusProxy() == nullptr ? table : panel)->setFocus();
}

void TraceView::fillCurrentTab() {
    if (QLayout* layout = tabs_->currentWidget()->layout(); layout->count() == 0) {
        QWidget* panel = panelKinds.at(tabs_->currentIndex())->make(session_);
        layout->addWidget(panel);
        panel->show(); // the layout would do so only later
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
    QStringList phrases;
    if (const auto range = session_.selection.range()) {
        phrases << qt("Window of " + clock.exactDuration(range->length()) + " from " +
                      clock.timeWithUnit(range->start))
                << qt(counted(trace.events.within(*range).size(), "event"));
    } else {
        const std::string length = clock.roundedDuration(trace.loadedTimes().length());
        phrases << qt(trace.part ? "A part: " + length + " of " + clock.roundedDuration(trace.times.length())
                      : trace.isBeginning ? "So far: " + length
                                          : length)
                << qt(counted(trace.cpus.size(), "CPU")) << qt(counted(trace.threads.size() - 1, "thread"))
                << qt(counted(trace.events.within(trace.loadedTimes()).size(), "event"));
    }
    if (session_.selection.nodes().size() != 0)
        phrases << qt(counted(session_.selection.nodes().size(), "track") + " selected");
    if (session_.selection.range())
        phrases << "Ctrl+E exports it";
    headline_->setText(phrases.join(QStringLiteral("  ·  ")));
}

void TraceView::keyPressEvent(QKeyEvent* event) {
    // These are not shortcuts, because text fields and tables have their own use for them.
    if (event->key() == Qt::Key_Escape) {
        session_.selection.select(std::nullopt);
        session_.selection.setRange(std::nullopt);
        session_.selection.setTracks({});
        session_.tour.leave();
    } else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        session_.search.step(event->modifiers().testFlag(Qt::ShiftModifier) ? -1 : 1);
    } else {
        QWidget::keyPressEvent(event);
    }
}

} // namespace wakeline
