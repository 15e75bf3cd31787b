#include "app/window/record_dialog.h"

#include "app/record/android_commands.h"
#include "views/common/plain_label.h"
#include "views/common/theme.h"
#include "views/common/wording.h"

#include <QClipboard>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QDir>
#include <QDoubleSpinBox>
#include <QFontDatabase>
#include <QFormLayout>
#include <QGuiApplication>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QProcess>
#include <QProgressBar>
#include <QPushButton>

#include <condition_variable>
#include <mutex>

namespace wakeline {
namespace {

constexpr double nanosecondsInSecond = 1e9;
/// In the order of RecordDialog::Place.
constexpr std::array<std::string_view, 3> placeNames{"here", "ssh", "android"};

/// The first, for a name that is not among them.
int indexOfName(const QVariant& name, std::span<const std::string_view> names) {
    const auto found = std::ranges::find(names, name.toString().toStdString());
    return found == names.end() ? 0 : static_cast<int>(found - names.begin());
}

Words wordsOf(const QStringList& texts) {
    Words words;
    for (const QString& text : texts)
        words.push_back(text.toStdString());
    return words;
}

/// As QProcess::splitCommand() reads it.
QString lineOf(const Words& words) {
    QStringList texts;
    for (const std::string& word : words) {
        const QString text = qt(word).replace('"', R"(""")");
        texts << (std::ranges::any_of(text, [](QChar c) { return c.isSpace(); }) ? '"' + text + '"' : text);
    }
    return texts.join(' ');
}

} // namespace

/// The dialog polls it, so that the recording never waits for the window except for a password.
class RecordDialog::WindowOperator final : public Operator {
public:
    struct News {
        Stage stage = Stage::Starting;
        std::string sentence;
        bool wantsPassword = false;
    };

    explicit WindowOperator(std::shared_ptr<const Job> job) : job_(std::move(job)) {}

    void report(Stage stage, const std::string& sentence) override {
        const std::lock_guard lock(mutex_);
        news_ = {stage, sentence};
    }
    [[nodiscard]] bool wantsStop() const override { return isStopped; }
    std::optional<std::string> askPassword(const std::string& prompt) override {
        std::unique_lock lock(mutex_);
        const News before = std::exchange(news_, {news_.stage, prompt + (hasAsked_ ? ", again" : ""), true});
        hasAsked_ = true;
        while (!password_ && !job_->isCancelled())
            answered_.wait_for(lock, std::chrono::milliseconds(50));
        news_ = before;
        return std::exchange(password_, std::nullopt);
    }

    News news() {
        const std::lock_guard lock(mutex_);
        return news_;
    }
    void answer(std::string password) {
        const std::lock_guard lock(mutex_);
        password_ = std::move(password);
        news_.wantsPassword = false;
        answered_.notify_one();
    }

