#pragma once

#include "app/cli/arguments.h"
#include "app/files/progress_line.h"

namespace wakeline {

/// The work of a command, with its progress on the terminal.
class CommandJob : public Job {
public:
    explicit CommandJob(const Arguments& arguments) : Job(arguments.threads), arguments_(arguments) {}

    /// `which` is 1 for the second trace of `compare`.
    std::shared_ptr<const Trace> load(std::size_t which = 0) {
        line_.setActivity("Reading");
        std::shared_ptr<const Trace> trace = arguments_.trace(which).load(*this);
        resetProgress();
        line_.setActivity("Working");
        return trace;
    }

private:
    const Arguments& arguments_;
    ProgressLine line_{*this};
};

} // namespace wakeline
