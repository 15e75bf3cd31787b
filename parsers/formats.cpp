#include "parsers/formats.h"

#include "model/base/text.h"
#include "parsers/common/refusals.h"
#include "parsers/io/file_head.h"
#include "parsers/lldb/lldb.h"
#include "parsers/perf/perf.h"
#include "parsers/perfetto/perfetto.h"
#include "parsers/text/text.h"
#include "parsers/tracedat/tracedat.h"

#include <algorithm>
#include <array>

namespace wakeline {
namespace {

using Source = std::shared_ptr<const TraceSource>;

struct Format {
    bool (*recognises)(std::string_view head);
    /// As openSource().
    Source (*open)(std::unique_ptr<InputFile> file, const SourceOptions& options, Job& job);
};

/// For a format whose first bytes make sense alone.
template <Source Open(std::unique_ptr<InputFile>, const std::string& machine, Job&)>
Source openHead(std::unique_ptr<InputFile> file, const SourceOptions& options, Job& job) {
    return Open(options.mostBytes < file->size()
                    ? std::make_unique<FileHead>(std::move(file), options.mostBytes)
                    : std::move(file),
                options.machine, job);
}

Source openTraceDat(std::unique_ptr<InputFile> file, const SourceOptions& options, Job& job) {
    return tracedat::open(std::move(file), text::openEmbedded, options.mostBytes, job);
}

Source openPerf(std::unique_ptr<InputFile> file, const SourceOptions& options, Job& job) {
    return perf::open(std::move(file), options.mostBytes, job);
}

/// The description of a bundle makes sense only whole. A first picture does without the instructions.
Source openBundle(std::unique_ptr<InputFile> file, const SourceOptions& options, Job& job) {
    const bool isWhole = options.mostBytes == SourceOptions().mostBytes;
    const symbols::SymbolPlaces places(options.symbolFolder, file->path());
    return lldb::open(std::move(file), isWhole ? &places : nullptr, job);
}

/// Those with a signature come first. Text is last, as it takes whatever is not binary.
constexpr std::array formats{
    Format{tracedat::recognises, openTraceDat},
    Format{perf::recognises, openPerf},
    Format{perfetto::recognises, openHead<perfetto::open>},
    Format{lldb::recognises, openBundle},
    Format{text::recognises, openHead<text::open>},
};

const Format* formatOf(std::string_view head) {
    const auto* format =
        std::ranges::find_if(formats, [&](const Format& one) { return one.recognises(head); });
    return format == formats.end() ? nullptr : format;
}

std::size_t countOf(std::string_view part, std::string_view text) {
    std::size_t count = 0;
    for (std::size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1))
        ++count;
    return count;
}

std::string whyNotATrace(std::string_view head) {
    if (head.empty())
        return "the file is empty";
    if (countOf({"\0 \0", 3}, head) > head.size() / 32)
        return "it looks like UTF-16 or UTF-32 text with no byte order mark; save it as UTF-8";
    return "it is not a trace that Wakeline can read (trace.dat, ftrace or systrace text, Perfetto, "
           "perf.data or an LLDB bundle)";
}

} // namespace

std::shared_ptr<const TraceSource> openSource(std::unique_ptr<InputFile> file, Job& job,
                                              const SourceOptions& options) {
    const std::string head = file->read(0, headBytes);
    if (const std::string why = whyForeign(head); !why.empty())
        throw Error(why);
    const Format* format = formatOf(head);
    if (format == nullptr)
        throw Error(whyNotATrace(head));
    return format->open(std::move(file), options, job);
}

bool mayBeTrace(std::string_view head) {
    const Format* format = formatOf(head);
    return format != nullptr && (format != &formats.back() || text::startsLikeTrace(head));
}

std::string whyForeign(std::string_view head) {
    // CTF's metadata, in packets of either byte order or as text, and its streams.
    for (const char* magic :
         {"W\x1d\xd1u", "u\xd1\x1dW", "/* CTF 1.", "\xc1\x1f\xfc\xc1", "\xc1\xfc\x1f\xc1"}) {
        if (head.starts_with(magic))
            return refusals::lttng;
    }
    if (head.starts_with("7z\xbc\xaf") || head.starts_with("Rar!\x1a"))
        return "it is a 7z or RAR archive; unpack it first";
    return {};
}

void refuseIfReencoded(std::string_view head) {
    // By chance, binary data has a carriage return before one newline in 256.
    const std::size_t lineEnds = countOf("\r\n", head);
    const bool hasReturnsAdded =
        lineEnds >= (head.starts_with("\r\n") ? 1 : 4) && lineEnds == countOf("\n", head);
    constexpr std::size_t slack = 8; // the head may end within a character
    const bool hasBytesReplaced =
        countOf("\xef\xbf\xbd", head) >= 4 && validUtf8(head).size() <= head.size() + slack;
    if ((hasReturnsAdded || hasBytesReplaced) && !text::recognises(head))
        throw Error(refusals::reencoded);
}

} // namespace wakeline
