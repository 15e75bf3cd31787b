#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "app/record/android_commands.h"
#include "app/record/recorder.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <csignal>

namespace wakeline {
namespace {

bool ownsTerminal() {
    const int terminal = open("/dev/tty", O_RDONLY | O_CLOEXEC);
    return terminal >= 0 && close(terminal) == 0;
}

/// The first Ctrl+C ends the recording early and keeps it. A second, or any other signal, cancels.
class TerminalOperator final : public Operator {
public:
    explicit TerminalOperator(Job& job) {
        cancelled = &job;
        for (const int signal : {SIGINT, SIGTERM, SIGHUP})
            std::signal(signal, take);
    }
    TerminalOperator(const TerminalOperator&) = delete;
    TerminalOperator& operator=(const TerminalOperator&) = delete;
    ~TerminalOperator() override {
        for (const int signal : {SIGINT, SIGTERM, SIGHUP})
            std::signal(signal, SIG_DFL);
    }

    void report(Stage stage, const std::string& sentence) override {
        mayStop = stage == Stage::Recording ? 1 : 0;
        printError(sentence + (stage == Stage::Recording ? " Ctrl+C stops it and keeps the trace." : ""));
    }
    [[nodiscard]] bool wantsStop() const override { return isStopped != 0; }
    std::optional<std::string> askPassword(const std::string& prompt) override {
        const char* typed = ownsTerminal() ? getpass(printable(prompt + ": ").c_str()) : nullptr;
        return typed != nullptr && *typed != '\0' ? std::optional<std::string>(typed) : std::nullopt;
    }

private:
    static void take(int signal) {
        if (signal == SIGINT && mayStop != 0 && isStopped == 0)
            isStopped = 1;
        else
            cancelled->cancel();
    }

    static inline Job* cancelled = nullptr;
    static inline volatile std::sig_atomic_t mayStop = 0;
    static inline volatile std::sig_atomic_t isStopped = 0;
};

} // namespace

ExitStatus runRecord(const Arguments& arguments) {
    if (arguments.isForAndroid) {
        print(androidCommands(arguments.recording.length));
        return ExitStatus::Done;
    }
    RecordRequest request = arguments.recording;
    request.output = arguments.output.empty() ? pathOfNewRecording({}) : arguments.output;
    if (const std::string complaint = request.complaint(); !complaint.empty())
        throw UsageError(complaint);
    try {
        Job job;
        TerminalOperator user(job);
        const Asker asker = ownsTerminal() ? Asker::Terminal : Asker::Script;
        const RecordingPlan plan(request, examineTarget(request.host, asker, job), asker);
        if (arguments.isDryRun) {
            print(plan.commandLine() + '\n');
            return ExitStatus::Done;
        }
        printError("Running " + plan.commandLine());
        for (const std::string& note : record(plan, user, job))
            printWarning(note);
    } catch (const Cancelled&) {
        throw Error("The recording was cancelled. No file was written.");
    }
    printError(fmt::format("Saved {}.", request.output));

    Arguments opening;
    opening.files = {request.output};
    if (arguments.opensResult && hasDisplay())
        return runWindow(opening, request);
    opening.command = Command::Diagnose;
    return runDiagnose(opening);
}

} // namespace wakeline
