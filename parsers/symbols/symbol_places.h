#pragma once

#include "model/source/recorded_stack.h"
#include "parsers/symbols/elf_file.h"

namespace wakeline::symbols {

/// Where the files of a recording are looked for. A file with a build id may come from anywhere on this
/// machine, if that id matches. Without one, only the user can vouch for a file, by naming its folder or
/// putting it beside the trace.
class SymbolPlaces {
public:
    using Path = std::filesystem::path;

    /// `folder` may be empty.
    SymbolPlaces(const std::string& folder, const std::string& tracePath);

    /// The module's own file, and any with its debug information. `copy` is one that the trace names, if any.
    [[nodiscard]] std::vector<std::unique_ptr<ElfFile>> filesOf(const Module& module,
                                                                const Path& copy = {}) const;

    struct KernelTable {
        Path path;
        /// It is known to be of that kernel, though perhaps from another boot.
        bool isVouchedFor = false;
    };
    /// Copies of /proc/kallsyms, the likeliest first.
    [[nodiscard]] std::vector<KernelTable> kernelTablesOf(const Module& kernel) const;

private:
    Path named_;
    /// Empty for standard input.
    Path trace_;
    Path perfCache_;
};

} // namespace wakeline::symbols
