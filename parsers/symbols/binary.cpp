#include "parsers/symbols/binary.h"

#include <algorithm>
#include <cstdlib>

#define HAVE_DECL_BASENAME 1 // or libiberty declares its own, which C++ refuses
#include <libiberty/demangle.h>

namespace wakeline::symbols {

std::unique_ptr<Binary> Binary::of(std::vector<std::unique_ptr<ElfFile>> files, Use use) {
    const auto with = [&](std::string_view section) -> const ElfFile* {
        const auto found =
            std::ranges::find_if(files, [&](const auto& file) { return file->hasSection(section); });
        return found == files.end() ? nullptr : found->get();
    };
    // A file of debug information has the addresses, but not the offsets that belong to them.
    const auto own = std::ranges::find_if(files, [](const auto& file) {
        return file->hasSection(".text") ||
               (!file->hasSection(".symtab") && !file->hasSection(".debug_info"));
    });
    if (own == files.end())
        return nullptr;
    auto binary = std::make_unique<Binary>();
    binary->segments = (*own)->segments();
    binary->functions = (with(".symtab") != nullptr ? with(".symtab") : own->get())->functions();
    if (use == Use::Decoding) {
        binary->stubs = (*own)->stubSections();
        for (const ElfFile::Segment& segment : binary->segments) {
            if (segment.isExecutable)
                binary->code.push_back({segment.address, (*own)->bytesOf(segment)});
        }
    } else if (const ElfFile* debug = with(".debug_info")) {
        binary->inlines_.emplace(*debug);
    }
    for (const std::unique_ptr<ElfFile>& file : files)
        file->closeDescriptor();
    binary->files = std::move(files);
    return binary;
}

std::optional<std::uint64_t> Binary::addressOf(std::uint64_t offset) const {
    for (const ElfFile::Segment& segment : segments) {
        if (offset - segment.offset < segment.size)
            return segment.address + (offset - segment.offset);
    }
    return std::nullopt;
}

std::vector<std::string> Binary::namesAt(std::uint64_t address, bool isReturn) {
    if (const ElfFile::Symbol* caller = symbolAt(functions, address - 1);
        isReturn && caller != nullptr && caller->hasSize)
        --address;
    const ElfFile::Symbol* symbol = symbolAt(functions, address);
    if (symbol == nullptr)
        return {};
    std::vector<std::string> names{demangled(symbol->name)};
    for (const char* name : inlines_ ? inlines_->namesAt(address) : std::vector<const char*>())
        names.push_back(demangled(name));
    return names;
}

std::string demangled(const std::string& name) {
    constexpr std::size_t longest = 4096;
    if (!name.starts_with('_') || name.size() > longest)
        return name;
    const std::unique_ptr<char, void (*)(void*)> plain(cplus_demangle(name.c_str(), DMGL_AUTO | DMGL_ANSI),
                                                       std::free);
    return plain ? plain.get() : name;
}

} // namespace wakeline::symbols
