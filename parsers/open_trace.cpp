#include "parsers/open_trace.h"

#include "model/load/loader.h"
#include "parsers/formats.h"
#include "parsers/io/disk_file.h"
#include "parsers/unwrap.h"

#include <filesystem>

namespace wakeline {
namespace {

/// An LLDB bundle, and what `perf record --threads` writes, may be named by their folders. So may an LTTng
/// trace, which is then refused by its name.
std::string fileToRead(const std::string& path) {
    for (const char* name : {"trace.json", "data", "metadata", "kernel/metadata"}) {
        std::error_code ignored;
        if (const auto file = std::filesystem::path(path) / name;
            !path.empty() && path != "-" && std::filesystem::is_regular_file(file, ignored))
            return file.string();
    }
    return path;
}

} // namespace

std::shared_ptr<const Trace> readTrace(std::unique_ptr<InputFile> file, Job& job, const PartRequest& request,
                                       const std::string& member) {
    const std::string path = file->path();
    Diagnostics diagnostics;
    file = unwrapArchives(std::move(file), member, diagnostics, job);
    return buildTrace(path, openSource(std::move(file), job), diagnostics, request, job);
}

std::shared_ptr<const Trace> openTrace(const std::string& path, const PartRequest& request, Job& job,
                                       const std::string& member) {
    try {
        return readTrace(openInput(fileToRead(path), job), job, request, member);
    } catch (const SeveralTraces& choice) {
        throw SeveralTraces(sentenceNamingFile("open", path, choice.what()), choice.members());
    } catch (...) {
        rethrowNamingFile("open", path);
    }
}

std::shared_ptr<const Trace> openTrace(const std::string& path, Job& job) {
    return openTrace(path, {}, job);
}

} // namespace wakeline
