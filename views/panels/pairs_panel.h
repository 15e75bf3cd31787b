#pragma once

#include "views/tables/sheet_view.h"

#include <QComboBox>
#include <QLabel>
#include <QLineEdit>

namespace wakeline {

/// Pairs two kinds of event by a key into spans, and lists them, slowest first.
class PairsPanel : public QWidget {
    Q_OBJECT

public:
    explicit PairsPanel(Session& session);

private:
    void suggestEnd();
    void suggestKey();
    void pair();
    void showPairs();
    void goToPair(std::size_t row);

    Session& session_;
    QComboBox* begin_;
    QComboBox* end_;
    QLineEdit* key_;
    QLabel* summary_;
    SheetView* table_;
    BackgroundTask namesTask_;
    BackgroundTask tableTask_;
    /// The places of the pairs in their result, by row.
    std::shared_ptr<const std::vector<std::uint32_t>> order_;
};

} // namespace wakeline
