#include "parsers/tracedat/metadata.h"

#include "model/base/text.h"
#include "model/source/cut_notes.h"

#include <fmt/core.h>

#include <cstdlib>

namespace wakeline::tracedat {
namespace {

void readFormats(const std::string& system, Cursor& cursor, Layout& layout) {
    for (std::uint32_t left = cursor.u32(); left > 0; --left) {
        std::string text = cursor.blob64();
        if (!text.empty())
            layout.formats.push_back({system, std::move(text)});
    }
}

/// Written by C's rules: decimal, 0x or octal, with a sign.
std::uint64_t integerText(const std::string& text) {
    return std::strtoull(text.c_str(), nullptr, 0);
}

/// Calls `take(tid, rest)` for each line of the form `TID rest`.
template <typename Take>
void forEachTidLine(std::string_view text, Take take) {
    while (!text.empty()) {
        std::string_view line = takeUntil(text, '\n');
        if (const auto tid = parseNumber<Tid>(takeUntil(line, ' ')))
            take(*tid, line);
    }
}

} // namespace

void readMetadataBlock(OptionId block, Cursor& cursor, Layout& layout) {
    switch (block) {
    case OptionId::HeaderInfo:
        if (cursor.text() != "header_page")
            throw Error("its header is damaged: the description of its pages is missing");
        layout.pageHeader = cursor.blob64();
        cursor.text();
        layout.eventHeader = cursor.blob64();
        break;
    case OptionId::FtraceEvents: readFormats("ftrace", cursor, layout); break;
    case OptionId::EventFormats:
        for (std::uint32_t left = cursor.u32(); left > 0; --left)
            readFormats(cursor.text(), cursor, layout);
        break;
    case OptionId::Kallsyms: layout.kallsyms = cursor.blob32(); break;
    case OptionId::Printk: layout.printkFormats = cursor.blob32(); break;
    case OptionId::Cmdlines: layout.savedNames = cursor.blob64(); break;
    default: break;
    }
}

void readSavedThreads(const Layout& layout, SourceInfo& info) {
    forEachTidLine(layout.savedNames, [&](Tid tid, std::string_view name) {
        if (name != "<...>")
            info.savedNames[tid] = name;
    });
    forEachTidLine(layout.savedProcesses, [&](Tid tid, std::string_view rest) {
        if (const Tid pid = parseNumber<Tid>(trimmed(rest)).value_or(0); pid > 0)
            info.savedProcesses[tid] = pid;
    });
    readCutNotes(layout.cutNotes, info);
}

void OptionReader::read(OptionId id, const std::string& payload) {
    Cursor cursor(payload, layout_.order);
    const std::string_view text = untilNul(payload);
    using enum OptionId;
    constexpr std::array lasting{Date,  Offset,       TimeShift, TscToNanoseconds, TraceId,
                                 Guest, LastBootInfo, Uname,     Version,          TraceClock};
    if (std::ranges::find(lasting, id) != lasting.end())
        layout_.lastingOptions.emplace_back(static_cast<std::uint16_t>(id), payload);
    try {
        switch (id) {
        case OptionId::Date:
            layout_.timeCorrection.addOffset(integerText(payload) * 1000);
            layout_.links.toWallClock = 0;
            break;
        case OptionId::Offset: layout_.timeCorrection.addOffset(integerText(payload)); break;
        case OptionId::TraceId: layout_.links.traceId = cursor.u64(); break;
        case OptionId::TimeShift:
            layout_.links.hostTraceId = layout_.timeCorrection.readGuestShift(cursor);
            break;
        case OptionId::Guest: readGuest(cursor); break;
        case OptionId::TscToNanoseconds: layout_.timeCorrection.readCycleScale(cursor); break;
        case OptionId::CpuStat:
            if (text.starts_with(cutNotePrefix))
                layout_.cutNotes += text;
            else
                readStatistics(text);
            break;
        case OptionId::LastBootInfo: readLastBoot(text); break;
        case OptionId::Uname: layout_.uname = trimmed(text); break;
        case OptionId::Version: layout_.recorderVersion = trimmed(text); break;
        case OptionId::TraceClock:
            if (layout_.buffers.front().clock.empty())
                layout_.buffers.front().clock = activeClock(text);
            break;
        case OptionId::CpuCount:
            if (payload.size() == 4)
                layout_.cpuCount = std::max(layout_.cpuCount, cursor.u32());
            else // gpuvis's trace-cmd used this id for lines of "TID TGID"
                layout_.savedProcesses += text;
            break;
        default: break;
        }
    } catch (const EndOfData&) {
        layout_.diagnostics.add(
            Problem::DamagedMetadata, 1,
            fmt::format("Option {} is too short, so times may be wrong.", static_cast<int>(id)));
    }
}

void OptionReader::readStatistics(std::string_view text) {
    std::vector<CpuStatistics>& all = layout_.statistics;
    while (!text.empty()) {
        std::string_view value = takeUntil(text, '\n');
        const std::string_view key = takeUntil(value, ':');
        const std::uint64_t number = parseNumber<std::uint64_t>(trimmed(value)).value_or(0);
        if (key == "Buffer")
            statisticsBuffer_ = trimmed(value);
        else if (key == "CPU")
            all.push_back({statisticsBuffer_, static_cast<std::uint32_t>(number)});
        else if (all.empty())
            continue;
        else if (key == "overrun")
            all.back().overwritten += number;
        else if (key == "dropped events" || key == "commit overrun")
            all.back().dropped += number;
        else if (key == "entries" || key == "read events")
            all.back().hadEvents = all.back().hadEvents || number != 0;
    }
}

void OptionReader::readGuest(Cursor& cursor) {
    cursor.text(); // its name
    MachineLinks::GuestCpus& threads = layout_.links.guests[cursor.u64()];
    for (std::uint32_t left = cursor.u32(); left > 0; --left) {
        const std::uint32_t cpu = cursor.u32();
        if (const auto tid = static_cast<Tid>(cursor.u32()); tid > 0) // else trace-cmd did not find it
            threads[cpu] = tid;
    }
}

/// `BUFFER:`, and then the kernel's file `last_boot_info`.
void OptionReader::readLastBoot(std::string_view text) {
    const std::string buffer(takeUntil(text, ':'));
    while (!text.empty()) {
        std::string_view value = takeUntil(text, '\n');
        const std::string_view key = takeUntil(value, '\t');
        if (const auto address = parseNumber<std::uint64_t>(key, 16); address && value == "[kernel]")
            layout_.earlierBoots[buffer].textAddress = address;
        else if (const auto distance = parseNumber<std::int64_t>(value); distance && key == "text delta:")
            layout_.earlierBoots[buffer].distance = *distance;
    }
}

std::string activeClock(std::string_view text) {
    takeUntil(text, '[');
    return std::string(takeUntil(text, ']'));
}

} // namespace wakeline::tracedat
