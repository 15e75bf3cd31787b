#pragma once

#include <QWidget>

class QLabel;
class QPushButton;

namespace wakeline {

/// A message across the top of the window that blocks nothing and stays until it is dismissed.
class Banner : public QWidget {
    Q_OBJECT

public:
    enum class Tone : std::uint8_t { Warning, Error };

    explicit Banner(QWidget* parent = nullptr);

    /// With an `action`, a button of that name emits actionTriggered().
    void display(Tone tone, const QString& message, const QString& action = {});
    [[nodiscard]] QString message() const;

signals:
    void actionTriggered();

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Tone tone_ = Tone::Warning;
    QLabel* label_;
    QPushButton* action_;
};

} // namespace wakeline
