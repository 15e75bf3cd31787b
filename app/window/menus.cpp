#include "app/window/menus.h"

#include "app/window/cache_dialog.h"
#include "app/window/help_dialogs.h"
#include "app/window/main_window.h"
#include "views/common/wording.h"
#include "views/panels/details_panel.h"
#include "views/panels/search_bar.h"
#include "views/panels/trace_view.h"
#include "views/timeline/timeline_view.h"
#include "views/timeline/track_commands.h"
#include "views/tracks/track_kinds.h"

#include <QActionGroup>
#include <QClipboard>
#include <QFile>
#include <QGuiApplication>
#include <QMenuBar>

namespace wakeline {
namespace {

class MenuBuilder {
public:
    MenuBuilder(MainWindow& window, Settings* settings) : window_(window), settings_(settings) {}

    MenuActions build() {
        addFileMenu();
        actions_.needWholeTrace = std::exchange(actions_.needTrace, {});
        addViewMenu();
        addTracksMenu();
        addNavigateMenu();
        addAnalyzeMenu();
        menu_ = window_.menuBar()->addMenu("&Help");
        add("&Keys and Mouse", {"?", "F1"}, [window = &window_] { showKeys(window->menuBar()); });
        add("&About Wakeline", {}, [window = &window_] { showAbout(window); });
        return actions_;
    }

private:
    QAction* add(const QString& text, const QStringList& keys, const std::function<void()>& run) {
        QAction* action = menu_->addAction(text);
        action->setShortcuts(QList<QKeySequence>(keys.begin(), keys.end()));
        QObject::connect(action, &QAction::triggered, &window_, run);
        return action;
    }

    QAction* addForTrace(const QString& text, const QStringList& keys,
                         const std::function<void(TraceView&)>& run) {
        actions_.needTrace << add(text, keys, [window = &window_, run] { run(*window->traceView()); });
        return actions_.needTrace.last();
    }

    void addFileMenu() {
        MainWindow* window = &window_;
        menu_ = window_.menuBar()->addMenu("&File");
        add(QStringLiteral("&Open…"), {"Ctrl+O"}, [window] { window->showOpenDialog(); });
        QMenu* recent = menu_->addMenu("Open &Recent");
        QObject::connect(menu_, &QMenu::aboutToShow, window, [recent, window, settings = settings_] {
            recent->clear();
            for (const QString& path : settings != nullptr ? settings->recentFiles() : QStringList())
                recent->addAction(menuText(path), window,
                                  [window, path] { window->open(QFile::encodeName(path).toStdString()); });
            recent->setEnabled(!recent->isEmpty());
        });
        add("Open the &Sample", {}, [window] { window->openSample(); });
        add(QStringLiteral("Recor&d…"), {"Ctrl+Shift+R"}, [window] { window->showRecordDialog(); });
        menu_->addSeparator();
        addForTrace(QStringLiteral("&Add a Trace…"), {"Ctrl+Shift+O"},
                    [window](TraceView&) { window->showAddDialog(); });
        addForTrace(QStringLiteral("Line &Up the Traces…"), {},
                    [window](TraceView&) { window->showLineUpDialog(); });
        addForTrace("Line Up &by the Selected Events", {"L"},
                    [window](TraceView&) { window->lineUpSelection(); });
        menu_->addSeparator();
        addForTrace("Re&load", {"Ctrl+R"}, [window](TraceView&) { window->reload(); });
        addForTrace(QStringLiteral("Load a &Part…"), {}, [window](TraceView&) { window->offerPart(); });
        addForTrace(QStringLiteral("Sy&mbols…"), {}, [window](TraceView&) { window->showSymbolsDialog(); });
        menu_->addSeparator();
        actions_.onTimeline << addForTrace(QStringLiteral("&Export…"), {"Ctrl+E"}, [window](TraceView& view) {
            window->saver().exportWithDialog(view);
        });
        addForTrace(QStringLiteral("Export This &Table…"), {"Ctrl+Shift+E"},
                    [](TraceView& view) { view.exportTable(); });
        addForTrace(QStringLiteral("Save the Wi&ndow as a Trace…"), {},
                    [window](TraceView& view) { window->saver().saveCut(view); });
        addForTrace(QStringLiteral("Sa&ve a Report…"), {},
                    [window](TraceView& view) { window->saver().saveReport(view); });
        addForTrace(QStringLiteral("Save the View as an &Image…"), {"Ctrl+Shift+S"},
                    [window](TraceView& view) { window->saver().saveImage(view); });
        addForTrace("Cop&y the View as an Image", {"Ctrl+Shift+C"}, [](TraceView& view) {
            view.poseFor([&] { QGuiApplication::clipboard()->setImage(view.grab().toImage()); });
            emit view.session().reported("The view was copied.");
        });
        menu_->addSeparator();
        addForTrace(QStringLiteral("Save &Workspace…"), {"Ctrl+S"},
                    [window](TraceView& view) { window->saver().saveWorkspace(view); });
        addForTrace(QStringLiteral("Apply Wor&kspace…"), {},
                    [window](TraceView&) { window->showWorkspaceDialog(); });
        menu_->addSeparator();
        add(QStringLiteral("Inde&x Cache…"), {},
            [window] { showCacheDialog(window, window->cachePolicy()); });
        menu_->addSeparator();
        addForTrace("&Close", {"Ctrl+W"}, [window](TraceView&) { window->closeTrace(); });
        add("&Quit", {"Ctrl+Q"}, [window] { window->close(); });
    }

