#include "parsers/text/stack_lines.h"

#include "model/base/text.h"

namespace wakeline::text {
namespace {

std::optional<std::uint64_t> addressIn(std::string_view word) {
    for (const std::string_view start : {"<", "0x"})
        word.remove_prefix(word.starts_with(start) ? start.size() : 0);
    return parseNumber<std::uint64_t>(word.substr(0, word.find_first_of(">]")), 16);
}

std::string_view withoutOffset(std::string_view symbol) {
    return symbol.substr(0, symbol.rfind("+0x"));
}

} // namespace

const Module* StackLines::moduleAt(std::string_view path) {
    auto found = modules_.find(path);
    if (found == modules_.end())
        found = modules_.emplace(path, Module{std::string(path)}).first;
    return &found->second;
}

void StackLines::readFtrace(std::string_view text, bool isKernel, RecordedStack& out) {
    while (!text.empty()) {
        std::string_view line = trimmed(takeUntil(text, '\n'));
        if (!line.starts_with("=>"))
            continue;
        line = trimmed(line.substr(2));
        StackFrame frame{.isKernel = isKernel};
        const std::string_view word = line.substr(0, line.find(' '));
        // A kernel prints an address with no symbol bare. No function is called by eight hexadecimal digits.
        // The kernel counts a program's offset from the start of the mapping, which says nothing of the file.
        if (const std::size_t bracket = line.find("[+0x"); bracket != std::string_view::npos)
            frame.function = line.substr(0, line.find(']', bracket) + 1).substr(line.rfind('/', bracket) + 1);
        else if (const auto address = word.size() >= 8 ? addressIn(word) : std::nullopt)
            frame.address = *address;
        else
            frame.function = word == "??" ? unknownFunction : withoutOffset(word);
        if (!word.empty())
            out.frames.push_back(frame);
    }
}

void StackLines::addPerfFrame(std::string_view line, bool hasOffsets, RecordedStack& out) {
    line = trimmed(line);
    const std::optional<std::uint64_t> address = addressIn(takeUntil(line, ' '));
    if (!address)
        return; // such as a line of source code
    // Both a function's name and a path may hold brackets.
    const std::size_t open = !line.ends_with(')')
                                 ? std::string_view::npos
                                 : std::min({line.find("(/"), line.find("(["), line.rfind("(inlined)")});
    const std::string_view path =
        open == std::string_view::npos ? "" : line.substr(open + 1, line.size() - open - 2);
    const std::string_view symbol = withoutOffset(trimmed(line.substr(0, open)));
    StackFrame frame{.address = *address,
                     .isKernel = path.starts_with("[kernel") ||
                                 (*address >> 48 == 0xffff && path != unknownFunction)};
    const bool hasFile = !path.empty() && path != unknownFunction && path != "inlined";
    if (hasFile && !frame.isKernel)
        frame.module = moduleAt(path);
    if (!symbol.empty() && symbol != unknownFunction)
        frame.function = symbol;
    else if (!frame.isKernel && (!hasFile || !hasOffsets))
        frame = {.module = frame.module, .function = unknownFunction};
    out.frames.push_back(frame);
}

void StackLines::readPerf(std::string_view text, bool isSample, RecordedStack& out) {
    const std::string_view own = takeUntil(text, '\n');
    // perf prints a call chain's addresses as offsets into their files, and a lone one as it was in memory.
    while (!text.empty())
        addPerfFrame(takeUntil(text, '\n'), true, out);
    if (isSample && out.frames.empty())
        addPerfFrame(own, false, out);
}

} // namespace wakeline::text
