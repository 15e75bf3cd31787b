#pragma once

#include "views/common/wording.h"

#include <QObject>
#include <functional>

namespace wakeline {

/// The red marks on the overview. They are the longest waits, unless a panel sets others. They are not saved.
class Landmarks : public QObject {
    Q_OBJECT

public:
    struct Mark {
        Timestamp time = 0;
        /// For its tooltip.
        Description description;
        /// What a click on it does.
        std::function<void()> open;
    };

    /// Of two that lie close together, the pointer finds the earlier in the list.
    [[nodiscard]] const std::vector<Mark>& marks() const { return marks_; }
    /// A sentence on what they mean. It is empty until they are set.
    [[nodiscard]] const QString& legend() const { return legend_; }
    void set(QString legend, std::vector<Mark> marks);

signals:
    void changed();

private:
    QString legend_;
    std::vector<Mark> marks_;
};

} // namespace wakeline
