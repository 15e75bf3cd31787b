#pragma once

#include "views/session.h"

#include <QWidget>

class QLabel;
class QTabWidget;

namespace wakeline {

class DetailsPanel;
class SearchBar;
class TimelineView;

/// Everything that the window shows of one open trace.
class TraceView : public QWidget {
    Q_OBJECT

public:
    enum class Tab : std::uint8_t { Waits, Events, Selection, Compare, Health };

    /// `threads` is as for Job. `initialView` is cut to the trace.
    TraceView(std::shared_ptr<const Trace> trace, unsigned threads, TimeRange initialView,
              QWidget* parent = nullptr);
    ~TraceView() override;

    [[nodiscard]] Session& session() { return session_; }
    [[nodiscard]] TimelineView& timeline() const { return *timeline_; }
    [[nodiscard]] SearchBar& searchBar() const { return *searchBar_; }
    [[nodiscard]] DetailsPanel& details() const { return *details_; }
    void showTab(Tab tab);
    /// That of the tab on show.
    void exportTable();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    /// Panels are made when they are first shown, which keeps them out of the time to the first picture.
    void fillCurrentTab();
    void updateHeadline();

    Session session_;
    QWidget* content_;
    QLabel* headline_;
    SearchBar* searchBar_;
    TimelineView* timeline_;
    DetailsPanel* details_;
    QTabWidget* tabs_;
};

} // namespace wakeline
