#include "views/common/banner.h"

#include "views/common/plain_label.h"
#include "views/common/theme.h"

#include <QHBoxLayout>
#include <QPainter>
#include <QPushButton>

namespace wakeline {

Banner::Banner(QWidget* parent) : QWidget(parent), label_(plainLabel()), action_(new QPushButton) {
    label_->setWordWrap(true);
    label_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* dismiss = new QPushButton("Dismiss");
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(14, 4, 8, 4);
    layout->addWidget(label_, 1);
    layout->addWidget(action_);
    layout->addWidget(dismiss);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    connect(action_, &QPushButton::clicked, this, [this] {
        const std::function<void()> run = run_; // it may display another message
        run();
    });

    connect(dismiss, &QPushButton::clicked, this, &QWidget::hide);
    hide();
}

void Banner::display(Tone tone, const QString& message, const QString& action, std::function<void()> run) {
    run_ = std::move(run);
    tone_ = tone;
    label_->setText(message);
    action_->setText(action);
    action_->setVisible(!action.isEmpty());
    show();
    update();
}

QString Banner::message() const {
    return isHidden() ? QString() : label_->text();
}

void Banner::paintEvent(QPaintEvent* /*event*/) {
    const Theme& theme = Theme::of(palette());
    const QRgb colour = tone_ == Tone::Error ? theme.danger : theme.waiting;
    QPainter painter(this);
    painter.fillRect(rect(), QColor(blend(theme.background, colour, 44)));
    painter.fillRect(0, 0, 4, height(), QColor(colour));
}

} // namespace wakeline
