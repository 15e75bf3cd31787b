#pragma once

#include "parsers/symbols/inline_index.h"
#include "parsers/symbols/symbol_places.h"

namespace wakeline::symbols {

/// The files of one module together: where its code lies, and what its functions are called.
class Binary {
public:
    struct Code {
        std::uint64_t address = 0;
        std::string bytes;
    };
    enum class Use : std::uint8_t { Stacks, Decoding };

    /// Null if none of the files is the module itself.
    static std::unique_ptr<Binary> of(std::vector<std::unique_ptr<ElfFile>> files, Use use);

    /// Absent for an offset that is not loaded.
    [[nodiscard]] std::optional<std::uint64_t> addressOf(std::uint64_t offset) const;
    /// For stacks: the function at one of the file's own addresses, and then those that are inlined there.
    /// One thread at a time.
    std::vector<std::string> namesAt(std::uint64_t address, bool isReturn);

    std::vector<std::unique_ptr<ElfFile>> files;
    std::vector<ElfFile::Segment> segments;
    std::vector<ElfFile::Symbol> functions;
    /// These two are only for decoding.
    std::vector<ElfFile::Symbol> stubs;
    std::vector<Code> code;

private:
    std::optional<InlineIndex> inlines_;
};

/// A name of C++ or Rust as people write it, without its parameters. Any other comes back as it is.
std::string demangled(const std::string& name);

} // namespace wakeline::symbols
