#include "parsers/io/spool.h"
#include "parsers/text/line_reader.h"
#include "parsers/text/plain_text.h"
#include "parsers/text/process_dump.h"
#include "parsers/text/scan.h"

// A JSON library would hold the one huge string in memory, and give nothing of a file that is cut short or
// has a thread name that is not UTF-8.

namespace wakeline::text {
namespace {

void appendUtf8(std::uint32_t code, std::string& out) {
    const int more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    out += static_cast<char>(more == 0 ? code : 0xff80U >> more | code >> (6 * more));
    for (int shift = 6 * (more - 1); shift >= 0; shift -= 6)
        out += static_cast<char>(0x80 | (code >> shift & 0x3f));
}

/// Finds the strings that are members of the outermost object.
class JsonReader {
public:
    JsonReader(const InputFile& file, const Job& job) : file_(file), job_(job) {}

    /// Returns false if the file ends before the object does.
    bool read(Spool& trace, Spool& dump) {
        std::string key;
        std::uint64_t depth = 0;
        bool isValue = false;
        for (int c = next(); c >= 0; c = next()) {
            if (c == '{' || c == '[') {
                hasOtherEvents = hasOtherEvents || (depth == 2 && key == "traceEvents");
                ++depth;
            } else if (c == '}' || c == ']') {
                if (--depth == 0)
                    return true;
            } else if (depth == 1 && (c == ':' || c == ',')) {
                isValue = c == ':';
            } else if (c == '"') {
                const bool isMember = depth == 1 && isValue;
                readString(!isMember                     ? nullptr
                           : key == "systemTraceEvents"  ? &trace
                           : key == "androidProcessDump" ? &dump
                                                         : nullptr);
                if (depth == 1 && !isValue)
                    key = piece_;
            }
        }
        return false;
    }

    bool hasOtherEvents = false;

private:
    static constexpr std::size_t step = 64 << 10;

    /// Negative at the end.
    int next() {
        if (at_ == bytes_.size()) {
            job_.throwIfCancelled();
            offset_ += bytes_.size();
            bytes_ = file_.read(offset_, step);
            at_ = 0;
        }
        return at_ == bytes_.size() ? -1 : static_cast<unsigned char>(bytes_[at_++]);
    }

    /// Leaves a short string in `piece_`.
    void readString(Spool* out) {
        piece_.clear();
        int c = next();
        for (; c >= 0 && c != '"'; c = next()) {
            if (c == '\\')
                readEscape();
            else
                piece_ += static_cast<char>(c);
            if (piece_.size() >= step) {
                if (out != nullptr)
                    out->append(piece_);
                piece_.clear();
            }
        }
        if (out == nullptr)
            return;
        out->append(piece_);
        if (c == '"' && out->size() != 0) // its last line is whole, with or without a newline
            out->append("\n");
    }

    void readEscape() {
        const int c = next();
        if (c != 'u') {
            const std::size_t at = std::string_view("bfnrt").find(static_cast<char>(c));
            if (c >= 0)
                piece_ += at == std::string_view::npos ? static_cast<char>(c) : "\b\f\n\r\t"[at];
            return;
        }
        std::string digits;
        while (digits.size() < 4)
            digits += static_cast<char>(next());
        const std::uint32_t code = parseNumber<std::uint32_t>(digits, 16).value_or(0xfffd);
        if (code >> 10 == 0xd800 >> 10)
            highSurrogate_ = code & 0x3ff;
        else
            appendUtf8(code >> 10 == 0xdc00 >> 10 ? 0x10000 + (highSurrogate_ << 10 | (code & 0x3ff)) : code,
                       piece_);
    }

    const InputFile& file_;
    const Job& job_;
    std::string bytes_;
    std::uint64_t offset_ = 0;
    std::size_t at_ = 0;
    std::string piece_;
    std::uint32_t highSurrogate_ = 0;
};

} // namespace

void unwrapJson(PlainText& text, const Job& job) {
    auto trace = std::make_unique<Spool>(*text.file);
    Spool processes(*text.file);
    JsonReader json(*text.file, job);
    if (!json.read(*trace, processes))
        text.info.diagnostics.add(Problem::TruncatedFile);
    if (trace->size() == 0)
        throw Error("it is not a trace that Wakeline can read, but JSON with no ftrace text under "
                    "\"systemTraceEvents\"");
    if (json.hasOtherEvents)
        text.info.diagnostics.add(skippedJson);

    ProcessDump dump(text.info);
    LineReader lines(processes, processes.size());
    for (LineReader::Line line; lines.next(line); job.throwIfCancelled())
        dump.readLine(line.text);
    text.file = std::move(trace);
    text.info.format = "systrace";
    text.info.recorder = Recorder::Atrace;
    text.info.properties.emplace_back("Container", "JSON");
    text.whereLinesAre = " of systemTraceEvents";
}

} // namespace wakeline::text
