#pragma once

#include "views/background_task.h"
#include "views/panels/fact_sheet.h"
#include "views/session.h"

namespace wakeline {

/// All that is known of the selection: its interval, its wait, and every field of its event.
class DetailsPanel : public FactSheetView {
    Q_OBJECT

public:
    explicit DetailsPanel(Session& session, QWidget* parent = nullptr);

protected:
    void write(FactSheet& sheet) const override;

private:
    /// What must be read from the file.
    struct Record {
        QString text;
        FactSheet::Facts fields;
    };

    void readFields();
    void writeIntroduction(FactSheet& sheet) const;
    void follow(const QString& link);

    Session& session_;
    BackgroundTask fieldsTask_;
    Record record_;
};

} // namespace wakeline
