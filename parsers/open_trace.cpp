#include "parsers/open_trace.h"

#include "model/load/loader.h"
#include "parsers/io/disk_file.h"
#include "parsers/io/stream_decompressor.h"
#include "parsers/lldb/lldb.h"
#include "parsers/perf/perf.h"
#include "parsers/perfetto/perfetto.h"
#include "parsers/text/text.h"
#include "parsers/tracedat/tracedat.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>

namespace wakeline {
namespace {

struct Format {
    bool (*recognises)(std::string_view head);
    std::shared_ptr<const TraceSource> (*open)(std::unique_ptr<InputFile> file, Job& job);
};

/// Those with a signature come first. Text is last, as it takes whatever is not binary.
constexpr std::array formats{
    Format{tracedat::recognises, tracedat::open}, Format{perf::recognises, perf::open},
    Format{perfetto::recognises, perfetto::open}, Format{lldb::recognises, lldb::open},
    Format{text::recognises, text::open},
};

constexpr std::size_t headBytes = 64 << 10;

std::string whyNotATrace(std::string_view head) {
    if (head.empty())
        return "the file is empty";
    for (const auto& [start, tool] :
         {std::pair("\xfd\x37zXZ", "xz"), {"PK\x03\x04", "zip"}, {"BZh", "bzip2"}}) {
        if (head.starts_with(start))
            return fmt::format("it is not a trace but a {} archive; unpack it first", tool);
    }
    return "it is not a trace that Wakeline can read (trace.dat, ftrace or systrace text, Perfetto, "
           "perf.data or an LLDB bundle)";
}

/// Takes off gzip and zstd, which may be around any format.
std::unique_ptr<InputFile> unwrapped(std::unique_ptr<InputFile> file, Diagnostics& diagnostics, Job& job) {
    constexpr int mostWrappers = 3;
    for (int wrappers = 0;; ++wrappers) {
        const std::string start = file->read(0, 4);
        const bool isGzip = start.starts_with("\x1f\x8b");
        if (!isGzip && start != "\x28\xb5\x2f\xfd")
            return file;
        if (wrappers == mostWrappers)
            throw Error("it is compressed more than 3 times over");
        file = unpackFile(*file, 0, isGzip ? Compression::Zlib : Compression::Zstd, diagnostics, job);
        if (file->size() == 0 && !diagnostics.list().empty())
            throw Error(
                fmt::format("it is a {} archive that is cut short or damaged", isGzip ? "gzip" : "zstd"));
    }
}

/// An LLDB bundle, and what `perf record --threads` writes, may be named by their folders.
std::string fileToRead(const std::string& path) {
    for (const char* name : {"trace.json", "data"}) {
        std::error_code ignored;
        if (const auto file = std::filesystem::path(path) / name;
            !path.empty() && path != "-" && std::filesystem::is_regular_file(file, ignored))
            return file.string();
    }
    return path;
}

} // namespace

std::shared_ptr<const Trace> readTrace(std::unique_ptr<InputFile> file, Job& job, const LoadWindow& window) {
    const std::string path = file->path();
    Diagnostics diagnostics;
    file = unwrapped(std::move(file), diagnostics, job);
    const std::string head = file->read(0, headBytes);
    const auto* format =
        std::ranges::find_if(formats, [&](const Format& one) { return one.recognises(head); });
    if (format == formats.end())
        throw Error(whyNotATrace(head));
    return buildTrace(path, format->open(std::move(file), job), diagnostics, window, job);
}

std::shared_ptr<const Trace> openTrace(const std::string& path, const LoadWindow& window, Job& job) {
    try {
        return readTrace(openInput(fileToRead(path), job), job, window);
    } catch (...) {
        rethrowNamingFile("open", path);
    }
}

std::shared_ptr<const Trace> openTrace(const std::string& path, Job& job) {
    return openTrace(path, {}, job);
}

} // namespace wakeline
