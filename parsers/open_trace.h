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
    SeveralTraces(const std::string& message, std::vector<std::string> members, std::size_t place = 0)
        : Error(message), file(place),
          members_(std::make_shared<std::vector<std::string>>(std::move(members))) {}

    /// In the archive's order. Each may be a TraceFile::member.
    [[nodiscard]] const std::vector<std::string>& members() const { return *members_; }

    /// The archive's place among the files that were opened together.
    std::size_t file;

private:
    /// Shared, so that copying the exception cannot throw.
    std::shared_ptr<const std::vector<std::string>> members_;
};

struct OpenOptions {
    /// Unless it is whole, all of each file is still read, but memory follows the size of the part.
    PartRequest part = {};
    /// Only a whole load uses it.
    CachePolicy cache = {};
    /// The first place to look for the recorded programs.
    std::string symbolFolder = {};
};

/// Recognises each file by its content, and loads all their machines onto one timeline. Throws Cancelled, or
/// an Error whose sentence names the file. That Error may be an OutOfMemory, a FileChanged or a
/// SeveralTraces.
Machines openTraces(std::span<const TraceFile> files, const OpenOptions& options, Job& job);

/// The first events of a file, at a cost that does not grow with it. Null if they cannot be had apart from
/// the rest, as from a pipe or of several machines, or if something is wrong, which the whole load will
/// report. Throws Cancelled.
std::shared_ptr<const Trace> openBeginning(const std::string& path, Job& job, const std::string& member = {});

/// As openTraces(), for input that is open already and with no cache. Its Errors give the cause alone.
Machines readTraces(std::unique_ptr<InputFile> input, const OpenOptions& options, Job& job,
                    const std::string& member = {});

} // namespace wakeline
