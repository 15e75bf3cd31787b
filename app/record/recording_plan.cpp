#include "app/record/recording_plan.h"

#include "model/base/job.h"
#include "model/base/text.h"

#include <QDateTime>
#include <QRandomGenerator>

#include <fmt/core.h>

#include <filesystem>
#include <map>

namespace wakeline {
namespace {

constexpr Duration oneSecond = 1'000'000'000;
constexpr std::string_view stackEvent = "kernel_stack";

/// All that the findings read, but for system calls and stacks, which slow a machine down.
constexpr std::string_view latencyEvents =
    "sched_waking sched_wakeup sched_wakeup_new sched_migrate_task sched_process_fork sched_process_exec "
    "sched_process_exit sched_blocked_reason task irq irq_vectors ipi_entry ipi_exit hrtimer_start "
    "hrtimer_expire_entry hrtimer_expire_exit cpu_idle cpu_frequency suspend_resume sys_enter_futex "
    "sys_exit_futex block_bio_queue block_rq_issue block_rq_complete workqueue_execute_start "
    "workqueue_execute_end";

bool isMadeOf(std::string_view text, std::string_view punctuation) {
    return !text.starts_with('-') && std::ranges::all_of(text, [&](char c) {
        return isWordCharacter(c) || contains(punctuation, {&c, 1}) || static_cast<unsigned char>(c) >= 0x80;
    });
}

/// Counted from 0, in a text whose words single spaces part.
std::uint64_t numberAt(std::string_view text, int word) {
    for (; word > 0; --word)
        takeUntil(text, ' ');
    return parseNumber<std::uint64_t>(takeUntil(text, ' ')).value_or(0);
}

RecordingPlan::Elevation elevationFor(const RecordRequest& request, const Target& target, Asker asker) {
    using enum RecordingPlan::Elevation;
    const bool isHere = request.host.empty();
    if (target.isRoot)
        return None;
    if (isHere && !target.pkexec.empty() && (asker == Asker::Window || target.sudo.empty()))
        return Pkexec;
    if (target.sudo.empty())
        return None;
    return isHere && asker == Asker::Terminal ? Sudo : SudoThroughInput;
}

} // namespace

std::optional<Duration> RecordRequest::timeToStop() const {
    if (preset == Preset::Flight)
        return std::nullopt;
    return command.empty() ? length.value_or(5 * oneSecond) : length;
}

Duration RecordRequest::lengthToKeep() const {
    return length.value_or(10 * oneSecond);
}

std::string RecordRequest::complaint() const {
    // ssh itself may put the name into a ProxyCommand, which a shell runs.
    if (!isMadeOf(host, "-.:@/%[]+,"))
        return fmt::format("\"{}\" is not a host. Give a name as ssh takes it, such as user@board.", host);
    for (const std::string& event : moreEvents) {
        if (!isMadeOf(event, "-:*"))
            return fmt::format("\"{}\" is not an event. Give a name such as sched_pi_setprio or net:*.",
                               event);
    }
    return {};
}

void RecordRequest::addEventsFor(Lack lack) {
    Words wanted;
    if (lack == Lack::Stacks && preset != Preset::Flight)
        preset = Preset::Stacks;
    else if (lack == Lack::Stacks)
        wanted = {std::string(stackEvent)};
    else if (lack == Lack::SystemCalls)
        wanted = {"syscalls"};
    else if (lack == Lack::Binder)
        wanted = {"binder_transaction", "binder_transaction_received"};
    std::erase_if(wanted,
                  [&](const std::string& event) { return std::ranges::count(moreEvents, event) != 0; });
    moreEvents.insert(moreEvents.end(), wanted.begin(), wanted.end());
}

std::string pathOfNewRecording(const std::string& folder) {
    const std::filesystem::path stem =
        std::filesystem::path(folder) /
        QDateTime::currentDateTime().toString("'trace-'yyyyMMdd-HHmmss").toStdString();
    std::string path = stem.string() + ".dat";
    std::error_code ignored;
    for (int count = 2; std::filesystem::exists(path, ignored); ++count)
        path = fmt::format("{}-{}.dat", stem.string(), count);
    return path;
}

std::string Target::probeScript(bool isRemote) {
    // A shell that ssh starts for one command often has a short PATH.
    return std::string(isRemote ? "PATH=$PATH:/usr/local/bin:/usr/local/sbin:/usr/sbin:/sbin; " : "") +
           R"sh(echo; echo "user=$(id -un)"; echo "uid=$(id -u)"; )sh"
           R"sh(for p in trace-cmd sudo pkexec; do echo "$p=$(command -v $p)"; done; )sh"
           R"sh(echo tracefs=$(grep -c tracefs /proc/filesystems); echo cpus=$(grep -c "^cpu[0-9]" /proc/stat); )sh"
           R"sh(echo memory=$(grep MemAvailable /proc/meminfo); t=${TMPDIR:-/tmp}; echo "scratch=$t"; )sh"
           R"sh(n=${XDG_RUNTIME_DIR:+$XDG_RUNTIME_DIR/wakeline-grown}; echo "note=$n"; [ -e "$n" ] && echo noted; )sh"
           R"sh(echo "kernel=$(uname -r)"; echo disk=$(df -Pk "$t" | tail -n 1))sh";
}

std::optional<Target> Target::parse(std::string_view output) {
    std::map<std::string_view, std::string> values;
    while (!output.empty()) {
        std::string_view line = takeUntil(output, '\n');
        const std::string_view key = takeUntil(line, '=');
        values[key] = line;
    }
    if (!values.contains("disk"))
        return std::nullopt;
    std::string_view release = values["kernel"];
    const std::uint64_t major = numberAt(takeUntil(release, '.'), 0);
    const bool isOldKernel = std::pair(major, numberAt(takeUntil(release, '.'), 0)) <
                             std::pair<std::uint64_t, std::uint64_t>(6, 7);
    return Target{values["user"],
                  values["uid"] == "0",
                  values["trace-cmd"],
                  values["sudo"],
                  values["pkexec"],
                  numberAt(values["tracefs"], 0) != 0,
                  std::max<std::uint64_t>(1, numberAt(values["cpus"], 0)),
                  numberAt(values["memory"], 1),
                  values["scratch"],
                  numberAt(values["disk"], 3),
                  isOldKernel && !values.contains("noted"),
                  values["note"]};
}

RecordingPlan::RecordingPlan(RecordRequest asked, Target found, Asker who)
    : request(std::move(asked)), target(std::move(found)), asker(who),
      elevation(elevationFor(request, target, who)),
      name_(fmt::format("wakeline-{:08x}", QRandomGenerator::system()->generate())) {
    if (target.traceCmd.empty())
        throw Error(fmt::format(
            "trace-cmd is not installed {}. On Debian or Ubuntu, run sudo apt install trace-cmd there.",
            request.where()));
}

bool RecordingPlan::wantsStacks() const {
    return request.preset == Preset::Stacks || std::ranges::count(request.moreEvents, stackEvent) != 0;
}

/// trace-cmd empties it all the time, so it only has to last while that is kept off its CPU: some seconds of
/// a busy one. All together take at most an eighth of the free memory.
std::uint64_t RecordingPlan::bufferKb() const {
    constexpr std::uint64_t kernelsDefault = 1408;
    const std::uint64_t ample = (wantsStacks() || !request.moreEvents.empty() ? 64 : 32) << 10;
    const std::uint64_t size = std::clamp(target.freeMemoryKb / 8 / target.cpus, kernelsDefault, ample);
    // What is in it at the end is written whatever -m says.
    return request.preset == Preset::Flight ? std::min(size, flightKb()) : size;
}

/// trace-cmd needs the room for this and for the buffer, and both twice: it copies the CPUs' files into one.
std::uint64_t RecordingPlan::flightKb() const {
    constexpr std::uint64_t least = 1 << 10;
    constexpr std::uint64_t most = 1 << 20;
    const std::uint64_t kbInBusySecond = (wantsStacks() ? 16 : 4) << 10;
    const auto seconds = static_cast<std::uint64_t>(request.lengthToKeep() / oneSecond + 1);
    return std::clamp(std::min(2 * seconds * kbInBusySecond, target.freeScratchKb / 5 / target.cpus), least,
                      most);
}

std::string RecordingPlan::traceCmdAsRoot() const {
    switch (elevation) {
    case Elevation::Pkexec: return quotedForShell(Words{target.pkexec, target.traceCmd});
    case Elevation::Sudo: return quotedForShell(Words{target.sudo, target.traceCmd});
    case Elevation::SudoThroughInput:
        return quotedForShell(Words{target.sudo, "-S", "-p", std::string(passwordPrompt), target.traceCmd});
    case Elevation::None: break;
    }
    return quotedForShell(target.traceCmd);
}

/// The main buffer has 7 KB until it is first used. Before Linux 6.7 it stays so for good if trace-cmd
/// records into another one first, and whoever traces next loses nearly all. Switching off an event that only
/// comes during boot makes it grow. The note spares a second question from pkexec at later recordings.
std::string RecordingPlan::growMainBuffer() const {
    if (!target.mustGrowMainBuffer)
        return {};
    return traceCmdAsRoot() + " set -i -v -e initcall:initcall_level >&2 && " +
           (target.noteOfGrowth.empty()
                ? ""
                : fmt::format("{{ touch {} || true; }} && ", quotedForShell(target.noteOfGrowth)));
}

Words RecordingPlan::recordCommand() const {
    // -i skips the events that the kernel lacks. Without --no-filter, trace-cmd hides its own threads, and
    // with them every wakeup from an interrupt that finds one on the CPU.
    std::string options = fmt::format("-q -i --no-filter -B {} -b {}", name_, bufferKb());
    if (request.preset == Preset::Flight)
        options += fmt::format(" -m {}", flightKb());
    options += wantsStacks() ? R"( -e sched_switch -R "stacktrace if prev_pid != 0")" : " -e sched_switch";
    for (std::string_view events = latencyEvents; !events.empty();)
        options.append(" -e ").append(takeUntil(events, ' '));
    for (const std::string& event : request.moreEvents)
        options += event == stackEvent ? "" : " -e " + quotedForShell(event);
    if (elevation != Elevation::None)
        options += " --user " + quotedForShell(target.user);
    // The file is made first, so that it is the user's. The signals would end trace-cmd before it has tidied
    // up.
    return shellCommand(
        request.host,
        fmt::format(R"sh(d={}; trap "" HUP INT PIPE; mkdir -m 700 "$d" || exit; touch "$d/trace.dat"; )sh"
                    R"sh({}{} record {} -o "$d/trace.dat" /bin/sh -c "echo {}; read line" >&2 )sh"
                    R"sh(&& cat "$d/trace.dat"; s=$?; rm -rf "$d"; exit $s)sh",
                    quotedForShell(target.scratch + '/' + name_), growMainBuffer(), traceCmdAsRoot(), options,
                    startedLine));
}

std::string RecordingPlan::commandLine() const {
    return quotedForShell(recordCommand()) + " > " + quotedForShell(request.output);
}

Words RecordingPlan::userCommand() const {
    if (request.host.empty())
        return request.command;
    return shellCommand(
        request.host,
        fmt::format("exec 3<&0; (exec {}) </dev/null 3<&- & p=$!; (read line <&3; kill $p) >/dev/null 2>&1 & "
                    "wait $p; s=$?; kill $! 2>/dev/null; exit $s",
                    quotedForShell(request.command)));
}

Words RecordingPlan::cleanUpCommand() const {
    // Not `reset`, which also removes everybody's dynamic events.
    return shellCommand(request.host, fmt::format("{} set -v -B {}", traceCmdAsRoot(), name_));
}

} // namespace wakeline
