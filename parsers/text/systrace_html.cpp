#include "parsers/io/spool.h"
#include "parsers/text/line_reader.h"
#include "parsers/text/plain_text.h"
#include "parsers/text/process_dump.h"
#include "parsers/text/scan.h"

namespace wakeline::text {
namespace {

/// Copies the blocks of ftrace text. Every other line becomes a blank one, so that line numbers stay true.
class HtmlReader {
public:
    HtmlReader(SourceInfo& info, Spool& out) : info_(info), out_(out), dump_(info) {}

    /// `line` may be one piece of a long line.
    void read(std::string_view line, bool isStart) {
        constexpr std::string_view closing = "</script>";
        if (isStart && trimmed(line).starts_with(closing)) { // the next block may start on this line
            line = trimmed(line).substr(closing.size());
            block_ = Block::None;
        }
        if (block_ == Block::None && !(isStart && open(line)))
            return;
        // A marker may hold a closing tag too, so one in the middle of a line does not count.
        std::string_view content = trimmedEnd(line);
        for (const std::string_view sequel : {"</html>", "</body>", "<!-- END TRACE -->"}) {
            if (content.ends_with(sequel))
                content = trimmedEnd(content.substr(0, content.size() - sequel.size()));
        }
        const bool isLast = content.ends_with(closing);
        take(isLast ? trimmedEnd(content.substr(0, content.size() - closing.size())) : line);
        if (isLast)
            block_ = Block::None;
    }

    [[nodiscard]] bool hasTrace() const { return hasTrace_; }
    [[nodiscard]] bool isInTrace() const { return block_ == Block::Trace; }
    [[nodiscard]] bool isInBlock() const { return block_ != Block::None; }

private:
    enum class Block : std::uint8_t { None, Unknown, Trace, Processes, Other };

    /// The viewer's own code holds the same strings, but not at the start of a line.
    bool open(std::string_view& line) {
        Scan scan(trimmed(line));
        if (scan.rest() == R"(var linuxPerfData = "\)")
            line = {};
        else if (scan.take(R"(<script class="trace-data")") && contains(scan.rest(), ">"))
            line = scan.rest().substr(scan.rest().find('>') + 1);
        else
            return false;
        block_ = Block::Unknown;
        return true;
    }

    void take(std::string_view line) {
        if (const std::string_view first = trimmed(line); block_ == Block::Unknown && !first.empty()) {
            const bool isJson =
                first.starts_with('{') || first.starts_with("[{") || first == "[" || first == "[]";
            block_ = first.starts_with("PROCESS DUMP")            ? Block::Processes
                     : isJson || first.starts_with("CGROUP DUMP") ? Block::Other
                                                                  : Block::Trace;
            hasTrace_ = hasTrace_ || block_ == Block::Trace;
            if (isJson)
                info_.diagnostics.add(skippedJson);
        }
        if (block_ == Block::Trace)
            out_.append(line);
        else if (block_ == Block::Processes)
            dump_.readLine(line);
    }

    SourceInfo& info_;
    Spool& out_;
    ProcessDump dump_;
    Block block_ = Block::None;
    bool hasTrace_ = false;
};

} // namespace

void unwrapHtml(PlainText& text, const Job& job) {
    auto spool = std::make_unique<Spool>(*text.file);
    HtmlReader html(text.info, *spool);
    LineReader lines(*text.file, text.file->size());
    const bool endsInNewline = text.file->read(text.file->size() - 1, 1) == "\n";
    bool isStart = true;
    for (LineReader::Line line; lines.next(line); isStart = !line.isTooLong) {
        job.throwIfCancelled();
        html.read(line.text, isStart);
        const bool isCut = lines.offset() == text.file->size() && !endsInNewline && html.isInTrace();
        if (!line.isTooLong && !isCut)
            spool->append("\n");
    }
    if (!html.hasTrace())
        throw Error("it is not a trace but a web page with no ftrace text in it. A systrace has a "
                    R"(<script class="trace-data"> block of event lines)");
    if (html.isInBlock())
        text.info.diagnostics.add(Problem::TruncatedFile);
    text.file = std::move(spool);
    text.info.format = "systrace";
    text.info.recorder = Recorder::Atrace;
    text.info.properties.emplace_back("Container", "HTML");
}

} // namespace wakeline::text
