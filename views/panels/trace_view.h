#pragma once

#include "views/panels/panel_kinds.h"

#include <QWidget>

class QLabel;
class QSplitter;
class QTabWidget;

namespace wakeline {

class DetailsPanel;
class SearchBar;
class TimelineView;

/// Everything that the window shows of one open trace.
class TraceView : public QWidget {
    Q_OBJECT

public:
    /// `threads` is as for Job.
    TraceView(std::shared_ptr<const Trace> trace, unsigned threads, QWidget* parent);
    ~TraceView() override;

    [[nodiscard]] Session& session() { return session_; }
    [[nodiscard]] TimelineView& timeline() const { return *timeline_; }
    [[nodiscard]] SearchBar& searchBar() const { return *searchBar_; }
    [[nodiscard]] DetailsPanel& details() const { return *details_; }
    /// As much of it as lies in the trace.
    void showRange(TimeRange range);
    void showPanel(const PanelKind& kind);
    /// That of the tab on show.
    void exportTable();
    /// The sizes of the panes.
    [[nodiscard]] QVariantList paneSizes() const;
    void setPaneSizes(const QVariantList& sizes);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void fillCurrentTab();
    void updateHeadline();

    Session session_;
    QWidget* content_;
    QLabel* headline_;
    SearchBar* searchBar_;
    TimelineView* timeline_;
    DetailsPanel* details_;
    QTabWidget* tabs_;
    QSplitter* vertical_;
    QSplitter* horizontal_;
};

} // namespace wakeline