    void addViewMenu() {
        menu_ = window_.menuBar()->addMenu("&View");
        addForTrace("Zoom &In", {"W", "+", "="}, [](TraceView& view) { view.timeline().zoomBy(1); });
        addForTrace("Zoom &Out", {"S", "-"}, [](TraceView& view) { view.timeline().zoomBy(-1); });
        addForTrace("Pan &Left", {"A"}, [](TraceView& view) { view.timeline().panBy(-1); });
        addForTrace("Pan &Right", {"D"}, [](TraceView& view) { view.timeline().panBy(1); });
        actions_.onTimeline << addForTrace("&Fit the Selection", {"F"},
                                           [](TraceView& view) { view.session().selection.fit(); });
        actions_.onTimeline << addForTrace("&Whole Trace", {"0"}, [](TraceView& view) {
            view.session().navigator.jumpTo(view.session().navigator.bounds());
        });
        menu_->addSeparator();
        addPaneSwitch("O&verview", "Shift+Q", &Panes::State::showsOverview);
        addPaneSwitch("&Panels", "Q", &Panes::State::showsPanels);
        addPaneSwitch("&Details", "E", &Panes::State::showsDetails);
        if (settings_ == nullptr)
            return;

        menu_->addSeparator();
        menu_ = menu_->addMenu("T&heme");
        auto* group = new QActionGroup(menu_);
        for (const auto& [name, choice] : {std::pair("Follow the D&esktop", ThemeChoice::Desktop),
                                           {"&Light", ThemeChoice::Light},
                                           {"&Dark", ThemeChoice::Dark}}) {
            QAction* action = group->addAction(
                add(name, {}, [settings = settings_, theme = choice] { settings->setTheme(theme); }));
            action->setCheckable(true);
            action->setChecked(settings_->theme() == choice);
        }
    }

    void addPaneSwitch(const QString& text, const QString& key, bool Panes::State::*pane) {
        QAction* action = addForTrace(text, {key}, [pane](TraceView& view) {
            view.session().panes.setShown(pane, !(view.session().panes.state().*pane));
        });
        action->setCheckable(true);
        QObject::connect(menu_, &QMenu::aboutToShow, action, [action, pane, window = &window_] {
            action->setChecked(window->traceView() != nullptr &&
                               window->traceView()->session().panes.state().*pane);
        });
    }

