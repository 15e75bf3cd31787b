#pragma once

#include "app/record/recorder.h"
#include "views/common/background_task.h"

#include <QDialog>
#include <QTimer>

class QComboBox;
class QDoubleSpinBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QPlainTextEdit;
class QProgressBar;

namespace wakeline {

/// Asks what to record and where, shows the command line, and runs it.
class RecordDialog : public QDialog {
    Q_OBJECT

public:
    explicit RecordDialog(QWidget* parent);

    /// What its fields hold, but for the file.
    [[nodiscard]] QVariantMap choices() const;
    void setChoices(const QVariantMap& choices);
    [[nodiscard]] RecordRequest request() const;
    /// With a new name in the folder of its output.
    void setRequest(const RecordRequest& request);
    void showAndroid();
    /// As the button does.
    void start();

signals:
    void recorded(const wakeline::RecordRequest& request, const QString& notes);

private:
    /// In the order of the list.
    enum class Place : std::uint8_t { Here, Ssh, Android };
    class WindowOperator;

    void layOut();
    [[nodiscard]] Place place() const;
    /// Shows the fields that apply, and the command line that they make.
    void refresh();
    /// Finds out what the chosen machine has, and then perhaps records.
    void examine(bool thenRecord);
    void run(const RecordingPlan& plan);
    void followRecording();
    void showStatus(const QString& sentence, bool isError = false);

    QFormLayout* form_;
    QComboBox* place_;
    QLineEdit* host_;
    QComboBox* preset_;
    QDoubleSpinBox* seconds_;
    QLineEdit* command_;
    QLineEdit* events_;
    QLineEdit* file_;
    QPlainTextEdit* commandLine_;
    QLineEdit* password_;
    QLabel* status_;
    QProgressBar* progress_;
    QPushButton* connect_;
    QPushButton* copy_;
    QPushButton* record_;

    /// A time limit beside a command, which only the command line can set.
    std::optional<Duration> limit_;
    /// By host.
    std::map<std::string, Target> targets_;
    /// Of the command line on show.
    std::optional<RecordingPlan> plan_;
    /// Set while it records.
    std::shared_ptr<WindowOperator> operator_;
    QTimer timer_;
    BackgroundTask task_{0};
};

} // namespace wakeline
