#pragma once

#include "app/cli/arguments.h"
#include "app/files/progress_line.h"

namespace wakeline {

/// The work of a command, with its progress on the terminal.
class CommandJob : public Job {
public:
    explicit CommandJob(const Arguments& arguments) : Job(arguments.threads), arguments_(arguments) {}

    /// All machines, or the one that `--machine` names. `which` is 1 for the second trace of `compare`.
    Machines load(std::size_t which = 0) { return load(arguments_.trace(which)); }
    /// One of several files that the same options apply to.
    Machines load(const std::string& path);
    /// For a command that covers one machine. Of several it takes the first, and says so.
    std::shared_ptr<const Trace> loadOne(std::size_t which = 0);

    /// Every file that has been read so far, which no output may replace.
    [[nodiscard]] const std::vector<std::string>& inputs() const { return inputs_; }

private:
    Machines load(const TraceRequest& request);

    const Arguments& arguments_;
    std::vector<std::string> inputs_;
    ProgressLine line_{*this};
};

/// "a.dat and b.dat"
std::string listOfMachines(const Machines& machines);

} // namespace wakeline