    void addForChosenTracks(const QString& text, const QString& key,
                            const std::function<void(Session&, std::span<TrackNode* const>)>& run) {
        addForTrace(text, {key},
                    [run](TraceView& view) { run(view.session(), chosenTracks(view.session())); });
    }

    void addTracksMenu() {
        menu_ = window_.menuBar()->addMenu("&Tracks");
        addForTrace("&Filter Tracks", {"T"}, [](TraceView& view) { view.timeline().focusFilter(); });
        menu_->addSeparator();
        addForChosenTracks("&Pin or Unpin the Selected Tracks", "P", togglePinned);
        addForChosenTracks("&Hide Them", "X", hideTracks);
        addForChosenTracks("Collapse or Expand &Them", "C",
                           [](Session& session, auto tracks) { toggleCollapsed(session, tracks, false); });
        addForChosenTracks("Collapse or Expand Their &Group", "Shift+C",
                           [](Session& session, auto tracks) { toggleCollapsed(session, tracks, true); });
        addForChosenTracks("&Overlay Their Values, or Stop", "O",
                           [](Session& session, auto tracks) { toggleSharedScale(session, tracks, true); });
        addForChosenTracks("Give Them One Sca&le, or Stop", "Shift+O",
                           [](Session& session, auto tracks) { toggleSharedScale(session, tracks, false); });
        addForTrace("Move the Track &Up", {"Alt+Shift+Up"},
                    [](TraceView& view) { view.timeline().moveSelectedTrack(-1); });
        addForTrace("Move the Track &Down", {"Alt+Shift+Down"},
                    [](TraceView& view) { view.timeline().moveSelectedTrack(1); });
        menu_->addSeparator();
        QMenu* hidden = menu_->addMenu("Show a H&idden Track");
        QObject::connect(menu_, &QMenu::aboutToShow, hidden, [hidden, window = &window_] {
            hidden->clear();
            if (window->traceView() != nullptr)
                listHiddenTracks(*hidden, window->traceView()->session());
            hidden->setEnabled(!hidden->isEmpty());
        });
        addForTrace("&Show All Hidden Tracks", {"Shift+X"},
                    [](TraceView& view) { showHiddenTracks(view.session()); });
        QAction* hide = addForTrace("Hide Threads That Do &Not Exist in View", {"H"}, [](TraceView& view) {
            TrackTree::Options options = view.session().tracks.options();
            options.hidesAbsentThreads = !view.timeline().tracks().hidesAbsentThreads();
            view.session().tracks.setOptions(std::move(options));
        });
        hide->setCheckable(true);
        QObject::connect(menu_, &QMenu::aboutToShow, hide, [hide, window = &window_] {
            hide->setChecked(window->traceView() != nullptr &&
                             window->traceView()->timeline().tracks().hidesAbsentThreads());
        });
        actions_.onTimeline << addForTrace("Show or Hide CPU Det&ails", {"I"},
                                           [](TraceView& view) { toggleCpuDetails(view.session()); });
        addForTrace("Re&move All Plots and Pairs", {}, [](TraceView& view) {
            for (const std::unique_ptr<Session>& session : view.desk().sessions()) {
                TrackRecipes& recipes = session->recipes;
                recipes.dropUnfinished();
                while (!recipes.recipes().empty())
                    recipes.remove(recipes.recipes().begin()->first);
            }
        });
        addForTrace("&Collapse All Processes", {},
                    [](TraceView& view) { view.session().tracks.setAllCollapsed("process", true); });
        addForTrace("&Expand All Processes", {},
                    [](TraceView& view) { view.session().tracks.setAllCollapsed("process", false); });
    }

