#include "parsers/symbols/elf_file.h"

#include "model/base/memory_guard.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <gelf.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

namespace wakeline::symbols {
namespace {

/// Calls `visit(section, header, name)`.
template <typename Visit>
void forEachSection(Elf* elf, Visit visit) {
    std::size_t names = 0;
    elf_getshdrstrndx(elf, &names);
    for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;) {
        if (GElf_Shdr header; gelf_getshdr(section, &header) != nullptr) {
            const char* name = elf_strptr(elf, names, header.sh_name);
            visit(section, header, std::string_view(name != nullptr ? name : ""));
        }
    }
}

struct RankedSymbol : ElfFile::Symbol {
    unsigned binding = STB_LOCAL;

    /// Of several names for one address, the one that people know comes first.
    [[nodiscard]] auto rank() const {
        const std::string_view text = name;
        return std::tuple(start, !hasSize, text.find_first_not_of('_'), binding == STB_LOCAL,
                          binding == STB_WEAK, text.size(), text);
    }
};

void addFunctions(Elf* elf, Elf_Data* data, std::size_t names, std::vector<RankedSymbol>& symbols) {
    GElf_Ehdr file{};
    gelf_getehdr(elf, &file);
    GElf_Sym entry;
    for (int index = 0; gelf_getsym(data, index, &entry) != nullptr; ++index) {
        const unsigned type = GELF_ST_TYPE(entry.st_info);
        const char* name = elf_strptr(elf, names, entry.st_name);
        GElf_Shdr section;
        // Assembly often gives no type. Names with $ mark Arm's code and data.
        if ((type != STT_FUNC && type != STT_GNU_IFUNC && type != STT_NOTYPE) || name == nullptr ||
            *name == '\0' || *name == '$' ||
            gelf_getshdr(elf_getscn(elf, entry.st_shndx), &section) == nullptr ||
            (section.sh_flags & SHF_EXECINSTR) == 0)
            continue;
        const std::uint64_t start =
            file.e_machine == EM_ARM ? entry.st_value & ~std::uint64_t{1} : entry.st_value;
        const std::uint64_t end =
            entry.st_size != 0 ? start + entry.st_size : section.sh_addr + section.sh_size;
        symbols.push_back(
            {{start, end, name, entry.st_size != 0}, static_cast<unsigned>(GELF_ST_BIND(entry.st_info))});
    }
}

} // namespace

std::unique_ptr<ElfFile> ElfFile::open(const std::filesystem::path& path) {
    [[maybe_unused]] static const unsigned version = elf_version(EV_CURRENT);
    // Even to open a device can have an effect.
    if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored))
        return nullptr;
    const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    auto file = descriptor < 0 ? nullptr : std::make_unique<ElfFile>(path.string(), descriptor);
    return file && elf_kind(file->elf_) == ELF_K_ELF ? std::move(file) : nullptr;
}

// Read, not mapped: a build may replace the file while it is in use.
ElfFile::ElfFile(std::string path, int descriptor)
    : path_(std::move(path)), descriptor_(descriptor), elf_(elf_begin(descriptor, ELF_C_READ, nullptr)) {}

ElfFile::~ElfFile() {
    closeDescriptor();
    elf_end(elf_);
}

void ElfFile::closeDescriptor() {
    if (descriptor_ < 0)
        return;
    elf_cntl(elf_, ELF_C_FDDONE);
    close(std::exchange(descriptor_, -1));
}

std::string ElfFile::buildId() const {
    const void* bytes = nullptr;
    const ssize_t size = dwelf_elf_gnu_build_id(elf_, &bytes);
    return size > 0 ? hexadecimalOf({static_cast<const char*>(bytes), static_cast<std::size_t>(size)}) : "";
}

bool ElfFile::hasSection(std::string_view name) const {
    bool isThere = false;
    forEachSection(elf_, [&](Elf_Scn*, const GElf_Shdr& header, std::string_view own) {
        isThere = isThere || (own == name && header.sh_type != SHT_NOBITS);
    });
    return isThere;
}

std::vector<ElfFile::Segment> ElfFile::segments() const {
    std::vector<Segment> loaded;
    GElf_Phdr header;
    for (int index = 0; gelf_getphdr(elf_, index, &header) != nullptr; ++index) {
        if (header.p_type == PT_LOAD)
            loaded.push_back(
                {header.p_vaddr, header.p_offset, header.p_filesz, (header.p_flags & PF_X) != 0});
    }
    return loaded;
}

std::string ElfFile::bytesOf(const Segment& segment) const {
    const Elf_Data* data =
        elf_getdata_rawchunk(elf_, static_cast<std::int64_t>(segment.offset), segment.size, ELF_T_BYTE);
    return data != nullptr && data->d_size != 0
               ? std::string(static_cast<const char*>(data->d_buf), data->d_size)
               : "";
}

std::vector<ElfFile::Symbol> ElfFile::functions() const {
    std::vector<RankedSymbol> all;
    forEachSection(elf_, [&](Elf_Scn* section, const GElf_Shdr& header, std::string_view) {
        if (header.sh_type == SHT_SYMTAB || header.sh_type == SHT_DYNSYM)
            addFunctions(elf_, elf_getdata(section, nullptr), header.sh_link, all);
        watchMemory();
    });
    std::ranges::sort(all, [](const RankedSymbol& one, const RankedSymbol& other) {
        return one.start != other.start ? one.start < other.start : one.rank() < other.rank();
    });
    std::vector<Symbol> symbols;
    for (const RankedSymbol& symbol : all) {
        const Symbol* last = symbols.empty() ? nullptr : &symbols.back();
        const bool isLabelInside =
            last != nullptr && !symbol.hasSize && last->hasSize && symbol.start < last->end;
        if (isLabelInside || (last != nullptr && last->start == symbol.start))
            continue;
        if (last != nullptr)
            symbols.back().end = std::min(last->end, symbol.start);
        symbols.push_back(symbol);
    }
    return symbols;
}

std::vector<ElfFile::Symbol> ElfFile::stubSections() const {
    std::vector<Symbol> sections;
    forEachSection(elf_, [&](Elf_Scn*, const GElf_Shdr& header, std::string_view name) {
        if (name.starts_with(".plt"))
            sections.push_back({header.sh_addr, header.sh_addr + header.sh_size, name.data(), true});
    });
    std::ranges::sort(sections, {}, &Symbol::start);
    return sections;
}

const ElfFile::Symbol* symbolAt(const std::vector<ElfFile::Symbol>& symbols, std::uint64_t address) {
    const auto next = std::ranges::upper_bound(symbols, address, {}, &ElfFile::Symbol::start);
    return next != symbols.begin() && address < std::prev(next)->end ? &*std::prev(next) : nullptr;
}

std::string hexadecimalOf(std::string_view bytes) {
    const auto* first = reinterpret_cast<const unsigned char*>(bytes.data());
    return fmt::format("{:02x}", fmt::join(first, first + bytes.size(), ""));
}

} // namespace wakeline::symbols
