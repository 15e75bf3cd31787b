#pragma once

#include "views/panels/filter_edit.h"
#include "views/session/session.h"

#include <QComboBox>
#include <QLabel>
#include <QTimer>
#include <QToolButton>

namespace wakeline {

/// The one box that searches and filters. Hits show while they stream in, and Enter steps through them.
class SearchBar : public QWidget {
    Q_OBJECT

public:
    explicit SearchBar(Session& session, QWidget* parent = nullptr);

    [[nodiscard]] FilterEdit& edit() const { return *text_; }
    [[nodiscard]] bool isFiltering() const { return filters_->isChecked(); }
    void setFiltering(bool filters) { filters_->setChecked(filters); }
    void setQuery(const QString& text, bool filters);
    void activate();
    /// To the next hit after the selection, or the previous. It wraps around.
    void step(int direction);

signals:
    /// The user pressed Escape, and the focus should go back.
    void dismissed();

private:
    void narrowBy(const QString& clause);
    void restart();
    void run(std::shared_ptr<const TraceFilter> query);
    void publishFilter();
    void publishHits();
    void showMessage(const QString& message);
    void updateStatus();

    Session& session_;
    FilterEdit* text_;
    QToolButton* filters_;
    QComboBox* scope_;
    QLabel* status_;
    QToolButton* stop_;
    QTimer typingTimer_;
    QTimer streamTimer_;
    BackgroundTask task_;
    /// Null while the text is empty, wrong or not parsed yet.
    std::shared_ptr<const TraceFilter> query_;
    bool isComplete_ = false;
    /// A step that was asked for before its hit was found.
    int pendingStep_ = 0;
};

} // namespace wakeline
