#pragma once

#include "tests/parsers/elf_writer.h"

#include <optional>

struct pt_packet;

namespace wakeline::testing {

/// Writes, with libipt's encoder, the Intel PT of one program: `main` calls `foo`, which calls `bar`, in a
/// loop.
class PtWriter {
public:
    static constexpr std::uint64_t mainAddress = ElfWriter::codeAddress;
    static constexpr std::uint64_t barAddress = mainAddress + 0x20;
    static constexpr int instructionsInRound = 8;

    static ElfWriter program();

    /// `running` is where the program is, if it is being traced.
    PtWriter& psb(std::optional<std::uint64_t> tsc, std::optional<std::uint64_t> running = {});
    PtWriter& enable(std::uint64_t address, std::optional<std::uint64_t> tsc = {});
    /// From the start of `main`. After the last round, one more instruction leaves for the kernel.
    PtWriter& round(bool isLast);
    /// The same from the start of `bar`, after a PSB there.
    PtWriter& restOfRound(bool isLast);

    /// Empty in a build without libipt.
    std::string bytes;

private:
    void add(const pt_packet& packet);
    void addAddress(int type, std::optional<std::uint64_t> address);
    void addTime(std::optional<std::uint64_t> tsc);
    /// The first branch is the highest of the bits.
    void addBranches(unsigned count, unsigned taken);
    PtWriter& endRound(bool isLast);
};

} // namespace wakeline::testing
