#include "parsers/symbols/inline_index.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

#include <algorithm>

namespace wakeline::symbols {
namespace {

template <typename Scopes>
void addRanges(Dwarf_Die& entry, Scopes& scopes) {
    Dwarf_Addr base = 0;
    Dwarf_Addr start = 0;
    Dwarf_Addr end = 0;
    for (std::ptrdiff_t next = 0; (next = dwarf_ranges(&entry, next, &base, &start, &end)) > 0;) {
        if (start != 0 && start < end) // the linker leaves what it dropped at 0
            scopes.push_back({start, end, dwarf_dieoffset(&entry)});
    }
}

template <typename Scopes>
void addCallsBelow(Dwarf_Die& parent, unsigned depth, Scopes& scopes) {
    constexpr unsigned deepest = 500;
    Dwarf_Die entry;
    for (bool isThere = depth < deepest && dwarf_child(&parent, &entry) == 0; isThere;
         isThere = dwarf_siblingof(&entry, &entry) == 0) {
        if (dwarf_tag(&entry) == DW_TAG_inlined_subroutine)
            addRanges(entry, scopes);
        addCallsBelow(entry, depth + 1, scopes);
    }
}

const char* nameOfEntry(Dwarf_Die& entry) {
    for (const unsigned kind : {DW_AT_linkage_name, DW_AT_MIPS_linkage_name, DW_AT_name}) {
        Dwarf_Attribute attribute;
        if (const char* name = dwarf_formstring(dwarf_attr_integrate(&entry, kind, &attribute)))
            return name;
    }
    return nullptr;
}

} // namespace

InlineIndex::InlineIndex(const ElfFile& file)
    : dwarf_(dwarf_begin_elf(file.handle(), DWARF_C_READ, nullptr), dwarf_end) {
    Dwarf_Die entry;
    for (Dwarf_CU* unit = nullptr;
         dwarf_ && dwarf_get_units(dwarf_.get(), unit, &unit, nullptr, nullptr, &entry, nullptr) == 0;) {
        if (entry.addr != nullptr)
            addRanges(entry, units_);
    }
    std::ranges::stable_sort(units_, {}, &Scope::start);
}

std::vector<InlineIndex::Scope> InlineIndex::callsOfUnit(std::uint64_t offset) const {
    std::vector<Scope> calls;
    if (Dwarf_Die unit; dwarf_offdie(dwarf_.get(), offset, &unit) != nullptr)
        addCallsBelow(unit, 0, calls);
    // Of two that start together, the outer was added first.
    std::ranges::stable_sort(calls, {}, &Scope::start);
    for (std::size_t index = 0; index < calls.size(); ++index) {
        std::size_t& outer = calls[index].outer = index;
        while (outer != 0 && calls[outer - 1].end <= calls[index].start)
            outer = calls[outer - 1].outer;
    }
    return calls;
}

std::vector<const char*> InlineIndex::namesAt(std::uint64_t address) {
    std::vector<const char*> names;
    const auto next = std::ranges::upper_bound(units_, address, {}, &Scope::start);
    if (next == units_.begin() || address >= std::prev(next)->end)
        return names;
    const auto [unit, isNew] = callsOfUnit_.try_emplace(std::prev(next)->offset);
    const std::vector<Scope>& calls = isNew ? unit->second = callsOfUnit(unit->first) : unit->second;
    for (auto number = static_cast<std::size_t>(std::ranges::upper_bound(calls, address, {}, &Scope::start) -
                                                calls.begin());
         number != 0; number = calls[number - 1].outer) {
        Dwarf_Die entry;
        if (address >= calls[number - 1].end ||
            dwarf_offdie(dwarf_.get(), calls[number - 1].offset, &entry) == nullptr)
            continue;
        if (const char* name = nameOfEntry(entry))
            names.insert(names.begin(), name);
    }
    return names;
}

} // namespace wakeline::symbols
