#include "parsers/perfetto/callstacks.h"

#include "parsers/common/wire.h"
#include "parsers/symbols/elf_file.h"

#include <array>

namespace wakeline::perfetto {

std::string nameOfSampledEvent(std::string_view defaults) {
    constexpr std::array<std::pair<std::uint64_t, std::string_view>, 5> counters{
        {{1, "cpu-clock"}, {2, "page-faults"}, {3, "task-clock"}, {10, "cycles"}, {11, "instructions"}}};
    const std::string_view timebase = bytesIn(bytesIn(defaults, 12), 1);
    const std::uint64_t counter = numberIn(timebase, 4);
    for (const auto& [number, name] : counters) {
        if (number == counter)
            return std::string(name);
    }
    // The prefix keeps the samples of a tracepoint apart from its own events.
    const std::string_view name =
        bytesIn(timebase, 10).empty() ? bytesIn(bytesIn(timebase, 3), 1) : bytesIn(timebase, 10);
    const std::string suffix = !name.empty()  ? std::string(name)
                               : counter != 0 ? std::to_string(counter)
                                              : "";
    return suffix.empty() ? "perf_sample" : "perf_sample:" + suffix;
}

void AddedSymbols::add(std::string_view message) {
    auto& ofModule = names_[std::string(bytesIn(message, 1))];
    for (Fields places(message); places.next();) {
        if (places.key() != bytesKey(3))
            continue;
        std::vector<std::string> names;
        for (Fields lines(places.bytes()); lines.next();) {
            if (lines.key() == bytesKey(2) && !bytesIn(lines.bytes(), 1).empty())
                names.emplace_back(bytesIn(lines.bytes(), 1));
        }
        if (!names.empty())
            ofModule.try_emplace(numberIn(places.bytes(), 1), std::move(names));
    }
}

const std::vector<std::string>* AddedSymbols::find(const Module& module, std::uint64_t address) const {
    const auto ofModule = names_.find(module.path);
    if (ofModule == names_.end())
        return nullptr;
    const auto found = ofModule->second.find(address);
    return found == ofModule->second.end() ? nullptr : &found->second;
}

const Module& CallstackReader::moduleOf(const Interned& interned, std::uint64_t mapping) {
    const auto [entry, isNew] = modules_.try_emplace({&interned, mapping});
    Module& module = entry->second;
    if (!isNew)
        return module;
    const std::string_view message = interned.find(InternedKind::Mapping, mapping);
    for (Fields fields(message); fields.next();) {
        if (fields.field() == 7)
            fields.forEachNumber([&](std::uint64_t piece) {
                module.path.append("/").append(interned.find(InternedKind::PathPiece, piece));
            });
    }
    module.buildId = symbols::hexadecimalOf(interned.find(InternedKind::BuildId, numberIn(message, 2)));
    module.hasVirtualAddresses = true;
    return module;
}

void CallstackReader::read(const Interned& interned, std::uint64_t callstack, RecordedStack& out) {
    const auto addFrame = [&](std::uint64_t id) {
        const std::string_view frame = interned.find(InternedKind::Frame, id);
        const Module& module = moduleOf(interned, numberIn(frame, 3));
        StackFrame found{module.fileName().empty() ? nullptr : &module, numberIn(frame, 4),
                         interned.find(InternedKind::FunctionName, numberIn(frame, 2)),
                         module.path == "/kernel"};
        // The kernel's addresses are left out of the trace.
        if (found.function.empty() && (found.isKernel || found.module == nullptr))
            found.function = unknownFunction;
        const std::vector<std::string>* added = added_.find(module, found.address);
        for (std::size_t left = added != nullptr ? added->size() : 1; left-- > 0;) {
            found.function = added != nullptr ? (*added)[left] : found.function;
            out.frames.push_back(found);
        }
    };
    for (Fields fields(interned.find(InternedKind::Callstack, callstack)); fields.next();) {
        if (fields.field() == 2)
            fields.forEachNumber(addFrame);
    }
    std::reverse(out.frames.begin(), out.frames.end());
}

} // namespace wakeline::perfetto
