#include "app/record/child_process.h"

#include "model/base/job.h"
#include "model/base/text.h"

#include <QFile>

#include <fmt/core.h>
#include <unistd.h>

#include <csignal>

namespace wakeline {

ChildProcess::ChildProcess(const Words& command, Asker asker, Role role) {
    const bool isSsh = command.front() == "ssh" && command.size() > 1 && command[1] == "-T";
    setChildProcessModifier([=] {
        if (asker == Asker::Window) // or ssh would ask its questions in whatever terminal started the window
            setsid();
        if (isSsh && role == Role::Tool) { // Ctrl+C must not cut the line on which the trace will come
            sigset_t interrupt;
            sigemptyset(&interrupt);
            sigaddset(&interrupt, SIGINT);
            sigprocmask(SIG_BLOCK, &interrupt, nullptr);
        }
    });
    if (role == Role::UsersCommand && asker == Asker::Window) {
        setStandardOutputFile(nullDevice());
        if (!isSsh)
            setStandardInputFile(nullDevice());
    } else if (role == Role::UsersCommand) {
        setProcessChannelMode(ForwardedChannels);
        setInputChannelMode(isSsh ? ManagedInputChannel : ForwardedInputChannel);
    }
    QStringList words;
    for (const std::string& word : command)
        words << QFile::decodeName(word.c_str());
    start(words.first(), words.mid(1));
    if (!waitForStarted(-1))
        throw Error(isSsh ? "ssh is not installed. On Debian or Ubuntu, run sudo apt install openssh-client."
                          : fmt::format("Cannot run {}: there is no such program, or it may not be run.",
                                        command.front()));
}

ChildProcess::~ChildProcess() {
    constexpr int patienceMs = 2000;
    if (!isRunning())
        return;
    terminate();
    if (!waitForFinished(patienceMs)) {
        kill();
        waitForFinished(patienceMs);
    }
}

bool ChildProcess::poll() {
    constexpr int momentMs = 10;
    constexpr std::size_t mostKept = 64 << 10;
    waitForFinished(momentMs);
    if (processChannelMode() == SeparateChannels)
        errors_ += readAllStandardError().toStdString();
    errors_.erase(0, errors_.size() - std::min(errors_.size(), mostKept));
    return isRunning();
}

bool ChildProcess::takeSaid(std::string_view text) {
    const std::size_t at = errors_.find(text);
    if (at != std::string::npos)
        errors_.erase(0, at + text.size());
    return at != std::string::npos;
}

std::string ChildProcess::lastWords() const {
    constexpr qsizetype mostLines = 3;
    constexpr qsizetype mostLetters = 400;
    QStringList lines = QString::fromStdString(errors_).split('\n', Qt::SkipEmptyParts);
    // A wrong option is followed by pages of help.
    const QStringList refusals = lines.filter(" option ");
    lines = !refusals.isEmpty() && contains(errors_, "usage:")
                ? refusals.first(1)
                : lines.mid(std::max<qsizetype>(0, lines.size() - mostLines));
    return lines.join(' ').simplified().left(mostLetters).toStdString();
}

} // namespace wakeline
