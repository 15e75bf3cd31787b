#pragma once

#include "app/cli/commands.h"
#include "app/cli/json.h"
#include "model/export/joined_sink.h"

namespace wakeline {

/// Runs a command on each of its traces, one at a time, and joins the results. Of several traces, one that
/// fails is reported and the rest go on.
class Fleet {
public:
    using Work = std::function<ExitStatus(const Machines& machines, Fleet& fleet)>;
    using MachineWork = std::function<ExitStatus(const Shared<Trace>& trace, Fleet& fleet)>;

    /// Ends with OverLimit if any trace does, and otherwise with CannotReadOrWrite if any fails.
    static ExitStatus run(const Arguments& arguments, const Work& work);
    /// The same, with each machine of a timeline as a trace of its own.
    static ExitStatus runByMachine(const Arguments& arguments, const MachineWork& work);

    [[nodiscard]] Job& job() { return job_; }
    [[nodiscard]] bool hasSeveral() const { return arguments_.files.size() > 1; }
    [[nodiscard]] bool wantsRows() const {
        return arguments_.command == Command::Export || !arguments_.output.empty();
    }

    /// The work calls one of these three with its result. If that throws, the whole command fails.
    void addRows(std::span<const ColumnInfo> columns, const std::function<void(RowSink&)>& write);
    void addText(const std::string& text);
    /// Of several traces, the lists under `listKeys` are joined, and the rest goes under `traces`.
    void addJson(Json json, std::initializer_list<const char*> listKeys);

private:
    explicit Fleet(const Arguments& arguments) : arguments_(arguments), job_(arguments) {}

    [[nodiscard]] bool joinsResults() const { return hasSeveral() || hasMachines_; }
    void runEach(const Work& work, Machines first);
    void attempt(const std::function<ExitStatus()>& work);
    void noteFailure(const std::string& message);
    void deliver(const std::function<void()>& write);

    const Arguments& arguments_;
    CommandJob job_;
    /// Of the trace at hand.
    std::string path_;
    std::string machine_;
    bool hasMachines_ = false;
    std::unique_ptr<RowSink> sink_;
    std::optional<JoinedSink> joined_;
    Json json_{{"traces", Json::array()}, {"failures", Json::array()}};
    ExitStatus status_ = ExitStatus::Done;
    bool hasResult_ = false;
    bool isDelivering_ = false;
};

} // namespace wakeline
