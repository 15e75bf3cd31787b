#pragma once

#include "app/cli/arguments.h"
#include "app/files/progress_line.h"

namespace wakeline {

/// The work of a command, with its progress on the terminal.
class CommandJob : public Job {
public:
    explicit CommandJob(const Arguments& arguments) : Job(arguments.threads), arguments_(arguments) {}

    /// `which` is 1 for the second trace of `compare`.
    std::shared_ptr<const Trace> load(std::size_t which = 0) { return load(arguments_.trace(which)); }
    /// One of several that the same options apply to.
    std::shared_ptr<const Trace> load(const std::string& path) {
        TraceRequest request = arguments_.trace();
        request.path = path;
        return load(request);
    }

private:
    std::shared_ptr<const Trace> load(const TraceRequest& request) {
        resetProgress();
        line_.setActivity("Reading");
        std::shared_ptr<const Trace> trace = request.load(*this);
        resetProgress();
        line_.setActivity("Working");
        return trace;
    }

    const Arguments& arguments_;
    ProgressLine line_{*this};
};

} // namespace wakeline
