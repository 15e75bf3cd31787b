#pragma once

#include "app/record/recording_plan.h"

#include <QProcess>

namespace wakeline {

/// A program that a recording runs, read without an event loop.
class ChildProcess : public QProcess {
public:
    /// The user's own command takes part in Ctrl+C, and in a terminal shares that. Wakeline alone ends the
    /// rest.
    enum class Role : std::uint8_t { Tool, UsersCommand };

    /// Throws Error if it cannot be started.
    ChildProcess(const Words& command, Asker asker, Role role = Role::Tool);
    /// Asks it to end, and after a moment makes it.
    ~ChildProcess() override;

    /// Waits a moment for it. Returns false once it has ended.
    bool poll();
    [[nodiscard]] bool isRunning() const { return state() != NotRunning; }
    /// As a shell counts it, and -1 after a signal.
    [[nodiscard]] int status() const { return exitStatus() == NormalExit ? exitCode() : -1; }
    /// Whether its errors hold that text. It is then forgotten, with all before it.
    bool takeSaid(std::string_view text);
    /// Its last lines of errors, as one.
    [[nodiscard]] std::string lastWords() const;

private:
    std::string errors_;
};

} // namespace wakeline
