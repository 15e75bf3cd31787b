#pragma once

#include "views/panels/panel_kinds.h"

#include <QWidget>

class QLabel;
class QSplitter;
class QStackedWidget;
class QTabWidget;

namespace wakeline {

class DetailsPanel;
class SearchBar;
class TimelineView;

/// Everything that the window shows of one timeline.
class TraceView : public QWidget {
    Q_OBJECT

public:
    /// `threads` is as for Job.
    TraceView(Machines machines, unsigned threads, QWidget* parent);
    ~TraceView() override;

    [[nodiscard]] Desk& desk() { return desk_; }
    /// Of the current machine, as are the details.
    [[nodiscard]] Session& session() const { return desk_.current(); }
    [[nodiscard]] TimelineView& timeline() const { return *timeline_; }
    [[nodiscard]] SearchBar& searchBar() const { return *searchBar_; }
    [[nodiscard]] DetailsPanel& details() const;
    /// As much of it as lies in the trace.
    void showRange(TimeRange range);
    void showPanel(const PanelKind& kind);
    /// Whether the tab on show is of all machines, and not only of the current one.
    [[nodiscard]] bool showsAllMachines() const;
    /// That of the tab on show.
    void exportTable();
    /// The height of the panels and the width of the details: 0 if shut, and -1 until the user has set one.
    [[nodiscard]] QVariantList paneSizes() const;
    void setPaneSizes(const QVariantList& sizes);
    /// Runs `paint` while the view is fit to be shown to others: its top line names the trace, and the search
    /// box, the scroll bars and the pointer are left out.
    void poseFor(const std::function<void()>& paint);

protected:
    void showEvent(QShowEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void addTabs();
    QWidget* makeMachineChooser();
    /// The panel in front, which it makes if need be.
    QWidget* fillCurrentTab();
    void followDesk();
    void showPanes();
    void sizePanes();
    [[nodiscard]] QStringList headlinePhrases() const;
    void updateHeadline();

    Desk desk_;
    QWidget* content_;
    QWidget* topLine_;
    QLabel* headline_;
    SearchBar* searchBar_;
    QWidget* overview_;
    TimelineView* timeline_;
    /// Holds a DetailsPanel for each machine.
    QStackedWidget* details_;
    QTabWidget* tabs_;
    /// By tab and machine.
    std::map<std::pair<int, std::size_t>, QWidget*> panels_;
    QSplitter* vertical_;
    QSplitter* horizontal_;
    std::optional<int> panelsHeight_;
    std::optional<int> detailsWidth_;
};

} // namespace wakeline