    void addNavigateMenu() {
        menu_ = window_.menuBar()->addMenu("&Navigate");
        addForTrace("&Search", {"/", "Ctrl+F"}, [](TraceView& view) { view.searchBar().activate(); });
        addForTrace("Fi&lter by the Search, or Stop", {"Ctrl+L"}, [](TraceView& view) {
            view.session().search.setFiltering(!view.session().search.query().filters);
        });
        addForTrace("&Next Hit", {"F3"}, [](TraceView& view) { view.session().search.step(1); });
        addForTrace("&Previous Hit", {"Shift+F3"}, [](TraceView& view) { view.session().search.step(-1); });
        menu_->addSeparator();
        addForTrace("Next Episo&de of a Finding", {"N"},
                    [](TraceView& view) { view.session().tour.step(1); });
        addForTrace("Previous Ep&isode", {"Shift+N"}, [](TraceView& view) { view.session().tour.step(-1); });
        addForTrace("Next on the &Track", {"."}, [](TraceView& view) { view.session().selection.step(1); });
        addForTrace("Previous on the T&rack", {","},
                    [](TraceView& view) { view.session().selection.step(-1); });
        addForTrace("Track &Above", {"Alt+Up"},
                    [](TraceView& view) { view.timeline().stepAcrossTracks(-1); });
        addForTrace("Track Belo&w", {"Alt+Down"},
                    [](TraceView& view) { view.timeline().stepAcrossTracks(1); });
        addForTrace("Make the Selection or the &View the Window", {"V"}, [](TraceView& view) {
            Session& session = view.session();
            const auto interval = session.selection.interval();
            session.selection.setRange(interval ? intervalOf(session.trace(), *interval).times
                                                : session.navigator.visible());
        });
        menu_->addSeparator();
        addForTrace("Go &Back", {"Alt+Left"}, [](TraceView& view) { view.session().navigator.goBack(); });
        addForTrace("Go &Forward", {"Alt+Right"},
                    [](TraceView& view) { view.session().navigator.goForward(); });
        actions_.onTimeline << addForTrace("&Go to the Waker", {"G"},
                                           [](TraceView& view) { view.session().selection.goToWaker(); });
        addForTrace("Follow a Flow O&ut, or Go to the Next Bookmark", {"]"},
                    [](TraceView& view) { view.session().flows.follow(1); });
        addForTrace("Follow a Flow Ba&ck, or Go to the Previous Bookmark", {"["},
                    [](TraceView& view) { view.session().flows.follow(-1); });
        addForTrace("Back from the Wak&er", {"B", "Shift+G"},
                    [](TraceView& view) { view.session().selection.returnFromWaker(); });
        menu_->addSeparator();
        addForTrace("Set or Remove a Book&mark", {"M"},
                    [](TraceView& view) { view.timeline().toggleBookmark(); });
        addForTrace("Next B&ookmark", {"}"}, [](TraceView& view) { view.session().bookmarks.step(1); });
        addForTrace("Previous Boo&kmark", {"{"}, [](TraceView& view) { view.session().bookmarks.step(-1); });
    }

    void addAnalyzeMenu() {
        menu_ = window_.menuBar()->addMenu("&Analyze");
        int number = 0;
        for (const PanelKind* kind : panelKinds)
            addForTrace(kind->menuTitle, {QStringLiteral("Ctrl+%1").arg(++number % 10)},
                        [kind](TraceView& view) { view.showPanel(*kind); });
        menu_->addSeparator();
        addForTrace(QStringLiteral("Compare With &Another Trace…"), {},
                    [](TraceView& view) { emit view.session().otherTraceRequested(); });
        addForTrace("Copy the E&xplanation", {"Ctrl+Shift+X"},
                    [](TraceView& view) { view.details().copyExplanation(); });
    }

    MainWindow& window_;
    Settings* settings_;
    QMenu* menu_ = nullptr;
    MenuActions actions_;
};

} // namespace

MenuActions buildMenus(MainWindow& window, Settings* settings) {
    return MenuBuilder(window, settings).build();
}

} // namespace wakeline
