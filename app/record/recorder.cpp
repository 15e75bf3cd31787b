#include "app/record/recorder.h"

#include "app/files/output_file.h"
#include "app/record/child_process.h"
#include "model/export/cut.h"
#include "parsers/open_trace.h"
#include "parsers/tracedat/layout.h"

#include <QDeadlineTimer>
#include <QElapsedTimer>
#include <QTemporaryFile>

#include <fmt/core.h>

namespace wakeline {
namespace {

using Elevation = RecordingPlan::Elevation;

std::string quoting(std::string_view program, const ChildProcess& child) {
    const std::string words = child.lastWords();
    return words.empty() ? fmt::format("{} ended with status {}.", program, child.status())
                         : fmt::format("{} said: \"{}\"", program, words);
}

/// One run of trace-cmd, and of the user's command beside it.
class Take {
public:
    Take(const RecordingPlan& plan, Operator& user, Job& job, ByteSink bytes)
        : plan_(plan), request_(plan.request), user_(user), job_(job), bytes_(std::move(bytes)) {}

    void run() {
        user_.report(Operator::Stage::Starting, fmt::format("Starting trace-cmd {}.", request_.where()));
        ChildProcess tracer(plan_.recordCommand(), plan_.asker);
        try {
            for (bool isRunning = true; isRunning;) {
                job_.throwIfCancelled();
                isRunning = tracer.poll();
                answerSudo(tracer);
                if (tracer.takeSaid(RecordingPlan::startedLine))
                    begin();
                if (clock_.isValid() && !hasStopped_ && isOver())
                    stop(tracer);
                pass(tracer.readAllStandardOutput().toStdString());
            }
        } catch (...) {
            abandon(tracer);
            throw;
        }
        job_.throwIfCancelled();
        if (tracer.status() != 0 || !hasTrace_)
            throw Error(fmt::format("Cannot record {}. {}", request_.where(), explainFailure(tracer)));
    }

    std::vector<std::string> notes;

private:
    void answerSudo(ChildProcess& child) {
        if (plan_.elevation != Elevation::SudoThroughInput || !child.takeSaid(RecordingPlan::passwordPrompt))
            return;
        if (const auto password = user_.askPassword(
                fmt::format("Password of {} for sudo {}", plan_.target.user, request_.where())))
            child.write((*password + '\n').c_str());
        else
            child.closeWriteChannel();
    }

    void begin() {
        clock_.start();
        const auto length = request_.timeToStop();
        user_.report(Operator::Stage::Recording,
                     request_.preset == Preset::Flight
                         ? fmt::format("Recording, to keep the last {}.",
                                       Clock().exactDuration(request_.lengthToKeep()))
                     : length ? fmt::format("Recording for {}.", Clock().exactDuration(*length))
                              : fmt::format("Recording while {} runs.", request_.command.front()));
        if (!request_.command.empty())
            command_.emplace(plan_.userCommand(), plan_.asker, ChildProcess::Role::UsersCommand);
    }

    bool isOver() {
        if (const auto length = request_.timeToStop()) {
            job_.setProgress(
                std::min(1.0, static_cast<double>(clock_.nsecsElapsed()) / static_cast<double>(*length)));
            if (clock_.nsecsElapsed() >= *length)
                return true;
        }
        if (user_.wantsStop())
            return true;
        if (!command_ || command_->poll())
            return false;
        if (!request_.host.empty() && (command_->status() == 126 || command_->status() == 127))
            throw Error(fmt::format("Cannot run {} {}: there is no such program, or it may not be run.",
                                    request_.command.front(), request_.where()));
        if (command_->status() != 0)
            notes.push_back(
                fmt::format("The command failed. {}", quoting(request_.command.front(), *command_)));
        return true;
    }

    void stop(ChildProcess& tracer) {
        hasStopped_ = true;
        tracer.closeWriteChannel();
        user_.report(Operator::Stage::Saving, "Saving the trace.");
        tracer.poll();
        command_.reset();
    }

    /// A remote login may print a greeting first.
    void pass(const std::string& bytes) {
        if (hasTrace_)
            return bytes_(bytes);
        head_ += bytes;
        const std::size_t start = head_.find(tracedat::magic);
        if ((hasTrace_ = start != std::string::npos))
            bytes_(std::string_view(head_).substr(start));
        head_.erase(0, head_.size() - std::min(head_.size(), tracedat::magic.size()));
    }

    /// trace-cmd is never killed, since it would leave its buffer behind. It ends with its input.
    void abandon(ChildProcess& tracer) {
        using namespace std::chrono_literals;
        tracer.closeWriteChannel();
        tracer.closeReadChannel(QProcess::StandardOutput);
        tracer.poll();
        command_.reset();
        // At the far end of ssh, it goes on without us.
        for (const QDeadlineTimer patience(request_.host.empty() ? 60s : 5s);
             tracer.poll() && !patience.hasExpired();) {
        }
    }

    [[nodiscard]] bool wasRefusedRoot(const ChildProcess& child) const {
        if (plan_.elevation == Elevation::Pkexec)
            return child.status() == 126 || child.status() == 127;
        return plan_.elevation != Elevation::None && child.status() == 1;
    }

    /// Returns a sentence if it may have failed.
    std::string cleanUp() {
        ChildProcess remover(plan_.cleanUpCommand(), plan_.asker);
        while (remover.poll() && !job_.isCancelled())
            answerSudo(remover);
        if (!clock_.isValid() || (!remover.isRunning() && remover.status() == 0))
            return {};
        return " If its buffer is still there, this removes it: " + quotedForShell(plan_.cleanUpCommand());
    }

