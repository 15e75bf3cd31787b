#pragma once

#include "app/record/shell_words.h"
#include "model/source/advice.h"

#include <array>

// What to record, and the command lines that do it.
//
// One privileged command records, so that a password is asked for once. It does so into a buffer of its own,
// which leaves the machine's other tracing alone. trace-cmd's child runs as the user and only waits for a
// line: when Wakeline stops, cancels, dies or loses the connection, that input ends and trace-cmd tidies up.

namespace wakeline {

enum class Preset : std::uint8_t { Latency, Stacks, Flight };
constexpr std::array<std::string_view, 3> presetNames{"latency", "stacks", "flight"};

struct RecordRequest {
    /// As ssh takes it; empty for this machine.
    std::string host;
    Preset preset = Preset::Latency;
    /// How long to record at most or, of a flight, how much to keep.
    std::optional<Duration> length = {};
    /// The recording ends with it.
    Words command = {};
    /// As trace-cmd's `-e` takes them. `kernel_stack` asks for the stacks.
    Words moreEvents = {};
    std::string output = {};

    /// Absent if only the command or the user ends it.
    [[nodiscard]] std::optional<Duration> timeToStop() const;
    [[nodiscard]] Duration lengthToKeep() const;
    /// A sentence if it cannot be recorded as it is, else nothing.
    [[nodiscard]] std::string complaint() const;
    /// Adds what the preset lacks of that.
    void addEventsFor(Lack lack);
    /// "on this machine", or "on board"
    [[nodiscard]] std::string where() const { return "on " + (host.empty() ? "this machine" : host); }
};

/// "FOLDER/trace-20260102-030405.dat", or the like if that is taken. An empty folder is the working one.
std::string pathOfNewRecording(const std::string& folder);

/// What the machine to record on has. A program's path is empty if it lacks that.
struct Target {
    std::string user;
    bool isRoot = false;
    std::string traceCmd;
    std::string sudo;
    std::string pkexec;
    bool hasTracefs = false;
    std::uint64_t cpus = 1;
    std::uint64_t freeMemoryKb = 0;
    /// The folder for temporary files, and the room in it.
    std::string scratch;
    std::uint64_t freeScratchKb = 0;
    /// Whether to make the kernel's main buffer grow first, and the file, if any, that notes it for this
    /// login.
    bool mustGrowMainBuffer = false;
    std::string noteOfGrowth;

    /// It needs no rights, and changes nothing.
    static std::string probeScript(bool isRemote);
    /// Absent if that is not what the script prints.
    static std::optional<Target> parse(std::string_view output);
};

/// Who can be asked for a password, and how.
enum class Asker : std::uint8_t { Terminal, Script, Window };

class RecordingPlan {
public:
    enum class Elevation : std::uint8_t { None, Pkexec, Sudo, SudoThroughInput };

    /// What the scripts print once events are recorded, and when sudo waits for a password on its input.
    static constexpr std::string_view startedLine = "Recording. Press Enter to stop.";
    static constexpr std::string_view passwordPrompt = "Password-for-sudo:";

    /// Throws Error, with the cure, if the target has no trace-cmd.
    RecordingPlan(RecordRequest asked, Target found, Asker who);

    /// It writes the trace to standard output.
    [[nodiscard]] Words recordCommand() const;
    /// The same, to paste into a shell.
    [[nodiscard]] std::string commandLine() const;
    /// Runs the user's command. A remote one is ended when this one's input is.
    [[nodiscard]] Words userCommand() const;
    /// Removes the buffer that a trace-cmd which died has left.
    [[nodiscard]] Words cleanUpCommand() const;
    /// The most that a flight holds of each CPU. It keeps at least half of that.
    [[nodiscard]] std::uint64_t flightKb() const;

    RecordRequest request;
    Target target;
    Asker asker;
    Elevation elevation;

private:
    [[nodiscard]] bool wantsStacks() const;
    [[nodiscard]] std::uint64_t bufferKb() const;
    [[nodiscard]] std::string traceCmdAsRoot() const;
    [[nodiscard]] std::string growMainBuffer() const;

    /// Of the buffer, and of the folder that trace-cmd writes in.
    std::string name_;
};

} // namespace wakeline
