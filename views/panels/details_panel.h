#pragma once

#include "model/analysis/explanation.h"
#include "views/common/background_task.h"
#include "views/panels/fact_sheet.h"
#include "views/session/session.h"

#include <QTimer>

namespace wakeline {

/// All that is known of the selection: why it waited, what it depended on, and every field of its event.
class DetailsPanel : public FactSheetView {
    Q_OBJECT

public:
    explicit DetailsPanel(Session& session, QWidget* parent = nullptr);

    /// The selected wait's, as text for a bug report.
    void copyExplanation();

protected:
    void write(FactSheet& sheet) const override;

private:
    /// What must be read from the file.
    struct Record {
        QString text;
        FactSheet::Facts fields;
        FactSheet::Facts commonFields;
    };

    void readRecord();
    void investigate();
    void writeIntroduction(FactSheet& sheet) const;
    void writeInterval(IntervalRef ref, FactSheet& sheet) const;
    void follow(const QString& link);

    Session& session_;
    BackgroundTask recordTask_;
    BackgroundTask whyTask_;
    /// Answers that come within moments of each other are laid out once.
    QTimer refreshTimer_;
    Record record_;
    std::optional<Explanation> explanation_;
};

} // namespace wakeline
