#pragma once

#include "model/base/job.h"
#include "model/cache/cache_folder.h"
#include "model/load/part_request.h"
#include "model/trace/trace.h"
#include "parsers/io/input_file.h"

namespace wakeline {

/// An archive holds several traces, or none of the name that was asked for. The message lists them.
class SeveralTraces : public Error {
public:
    SeveralTraces(const std::string& message, std::vector<std::string> members)
        : Error(message), members_(std::make_shared<std::vector<std::string>>(std::move(members))) {}

    /// In the archive's order. Each may be passed to openTrace().
    [[nodiscard]] const std::vector<std::string>& members() const { return *members_; }

private:
    /// Shared, so that copying the exception cannot throw.
    std::shared_ptr<const std::vector<std::string>> members_;
};

/// Recognises a file by its content and loads it. Throws Cancelled, or an Error whose sentence names the
/// file. That Error may be an OutOfMemory, a FileChanged or a SeveralTraces.
std::shared_ptr<const Trace> openTrace(const std::string& path, Job& job);
/// Loads only a part, unless `request` is whole. It reads the whole file, but its memory follows the size of
/// the part. `member` names a file of a zip or tar, and may be empty if that holds only one trace. Only a
/// whole load uses the cache. `symbolFolder` is the first place to look for the recorded programs.
std::shared_ptr<const Trace> openTrace(const std::string& path, const PartRequest& request, Job& job,
                                       const std::string& member = {}, const CachePolicy& cache = {},
                                       const std::string& symbolFolder = {});

/// The first events of a file, at a cost that does not grow with it. Null if they cannot be had apart from
/// the rest, as from a pipe, or if something is wrong, which the whole load will report. Throws Cancelled.
std::shared_ptr<const Trace> openBeginning(const std::string& path, Job& job, const std::string& member = {});

/// The same for input that is open already. Its Errors give the cause alone.
std::shared_ptr<const Trace> readTrace(std::unique_ptr<InputFile> file, Job& job,
                                       const PartRequest& request = {}, const std::string& member = {},
                                       const std::string& symbolFolder = {});

} // namespace wakeline
