#pragma once

#include <QHBoxLayout>
#include <QVBoxLayout>
#include <QWidget>

namespace wakeline {

/// Lays a panel out as a row of controls above its body. The control `stretching` takes the spare width, and
/// gives way first when there is none.
inline void layOutPanel(QWidget* panel, std::initializer_list<QWidget*> controls, QWidget* stretching,
                        QWidget* body) {
    auto* row = new QHBoxLayout;
    row->setContentsMargins(6, 3, 6, 3);
    row->setSpacing(8);
    stretching->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    for (QWidget* control : controls)
        row->addWidget(control, control == stretching ? 1 : 0);
    auto* column = new QVBoxLayout(panel);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addLayout(row);
    column->addWidget(body, 1);
}

} // namespace wakeline
