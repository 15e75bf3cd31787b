#pragma once

#include "views/panels/filter_edit.h"
#include "views/session/desk.h"

#include <QComboBox>
#include <QLabel>
#include <QToolButton>

namespace wakeline {

/// The one box that searches and filters. Hits show while they stream in, and Enter steps through them.
class SearchBar : public QWidget {
    Q_OBJECT

public:
    explicit SearchBar(Desk& desk, QWidget* parent = nullptr);

    [[nodiscard]] FilterEdit& edit() const { return *text_; }
    void activate();

signals:
    /// The user pressed Escape, and the focus should go back.
    void dismissed();

private:
    /// What the text means if it is a time inside the trace.
    [[nodiscard]] std::optional<TimeRange> timesToGoTo() const;
    void cancel();
    /// Null unless the text is wrong for every machine.
    [[nodiscard]] const FilterError* mistake() const;
    void showMessage(const QString& message);
    void updateStatus();

    Desk& desk_;
    /// The first machine's, which the others follow.
    Search& search_;
    FilterEdit* text_;
    QToolButton* filters_;
    QComboBox* scope_;
    QLabel* status_;
    QToolButton* stop_;
};

} // namespace wakeline
