#pragma once

#include <QWidget>

#include <functional>

class QLabel;
class QPushButton;

namespace wakeline {

/// A message across the top of the window that blocks nothing and stays until it is dismissed.
class Banner : public QWidget {
    Q_OBJECT

public:
    enum class Tone : std::uint8_t { Warning, Error };

    explicit Banner(QWidget* parent = nullptr);

    /// With an `action`, a button of that name calls `run`.
    void display(Tone tone, const QString& message, const QString& action = {},
                 std::function<void()> run = {});
    [[nodiscard]] QString message() const;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Tone tone_ = Tone::Warning;
    QLabel* label_;
    QPushButton* action_;
    std::function<void()> run_;
};

} // namespace wakeline