    std::atomic<bool> isStopped = false;

private:
    std::shared_ptr<const Job> job_;
    std::mutex mutex_;
    std::condition_variable answered_;
    News news_;
    std::optional<std::string> password_;
    bool hasAsked_ = false;
};

RecordDialog::RecordDialog(QWidget* parent)
    : QDialog(parent), form_(new QFormLayout), place_(named(new QComboBox, "place")),
      host_(named(new QLineEdit, "host")), preset_(named(new QComboBox, "preset")),
      seconds_(named(new QDoubleSpinBox, "seconds")), command_(named(new QLineEdit, "command")),
      events_(named(new QLineEdit, "events")), file_(named(new QLineEdit, "file")),
      commandLine_(named(new QPlainTextEdit, "commandLine", "Command line")),
      password_(named(new QLineEdit, "password", "Password")), status_(named(plainLabel(), "recordStatus")),
      progress_(new QProgressBar), connect_(named(new QPushButton("&Show the Command"), "connect")),
      copy_(named(new QPushButton("Co&py"), "copy")), record_(named(new QPushButton, "record")) {
    setWindowTitle("Record a Trace");
    place_->addItems({"This machine", "Another machine, over ssh", "An Android phone"});
    host_->setPlaceholderText("user@board, or a name from your ssh configuration");
    preset_->addItems({"Latency: all that the findings need",
                       "Latency with stacks: also where each thread slept",
                       "Flight recorder: runs until you stop it, and keeps the end"});
    seconds_->setRange(0.1, 86'400);
    seconds_->setDecimals(1);
    seconds_->setSuffix(" s");
    seconds_->setValue(5);
    command_->setPlaceholderText("Optional: record while this program runs, as you");
    events_->setPlaceholderText("Optional: such as syscalls net:*");
    file_->setText(qt(pathOfNewRecording(QDir::homePath().toStdString())));
    layOut();

    for (const QComboBox* list : {place_, preset_})
        connect(list, &QComboBox::currentIndexChanged, this, &RecordDialog::refresh);
    for (const QLineEdit* field : {host_, command_, events_, file_})
        connect(field, &QLineEdit::textChanged, this, &RecordDialog::refresh);
    connect(seconds_, &QDoubleSpinBox::valueChanged, this, &RecordDialog::refresh);
    connect(connect_, &QPushButton::clicked, this, [this] { examine(false); });
    connect(copy_, &QPushButton::clicked, this,
            [this] { QGuiApplication::clipboard()->setText(commandLine_->toPlainText()); });
    connect(record_, &QPushButton::clicked, this, &RecordDialog::start);
    connect(&timer_, &QTimer::timeout, this, &RecordDialog::followRecording);
    connect(this, &QDialog::rejected, &task_, &BackgroundTask::cancel);
    connect(&task_, &BackgroundTask::failed, this, [this](const QString& message) {
        timer_.stop();
        operator_.reset();
        refresh();
        showStatus(message, true);
    });
    examine(false);
}

void RecordDialog::layOut() {
    const int line = fontMetrics().height();
    commandLine_->setReadOnly(true);
    commandLine_->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    commandLine_->setTabChangesFocus(true);
    commandLine_->setMinimumSize(42 * line, 9 * line);
    password_->setEchoMode(QLineEdit::Password);
    status_->setWordWrap(true);
    status_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    progress_->setTextVisible(false);
    form_->addRow("&Where", place_);
    form_->addRow("&Host", host_);
    form_->addRow("Wh&at", preset_);
    form_->addRow("&For", seconds_);
    form_->addRow("&Command", command_);
    form_->addRow("&More events", events_);
    form_->addRow("F&ile", file_);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    for (QPushButton* button : {connect_, copy_}) {
        buttons->addButton(button, QDialogButtonBox::ResetRole);
        button->setAutoDefault(false);
    }
    buttons->addButton(record_, QDialogButtonBox::AcceptRole);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(16, 16, 16, 12);
    column->addLayout(form_);
    column->addWidget(commandLine_, 1);
    for (QWidget* widget : std::initializer_list<QWidget*>{status_, password_, progress_, buttons})
        column->addWidget(widget);
    record_->setDefault(true); // only works once the button is in the dialog
}

RecordDialog::Place RecordDialog::place() const {
    return static_cast<Place>(place_->currentIndex());
}

QVariantMap RecordDialog::choices() const {
    return {{"place", qt(placeNames.at(static_cast<std::size_t>(place_->currentIndex())))},
            {"host", host_->text()},
            {"preset", qt(presetNames.at(static_cast<std::size_t>(preset_->currentIndex())))},
            {"seconds", seconds_->value()},
            {"command", command_->text()},
            {"events", events_->text()}};
}

void RecordDialog::setChoices(const QVariantMap& choices) {
    place_->setCurrentIndex(indexOfName(choices.value("place"), placeNames));
    host_->setText(choices.value("host").toString());
    preset_->setCurrentIndex(indexOfName(choices.value("preset"), presetNames));
    seconds_->setValue(choices.value("seconds", seconds_->value()).toDouble());
    command_->setText(choices.value("command").toString());
    events_->setText(choices.value("events").toString());
}

RecordRequest RecordDialog::request() const {
    const QString file = file_->text();
    RecordRequest asked{
        place() == Place::Ssh ? host_->text().trimmed().toStdString() : "",
        static_cast<Preset>(preset_->currentIndex()),
        std::llround(seconds_->value() * nanosecondsInSecond),
        wordsOf(QProcess::splitCommand(command_->text())),
        wordsOf(events_->text().replace(',', ' ').split(' ', Qt::SkipEmptyParts)),
        QFile::encodeName(QDir::home().absoluteFilePath(file.startsWith("~/") ? file.mid(2) : file))
            .toStdString()};
    if (!asked.command.empty() && asked.preset != Preset::Flight && place() != Place::Android)
        asked.length = limit_;
    return asked;
}

void RecordDialog::setRequest(const RecordRequest& request) {
    const Duration length = request.timeToStop().value_or(request.lengthToKeep());
    limit_ = request.command.empty() ? std::nullopt : request.length;
    setChoices({{"place", qt(placeNames[request.host.empty() ? 0 : 1])},
                {"host", qt(request.host)},
                {"preset", qt(presetNames.at(static_cast<std::size_t>(request.preset)))},
                {"seconds", static_cast<double>(length) / nanosecondsInSecond},
                {"command", lineOf(request.command)},
                {"events", lineOf(request.moreEvents)}});
    file_->setText(qt(pathOfNewRecording(QFileInfo(qt(request.output)).absolutePath().toStdString())));
}

void RecordDialog::showAndroid() {
    place_->setCurrentIndex(static_cast<int>(Place::Android));
}

void RecordDialog::showStatus(const QString& sentence, bool isError) {
    QPalette colours = palette();
    colours.setColor(QPalette::WindowText, Theme::of(colours).danger);
    status_->setPalette(isError ? colours : QPalette());
    status_->setText(oneLine(sentence));
}

void RecordDialog::refresh() {
    const RecordRequest asked = request();
    const bool isAndroid = place() == Place::Android;
    const bool isFlight = asked.preset == Preset::Flight && !isAndroid;
    for (QWidget* field :
         std::initializer_list<QWidget*>{place_, host_, preset_, seconds_, command_, events_, file_}) {
        field->setEnabled(true);
        form_->setRowVisible(field, field == host_ ? place() == Place::Ssh
                                                   : !isAndroid || field == place_ || field == seconds_);
    }
    seconds_->setEnabled(asked.command.empty() || isFlight || isAndroid);
    static_cast<QLabel*>(form_->labelForField(seconds_))->setText(isFlight ? "&Keep the last" : "&For");
    progress_->hide();
    password_->hide();
    record_->setText("&Record");
    record_->setVisible(!isAndroid);
    const bool lacksHost = place() == Place::Ssh && asked.host.empty();
    const std::string complaint = isAndroid ? "" : asked.complaint();
    record_->setEnabled(!lacksHost && complaint.empty());
    const auto target = record_->isEnabled() ? targets_.find(asked.host) : targets_.end();
    connect_->setVisible(place() == Place::Ssh && target == targets_.end());
    connect_->setEnabled(record_->isEnabled());
    commandLine_->setPlaceholderText(
        place() == Place::Ssh
            ? "The command line depends on what that machine has. Show the Command logs in to find out."
            : "");
    commandLine_->setPlainText(isAndroid ? qt(androidCommands(asked.length)) : QString());
    showStatus(
        isAndroid ? "Run this in a terminal while the phone is connected, and open the file that it fetches."
        : complaint.empty() ? "Only trace-cmd runs as root. Other tracing on the machine is left as it is."
                            : qt(complaint),
        !complaint.empty());
    plan_.reset();
    try {
        if (!isAndroid && target != targets_.end())
            commandLine_->setPlainText(qt(plan_.emplace(asked, target->second, Asker::Window).commandLine()));
    } catch (const Error& error) {
        showStatus(error.what(), true);
    }
    copy_->setEnabled(!commandLine_->toPlainText().isEmpty());
}

void RecordDialog::examine(bool thenRecord) {
    const std::string host = request().host;
    refresh();
    if (!host.empty())
        showStatus(qt("Logging in to " + host + "…"));
    task_.start([host](Job& job) { return examineTarget(host, Asker::Window, job); },
                [this, host, thenRecord](const Target& target) {
                    targets_[host] = target;
                    refresh();
                    if (thenRecord && plan_ && plan_->request.host == host)
                        run(*plan_);
                });
}

/// While it records, the same button sends the password, or stops.
void RecordDialog::start() {
    if (!operator_)
        return plan_ ? run(*plan_) : examine(true);
    if (password_->isVisible())
        operator_->answer(password_->text().toStdString());
    else
        operator_->isStopped = true;
    password_->clear();
    followRecording();
}

void RecordDialog::run(const RecordingPlan& plan) {
    constexpr int pollingMs = 50;
    for (QWidget* field :
         std::initializer_list<QWidget*>{place_, host_, preset_, seconds_, command_, events_, file_})
        field->setEnabled(false);
    const auto job = std::make_shared<Job>();
    operator_ = std::make_shared<WindowOperator>(job);
    task_.start([plan, user = operator_](Job& running) { return record(plan, *user, running); },
                [this, asked = plan.request](const std::vector<std::string>& notes) {
                    QStringList sentences;
                    std::ranges::transform(notes, std::back_inserter(sentences), qt);
                    accept();
                    emit recorded(asked, sentences.join(' '));
                },
                job);
    timer_.start(pollingMs);
    followRecording();
}

void RecordDialog::followRecording() {
    constexpr int steps = 100;
    const WindowOperator::News news = operator_->news();
    const bool isRecording = news.stage == Operator::Stage::Recording;
    showStatus(qt(news.sentence));
    progress_->setVisible(!news.wantsPassword);
    progress_->setMaximum(isRecording && request().timeToStop() ? steps : 0);
    progress_->setValue(static_cast<int>(task_.progress() * steps));
    if (news.wantsPassword != password_->isVisible()) {
        password_->setVisible(news.wantsPassword);
        password_->setFocus();
    }
    record_->setText(news.wantsPassword ? "Co&ntinue" : "S&top and Open");
    record_->setEnabled(news.wantsPassword || (isRecording && !operator_->isStopped));
}

} // namespace wakeline
