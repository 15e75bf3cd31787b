#pragma once

#include "views/panels/fact_sheet.h"
#include "views/session/session.h"

namespace wakeline {

/// What is wrong with the trace, if anything, and how it was recorded.
class HealthPanel : public FactSheetView {
    Q_OBJECT

public:
    explicit HealthPanel(Session& session, QWidget* parent = nullptr);

protected:
    void write(FactSheet& sheet) const override;

private:
    Session& session_;
};

} // namespace wakeline
