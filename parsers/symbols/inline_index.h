#pragma once

#include "parsers/symbols/elf_file.h"

#include <map>

struct Dwarf;

namespace wakeline::symbols {

/// Finds the functions that a compiler inlined at an address. libdw's own search walks a whole unit each
/// time, so each unit is indexed when it is first needed. One thread at a time.
class InlineIndex {
public:
    /// The file must outlive it. One with no debug information gives nothing.
    explicit InlineIndex(const ElfFile& file);

    /// The outermost first, and not demangled.
    std::vector<const char*> namesAt(std::uint64_t address);

private:
    /// Some addresses of a unit, or of an inlined call.
    struct Scope {
        std::uint64_t start = 0;
        std::uint64_t end = 0;
        /// Of its entry in the debug information.
        std::uint64_t offset = 0;
        /// The scope around it, counted from 1.
        std::size_t outer = 0;
    };

    [[nodiscard]] std::vector<Scope> callsOfUnit(std::uint64_t offset) const;

    std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf_;
    std::vector<Scope> units_;
    std::map<std::uint64_t, std::vector<Scope>> callsOfUnit_;
};

} // namespace wakeline::symbols
