#include "parsers/text/plain_text.h"

#include "parsers/common/refusals.h"
#include "parsers/io/memory_file.h"
#include "parsers/io/spool.h"
#include "parsers/io/stream_decompressor.h"
#include "parsers/text/pasted_text.h"
#include "parsers/text/scan.h"
#include "parsers/text/text.h"

#include <iconv.h>

#include <cerrno>

namespace wakeline::text {
namespace {

constexpr std::size_t wrapperStep = 64 << 10;

bool hasUtf16Mark(std::string_view head) {
    return head.starts_with("\xff\xfe") || head.starts_with("\xfe\xff");
}

void unwrapUtf16(PlainText& text, const Job& job) {
    iconv_t opened = iconv_open("UTF-8", "UTF-16"); // the mark gives the byte order
    if (reinterpret_cast<std::intptr_t>(opened) == -1)
        throw Error("it is UTF-16 text, which this system cannot convert; save it as UTF-8");
    const std::unique_ptr<void, decltype(&iconv_close)> converter(opened, iconv_close);
    auto spool = std::make_unique<Spool>(*text.file);
    std::string wide;
    std::string narrow(2 * wrapperStep, '\0');
    for (std::uint64_t offset = 0; offset < text.file->size(); offset += wrapperStep) {
        job.throwIfCancelled();
        wide += text.file->read(offset, wrapperStep);
        char* in = wide.data();
        std::size_t inLeft = wide.size();
        for (bool isInvalid = true; isInvalid;) {
            char* out = narrow.data();
            std::size_t outLeft = narrow.size();
            isInvalid = iconv(opened, &in, &inLeft, &out, &outLeft) == static_cast<std::size_t>(-1) &&
                        errno == EILSEQ;
            spool->append({narrow.data(), out});
            if (isInvalid) { // half of a surrogate pair
                spool->append("\xef\xbf\xbd");
                in += 2;
                inLeft -= 2;
            }
        }
        wide.erase(0, wide.size() - inLeft);
    }
    text.file = std::move(spool);
}

void unwrapCarriageReturns(PlainText& text, const Job& job) {
    auto spool = std::make_unique<Spool>(*text.file);
    for (std::uint64_t offset = 0; offset < text.file->size(); offset += wrapperStep) {
        job.throwIfCancelled();
        std::string bytes = text.file->read(offset, wrapperStep);
        std::ranges::replace(bytes, '\r', '\n');
        spool->append(bytes);
    }
    text.file = std::move(spool);
}

/// Where the zlib stream of `atrace -z` starts, and how many carriage returns a terminal has put before each
/// newline.
struct PackedAtrace {
    std::size_t offset = 0;
    std::size_t returns = 0;

