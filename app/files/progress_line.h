#pragma once

#include "model/base/job.h"

#include <thread>

namespace wakeline {

/// While it lives, and once a second has passed, it shows a job's progress on standard error, if that is a
/// terminal and the process is in its foreground.
class ProgressLine {
public:
    explicit ProgressLine(const Job& job);
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;
    ~ProgressLine();

    /// A constant, such as "Reading".
    void setActivity(const char* activity) { activity_ = activity; }

    /// Makes way for a message.
    static void erase();
    /// Makes way for good, for output that may reach the same terminal at any time.
    static void end();

private:
    void run(const Job& job, const std::stop_token& stop);

    std::atomic<const char*> activity_ = "Reading";
    std::jthread thread_;
};

} // namespace wakeline
