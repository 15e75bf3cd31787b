#pragma once

#include "views/session/session.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QLineEdit;

namespace wakeline {

/// Asks what to export and where. It starts with the selected range and tracks, if there are any.
class ExportDialog : public QDialog {
    Q_OBJECT

public:
    ExportDialog(const Session& session, const QString& folder, QWidget* parent);

    [[nodiscard]] RowChoice choice() const;
    /// Every table and kind of event, in a folder.
    [[nodiscard]] bool wantsAll() const;
    [[nodiscard]] bool isVerbatim() const;
    [[nodiscard]] QString path() const;

    void accept() override;

private:
    void addRange(const QString& name, TimeRange range, const Trace& trace);
    void suggestPath();
    void followPath();
    void browse();

    std::vector<TimeRange> ranges_;
    TrackSet tracks_;
    std::shared_ptr<const TraceFilter> filter_;
    /// The suggested path, less the table's name and the ending.
    QString stem_;
    /// Chosen in the file dialog, which has asked about replacing it.
    QString confirmedPath_;
    bool pathIsUsers_ = false;

    QComboBox* table_;
    QComboBox* range_;
    QComboBox* trackChoice_;
    QComboBox* format_;
    QCheckBox* protect_;
    QCheckBox* applyFilter_;
    QLineEdit* path_;
};

} // namespace wakeline
