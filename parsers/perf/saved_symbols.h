#pragma once

#include "parsers/io/byte_order.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace wakeline::perf {

/// The symbols of one file that simpleperf met while it recorded, and stored with the recording.
struct SavedSymbols {
    struct Symbol {
        std::uint64_t start = 0;
        std::uint64_t size = 0;
        std::string name;
    };

    /// simpleperf's number for the kind of file.
    std::uint32_t kind = 0;
    /// Of an ELF file: where its code starts in memory and, but for old versions, in the file.
    std::uint64_t codeAddress = 0;
    std::optional<std::uint64_t> codeOffset;
    /// By their start.
    std::vector<Symbol> symbols;

    /// For one place: its address in memory, its offset in the file, and its distance from the start of its
    /// mapping. Empty if it has none.
    [[nodiscard]] std::string_view nameAt(std::uint64_t address, std::uint64_t offset,
                                          std::uint64_t distance) const;
};

/// By path. What comes before any damage is kept.
std::map<std::string, SavedSymbols, std::less<>> readSavedSymbols(std::string feature, bool isProtobuf,
                                                                  ByteOrder order);

} // namespace wakeline::perf
