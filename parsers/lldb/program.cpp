#include "parsers/lldb/program.h"

namespace wakeline::lldb {

const Program::Region* Program::regionAt(std::uint64_t address) const {
    const auto next = std::ranges::upper_bound(regions, address, {}, &Region::start);
    return next != regions.begin() && address - next[-1].start < next[-1].bytes.size() ? &next[-1] : nullptr;
}

Programs::Programs(const Description& description, const std::filesystem::path& folder,
                   const symbols::SymbolPlaces& places) {
    if (description.kernel)
        add(unknownTid, *description.kernel, folder, places);
    for (const Description::Process& process : description.processes) {
        for (const Description::Module& module : process.modules)
            add(process.pid, module, folder, places);
    }
    for (auto& [pid, program] : programs_)
        std::ranges::stable_sort(program.regions, {}, &Program::Region::start);
}

void Programs::add(Tid pid, const Description::Module& module, const std::filesystem::path& folder,
                   const symbols::SymbolPlaces& places) {
    constexpr std::uint64_t pageSize = 4096;
    const Module recorded{module.path, module.buildId};
    const auto [entry, isNew] = binaries_.try_emplace({module.path, module.copy, module.buildId});
    std::unique_ptr<symbols::Binary>& binary = entry->second;
    if (isNew) {
        binary =
            symbols::Binary::of(places.filesOf(recorded, module.copy.empty() ? "" : folder / module.copy),
                                symbols::Binary::Use::Decoding);
        if (!binary)
            missingModules.push_back(module.path);
        for (std::size_t at = 0; binary && at < binary->files.size(); ++at)
            foundFiles.push_back(binary->files[at]->path());
    }
    if (!binary || binary->code.empty())
        return;
    const std::uint64_t bias = module.loadAddress - binary->segments.front().address / pageSize * pageSize;
    for (const symbols::Binary::Code& code : binary->code)
        programs_[pid].regions.push_back(
            {code.address + bias, code.bytes, bias, binary.get(), std::string(recorded.fileName())});
}

const Program* Programs::of(Tid pid) const {
    const auto found = programs_.find(programs_.contains(unknownTid) ? unknownTid : pid);
    return found == programs_.end() ? nullptr : &found->second;
}

} // namespace wakeline::lldb
