#pragma once

#include <QButtonGroup>
#include <QWidget>

namespace wakeline {

/// A row of buttons of which one is down: a few choices that stay in sight.
class ChoiceBar : public QWidget {
    Q_OBJECT

public:
    explicit ChoiceBar(const QStringList& choices);

    [[nodiscard]] int current() const { return buttons_.checkedId(); }
    void setCurrent(int choice);

signals:
    void changed();

private:
    QButtonGroup buttons_;
};

} // namespace wakeline
