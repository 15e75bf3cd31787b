#pragma once

#include <QLabel>

namespace wakeline {

/// A label that never takes its text for HTML.
inline QLabel* plainLabel(const QString& text = {}, QPalette::ColorRole colour = QPalette::WindowText) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setForegroundRole(colour);
    label->setText(text);
    return label;
}

} // namespace wakeline