    static std::optional<PackedAtrace> find(std::string_view head) {
        constexpr std::string_view tag = "TRACE:";
        const std::size_t at = head.substr(0, 4096).find(tag);
        if (at == std::string_view::npos)
            return std::nullopt;
        Scan scan(head.substr(at + tag.size()));
        const std::size_t returns = scan.takeWhile([](char c) { return c == '\r'; }).size();
        if (!scan.take('\n') || returns > 2)
            return std::nullopt;
        const auto offset = static_cast<std::size_t>(scan.position() - head.data());
        const bool isZlib =
            scan.take('x') && !scan.isAtEnd() && contains("\x01\x5e\x9c\xda", scan.rest().substr(0, 1));
        return isZlib ? std::optional(PackedAtrace{offset, returns}) : std::nullopt;
    }
};

std::string withoutAddedReturns(std::string_view bytes, std::size_t returns) {
    std::string kept;
    for (const char c : bytes) {
        for (std::size_t left = returns; c == '\n' && left > 0 && kept.ends_with('\r'); --left)
            kept.pop_back();
        kept += c;
    }
    return kept;
}

void unwrapAtrace(PlainText& text, PackedAtrace packed, const Job& job) {
    auto spool = std::make_unique<Spool>(*text.file);
    StreamDecompressor decompressor(Compression::Zlib);
    const auto keep = [&](std::string_view plain) {
        job.throwIfCancelled();
        spool->append(plain);
    };
    bool isSound = true;
    for (std::uint64_t offset = packed.offset; isSound && offset < text.file->size();) {
        std::string bytes = text.file->read(offset, wrapperStep);
        if (bytes.empty())
            break;
        for (std::size_t left = packed.returns; left > 0 && bytes.size() > 1 && bytes.ends_with('\r'); --left)
            bytes.pop_back(); // their newline may come next
        offset += bytes.size();
        isSound = decompressor.feed(withoutAddedReturns(bytes, packed.returns), keep);
    }
    if (!decompressor.isAtEnd()) // a shell's prompt may follow the stream
        text.info.diagnostics.add(isSound ? Problem::TruncatedFile : Problem::DamagedStream);
    text.file = std::move(spool);
    text.info.format = "systrace";
    text.info.recorder = Recorder::Atrace;
    text.info.properties.emplace_back("Container", "atrace -z");
    text.whereLinesAre = " of the unpacked text";
}

std::string_view afterBlanksAndMark(std::string_view head) {
    return trimmed(head.substr(head.starts_with("\xef\xbb\xbf") ? 3 : 0));
}

bool isHtml(std::string_view head) {
    head = afterBlanksAndMark(head);
    return TextMatcher("<!doctype html").matches(head.substr(0, 14)) ||
           TextMatcher("<html").matches(head.substr(0, 5));
}

bool namesTraceEvents(std::string_view json) {
    return contains(json, R"("traceEvents")") || contains(json, R"("systemTraceEvents")");
}

bool isJsonObject(std::string_view head) {
    head = afterBlanksAndMark(head);
    return head.starts_with('{') && trimmed(head.substr(1)).starts_with('"');
}

/// A systrace may follow a short note, such as the opening of a Markdown block.
std::optional<std::size_t> startOfJson(std::string_view head) {
    constexpr std::size_t longestNote = 200;
    if (isJsonObject(head))
        return 0;
    const std::size_t at = head.substr(0, longestNote).find("\n{");
    const bool isSystrace =
        at != std::string_view::npos && isJsonObject(head.substr(at)) && namesTraceEvents(head);
    return isSystrace ? std::optional(at) : std::nullopt;
}

bool isChromeEventArray(std::string_view head) {
    head = afterBlanksAndMark(head);
    return head.starts_with('[') && isJsonObject(head.substr(1)) && contains(head, R"("ph")");
}

bool hasFewControls(std::string_view head) {
    head = head.substr(0, head.find_last_not_of('\0') + 1); // what a crash leaves at the end of a file
    const auto isControl = [](char c) {
        return static_cast<unsigned char>(c) < ' ' && !isSpace(c) && c != '\x1b';
    };
    // Markers hold any bytes. One byte in ten of compressed data is a control character.
    return !head.empty() && std::ranges::none_of(head.substr(0, 8), isControl) &&
           std::ranges::count_if(head, isControl) <= std::ssize(head) / 25;
}

} // namespace

bool recognises(std::string_view head) {
    return hasUtf16Mark(head) || PackedAtrace::find(head) || hasFewControls(head);
}

bool startsLikeTrace(std::string_view head) {
    if (PackedAtrace::find(head))
        return true;
    const Job job(1);
    PlainText text{std::make_unique<MemoryFile>(std::string(head)), {}, {}};
    if (hasUtf16Mark(head))
        unwrapUtf16(text, job);
    const std::string start = text.file->read(0, wrapperStep);
    // In both of these, the lines may come after megabytes of something else.
    if (isHtml(start))
        return TextMatcher("trace").matches(start);
    if (startOfJson(start))
        return namesTraceEvents(start);
    const LineSample sample = LineSample::of(*text.file, {true, true}, job);
    return sample.events != 0 || sample.hasTracerHeader;
}

PlainText unwrap(std::unique_ptr<InputFile> file, const Job& job) {
    PlainText text{std::move(file), {}, {}};
    std::string head = text.file->read(0, wrapperStep);
    if (head.starts_with({"\xff\xfe\0\0", 4}))
        throw Error("it is UTF-32 text; save it as UTF-8");
    if (hasUtf16Mark(head)) {
        unwrapUtf16(text, job);
        head = text.file->read(0, wrapperStep);
        // PowerShell makes UTF-16 of whatever is redirected to a file.
        if (!head.empty() && !hasFewControls(head))
            throw Error(refusals::reencoded);
    }
    if (const auto packed = PackedAtrace::find(head)) {
        unwrapAtrace(text, *packed, job);
        return text;
    }
    if (contains(head, "\r") && !contains(head, "\n"))
        unwrapCarriageReturns(text, job);
    if (isHtml(head))
        unwrapHtml(text, job);
    else if (const auto start = startOfJson(head))
        unwrapJson(text, *start, job);
    else if (isChromeEventArray(head))
        throw Error(refusals::chromeJson);
    else
        unwrapPastedLines(text, job);
    return text;
}

} // namespace wakeline::text