    std::string explainFailure(const ChildProcess& tracer) {
        const Target& target = plan_.target;
        const std::string words = tracer.lastWords();
        const std::string said = quoting("It", tracer);
        if (!clock_.isValid() && contains(words, "mkdir"))
            return fmt::format("trace-cmd needs a folder in {}: set TMPDIR to one that you can write. {}",
                               target.scratch, said);
        if (!clock_.isValid() && wasRefusedRoot(tracer))
            return fmt::format(
                "Only root may trace, and {} did not let {} run trace-cmd as root. Give the password, ask an "
                "administrator for that right{}. {}",
                plan_.elevation == Elevation::Pkexec ? "pkexec" : "sudo", target.user,
                request_.host.empty() ? "" : ", or log in as root", said);
        if (!clock_.isValid() && contains(words, " option "))
            return "Its trace-cmd is too old: install version 2.9 or later. " + said;
        if (!clock_.isValid() && (contains(words, "ermission") || contains(words, "not permitted")))
            return (target.isRoot || plan_.elevation != Elevation::None
                        ? "Even root may not trace there. Record outside the container, or on a kernel that "
                          "is not locked down. "
                        : "Only root may trace, and sudo is not installed. Install it, or log in as root. ") +
                   said;
        if (!clock_.isValid() && (!target.hasTracefs || contains(words, "No such device") ||
                                  contains(words, "tracefs") || contains(words, "debugfs")))
            return "It has no tracefs. Use a kernel with CONFIG_FTRACE, and run sudo mount -t tracefs nodev "
                   "/sys/kernel/tracing. " +
                   said;
        const std::string cure = contains(words, "No space")
                                     ? fmt::format("{} is full: make room, or set TMPDIR. ", target.scratch)
                                     : "";
        return cure + quoting(request_.host.empty() ? "trace-cmd" : "trace-cmd or ssh", tracer) + cleanUp();
    }

    const RecordingPlan& plan_;
    const RecordRequest& request_;
    Operator& user_;
    Job& job_;
    ByteSink bytes_;
    /// Runs from when events are recorded.
    QElapsedTimer clock_;
    std::optional<ChildProcess> command_;
    bool hasStopped_ = false;
    bool hasTrace_ = false;
    std::string head_;
};

/// trace-cmd drops a CPU's oldest events without a mark, so only the time that every busy CPU still covers is
/// sound.
TimeRange lastSoundStretch(const Trace& trace, const RecordingPlan& plan, const Job& job) {
    constexpr std::uint64_t longestEvent = 512;
    const std::uint64_t mayHaveDropped = (plan.flightKb() << 10) / 2 / longestEvent;
    TimeRange kept{std::max(trace.times.start, trace.times.end - plan.request.lengthToKeep()),
                   trace.times.end};
    std::vector<std::pair<std::uint64_t, Timestamp>> countAndStart(trace.info().origins.size());
    for (EventId event = 0; event < trace.events.size(); ++event) {
        job.throwIfCancelled();
        auto& [count, start] = countAndStart[trace.events.origin(event)];
        if (count++ == 0)
            start = trace.events.time(event);
        if (count == mayHaveDropped)
            kept.start = std::max(kept.start, start);
    }
    return kept;
}

std::vector<std::string> recordFlight(const RecordingPlan& plan, Operator& user, Job& job,
                                      const ByteSink& bytes) {
    QTemporaryFile whole(QFile::decodeName((plan.request.output + ".XXXXXX").c_str()));
    const auto require = [&](bool succeeded) {
        if (!succeeded)
            throw Error(sentenceNamingFile("write", plan.request.output, whole.errorString().toStdString()));
    };
    require(whole.open());
    Take take(plan, user, job, [&](std::string_view piece) {
        require(whole.write(piece.data(), std::ssize(piece)) == std::ssize(piece));
    });
    take.run();
    require(whole.flush());
    const TraceFile file{QFile::encodeName(whole.fileName()).toStdString()};
    const Shared<Trace> trace = openTraces({&file, 1}, {}, job).front();
    const TimeRange kept = lastSoundStretch(*trace, plan, job);
    trace->source->writeCut(Cut(*trace, kept, bytes), job);
    if (kept.length() < std::min(plan.request.lengthToKeep(), trace->times.length()) / 10 * 9)
        take.notes.push_back(fmt::format("Only the last {} were kept, since more did not fit in {}.",
                                         trace->clock().roundedDuration(kept.length()), plan.target.scratch));
    return take.notes;
}

} // namespace

Target examineTarget(const std::string& host, Asker asker, const Job& job) {
    ChildProcess probe(shellCommand(host, Target::probeScript(!host.empty())), asker);
    probe.closeWriteChannel();
    while (probe.poll())
        job.throwIfCancelled();
    job.throwIfCancelled();
    if (const std::optional<Target> target = Target::parse(probe.readAllStandardOutput().toStdString()))
        return *target;
    if (host.empty())
        throw Error("Cannot look for trace-cmd. " + quoting("sh", probe));
    throw Error(fmt::format("Cannot log in to {0}. See that ssh {0} works in a terminal{1}. {2}", host,
                            asker == Asker::Terminal ? "" : " without a question, as it does with a key",
                            quoting("ssh", probe)));
}

std::vector<std::string> record(const RecordingPlan& plan, Operator& user, Job& job) {
    std::vector<std::string> notes;
    // Naming an input keeps an earlier trace from being replaced.
    writeOutput(plan.request.output, {plan.target.scratch}, [&](const ByteSink& bytes) {
        if (plan.request.preset == Preset::Flight) {
            notes = recordFlight(plan, user, job, bytes);
        } else {
            Take take(plan, user, job, bytes);
            take.run();
            notes = take.notes;
        }
    });
    return notes;
}

} // namespace wakeline
