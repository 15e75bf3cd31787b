#pragma once

#include "app/record/recording_plan.h"
#include "model/base/job.h"

// Runs a RecordingPlan. These functions block, and throw Cancelled, or an Error that gives the cure.

namespace wakeline {

/// Whoever watches a recording. It is called on the recording's thread.
class Operator {
public:
    enum class Stage : std::uint8_t { Starting, Recording, Saving };

    virtual ~Operator() = default;
    virtual void report(Stage stage, const std::string& sentence) = 0;
    /// Whether to end the recording now, and keep it.
    [[nodiscard]] virtual bool wantsStop() const = 0;
    /// Absent if the user gives none.
    virtual std::optional<std::string> askPassword(const std::string& prompt) = 0;
};

/// `host` is empty for this machine.
Target examineTarget(const std::string& host, Asker asker, const Job& job);

/// Writes the request's output, whole or not at all. Returns sentences on what was not as asked.
std::vector<std::string> record(const RecordingPlan& plan, Operator& user, Job& job);

} // namespace wakeline
