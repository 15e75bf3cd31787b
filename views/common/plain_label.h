#pragma once

#include <QLabel>

namespace wakeline {

/// Gives a widget the name by which tests find it, and the one that a screen reader says.
template <typename Widget>
Widget* named(Widget* widget, const QString& name, const QString& spokenName = {}) {
    widget->setObjectName(name);
    widget->setAccessibleName(spokenName);
    return widget;
}

/// A label that never takes its text for HTML.
inline QLabel* plainLabel(const QString& text = {}, QPalette::ColorRole colour = QPalette::WindowText) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setForegroundRole(colour);
    label->setText(text);
    return label;
}

} // namespace wakeline
