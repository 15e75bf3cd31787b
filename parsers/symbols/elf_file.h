#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

struct Elf;

namespace wakeline::symbols {

/// An executable, a library or a file of debug information, read with libelf. One thread at a time.
class ElfFile {
public:
    struct Segment {
        std::uint64_t address = 0;
        std::uint64_t offset = 0;
        /// In the file.
        std::uint64_t size = 0;
        bool isExecutable = false;
    };
    struct Symbol {
        std::uint64_t start = 0;
        std::uint64_t end = 0;
        /// Not demangled. It lives as long as the file.
        const char* name = nullptr;
        /// Otherwise it is taken to reach the next.
        bool hasSize = false;
    };

    /// Null unless it is a regular file in ELF.
    static std::unique_ptr<ElfFile> open(const std::filesystem::path& path);

    ElfFile(std::string path, int descriptor);
    ElfFile(const ElfFile&) = delete;
    ElfFile& operator=(const ElfFile&) = delete;
    ~ElfFile();

    [[nodiscard]] const std::string& path() const { return path_; }
    [[nodiscard]] Elf* handle() const { return elf_; }
    /// In hexadecimal; empty if it has none.
    [[nodiscard]] std::string buildId() const;
    [[nodiscard]] bool hasSection(std::string_view name) const;
    /// Those that are loaded.
    [[nodiscard]] std::vector<Segment> segments() const;
    [[nodiscard]] std::string bytesOf(const Segment& segment) const;
    /// Sorted, with one name for each address.
    [[nodiscard]] std::vector<Symbol> functions() const;
    /// Where the stubs lie through which it calls other files.
    [[nodiscard]] std::vector<Symbol> stubSections() const;
    /// A profile may touch more files than a process can keep open. What was read so far stays valid.
    void closeDescriptor();

private:
    std::string path_;
    int descriptor_;
    Elf* elf_;
};

/// Of symbols that are sorted by their start. Null if none holds the address.
const ElfFile::Symbol* symbolAt(const std::vector<ElfFile::Symbol>& symbols, std::uint64_t address);

/// In lower case.
std::string hexadecimalOf(std::string_view bytes);

} // namespace wakeline::symbols
