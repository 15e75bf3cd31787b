#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace wakeline::testing {

/// Writes a small executable for x86-64.
struct ElfWriter {
    struct Function {
        std::string name;
        std::uint64_t offset = 0;
        std::uint64_t size = 0;
    };

    /// Where its code lies in memory, and in the file.
    static constexpr std::uint64_t base = 0x400000;
    static constexpr std::uint64_t codeOffset = 0x100;
    static constexpr std::uint64_t codeAddress = base + codeOffset;

    std::string code;
    /// Their offsets count from the start of the code.
    std::vector<Function> functions;
    /// 20 bytes.
    std::string buildId = std::string(20, '\x5a');

    [[nodiscard]] std::string bytes() const;
};

} // namespace wakeline::testing
