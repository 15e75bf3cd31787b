#pragma once

#include "model/base/string_table.h"
#include "model/source/diagnostics.h"
#include "parsers/lldb/description.h"
#include "parsers/symbols/binary.h"

namespace wakeline::lldb {

/// The code of one process, where it lay in memory. Safe on any thread.
struct Program {
    struct Region {
        std::uint64_t start = 0;
        std::string_view bytes;
        /// What to add to the file's own addresses.
        std::uint64_t bias = 0;
        const symbols::Binary* binary = nullptr;
        std::string moduleName;
    };

    /// By their start.
    std::vector<Region> regions;

    /// Null if there is no code there.
    [[nodiscard]] const Region* regionAt(std::uint64_t address) const;
};

/// The programs of a bundle, as far as their files can be found.
class Programs {
public:
    /// Relative paths start from `folder`.
    Programs(const Description& description, const std::filesystem::path& folder,
             const symbols::SymbolPlaces& places);

    /// Null if none of its modules was found.
    [[nodiscard]] const Program* of(Tid pid) const;
    [[nodiscard]] bool isEmpty() const { return programs_.empty(); }

    std::vector<std::string> foundFiles;
    std::vector<std::string> missingModules;

private:
    void add(Tid pid, const Description::Module& module, const std::filesystem::path& folder,
             const symbols::SymbolPlaces& places);

    std::map<std::tuple<std::string, std::string, std::string>, std::unique_ptr<symbols::Binary>> binaries_;
    /// The kernel's is under `unknownTid`.
    std::map<Tid, Program> programs_;
};

} // namespace wakeline::lldb
