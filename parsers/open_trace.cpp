#include "parsers/open_trace.h"

#include "model/load/loader.h"
#include "parsers/tracedat/tracedat.h"

#include <fmt/core.h>

#include <array>

namespace wakeline {
namespace {

struct Format {
    bool (*recognises)(std::string_view head);
    std::shared_ptr<const TraceSource> (*open)(std::unique_ptr<InputFile> file, const Job& job);
};

constexpr std::array formats{
    Format{tracedat::recognises, tracedat::open},
};

constexpr std::size_t headBytes = 4096;

std::string whyNotATrace(std::string_view head) {
    if (head.empty())
        return "the file is empty";
    for (const auto& [start, tool] : {std::pair("\x1f\x8b", "gzip"),
                                      {"\x28\xb5\x2f\xfd", "zstd"},
                                      {"\xfd\x37zXZ", "xz"},
                                      {"PK\x03\x04", "zip"}}) {
        if (head.starts_with(start))
            return fmt::format("it is not a trace but a {} archive; unpack it first", tool);
    }
    return "it is not a trace that Wakeline can read (a trace.dat from trace-cmd)";
}

} // namespace

std::shared_ptr<const Trace> openTrace(const std::string& path, Job& job) {
    try {
        auto file = std::make_unique<InputFile>(path);
        const std::string head = file->read(0, headBytes);
        const auto* format =
            std::ranges::find_if(formats, [&](const Format& one) { return one.recognises(head); });
        if (format == formats.end())
            throw Error(whyNotATrace(head));
        return buildTrace(path, format->open(std::move(file), job), job);
    } catch (const Error& error) {
        throw Error(fmt::format("Cannot open {}: {}.", path, error.what()));
    } catch (const std::bad_alloc&) {
        throw Error(fmt::format("Cannot open {}: there is not enough memory.", path));
    }
}

} // namespace wakeline
