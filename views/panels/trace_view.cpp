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
#include <QComboBox>
#include <QCoreApplication>
#include <QFileInfo>
#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>
#include <QSplitter>
#include <QStackedWidget>
#include <QTabBar>
#include <QTabWidget>

namespace wakeline {
namespace {

/// The first pane takes all that the window gains.
QSplitter* split(Qt::Orientation orientation, QWidget* first, QWidget* second) {
    auto* splitter = new QSplitter(orientation);
    splitter->addWidget(first);
    splitter->addWidget(second);
    splitter->setChildrenCollapsible(false);
    splitter->setStretchFactor(0, 1);
    splitter->setHandleWidth(3);
    return splitter;
}

/// While it lives, it paints in place of the widgets that it watches: a caption on one, and nothing on the
/// others. Hiding them would move the focus and the layout.
class Retoucher : public QObject {
public:
    Retoucher(QWidget& captioned, QString title, QString caption)
        : captioned_(captioned), title_(std::move(title)), caption_(std::move(caption)) {
        leaveOut(captioned);
    }

    void leaveOut(QWidget& widget) {
        widget.installEventFilter(this);
        for (QWidget* one : widget.findChildren<QWidget*>())
            one->installEventFilter(this);
    }

private:
    bool eventFilter(QObject* watched, QEvent* event) override {
        if (event->type() != QEvent::Paint)
            return false;
        auto* widget = static_cast<QWidget*>(watched);
        QPainter painter(widget);
        if (widget->testAttribute(Qt::WA_OpaquePaintEvent))
            painter.fillRect(widget->rect(), widget->palette().window());
        if (widget != &captioned_)
            return true;
        QRect room = widget->rect().adjusted(10, 0, -10, 0);
        QFont font = widget->font();
        for (const auto& [text, colour] :
             {std::pair(title_, QPalette::WindowText), {caption_, QPalette::PlaceholderText}}) {
            font.setBold(colour == QPalette::WindowText);
            painter.setFont(font);
            painter.setPen(widget->palette().color(colour));
            const QString shown = painter.fontMetrics().elidedText(text, Qt::ElideRight, room.width());
            painter.drawText(room, Qt::AlignVCenter, shown);
            room.setLeft(room.left() + painter.fontMetrics().horizontalAdvance(shown) + 16);
        }
        return true;
    }

