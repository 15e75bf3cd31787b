#include "views/common/choice_bar.h"

#include <QHBoxLayout>
#include <QToolButton>

namespace wakeline {

ChoiceBar::ChoiceBar(const QStringList& choices) {
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    for (const QString& choice : choices) {
        auto* button = new QToolButton;
        button->setText(choice);
        button->setCheckable(true);
        button->setChecked(layout->isEmpty());
        button->setAutoRaise(true);
        button->setFocusPolicy(Qt::TabFocus);
        buttons_.addButton(button, layout->count());
        layout->addWidget(button);
    }
    connect(&buttons_, &QButtonGroup::idToggled, this, [this](int, bool isDown) {
        if (isDown)
            emit changed();
    });
}

void ChoiceBar::setCurrent(int choice) {
    buttons_.button(choice)->setChecked(true);
}

} // namespace wakeline
