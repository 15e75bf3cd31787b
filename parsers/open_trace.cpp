#include "parsers/open_trace.h"

#include "model/cache/cached_load.h"
#include "parsers/formats.h"
#include "parsers/function_finder.h"
#include "parsers/io/disk_file.h"
#include "parsers/io/file_head.h"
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

std::shared_ptr<const Trace> withSymbols(std::shared_ptr<Trace> trace, const std::string& folder) {
    trace->symbols = std::make_shared<Symbols>(makeFunctionFinder(folder, trace->path));
    return trace;
}

std::shared_ptr<const Trace> readWithCache(const std::string& path, const std::string& member,
                                           const CachePolicy& policy, const std::string& symbolFolder,
                                           Job& job) {
    const CachedLoad load(policy, path, member);
    Diagnostics diagnostics;
    std::unique_ptr<InputFile> file =
        unwrapArchives(openInput(path, job, load.makeScratch()), member, diagnostics, job);
    return withSymbols(
        load.run(openSource(std::move(file), job, {.symbolFolder = symbolFolder}), diagnostics, job),
        symbolFolder);
}

/// From about that many bytes of the trace itself.
std::shared_ptr<const Trace> readBeginning(const std::string& path, const std::string& member,
                                           std::uint64_t bytes, Job& job) {
    constexpr std::uint64_t usualPacking = 8;
    std::unique_ptr<InputFile> file = std::make_unique<DiskFile>(path);
    if (isPacked(file->read(0, headBytes))) {
        Diagnostics ofTheCut;
        file = unwrapArchives(std::make_unique<FileHead>(std::move(file), bytes / usualPacking), member,
                              ofTheCut, job);
    }
    return buildBeginning(path, openSource(std::move(file), job, {bytes}), job);
}

} // namespace

std::shared_ptr<const Trace> readTrace(std::unique_ptr<InputFile> file, Job& job, const PartRequest& request,
                                       const std::string& member, const std::string& symbolFolder) {
    const std::string path = file->path();
    Diagnostics diagnostics;
    file = unwrapArchives(std::move(file), member, diagnostics, job);
    const auto source = openSource(std::move(file), job, {.symbolFolder = symbolFolder});
    return withSymbols(buildTrace(path, source, diagnostics, request, job), symbolFolder);
}

std::shared_ptr<const Trace> openTrace(const std::string& path, const PartRequest& request, Job& job,
                                       const std::string& member, const CachePolicy& cache,
                                       const std::string& symbolFolder) {
    if (std::error_code ignored;
        !symbolFolder.empty() && !std::filesystem::is_directory(symbolFolder, ignored))
        throw Error(sentenceNamingFile("read symbols from", symbolFolder, "it is not a folder"));
    try {
        if (request.isWhole() && !cache.folder.empty())
            return readWithCache(fileToRead(path), member, cache, symbolFolder, job);
        return readTrace(openInput(fileToRead(path), job), job, request, member, symbolFolder);
    } catch (const SeveralTraces& choice) {
        throw SeveralTraces(sentenceNamingFile("open", path, choice.what()), choice.members());
    } catch (...) {
        rethrowNamingFile("open", path);
    }
}

std::shared_ptr<const Trace> openBeginning(const std::string& path, Job& job, const std::string& member) {
    constexpr std::uint64_t fewestBytes = 4 << 20;
    constexpr std::uint64_t mostBytes = 256 << 20;
    const std::string file = fileToRead(path);
    if (std::error_code ignored; path == "-" || !std::filesystem::is_regular_file(file, ignored))
        return nullptr;
    // A header, or a compressor's block, may be longer than the first try.
    for (std::uint64_t bytes = fewestBytes; bytes <= mostBytes; bytes *= 4) {
        try {
            if (std::shared_ptr<const Trace> trace = readBeginning(file, member, bytes, job);
                trace->times.length() > 0)
                return trace;
        } catch (const SeveralTraces&) {
            break;
        } catch (const Error&) {
            continue;
        } catch (const std::bad_alloc&) {
            break;
        }
    }
    return nullptr;
}

std::shared_ptr<const Trace> openTrace(const std::string& path, Job& job) {
    return openTrace(path, {}, job);
}

} // namespace wakeline
