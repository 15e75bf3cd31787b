#include "model/source/cut_notes.h"

#include "model/base/text.h"

#include <fmt/core.h>

namespace wakeline {
namespace {

std::string percentEncoded(std::string_view name) {
    std::string text;
    for (const char c : name) {
        const auto byte = static_cast<unsigned char>(c);
        text += byte > ' ' && byte < 0x7f && c != '%' ? std::string(1, c) : fmt::format("%{:02X}", byte);
    }
    return text;
}

std::string percentDecoded(std::string_view text) {
    std::string name(takeUntil(text, '%'));
    while (text.size() >= 2) {
        name += static_cast<char>(parseNumber<std::uint8_t>(text.substr(0, 2), 16).value_or('?'));
        text.remove_prefix(2);
        name += takeUntil(text, '%');
    }
    return name;
}

} // namespace

std::string noteOfCut() {
    return fmt::format("{}cut\n", cutNotePrefix);
}

std::string noteOfGap(const CutNotes::Gap& gap) {
    return fmt::format("{}gap {} {} {} {}\n", cutNotePrefix, gap.cpu, gap.times.start, gap.times.end,
                       gap.nextEvent);
}

std::string noteOfUnfollowed(Tid tid) {
    return fmt::format("{}unfollowed {}\n", cutNotePrefix, tid);
}

std::string noteOfRunnable(Tid tid) {
    return fmt::format("{}runnable {}\n", cutNotePrefix, tid);
}

std::string noteOfThread(Tid tid, Tid pid, std::string_view name) {
    return fmt::format("{}thread {} {} {}\n", cutNotePrefix, tid, pid == unknownTid ? -1 : pid,
                       percentEncoded(name));
}

std::string noteOfOpenSpan(Tid tid, std::string_view name) {
    return fmt::format("{}span {} {}\n", cutNotePrefix, tid, percentEncoded(name));
}

void readCutNotes(std::string_view notes, SourceInfo& info) {
    if (notes.empty())
        return;
    CutNotes& known = info.cutNotes.emplace();
    while (!notes.empty()) {
        std::string_view line = trimmed(takeUntil(notes, '\n'));
        line.remove_prefix(std::min(line.size(), cutNotePrefix.size()));
        const std::string_view kind = takeUntil(line, ' ');
        const auto takeNumber = [&] { return parseNumber<std::int64_t>(takeUntil(line, ' ')).value_or(-1); };
        const std::int64_t subject = takeNumber();
        if (kind == "gap" && subject >= 0 && subject < maxCpus)
            known.gaps.push_back({static_cast<std::uint32_t>(subject),
                                  {takeNumber(), takeNumber()},
                                  static_cast<EventId>(takeNumber())});
        const auto tid = static_cast<Tid>(subject);
        if (tid <= 0)
            continue;
        if (kind == "span") {
            known.openSpans[tid].push_back(percentDecoded(line));
        } else if (kind == "runnable") {
            known.runnable.insert(tid);
        } else if (kind == "unfollowed") {
            known.unfollowed.insert(tid);
        } else if (kind == "thread") {
            if (const auto pid = static_cast<Tid>(takeNumber()); pid > 0)
                info.savedProcesses[tid] = pid;
            if (!line.empty())
                known.names[tid] = percentDecoded(line);
        }
    }
}

} // namespace wakeline