    const QWidget& captioned_;
    QString title_;
    QString caption_;
};

} // namespace

TraceView::TraceView(Machines machines, unsigned threads, QWidget* parent)
    : QWidget(parent), desk_(std::move(machines), threads), content_(new QWidget), topLine_(new QWidget),
      headline_(plainLabel({}, QPalette::PlaceholderText)), searchBar_(new SearchBar(desk_)),
      overview_(new OverviewStrip(desk_)), timeline_(new TimelineView(desk_)), details_(new QStackedWidget),
      tabs_(new QTabWidget) {
    addTabs();
    auto* top = new QHBoxLayout(topLine_);
    top->setContentsMargins(10, 3, 6, 3);
    headline_->setObjectName("headline");
    headline_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    top->addWidget(headline_, 1);
    for (const std::unique_ptr<Session>& session : desk_.sessions()) {
        auto* progress = new TaskProgress(session->recipes.task());
        connect(progress, &TaskProgress::cancelled, &session->recipes, &TrackRecipes::dropUnfinished);
        top->addWidget(progress);
        details_->addWidget(new DetailsPanel(*session));
    }
    top->addWidget(searchBar_);

    const int line = fontMetrics().height();
    tabs_->setMinimumSize(20 * line, 7 * line);
    details_->setMinimumWidth(12 * line);
    auto* shut = named(new QToolButton, "shutPanels", "Shut the panels");
    shut->setArrowType(Qt::DownArrow);
    shut->setAutoRaise(true);
    shut->setFocusPolicy(Qt::NoFocus);
    shut->setToolTip("Shut the panels (Q)");
    tabs_->setCornerWidget(shut);
    connect(shut, &QToolButton::clicked, this, [this] {
        desk_.panes.setShown(&Panes::State::showsPanels, false);
        emit session().reported("Q, or View > Panels, brings them back.");
    });
    vertical_ = split(Qt::Vertical, timeline_, tabs_);
    horizontal_ = split(Qt::Horizontal, vertical_, details_);
    connect(vertical_, &QSplitter::splitterMoved, this,
            [this] { panelsHeight_ = vertical_->sizes().last(); });
    connect(horizontal_, &QSplitter::splitterMoved, this,
            [this] { detailsWidth_ = horizontal_->sizes().last(); });
    auto* column = new QVBoxLayout(content_);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(topLine_);
    column->addWidget(overview_);
    column->addWidget(horizontal_, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(content_);

    setFocusProxy(timeline_);
    followDesk();
}

void TraceView::addTabs() {
    tabs_->setAccessibleName("Panels");
    tabs_->setDocumentMode(true);
    tabs_->tabBar()->setFocusPolicy(Qt::TabFocus);
    for (const PanelKind* kind : panelKinds) {
        std::size_t count = 0;
        for (const Shared<Trace>& trace : desk_.machines())
            count += kind->count != nullptr ? kind->count(*trace) : 0;
        auto* tab = new QWidget;
        (new QVBoxLayout(tab))->setContentsMargins({});
        tab->setAccessibleName(kind->title + (count == 0 ? QString() : QStringLiteral(" (%1)").arg(count)));
        tabs_->addTab(tab, tab->accessibleName());
    }
    const auto suits = [this](const PanelKind* kind) {
        return kind->suits == nullptr ||
               std::ranges::any_of(desk_.machines(),
                                   [&](const Shared<Trace>& trace) { return kind->suits(*trace); });
    };
    tabs_->setCurrentIndex(static_cast<int>(std::ranges::find_if(panelKinds, suits) - panelKinds.begin()));
    fillCurrentTab();
    connect(tabs_, &QTabWidget::currentChanged, this, &TraceView::fillCurrentTab);
    if (desk_.hasSeveral())
        tabs_->setCornerWidget(makeMachineChooser(), Qt::TopLeftCorner);
}

QWidget* TraceView::makeMachineChooser() {
    constexpr int usualLetters = 14;
    auto* chooser = named(new QComboBox, "machine", "Machine");
    chooser->setToolTip("The machine of the details and of most panels. Findings and SQL have all machines.");
    chooser->setFocusPolicy(Qt::TabFocus);
    chooser->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    chooser->setMinimumContentsLength(usualLetters);
    for (const Shared<Trace>& trace : desk_.machines())
        chooser->addItem(oneLine(qt(trace->machine.name)));
    connect(chooser, &QComboBox::activated, this,
            [this](int machine) { desk_.setCurrent(*desk_.sessions()[machine]); });
    connect(&desk_, &Desk::currentChanged, chooser,
            [this, chooser] { chooser->setCurrentIndex(static_cast<int>(session().machine)); });
    return chooser;
}

void TraceView::followDesk() {
    connect(&desk_, &Desk::currentChanged, this, [this] {
        details_->setCurrentIndex(static_cast<int>(session().machine));
        fillCurrentTab();
        updateHeadline();
    });
    connect(&desk_.panes, &Panes::changed, this, &TraceView::showPanes);
    connect(timeline_, &TimelineView::rangeDragged, this, [this] {
        // Any other panel was chosen by the user, who may well be dragging for its sake.
        const Panes::State& panes = desk_.panes.state();
        if (panes.showsPanels && (panes.panel.empty() || panes.panel == findingsPanel.title))
            desk_.panes.showPanel(selectionPanel.title);
    });
    connect(tabs_, &QTabWidget::currentChanged, this, [this](int tab) {
        if (desk_.panes.state().panel != panelKinds.at(tab)->title)
            desk_.panes.showPanel(panelKinds.at(tab)->title);
    });
    connect(searchBar_, &SearchBar::dismissed, timeline_, qOverload<>(&QWidget::setFocus));
    for (const auto signal : {&Selection::rangeChanged, &Selection::tracksChanged})
        desk_.connectEach(&Session::selection, signal, this, [this] { updateHeadline(); });
    updateHeadline();
}

TraceView::~TraceView() {
    delete content_; // the views refer to the session, which as a member would otherwise go first
}

DetailsPanel& TraceView::details() const {
    return *static_cast<DetailsPanel*>(details_->currentWidget());
}

void TraceView::showRange(TimeRange range) {
    if (const TimeRange bounds = desk_.navigator.bounds(); bounds.touches(range))
        desk_.navigator.show({std::max(bounds.start, range.start), std::min(bounds.end, range.end)});
}

void TraceView::showPanel(const PanelKind& kind) {
    tabs_->setCurrentIndex(std::ranges::find(panelKinds, &kind) - panelKinds.begin());
    desk_.panes.showPanel(kind.title);
    QWidget* panel = fillCurrentTab();
    auto* table = panel->findChild<TableView*>();
    (table != nullptr && panel->focusProxy() == nullptr ? table : panel)->setFocus();
}

QWidget* TraceView::fillCurrentTab() {
    const PanelKind& kind = *panelKinds.at(tabs_->currentIndex());
    Session& owner = kind.isShared ? desk_.first() : session();
    QLayout* layout = tabs_->currentWidget()->layout();
    QWidget*& panel = panels_[{tabs_->currentIndex(), owner.machine}];
    if (panel == nullptr)
        layout->addWidget(panel = kind.make(owner));
    // At once, since the layout would show a new one only later.
    for (int at = 0; at < layout->count(); ++at)
        layout->itemAt(at)->widget()->setVisible(layout->itemAt(at)->widget() == panel);
    return panel;
}

void TraceView::showEvent(QShowEvent* /*event*/) {
    showPanes();
}

void TraceView::resizeEvent(QResizeEvent* /*event*/) {
    sizePanes();
}

void TraceView::showPanes() {
    // The first panel must be shown once, since that starts the search for findings.
    if (!isVisible())
        return;
    const Panes::State panes = desk_.panes.state();
    for (const auto& [pane, isShown] : std::initializer_list<std::pair<QWidget*, bool>>{
             {overview_, panes.showsOverview}, {tabs_, panes.showsPanels}, {details_, panes.showsDetails}}) {
        if (!isShown && (pane == focusWidget() || pane->isAncestorOf(focusWidget())))
            timeline_->setFocus();
        pane->setVisible(isShown);
    }
    if (const auto* kind = std::ranges::find(panelKinds, panes.panel, &PanelKind::title);
        kind != panelKinds.end())
        tabs_->setCurrentIndex(static_cast<int>(kind - panelKinds.begin()));
    sizePanes();
}

void TraceView::sizePanes() {
    const int line = fontMetrics().height();
    // Unless the user says otherwise, the tracks get half of the window.
    const int room =
        height() - topLine_->sizeHint().height() - (overview_->isHidden() ? 0 : overview_->maximumHeight());
    const int spare =
        room - timeline_->currentLayout().rulerHeight - vertical_->handleWidth() - window()->height() / 2;
    const int panels = panelsHeight_.value_or(std::clamp(spare, tabs_->minimumHeight(), 18 * line));
    const int details = detailsWidth_.value_or(std::clamp(width() / 4, 20 * line, 25 * line));
    vertical_->setSizes({std::max(1, room - panels - vertical_->handleWidth()), panels});
    horizontal_->setSizes({std::max(1, width() - details - horizontal_->handleWidth()), details});
}

QVariantList TraceView::paneSizes() const {
    const Panes::State& panes = desk_.panes.state();
    return {panes.showsPanels ? panelsHeight_.value_or(-1) : 0,
            panes.showsDetails ? detailsWidth_.value_or(-1) : 0};
}

void TraceView::setPaneSizes(const QVariantList& sizes) {
    if (sizes.size() != 2)
        return;
    for (const auto& [size, chosen, pane] :
         {std::tuple(sizes[0].toInt(), &panelsHeight_, &Panes::State::showsPanels),
          {sizes[1].toInt(), &detailsWidth_, &Panes::State::showsDetails}}) {
        *chosen = size > 0 ? std::optional(size) : std::nullopt;
        desk_.panes.setShown(pane, size != 0);
    }
    sizePanes();
}

void TraceView::poseFor(const std::function<void()>& paint) {
    QStringList phrases = headlinePhrases();
    if (const Search::Query& search = session().search.query(); !search.text.empty())
        phrases << (search.filters ? "filter: " : "search: ") + oneLine(qt(search.text));
    if (const std::string& filter = desk_.tracks.options().filter; !filter.empty())
        phrases << "tracks: " + oneLine(qt(filter));
    const QString path = qt(desk_.first().trace().path);
    Retoucher retoucher(*topLine_, path == "-" ? "standard input" : oneLine(QFileInfo(path).fileName()),
                        phrases.join(QStringLiteral("  ·  ")));
    for (QScrollBar* bar : findChildren<QScrollBar*>())
        retoucher.leaveOut(*bar);
    retoucher.leaveOut(*timeline_->findChild<QLineEdit*>());
    retoucher.leaveOut(*tabs_->cornerWidget());
    QEvent leave(QEvent::Leave);
    QCoreApplication::sendEvent(timeline_->viewport(), &leave);
    paint();
}

bool TraceView::showsAllMachines() const {
    return panelKinds.at(tabs_->currentIndex())->isShared;
}

void TraceView::exportTable() {
    for (TableView* table : tabs_->currentWidget()->findChildren<TableView*>()) {
        if (table->isVisible())
            return table->exportRows();
    }
    emit session().reported("This panel has no table to export.");
}

QStringList TraceView::headlinePhrases() const {
    const Trace& trace = session().trace();
    const Clock& clock = trace.clock();
    QStringList phrases;
    if (desk_.hasSeveral())
        phrases << oneLine(qt(trace.machine.name));
    if (const auto range = session().selection.range()) {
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
    if (!session().selection.nodes().empty())
        phrases << qt(counted(session().selection.nodes().size(), "track") + " selected");
    return phrases;
}

void TraceView::updateHeadline() {
    QStringList phrases = headlinePhrases();
    if (session().selection.range())
        phrases << "Ctrl+E exports it";
    headline_->setText(phrases.join(QStringLiteral("  ·  ")));
}

void TraceView::keyPressEvent(QKeyEvent* event) {
    // These are not shortcuts, because text fields and tables have their own use for them.
    if (event->key() == Qt::Key_Escape) {
        for (const std::unique_ptr<Session>& session : desk_.sessions()) {
            session->selection.select(std::nullopt);
            session->selection.setRange(std::nullopt);
            session->selection.setTracks({});
            session->tour.leave();
        }
    } else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        session().search.step(event->modifiers().testFlag(Qt::ShiftModifier) ? -1 : 1);
    } else {
        QWidget::keyPressEvent(event);
    }
}

} // namespace wakeline
