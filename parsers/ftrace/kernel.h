#pragma once

#include "parsers/ftrace/event_format.h"

#include <mutex>
#include <unordered_map>

namespace wakeline::ftrace {

/// What a trace knows of the kernel that recorded it, to give addresses a meaning. The tables are large and
/// often unused, so each is parsed when first needed. Safe on any thread.
class Kernel {
public:
    enum class SymbolStyle : std::uint8_t {
        Bare,       ///< `name`
        WithModule, ///< `name [module]`, as %ps
        WithOffset, ///< `name+0x20/0x38 [module]`, as %pS
    };

    /// Where the kernel lay before a reboot, which a persistent buffer outlives. Linux 6.15 and later give
    /// the address of `_text`, and earlier ones the distance to the present.
    struct EarlierBoot {
        std::optional<std::uint64_t> textAddress;
        std::int64_t distance = 0;

        bool operator==(const EarlierBoot&) const = default;
    };

    /// `release` is as `uname -r` prints it, and may be empty.
    Kernel(Abi abi, std::string kallsyms, std::string printkFormats, std::string_view release);
    /// The same kernel at its earlier addresses. Modules are left out, as the file does not say how far they
    /// moved.
    Kernel(const Kernel& present, EarlierBoot boot);

    [[nodiscard]] Abi abi() const { return abi_; }
    /// Absent when the file does not say which kernel it was.
    [[nodiscard]] std::optional<bool> isAtLeast(int major, int minor) const;

    [[nodiscard]] bool hasSymbols() const { return !symbols().empty(); }
    /// Empty if no symbol covers the address.
    [[nodiscard]] std::string_view symbolAt(std::uint64_t address) const;
    /// As the table has it, before any move to an earlier boot.
    [[nodiscard]] std::optional<std::uint64_t> addressOf(std::string_view symbol) const;
    /// Appends the address in hexadecimal if no symbol covers it.
    void appendSymbol(std::uint64_t address, SymbolStyle style, std::string& out) const;
    /// The constant string at an address, or null.
    [[nodiscard]] const std::string* stringAt(std::uint64_t address) const;

private:
    struct Symbol {
        std::uint64_t address = 0;
        std::string_view name;
        /// With its brackets.
        std::string_view module;
    };

    [[nodiscard]] const std::vector<Symbol>& symbols() const;
    [[nodiscard]] const Symbol* find(std::uint64_t address) const;
    void parseSymbols() const;
    void parseStrings() const;

    Abi abi_;
    std::string kallsyms_;
    std::string printkFormats_;
    std::optional<std::pair<int, int>> version_;
    /// For an earlier boot: what to add to the addresses in the tables.
    std::optional<std::uint64_t> shift_;

    mutable std::once_flag symbolsParsed_;
    mutable std::vector<Symbol> symbols_;
    mutable std::once_flag stringsParsed_;
    mutable std::unordered_map<std::uint64_t, std::string> strings_;
};

} // namespace wakeline::ftrace
