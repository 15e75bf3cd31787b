#include "views/panels/filter_edit.h"

#include "model/filter/filter.h"
#include "views/common/theme.h"
#include "views/common/wording.h"

#include <QAbstractItemView>
#include <QKeyEvent>
#include <QTextCharFormat>

namespace wakeline {

FilterEdit::FilterEdit(Session& session) : session_(session) {
    setClearButtonEnabled(true);
    completer_.setModel(&candidates_);
    completer_.setWidget(this);
    completer_.setCompletionMode(QCompleter::UnfilteredPopupCompletion);
    connect(&completer_, qOverload<const QString&>(&QCompleter::activated), this, &FilterEdit::complete);
    connect(this, &QLineEdit::textEdited, this, [this] { offerCompletions(false); });
}

int FilterEdit::characterAt(std::size_t byte) const {
    return static_cast<int>(QString::fromUtf8(text().toUtf8().left(static_cast<qsizetype>(byte))).size());
}

void FilterEdit::markMistake(std::size_t offset, std::size_t length) {
    const Theme& theme = Theme::of(palette());
    QTextCharFormat format;
    format.setUnderlineStyle(QTextCharFormat::WaveUnderline);
    format.setUnderlineColor(theme.danger);
    format.setBackground(QColor(blend(theme.background, theme.danger, 60)));
    // What is missing at the end is marked on the last character.
    const int start = std::min(characterAt(offset), static_cast<int>(text().size()) - 1);
    const int count = std::max(1, characterAt(offset + length) - start);
    // An input method's attributes are the only way to format part of a QLineEdit.
    QInputMethodEvent marking({}, {{QInputMethodEvent::TextFormat, start - cursorPosition(), count, format}});
    const QSignalBlocker blocker(this);
    QLineEdit::inputMethodEvent(&marking);
}

void FilterEdit::remember() {
    constexpr qsizetype mostRemembered = 50;
    if (text().isEmpty() || history_.value(0) == text())
        return;
    history_.removeAll(text());
    history_.prepend(text());
    history_ = history_.mid(0, mostRemembered);
    emit historyChanged();
}

void FilterEdit::focusInEvent(QFocusEvent* event) {
    QLineEdit::focusInEvent(event);
    if (session_.catalog()->peek() == nullptr)
        session_.readCatalog(this, [](const EventCatalog&) {});
}

void FilterEdit::offerCompletions(bool evenIfNothingIsTyped) {
    QInputMethodEvent unmarking;
    QLineEdit::inputMethodEvent(&unmarking);
    const EventCatalog* catalog = session_.catalog()->peek();
    if (catalog == nullptr)
        return;
    const FilterCompletions found =
        completeFilter(text().toStdString(),
                       static_cast<std::size_t>(text().left(cursorPosition()).toUtf8().size()), *catalog);
    replacedStart_ = characterAt(found.offset);
    replacedEnd_ = characterAt(found.offset + found.length);
    const QString typed = text().mid(replacedStart_, replacedEnd_ - replacedStart_);
    QStringList candidates;
    for (const std::string& candidate : found.candidates)
        candidates << qt(candidate);
    if (candidates.isEmpty() || candidates.first() == typed || (typed.size() < 2 && !evenIfNothingIsTyped))
        return completer_.popup()->hide();
    candidates_.setStringList(candidates);
    completer_.complete();
    completer_.popup()->setCurrentIndex({}); // so that Enter still searches
}

void FilterEdit::complete(const QString& candidate) {
    setSelection(replacedStart_, replacedEnd_ - replacedStart_);
    insert(candidate);
    completer_.popup()->hide();
}

void FilterEdit::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    QAbstractItemView* popup = completer_.popup();
    const bool isEnter = key == Qt::Key_Return || key == Qt::Key_Enter;
    if (popup->isVisible() && (key == Qt::Key_Escape || (isEnter && popup->currentIndex().isValid()))) {
        event->ignore(); // the completer's
    } else if (isEnter) {
        popup->hide();
        remember();
        emit stepRequested(event->modifiers().testFlag(Qt::ShiftModifier) ? -1 : 1);
    } else if (key == Qt::Key_Escape) {
        emit dismissed();
    } else if (key == Qt::Key_Space && event->modifiers() == Qt::ControlModifier) {
        offerCompletions(true);
    } else if (key == Qt::Key_Up || key == Qt::Key_Down) {
        const qsizetype place = history_.indexOf(text()) + (key == Qt::Key_Up ? 1 : -1);
        if (place >= -1 && place < history_.size())
            setText(history_.value(place));
    } else {
        QLineEdit::keyPressEvent(event);
    }
}

} // namespace wakeline
