#pragma once

#include "views/session/session.h"

#include <QCompleter>
#include <QLineEdit>
#include <QStringListModel>

namespace wakeline {

/// A line of the filter language. It completes names from the trace, marks a mistake, and keeps a history.
class FilterEdit : public QLineEdit {
    Q_OBJECT

public:
    explicit FilterEdit(Session& session);

    /// Underlines these bytes of the text as UTF-8, until it changes.
    void markMistake(std::size_t offset, std::size_t length);

    /// The latest first. Up and Down go through it.
    [[nodiscard]] QStringList history() const { return history_; }
    void setHistory(const QStringList& history) { history_ = history; }
    void remember();

signals:
    /// Enter, and -1 with Shift.
    void stepRequested(int direction);
    void dismissed();
    void historyChanged();

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;

private:
    void offerCompletions(bool evenIfNothingIsTyped);
    void complete(const QString& candidate);
    [[nodiscard]] int characterAt(std::size_t byte) const;

    Session& session_;
    QStringListModel candidates_;
    QCompleter completer_;
    /// The characters that a candidate replaces.
    int replacedStart_ = 0;
    int replacedEnd_ = 0;
    QStringList history_;
};

} // namespace wakeline
