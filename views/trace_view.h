#pragma once

#include "views/session.h"

#include <QWidget>

class QLabel;
class QTabWidget;

namespace wakeline {

class SearchBar;
class TimelineView;

/// Everything that the window shows of one open trace.
class TraceView : public QWidget {
    Q_OBJECT

public:
    enum class Tab : std::uint8_t { Events, LongestWaits, Selection, Health };

    /// `threads` is as for Job. `initialView` is cut to the trace.
    TraceView(std::shared_ptr<const Trace> trace, unsigned threads, TimeRange initialView,
              QWidget* parent = nullptr);
    ~TraceView() override;

    [[nodiscard]] Session& session() { return session_; }
    [[nodiscard]] TimelineView& timeline() const { return *timeline_; }
    [[nodiscard]] SearchBar& searchBar() const { return *searchBar_; }
    void showTab(Tab tab);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void updateHeadline();

    Session session_;
    QWidget* content_;
    QLabel* headline_;
    SearchBar* searchBar_;
    TimelineView* timeline_;
    QTabWidget* tabs_;
};

} // namespace wakeline
